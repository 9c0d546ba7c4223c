"""Learning a game by playing a scripted deal at the real table."""
