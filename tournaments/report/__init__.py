"""A stored tournament as a page to read and as a spreadsheet."""
