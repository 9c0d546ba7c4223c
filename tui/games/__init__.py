"""What a game provides to be shown, and the games' own boards."""
