"""What Night Market keeps for a bot through one game, whatever the bot's own methods do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import Frame

if TYPE_CHECKING:
    from nightmarket.games.catalogue import Setup
    from nightmarket.games.new_game import PackArgument

Events = list[dict[str, Any]]


class BotContext:
    def __init__(self, start: Frame) -> None:
        self.start = dict(start)
        self.notes: list[str] = []
        self.events: Events = []
        self.read_events: Callable[[int], Events] | None = None
        """In place of `events`, for a caller that has the game's log: the seat's events after so many."""

    def events_after(self, count: int) -> Events:
        return self.events[count:] if self.read_events is None else self.read_events(count)

    @cached_property
    def setup(self) -> Setup:
        from nightmarket.games.catalogue import make_setup  # a bot that does not search starts sooner without it

        return make_setup(self.start["game"], len(self.start["names"]), self.start["variants"], self.start["pack"])


def start_frame_for(view: Mapping[str, Any], seed: int = 0, pack: PackArgument = None) -> Frame:
    """The `start` of a game in which this view could have come."""
    from nightmarket.games.new_game import setup_from_arguments

    try:
        game, seat, variants = view["game"], view["seat"], view["variants"]
        players = view["players"] if "players" in view else len(view["seats"])
    except (LookupError, TypeError):
        raise BadInput("this is not a view; give what `decide` is given, or a position's view(seat)") from None
    if seat is None:
        raise BadInput("this is a spectator's view, and a bot needs a seat's")
    setup = setup_from_arguments(game, players, variants, pack)
    return {
        "type": "start",
        "table": "1",
        "game": setup.game.name,
        "seat": seat,
        "names": [f"Seat {other + 1}" for other in range(setup.players)],
        "variants": list(setup.variants),
        "pack": setup.pack.content,
        "seed": seed,
    }
