"""Sorting a view's keys into what is said of each seat, what lies on the table, and what only the viewer sees."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from nightmarket.games.base import View

# Every view has these, and the table shows them in its own way.
_COMMON_KEYS = ("game", "seat", "players", "variants", "asked")


class ViewSections(NamedTuple):
    seats: list[dict[str, Any]]
    table: dict[str, Any]
    secrets: dict[str, Any]
    asked: list[int]

    @property
    def columns(self) -> list[str]:
        """The keys of `seats` that have a value for somebody."""
        return list(dict.fromkeys(key for seat in self.seats for key, value in seat.items() if value is not None))


def split_view(view: View, public: View, players: int) -> ViewSections:
    """`public` is a spectator's view of the same position. Whatever differs from it is the viewer's secret."""
    keys = {key: value for key, value in view.items() if key not in _COMMON_KEYS}
    seats: list[dict[str, Any]] = [{} for _seat in range(players)]
    entries = keys.get("seats")
    if isinstance(entries, list) and len(entries) == players and all(isinstance(each, Mapping) for each in entries):
        seats = [dict(entry) for entry in keys.pop("seats")]
    secrets = {key: value for key, value in keys.items() if value != public.get(key)}
    table = {key: value for key, value in keys.items() if key not in secrets}
    return ViewSections(seats, table, secrets, list(view.get("asked", ())))


def public_sections(public: View, players: int, secret_keys: set[str]) -> ViewSections:
    """A spectator's view, without the keys that only stand in for a seat's secrets."""
    return split_view({key: value for key, value in public.items() if key not in secret_keys}, public, players)
