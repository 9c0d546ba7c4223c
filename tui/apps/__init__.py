"""The Textual app, and the ways to start it."""
