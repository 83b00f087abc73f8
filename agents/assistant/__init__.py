"""The assistant: a loop of a model and tools, and the agents that serve it."""
