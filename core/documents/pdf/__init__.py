"""A PyMuPDF page becomes words, rules and marks."""
