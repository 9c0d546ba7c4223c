"""The title screen, and all that only a player at their own machine may do."""
