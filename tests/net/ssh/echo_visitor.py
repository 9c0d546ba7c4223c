"""A stand-in for the interface, which reports what the SSH front gave it."""

import os
import signal
import time


def visit(sock, **arguments):
    def report(*_):
        size = os.get_terminal_size(0)
        os.write(1, f"size={size.columns}x{size.lines};".encode())

    signal.signal(signal.SIGWINCH, report)
    report()
    os.write(1, f"\x1b[?1049hpid={os.getpid()};env={sorted(os.environ.items())};{arguments};ready;".encode())
    while keys := os.read(0, 1024):
        if keys == b"!":
            raise RuntimeError("a secret in a traceback")
        if keys == b"T":
            os.write(1, b"\x1b[22;2t")
        if keys == b"~":
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline:
                os.write(1, os.urandom(2048).hex().encode())
        os.write(1, b"<" + keys + b">")
