"""Any file becomes a Document."""
