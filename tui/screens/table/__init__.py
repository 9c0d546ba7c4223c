"""The card table that every game is played at."""
