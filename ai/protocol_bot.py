"""A bot as a protocol client, whatever carries the frames."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable

from nightmarket.ai.bots.bot import BotDriver, BotFactory
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.parts import PartJoiner

MAX_NOTE_CHARS = 2000


def authors_traceback(error: Exception) -> str | None:
    """The traceback from where Night Market called an author's code, or None if it passed through none."""
    step = error.__traceback__
    while step is not None and str(step.tb_frame.f_globals.get("__package__")).split(".")[0] == "nightmarket":
        step = step.tb_next
    return None if step is None else "".join(traceback.format_exception(type(error), error, step))


class ProtocolBot:
    """Gives each game a new bot, and answers its asks."""

    def __init__(self, factory: BotFactory, factory_with: Callable[[Frame], BotFactory] | None = None) -> None:
        """`factory_with` takes the place of `factory` in a game whose `start` has settings."""
        self._factory_with = factory_with
        self._factory = factory
        self._drivers: dict[str, BotDriver] = {}
        self._parts = PartJoiner()
        self._ask: Frame | None = None  # while the bot decides

    def reply(self, frame: Frame) -> Frame | None:
        """Take a frame from the host, and return the answer if it needs one. The bot's exceptions pass through."""
        if (whole := self._parts.take(frame)) is None:
            return None
        frame = whole
        if frame["type"] == "start":
            settings = frame.get("settings")
            factory = self._factory_with(settings) if settings and self._factory_with else self._factory
            self._drivers[frame["table"]] = BotDriver(factory, frame)
        elif frame["type"] == "ask":
            self._ask = frame
            move: object = self._drivers[frame["table"]].answer(frame)
            # Whatever `decide` returned must fit in a frame, so that the host can refuse it as an illegal move.
            text = move if isinstance(move, str) else repr(move)
            self._ask = None
            sys.stderr.flush()  # so that half a line, too, goes with this decision
            reply = {"type": "move", "table": frame["table"], "ask": frame["ask"], "move": text[:1000]}
            return self._with_note(reply)
        elif frame["type"] == "result" and frame["table"] in self._drivers:
            self._drivers.pop(frame["table"]).finish(frame)
        elif frame["type"] == "ping":
            return {"type": "pong", "id": frame.get("id")}
        return None

    def crash_note(self) -> Frame | None:
        """After `reply` has raised: a frame for a tournament, if the bot had noted anything in that decision."""
        if self._ask is None or self._ask["table"] not in self._drivers:
            return None
        frame = self._with_note({"type": "note", "table": self._ask["table"], "ask": self._ask["ask"]})
        return frame if "note" in frame else None

    def _with_note(self, frame: Frame) -> Frame:
        if notes := self._drivers[frame["table"]].take_notes():
            # One character past the limit tells the runner that it was cut. No frame can hold a lone surrogate.
            frame["note"] = "\n".join(notes)[: MAX_NOTE_CHARS + 1].encode(errors="replace").decode()
        return frame
