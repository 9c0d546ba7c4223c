"""The preloaded parent from which each visitor's interface is forked: `python -m … MODULE:FUNCTION`.

It is a fresh interpreter, so it never holds a thread, a database or the host key. Its standard input is a socket
on which each request comes with two descriptors: the visitor's pty, and a connection to the host.
"""

from __future__ import annotations

import gc
import json
import logging
import os
import pkgutil
import signal
import socket
import sys
import termios
from collections.abc import Callable
from typing import Any, NoReturn

REQUEST_BYTES = 2048

Program = Callable[..., None]


def encode_request(environment: dict[str, str], arguments: dict[str, str]) -> bytes:
    return json.dumps({"environment": environment, "arguments": arguments}).encode().ljust(REQUEST_BYTES)


def main() -> None:
    program: Program = pkgutil.resolve_name(sys.argv[1])
    control = socket.socket(fileno=os.dup(0))
    control.setblocking(True)
    # Visitors' standard error is their screen, so the log keeps a descriptor of its own.
    logging.basicConfig(stream=os.fdopen(os.dup(2), "w"), format="%(asctime)s %(levelname)s %(message)s")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps the children
    gc.freeze()  # or the collector would write to, and so copy, every shared page
    try:
        control.sendall(b"!")
    except ConnectionError:  # the host was killed while this was loading
        return
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, REQUEST_BYTES, 2, socket.MSG_WAITALL)
        if not request:
            return
        try:
            if os.fork() == 0:
                control.close()
                _visit(program, json.loads(request), *descriptors)
        except OSError:
            logging.exception("Could not start a visitor's interface")
        for descriptor in descriptors:
            os.close(descriptor)


def _visit(program: Program, request: dict[str, Any], pty: int, connection: int) -> NoReturn:
    status = 0
    try:
        # With the pty as its controlling terminal, the kernel ends this process when the host closes it or dies.
        for number in (signal.SIGHUP, signal.SIGCHLD):
            signal.signal(number, signal.SIG_DFL)
        os.login_tty(pty)
        os.environ.update(request["environment"])
        program(socket.socket(fileno=connection), **request["arguments"])
        sys.stdout.flush()
    except (OSError, termios.error, KeyboardInterrupt):
        pass  # the visitor has gone
    except BaseException:
        logging.exception("A visitor's interface failed")
        status = 1
    finally:
        os._exit(status)


if __name__ == "__main__":
    main()
