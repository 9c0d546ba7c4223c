"""What both ends of an SSH connection share."""

import warnings

SUBSYSTEM = "nightmarket"  # carries frames in place of a terminal

# asyncssh still mentions key types that `cryptography` is retiring, which would print at every start.
warnings.filterwarnings("ignore", message=".*deprecated", module="asyncssh")
