"""A table's options and seats."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from itertools import chain, count

from nightmarket.games.catalogue import Setup
from nightmarket.games.names import look_alike_keys
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.players import Player
from nightmarket.net.host.storage.queries import SavedResult
from nightmarket.net.host.storage.saved import LeagueBot, SavedSeat, SavedTakeover
from nightmarket.net.protocol.client_frames import LEAGUE_PREFIX
from nightmarket.net.protocol.host_frames import SeatSummary, StandInReason

CODE_SIGNS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that could be misread for another
CODE_LENGTH = 6
SEAT_CODE_LENGTH = 8

ChosenBot = str | LeagueBot
"""A built-in bot's name, or a league's bot."""


def new_code(length: int = CODE_LENGTH) -> str:
    """It starts with a letter, so that it is never a table's id."""
    return secrets.choice(CODE_SIGNS[:-8]) + "".join(secrets.choice(CODE_SIGNS) for _ in range(length - 1))


def new_seat_code() -> str:
    return new_code(SEAT_CODE_LENGTH)


def typed_code(typed: str) -> str:
    return "".join(typed.split()).replace("-", "").upper()


@dataclass(frozen=True)
class TableOptions:
    setup: Setup
    bot: str  # fills the seats, and stands in
    clock: float | None = None  # seconds for each decision
    code: str | None = None  # a private table's
    daily: str | None = None  # the day whose deal this is, as 2026-12-29
    days: float | None = None  # for each turn, at a slow table


@dataclass(eq=False)
class TableSeat:
    name: str
    player: Player | None = None
    bot: str | None = None  # the built-in bot that plays here, alone or standing in for `player`
    left_by: int | None = None
    seed: int = field(default_factory=lambda: secrets.randbits(31))
    takeovers: list[SavedTakeover] = field(default_factory=list)  # with any, its last player came late
    is_lent: bool = False  # to `bot`, until `player` is back
    league_bot: LeagueBot | None = None  # it plays in place of `bot`, unless there is a `stand_in_reason`
    stand_in_reason: StandInReason | None = None  # not saved, so a game that is loaded again gives it another try
    code: str = field(default_factory=new_seat_code)  # with which a guest regains it
    missed_turns: int = 0  # in a row, at a slow table

    @property
    def is_stood_in(self) -> bool:
        """Whether `bot` plays for somebody else."""
        return self.bot is not None and any(
            each is not None for each in (self.player, self.left_by, self.stand_in_reason)
        )

    def leavers(self) -> dict[int, str]:
        """Everyone who has given this seat up in the game, with the name that they had."""
        held = [*((takeover.left_by, takeover.name) for takeover in self.takeovers), (self.left_by, self.name)]
        return {number: name for number, name in held if number is not None}

    def describe(self) -> SeatSummary:
        player = self.player
        summary: SeatSummary = {
            "name": self.name,
            "kind": player.kind if player else "built-in",
            "bot": self.bot,
            "away": player is not None and player.session is None,
            "stand_in": self.is_stood_in,
        }
        if self.stand_in_reason is not None:
            summary["stand_in_reason"] = self.stand_in_reason
        elif self.league_bot is not None:
            summary["bot"] = LEAGUE_PREFIX + self.league_bot.name
        return summary

    def saved(self) -> SavedSeat:
        # Only a lent seat keeps its stand-in: after a restart, everyone else gets the time to come back.
        player = self.player
        number, bot = (player.id, None) if player else (None, self.bot)
        saved = SavedSeat(
            self.name, number, bot, self.left_by, self.seed, self.takeovers, self.is_lent, self.league_bot
        )
        saved.code, saved.missed_turns = self.code if player and player.guest else None, self.missed_turns
        return saved


def new_bot_name(seats: list[TableSeat], bots: Bots) -> str:
    taken = {key for seat in seats for key in look_alike_keys(seat.name)}
    free = [[name for name in group if taken.isdisjoint(look_alike_keys(name))] for group in bots.nicknames()]
    return secrets.choice([name for group in free if len(group) == max(map(len, free)) for name in group])


def league_bot_name(seats: list[TableSeat], bot: LeagueBot) -> str:
    taken = {key for seat in seats for key in look_alike_keys(seat.name)}
    names = chain([bot.title], (f"{bot.title} #{number}" for number in count(2)))
    return next(name for name in names if taken.isdisjoint(look_alike_keys(name)))


def results_of(seats: list[TableSeat], places: list[int]) -> list[SavedResult]:
    """One for everyone who had a seat in the game, whether they finished it or left."""
    results = []
    for index, seat in enumerate(seats):
        results += [SavedResult(number, index, places[index], True) for number in seat.leavers()]
        if seat.player is not None:
            results.append(SavedResult(seat.player.id, index, places[index], False))
    return results
