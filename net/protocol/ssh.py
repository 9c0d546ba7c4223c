"""What both ends of an SSH connection share."""

SUBSYSTEM = "nightmarket"  # carries frames in place of a terminal
