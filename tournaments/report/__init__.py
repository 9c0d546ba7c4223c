"""Showing results: in the terminal, as HTML and CSV, and as records."""
