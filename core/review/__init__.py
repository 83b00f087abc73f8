"""Requirements and submitted facts become a Review."""
