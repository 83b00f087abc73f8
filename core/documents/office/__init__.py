"""Word and Excel files, read straight from their XML."""
