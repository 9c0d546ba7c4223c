"""A player's profile: their rating, rivals and way of playing, and the leaderboard."""
