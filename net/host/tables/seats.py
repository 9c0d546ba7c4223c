"""A table's options and seats."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

from nightmarket.games.catalogue import Setup
from nightmarket.net.host.players import Player
from nightmarket.net.host.storage.saved import SavedSeat
from nightmarket.net.protocol.host_frames import SeatSummary

CODE_SIGNS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that could be misread for another
CODE_LENGTH = 6


def new_code() -> str:
    """It starts with a letter, so that it is never a table's id."""
    return secrets.choice(CODE_SIGNS[:-8]) + "".join(secrets.choice(CODE_SIGNS) for _ in range(CODE_LENGTH - 1))


@dataclass(frozen=True)
class TableOptions:
    setup: Setup
    bot: str  # fills the seats, and stands in
    clock: float | None = None  # seconds for each decision
    code: str | None = None  # a private table's


@dataclass(eq=False)
class TableSeat:
    name: str
    player: Player | None = None
    bot: str | None = None  # the built-in bot that plays here, alone or standing in for `player`
    left_by: int | None = None
    seed: int = field(default_factory=lambda: secrets.randbits(31))

    def describe(self) -> SeatSummary:
        player = self.player
        return {
            "name": self.name,
            "kind": player.kind if player else "built-in",
            "bot": self.bot,
            "away": player is not None and player.session is None,
            "stand_in": self.bot is not None and (player is not None or self.left_by is not None),
        }

    def saved(self) -> SavedSeat:
        # A stand-in is not kept: after a restart, everyone gets the time to come back.
        player = self.player
        return SavedSeat(
            self.name, player.id if player else None, None if player else self.bot, self.left_by, self.seed
        )
