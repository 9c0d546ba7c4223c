"""What happened in a game, and who saw it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from nightmarket.games.chance import Outcome

Event = dict[str, Any]
SPECTATOR: Final = -1


class EventLog:
    """Every event has a public part, so its number `n` is the same for all and gives nothing away."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.outcomes: dict[str, list[Outcome]] = {}
        self.listener: Callable[[], None] | None = None
        self._secrets: dict[int, tuple[int, Event]] = {}

    def add(self, event: Event, seat: int = SPECTATOR, secret: Event | None = None) -> None:
        """Note an event. The keys of `secret` are added for `seat` alone."""
        number = len(self.events) + 1
        event["n"] = number
        self.events.append(event)
        if secret is not None:
            self._secrets[number] = (seat, secret)
        if self.listener is not None:
            self.listener()

    def add_outcome(self, stream: str, outcome: Outcome) -> None:
        self.outcomes.setdefault(stream, []).append(outcome)

    def seen_by(self, seat: int, after: int = 0) -> list[Event]:
        """The events numbered above `after`, as `seat` saw them. Callers must not change them."""
        seen = self.events[after:]
        for index, event in enumerate(seen):
            entry = self._secrets.get(after + index + 1)
            if entry is not None and entry[0] == seat:
                seen[index] = event | entry[1]
        return seen

    def with_secrets(self) -> list[Event]:
        """Every event with its secrets, for a game that is over."""
        return [event | self._secrets[event["n"]][1] if event["n"] in self._secrets else event for event in self.events]

    def copy(self) -> EventLog:
        twin = EventLog()
        twin.events = [plain_copy(event) for event in self.events]
        twin.outcomes = plain_copy(self.outcomes)
        twin._secrets = {number: (seat, plain_copy(secret)) for number, (seat, secret) in self._secrets.items()}
        return twin


def plain_copy(data: Any) -> Any:
    """A deep copy of JSON-like data. Tuples become lists, as they would in a frame."""
    if isinstance(data, dict):
        return {key: plain_copy(value) for key, value in data.items()}
    return [plain_copy(value) for value in data] if isinstance(data, (list, tuple)) else data
