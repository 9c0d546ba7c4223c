"""Night Market."""
