"""The desk's tabs, a file each. They call the executor and hold no logic of their own."""
