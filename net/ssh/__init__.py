"""The SSH server: each visitor gets a pty and an interface process of their own."""

import os
import select
import socket


def can_serve() -> bool:
    """Windows has none of these. Connecting to an SSH host needs none."""
    needs = [(os, "fork"), (os, "openpty"), (os, "login_tty"), (select, "poll"), (socket, "send_fds")]
    return all(hasattr(module, name) for module, name in needs)
