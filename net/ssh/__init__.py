"""The SSH front: each visitor gets a pty and an interface process of their own."""

import os
import select
import socket
import warnings

SUBSYSTEM = "nightmarket"  # carries frames in place of a terminal

# asyncssh still mentions key types that `cryptography` is retiring, which would print at every start.
warnings.filterwarnings("ignore", message=".*deprecated", module="asyncssh")


def can_serve() -> bool:
    """Windows has none of these. Connecting to an SSH host needs none."""
    needs = [(os, "fork"), (os, "openpty"), (os, "login_tty"), (select, "poll"), (socket, "send_fds")]
    return all(hasattr(module, name) for module, name in needs)
