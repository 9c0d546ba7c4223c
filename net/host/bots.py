"""What the host needs of built-in bots. It is given them, since bots are built on top of this package."""

from __future__ import annotations

from typing import Protocol

from nightmarket.net.protocol.frames import Frame


class SeatedBot(Protocol):
    async def answer(self, ask: Frame) -> str:
        """The bot's move. It thinks away from the event loop, and gets one `ask` at a time."""


class Bots(Protocol):
    default: str
    """The bot that plays on for someone who has gone."""

    def names(self) -> list[str]:
        """All that a client may ask for."""

    def seat(self, name: str, start: Frame) -> SeatedBot: ...

    def repeatable_bot(self, game: str) -> str:
        """The name of the bot that plays this game's daily deal."""

    def seat_repeatable(self, name: str, start: Frame) -> SeatedBot:
        """Its moves follow from `start` and its asks alone, however busy the machine is."""

    def nicknames(self) -> list[list[str]]:
        """Names for bots at a table, in groups. A table gets them from different groups where it can."""

    async def close(self) -> None: ...
