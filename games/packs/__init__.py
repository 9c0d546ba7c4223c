"""Card packs: reading, checking and offering them."""
