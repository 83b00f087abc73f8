"""The team that writes a document, and the graph that it works in."""
