"""What a league's members do over SSH: submit a bot, and read the standings and their own logs."""
