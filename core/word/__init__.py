"""Word documents: blocks or Markdown to DOCX, and edits that leave all else as it was."""
