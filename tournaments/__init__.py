"""Tournament files, schedules, the runner and ratings."""
