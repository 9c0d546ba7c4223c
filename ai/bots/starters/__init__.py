"""The bots that `bot new` writes."""
