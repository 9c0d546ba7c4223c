"""What the host needs of a league. It is given one, since leagues are built on top of this package."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from nightmarket.games.catalogue import Setup
from nightmarket.net.host.storage.saved import LeagueBot
from nightmarket.net.protocol.host_frames import GameRecord, StandInReason
from nightmarket.net.protocol.league_frames import LeagueFrame


class OpponentFailed(Exception):
    def __init__(self, reason: StandInReason) -> None:
        super().__init__(reason)
        self.reason = reason


class OpponentSeat(NamedTuple):
    """It holds the deal's seed, so it is for the bot's referee, and never for the bot."""

    bot: LeagueBot
    seat: int
    seed: int
    deal: str
    move_seconds: float
    memory_mb: int


class Opponent(Protocol):
    """A league's bot in one game. It gets one call at a time, and `moves` are all the game's so far."""

    async def start(self) -> None:
        """Raises `OpponentFailed`."""

    async def answer(self, moves: list[str]) -> str:
        """A legal move, or `OpponentFailed`."""

    async def finish(self, moves: list[str]) -> None:
        """Tell it the result. Raises `OpponentFailed`."""

    async def close(self) -> None:
        """End its processes."""


class League(Protocol):
    """Nothing here keeps the event loop waiting. A reading that fails raises `Refusal`."""

    name: str
    setup: Setup
    has_opponents: bool

    async def standings(self) -> LeagueFrame:
        """It may take seconds."""

    async def record(self, game: str) -> GameRecord: ...

    async def playing(self) -> list[LeagueBot]:
        """The current versions that are not set aside."""

    def opponent(self, seat: OpponentSeat) -> Opponent: ...

    async def close(self) -> None: ...
