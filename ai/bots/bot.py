"""The class that bot authors extend, and the driver that feeds it a game's frames."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from nightmarket.net.protocol.frames import Frame


class Bot:
    """A player for one game. Override `decide`; the other methods are optional."""

    rng: Random
    """The bot's own randomness, seeded from `start`. Use it, and the same game can be played again."""

    ms: int | None = None
    """The milliseconds left for this decision, or None when there is no clock."""

    # Set from outside, and mangled, so that it needs no call of `super()` and meets no attribute of an author's.
    __driver: BotDriver | None = None

    def start(self, info: dict[str, Any]) -> None:
        """The game begins. `info` has `game`, `seat`, `names`, `variants`, `pack` and `seed`."""

    def observe(self, events: list[dict[str, Any]]) -> None:
        """What the seat has seen since the last call, told before each decision and before the result."""

    def decide(self, view: Any, legal: list[str]) -> str:
        """Return one of `legal`. Annotate `view` with the game's view type, and an editor completes its keys."""
        raise NotImplementedError(f"{type(self).__name__} needs a decide(self, view, legal) method")

    def finish(self, result: dict[str, Any]) -> None:
        """The game is over. `result` has `seat`, `places` and `view`."""

    def note(self, text: object) -> None:
        """Tie a line of text to this decision. The replay viewer shows it at that move, and no rival sees it."""
        if self.__driver is not None:
            self.__driver.notes.append(str(text))

    def _attach_driver(self, driver: BotDriver) -> None:
        self.__driver = driver


BotFactory = Callable[[str], Bot]
"""Makes a new bot for the game of that name."""


class BotDriver:
    """Runs one new bot through one game."""

    def __init__(self, factory: BotFactory, start: Frame) -> None:
        self.notes: list[str] = []
        self.bot = factory(start["game"])
        self.bot._attach_driver(self)
        self.bot.rng = Random(start["seed"])
        self.bot.start(start)

    def answer(self, ask: Frame) -> str:
        self.bot.ms = ask.get("ms")
        self.bot.observe(ask["events"])
        return self.bot.decide(ask["view"], ask["legal"])

    def take_notes(self) -> list[str]:
        """What the bot has noted since the last call. Call it after `answer`, also when that raised."""
        notes, self.notes = self.notes, []
        return notes

    def finish(self, result: Frame) -> None:
        self.bot.observe(result["events"])
        self.bot.finish(result)
