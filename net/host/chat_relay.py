"""Which tables hear a line of the lobby's chat, and who in the lobby hears their answers."""

from __future__ import annotations

from time import monotonic
from weakref import WeakKeyDictionary

from nightmarket.net.admission.control import RateLimit
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.tables.table import Table

SMALL_HOST_PEOPLE = 24  # up to so many, the host is one room: every public table hears the lobby
LINES_PER_SECOND = 1.0  # from the lobby to one table, of those who have asked nothing of it
ANSWER_SECONDS = 120.0  # for how long someone whom a table has heard hears its players


class ChatRelay:
    def __init__(self, tables: dict[str, Table], players: Players) -> None:
        self._tables = tables
        self._players = players
        self._rates: WeakKeyDictionary[Table, RateLimit] = WeakKeyDictionary()
        self._heard_at: WeakKeyDictionary[Table, WeakKeyDictionary[Player, float]] = WeakKeyDictionary()

    def pass_on(self, speaker: Player) -> list[Table]:
        """The tables that hear a line which the speaker has just said in the lobby."""
        is_small = len(self._players.present) <= SMALL_HOST_PEOPLE
        is_free_person = speaker.kind == "human" and not speaker.tables
        hearing = []
        for table in self._tables.values():
            if table.closed or speaker.id in table.barred:
                continue
            if table.latecomers.includes(speaker):
                hearing.append(table)
            elif is_small and is_free_person and table.options.code is None and self._has_room(table):
                self._heard_at.setdefault(table, WeakKeyDictionary())[speaker] = monotonic()
                hearing.append(table)
        return hearing

    def awaiting_answers(self, speaker: Player, table_id: str) -> list[Player]:
        """Those in the lobby who hear what a player says at a table. They could all watch it."""
        table = self._tables.get(table_id)
        if table is None or table_id not in speaker.tables:
            return []
        recent = [player for player, at in self._heard_at.get(table, {}).items() if monotonic() - at < ANSWER_SECONDS]
        everyone = [*table.latecomers.asking, *table.latecomers.waiting(), *recent]
        return [player for player in everyone if not player.tables and player.id not in table.barred]

    def _has_room(self, table: Table) -> bool:
        return self._rates.setdefault(table, RateLimit()).take(LINES_PER_SECOND)
