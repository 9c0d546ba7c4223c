"""Running a tournament: handing out games, playing them and storing their results."""
