"""A table's options and seats."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

from nightmarket.games.catalogue import Setup
from nightmarket.games.names import look_alike_keys
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.players import Player
from nightmarket.net.host.storage.queries import SavedResult
from nightmarket.net.host.storage.saved import SavedSeat, SavedTakeover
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
    takeovers: list[SavedTakeover] = field(default_factory=list)  # with any, its last player came late
    is_lent: bool = False  # to `bot`, until `player` is back

    def leavers(self) -> dict[int, str]:
        """Everyone who has given this seat up in the game, with the name that they had."""
        held = [*((takeover.left_by, takeover.name) for takeover in self.takeovers), (self.left_by, self.name)]
        return {number: name for number, name in held if number is not None}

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
        # Only a lent seat keeps its stand-in: after a restart, everyone else gets the time to come back.
        player = self.player
        number, bot = (player.id, None) if player else (None, self.bot)
        return SavedSeat(self.name, number, bot, self.left_by, self.seed, self.takeovers, self.is_lent)


def new_bot_name(seats: list[TableSeat], bots: Bots) -> str:
    taken = {key for seat in seats for key in look_alike_keys(seat.name)}
    free = [[name for name in group if taken.isdisjoint(look_alike_keys(name))] for group in bots.nicknames()]
    return secrets.choice([name for group in free if len(group) == max(map(len, free)) for name in group])


def results_of(seats: list[TableSeat], places: list[int]) -> list[SavedResult]:
    """One for everyone who had a seat in the game, whether they finished it or left."""
    results = []
    for index, seat in enumerate(seats):
        results += [SavedResult(number, index, places[index], True) for number in seat.leavers()]
        if seat.player is not None:
            results.append(SavedResult(seat.player.id, index, places[index], False))
    return results
