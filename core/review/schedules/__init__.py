"""An equipment schedule becomes units, each with its requirements."""
