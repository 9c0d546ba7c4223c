"""The coach: reviewing a seat's game, and finding the facts that say what went wrong."""
