"""The agents, behind one executor."""
