"""The strongest built-in bot: a trained network, and the search that it guides."""
