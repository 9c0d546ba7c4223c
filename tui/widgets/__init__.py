"""What the menu and the lobby are both made of."""
