"""The assistant at the desk: its tools, its running turns and their events."""
