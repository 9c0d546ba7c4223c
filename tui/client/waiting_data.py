"""What a host says of the games that wait for this player, checked and made safe to show."""

from __future__ import annotations

import time

import msgspec

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import _, ngettext

NEXT_TURN_KEY = "y"  # the same in the lobby and at a table


class WaitingGame(msgspec.Struct):
    table: str
    game: str
    players: int
    names: list[str]
    seat: int
    state: str
    days: float | None = None
    turn: int | None = None
    deadline: float | None = None
    ending: str = ""
    place: int | None = None

    def __post_init__(self) -> None:
        self.names = list(map(plain, self.names))

    @property
    def others(self) -> list[str]:
        return [name for seat, name in enumerate(self.names) if seat != self.seat]


class WaitingGames(msgspec.Struct):
    games: list[WaitingGame] = []

    def in_state(self, state: str, but: str | None = None) -> list[WaitingGame]:
        """`but` is a table to leave out."""
        return [game for game in self.games if game.state == state and game.table != but]


def your_turn_at(count: int) -> str:
    return ngettext("Your turn at {count} table", "Your turn at {count} tables", count).format(count=count)


def days_a_turn(days: float) -> str:
    return ngettext("{days} day a turn", "{days} days a turn", 1 if days == 1 else 2).format(days=f"{days:g}")


def time_left(deadline: float) -> str:
    """An SSH visitor's time zone is not known, so no time of day is shown. It is never rounded up."""
    hours, minutes = divmod(int(max(0.0, deadline - time.time()) // 60), 60)
    if hours >= 24:
        return _("{days} d {hours} h").format(days=hours // 24, hours=hours % 24)
    return _("{count} h").format(count=hours) if hours else _("{count} min").format(count=minutes)


def seat_code_notice(code: str) -> str:
    return _("If you are cut off, come back, press c and type {code}").format(code=code)


def ending_words(ending: str) -> tuple[str, str]:
    """A label and a sentence, or neither for a game that was played to its end."""
    return {
        "left": (_("left early"), _("You left this game before its end.")),
        "removed": (_("removed"), _("The table's creator removed you.")),
        "deadline": (_("out of time"), _("You missed two deadlines in a row, and lost your seat.")),
        "all_left": (_("everyone left"), _("Every player left, so nobody won.")),
        "abandoned": (_("abandoned"), _("Nobody came back to it in time, so nobody won.")),
        "fault": (_("host's fault"), _("A fault in the host ended it, so it has no result.")),
        "no_rules": (_("rules missing"), _("This host no longer has its rules. It goes on if they return.")),
    }.get(ending, ("", ""))
