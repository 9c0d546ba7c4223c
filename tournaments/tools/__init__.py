"""The other commands that play bots: check, compare, debug, estimate and balance, and reading logs."""
