"""The table and the replay for a game that brings none of its own. They show any view that JSON could hold."""
