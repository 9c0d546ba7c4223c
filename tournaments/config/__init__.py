"""The tournament file, and the bots' files that it names."""
