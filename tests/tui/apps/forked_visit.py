"""A parent that preloads the visitor's interface, then forks one visit: `forked_visit.py SOCKET_FD TERM COLORTERM`."""

import logging
import os
import socket
import sys
from pathlib import Path

from nightmarket.tui.apps.visitor import run_visitor
from nightmarket.tui.screens.lobby.screen import LobbyScreen


def fail(self):
    secret = "a local variable"
    raise RuntimeError(secret)


if __name__ == "__main__":
    if os.environ.get("FAIL_ON_PLAY"):
        LobbyScreen.action_play = fail
        logging.basicConfig(handlers=[logging.StreamHandler(), logging.FileHandler("log")])
    preloaded = set(sys.modules)
    if child := os.fork():
        os.close(int(sys.argv[1]))
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os.environ.update(TERM=sys.argv[2], COLORTERM=sys.argv[3])
    run_visitor(socket.socket(fileno=int(sys.argv[1])), "", table=os.environ.get("TABLE", ""))
    if os.environ.get("LIST_IMPORTS"):
        Path("imports").write_text(" ".join(sorted(set(sys.modules) - preloaded)))
