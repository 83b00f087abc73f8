"""One requirement and one unit's statements become a verdict."""
