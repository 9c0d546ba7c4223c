"""The frames that tell one seat about its game. The host and the tournament runner both build them here."""

from __future__ import annotations

from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.games.match import Match
from nightmarket.net.protocol.frames import Frame


class SeatFeed:
    """One seat's frames for one game. It remembers which events the seat has been sent."""

    def __init__(self, match: Match, table: str, seat: int) -> None:
        self._match = match
        self._table = table
        self._seat = seat
        self._sent = 0

    def start(self, names: list[str], seed: int) -> Frame:
        """A game begins, or the seat is back in one and will be told every event again."""
        self._sent = 0
        setup = self._match.setup
        return {
            "type": "start",
            "table": self._table,
            "game": setup.game.name,
            "seat": None if self._seat == SPECTATOR else self._seat,
            "names": names,
            "variants": list(setup.variants),
            "pack": setup.pack.content,
            "seed": seed,
        }

    def ask(self, number: int, ms: int | None) -> Frame:
        state = self._match.state
        return {
            "type": "ask",
            "table": self._table,
            "ask": number,
            "game": self._match.setup.game.name,
            "seat": self._seat,
            "view": state.view(self._seat),
            "events": self._unsent(),
            "legal": state.legal(self._seat),
            "ms": ms,
        }

    def update(self) -> Frame:
        view = self._match.state.view(self._seat)
        return {"type": "update", "table": self._table, "view": view, "events": self._unsent()}

    def result(self, places: list[int]) -> Frame:
        return {
            "type": "result",
            "table": self._table,
            "seat": None if self._seat == SPECTATOR else self._seat,
            "places": places,
            "view": self._match.state.view(self._seat),
            "events": self._unsent(),
        }

    def _unsent(self) -> list[Event]:
        events = self._match.log.seen_by(self._seat, self._sent)
        self._sent += len(events)
        return events
