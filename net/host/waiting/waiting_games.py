"""A player's games that wait for them: putting one aside, and taking it up again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.tables.table import Table, TableServices
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

if TYPE_CHECKING:
    from nightmarket.net.host.table_manager import TableManager


class WaitingGames:
    def __init__(self, manager: TableManager, services: TableServices) -> None:
        self._manager = manager
        self._services = services

    def put_aside(self, player: Player, table: Table) -> None:
        if not table.can_be_put_aside():
            raise Refusal(ErrorReason.CANNOT_PUT_ASIDE)
        # Not through the outbox, where it could fall behind the frames of the player's next table.
        player.send({"type": "left", "table": table.id, "reason": "put_aside"})
        with table.outbox.step():
            table.put_aside(player)

    def take_up(self, player: Player, session: Session, table_id: str) -> bool:
        """False if it is none of the player's waiting games."""
        manager = self._manager
        if table_id not in manager.suspended.of(player):
            return False
        manager.check_can_sit(player, session)
        manager.stop_watching(player)
        if (table := manager.suspended.load(table_id)) is None:
            raise Refusal(ErrorReason.CANNOT_TAKE_UP)
        with table.outbox.step():
            if not player.follows_updates():
                table.outbox.tell(player, {"type": "joined", "table": table.id})
            table.resume()
        manager.latecomer_changed(player)
        return True
