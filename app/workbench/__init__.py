"""The Compare tab's workbench. Its script talks to these routes, which are no public surface."""
