"""Pictures of pages to words, ruling lines and marks."""
