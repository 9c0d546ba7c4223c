"""Drawing the Pawnshop table."""
