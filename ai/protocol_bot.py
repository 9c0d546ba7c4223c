"""A bot as a protocol client, whatever carries the frames."""

from __future__ import annotations

from collections.abc import Callable

from nightmarket.ai.bots.bot import BotDriver, BotFactory
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.parts import PartJoiner


class ProtocolBot:
    """Gives each game a new bot, and answers its asks."""

    def __init__(self, factory: BotFactory, factory_with: Callable[[Frame], BotFactory] | None = None) -> None:
        """`factory_with` takes the place of `factory` in a game whose `start` has settings."""
        self._factory_with = factory_with
        self._factory = factory
        self._drivers: dict[str, BotDriver] = {}
        self._parts = PartJoiner()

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
            move: object = self._drivers[frame["table"]].answer(frame)
            # Whatever `decide` returned must fit in a frame, so that the host can refuse it as an illegal move.
            text = move if isinstance(move, str) else repr(move)
            return {"type": "move", "table": frame["table"], "ask": frame["ask"], "move": text[:1000]}
        elif frame["type"] == "result" and frame["table"] in self._drivers:
            self._drivers.pop(frame["table"]).finish(frame)
        elif frame["type"] == "ping":
            return {"type": "pong", "id": frame.get("id")}
        return None
