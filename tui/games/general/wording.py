"""Putting a game's keys, values and events into words, knowing nothing of what they mean."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nightmarket.games.event_log import Event
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.games.board import Board
from nightmarket.tui.i18n.game_text import plugin_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import clauses, labelled, listed

NOTHING = "–"
_DEEPEST = 6
_LONGEST_BARE = 4  # values as short as cards and dice need no commas between them


def is_seat_key(key: str) -> bool:
    return key.rpartition("_")[2] in ("seat", "seats", "winner", "winners")


class Wording:
    def __init__(self, board: Board) -> None:
        self._board = board

    def word(self, key: object) -> str:
        """A key or an event's kind, as its words."""
        return plugin_text(self._board.setup.game.name, str(key).replace("_", " "))

    def label(self, key: object) -> str:
        word = self.word(key)
        return word[:1].upper() + word[1:]

    def move(self, move: str) -> str:
        """Translated whole if it can be, or else by its first word."""
        game = self._board.setup.game.name
        if (whole := plugin_text(game, move)) != move:
            return whole
        first, space, rest = move.partition(" ")
        return plugin_text(game, first) + space + plain(rest)

    def value(self, key: object, value: Any, depth: int = 0) -> str:
        if value is None or value in ([], {}, (), ""):
            return NOTHING
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if self._is_seat(key, value):
            return self._board.who(value)
        if isinstance(value, float):
            return f"{value:.6g}"
        if not isinstance(value, Mapping | list | tuple):
            return plugin_text(self._board.setup.game.name, str(value))
        if depth >= _DEEPEST:
            return "…"
        text = self.pairs(value, depth) if isinstance(value, Mapping) else self._items(key, value, depth)
        return f"({text})" if depth else text

    def pairs(self, values: Mapping[Any, Any], depth: int = 0) -> str:
        """As in "Mei, quantity 3, face 4". A seat's name leads, and needs no label."""
        seat = [self._board.who(values["seat"])] if self._is_seat("seat", values.get("seat")) else []
        rest = [(key, value) for key, value in values.items() if not (seat and key == "seat")]
        # A flat list reads well without brackets.
        return listed(
            [*seat, *(f"{self.word(key)} {self.value(key, value, depth + _is_nested(value))}" for key, value in rest)]
        )

    def event(self, event: Event) -> str:
        """Empty for a plain change of turn, which the list of players shows."""
        kind, seat = event["kind"], event.get("seat")
        has_seat = self._is_seat("seat", seat)
        details = {key: value for key, value in event.items() if key not in ("kind", "n", "seat" * has_seat)}
        if kind == "turn" and not details:
            return ""
        if kind == "end" and details == {"reason": "finished"}:
            return _("The game is over.")
        text = self.word(kind) if has_seat else self.label(kind)
        text += f" · {self.pairs(details)}" if details else ""
        return labelled(self._board.who(event["seat"]), text) if has_seat else text

    def _items(self, key: object, items: list[Any] | tuple[Any, ...], depth: int) -> str:
        if all(isinstance(item, Mapping) for item in items):
            return clauses(self.pairs(item, depth) or NOTHING for item in items)
        texts = [self.value(key, item, depth + 1) for item in items]
        is_bare = not is_seat_key(str(key)) and all(len(text) <= _LONGEST_BARE and " " not in text for text in texts)
        return " ".join(texts) if is_bare else listed(texts)

    def _is_seat(self, key: object, value: object) -> bool:
        return is_seat_key(str(key)) and type(value) is int and 0 <= value < len(self._board.names)


def _is_nested(value: object) -> bool:
    parts = value if isinstance(value, list | tuple) else ()
    return isinstance(value, Mapping) or any(isinstance(part, Mapping | list | tuple) for part in parts)
