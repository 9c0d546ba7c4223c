"""What a player has chosen about the interface, and where that is kept."""
