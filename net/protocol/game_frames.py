"""The frames that tell one seat about its game. The host and the tournament runner both build them here."""

from __future__ import annotations

from typing import cast

from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.games.match import Match
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.host_frames import AskFrame, CancelFrame, ResultFrame, StartFrame, UpdateFrame


class SeatFrames:
    """One seat's frames for one game. It remembers which events the seat has been sent."""

    def __init__(self, match: Match, table: str, seat: int) -> None:
        self._match = match
        self._table = table
        self._seat = seat
        self._sent = 0

    def of(self, match: Match) -> SeatFrames:
        """The same seat's frames for a replay of the game."""
        return SeatFrames(match, self._table, self._seat)

    def go_on_from(self, other: SeatFrames) -> None:
        """Leave out the events that `other` has sent."""
        self._sent = other._sent

    def start(self, names: list[str], seed: int) -> StartFrame:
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

    def ask(self, number: int, ms: int | None) -> AskFrame:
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

    def cancel(self, number: int) -> CancelFrame:
        return {"type": "cancel", "table": self._table, "ask": number}

    def update(self) -> UpdateFrame:
        view = self._match.state.view(self._seat)
        return {"type": "update", "table": self._table, "view": view, "events": self._unsent()}

    def result(self, places: list[int]) -> ResultFrame:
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


class SeatFeed:
    """The same frames as untyped dicts, for a bot or a board in this process that takes them as if received."""

    def __init__(self, match: Match, table: str, seat: int) -> None:
        self._frames = SeatFrames(match, table, seat)

    def start(self, names: list[str], seed: int) -> Frame:
        return cast(Frame, self._frames.start(names, seed))

    def ask(self, number: int, ms: int | None) -> Frame:
        return cast(Frame, self._frames.ask(number, ms))

    def update(self) -> Frame:
        return cast(Frame, self._frames.update())

    def result(self, places: list[int]) -> Frame:
        return cast(Frame, self._frames.result(places))
