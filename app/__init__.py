"""What people and programs touch: the desk and the command line."""
