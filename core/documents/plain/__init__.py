"""Files that are only characters: CSV and TXT."""
