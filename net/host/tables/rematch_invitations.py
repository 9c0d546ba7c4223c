"""The last game's players, whom a rematch waits for. Nothing of this is saved: a restart forgets finished tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.tables.latecomers import has_room
from nightmarket.net.protocol.host_frames import RematchBeganFrame

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table


class RematchInvitations:
    """The methods that change it are called inside a step of the table's outbox."""

    def __init__(self, table: Table, players: Players) -> None:
        self.unanswered: list[int] = []  # players' ids
        self._table = table
        self._players = players
        self._finished_table = ""

    def awaited(self) -> list[Player]:
        """Those who could still accept."""
        return [player for player in self._present() if has_room(player)]

    def invite(self, finished_table: str, players: list[Player]) -> None:
        self._finished_table, self.unanswered = finished_table, [player.id for player in players]
        if self._table.game_runner is not None:
            self.game_began()
        elif players:
            self._table.publish_description()

    def accepted(self, player: Player) -> None:
        self.unanswered = [number for number in self.unanswered if number != player.id]

    def game_began(self) -> None:
        table = self._table
        began = RematchBeganFrame(
            type="rematch_began", table=self._finished_table, watch=table.options.code or table.id
        )
        for player in self._present():
            if player.follows_updates():
                table.outbox.tell(player, began)
        self.unanswered = []

    def _present(self) -> list[Player]:
        present = self._players.present
        return [present[number] for number in self.unanswered if number in present]
