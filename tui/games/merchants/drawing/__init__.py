"""Drawing the Merchants table."""
