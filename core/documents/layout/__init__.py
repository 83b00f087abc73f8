"""Pure geometry: words and rules become lines, tables and paragraphs in reading order."""
