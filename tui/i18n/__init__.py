"""The translations, and what laying out their text needs."""
