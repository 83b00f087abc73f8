"""The public web: searching it, and fetching from it without reaching a private network."""
