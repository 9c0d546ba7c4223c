"""A host's lobby and its waiting room."""
