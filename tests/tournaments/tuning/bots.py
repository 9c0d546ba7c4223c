"""Bots to tune, as their authors would write them."""

# It plays as `steady` when `aim` is 0.7, and errs more often the further it is from that.
AIMED = """
import os
from nightmarket import Bot

with open("imports.log", "a") as log:
    print(os.getpid(), file=log)

class Aimed(Bot):
    def __init__(self, aim: float = 0.0, depth: int = 1, idle: float = 0.5, brittle: float = 0.0):
        self.slips = min(1, 2 * abs(aim - 0.7))
        self.brittle = brittle

    def decide(self, view, legal):
        if self.brittle > 0.85:
            raise ValueError("too brittle")
        if self.rng.random() < self.slips:
            return self.rng.choice(legal)
        return self.builtin("steady").decide(view, legal)
"""

PROGRAM = """
import json, sys

print(json.dumps({"type": "hello", "protocol": 1, "name": "program", "kind": "bot"}), flush=True)
for frame in map(json.loads, sys.stdin):
    if frame["type"] == "start":
        with open("settings.log", "a") as log:
            print(json.dumps(frame["settings"]), file=log)
    elif frame["type"] == "ask":
        move = {"type": "move", "table": frame["table"], "ask": frame["ask"], "move": frame["legal"][0]}
        print(json.dumps(move), flush=True)
"""
