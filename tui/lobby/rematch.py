"""Playing the same game again, with the same people."""

from __future__ import annotations

from dataclasses import dataclass

from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.net.frames import Frame
from nightmarket.net.text import plain
from nightmarket.tui.link import Link, TableInfo


@dataclass(frozen=True)
class Rematch:
    setup: Setup
    people: set[str]

    @classmethod
    def of(cls, start: Frame) -> Rematch:
        """The game that a `start` frame begins. Raises `BadInput` if it is not in this catalogue."""
        setup = make_setup(start["game"], len(start["names"]), start["variants"], start["pack"])
        return cls(setup, {plain(start["names"][seat]) for seat in start.get("humans", ())})

    def pursue(self, link: Link, tables: list[TableInfo]) -> None:
        """Sit at the first table that one of the people has opened for it, or open one.

        Two who ask at the same moment each open a table. Both then see the same list, so the later one moves over.
        """
        first = next((table for table in tables if self._fits(table)), None)
        if first is None:
            link.create(self.setup, self.setup.players - len(self.people), self.setup.pack_name())
        elif first.table != link.table:
            if any(table.table == link.table and table.people == {link.name} for table in tables):
                link.leave()
            link.join(first.table)

    def _fits(self, table: TableInfo) -> bool:
        wanted = (self.setup.game.name, self.setup.players, set(self.setup.variants), self.setup.pack_name())
        same_game = (table.game, table.players, set(table.variants), table.pack) == wanted
        return same_game and table.free_seats > 0 and bool(table.people & self.people)
