"""`nightmarket train`: a network learns a game by self-play."""
