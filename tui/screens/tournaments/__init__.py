"""Starting tournaments and following them. Only the menu of a player at their own machine leads here."""
