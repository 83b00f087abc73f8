"""A specification becomes the clauses that bind this equipment."""
