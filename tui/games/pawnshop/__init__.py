"""The Time Pawnshop at the table."""
