"""What a reviewer does with a comparison: decide, number, follow up and keep a register."""
