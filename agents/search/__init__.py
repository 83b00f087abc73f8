"""Finding files from plain language: the question is read, asked of the index, and ranked."""
