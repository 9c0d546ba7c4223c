"""The title screen, and what only a player at their own machine may do."""
