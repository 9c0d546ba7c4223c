"""Invitations to slow tables. They are stored, and reach a person on each visit until they answer."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.storage.queries import DamagedTable
from nightmarket.net.host.storage.slow_invitations import add_invitation, delete_invitation, open_invitations
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol.frames import Refusal

MOST_TOLD = 8


class SlowInvitations:
    def __init__(self, manager: TableManager, players: Players, store: HostStore) -> None:
        self._manager = manager
        self._players = players
        self._store = store
        self._told: dict[Player, set[str]] = {}  # the tables, on this connection

    def invite(self, table: Table, inviter: Player, invitees: Iterable[int], tells_now: bool = True) -> None:
        """Programs, guests and those who are seated there are passed over."""
        with table.outbox.step():
            for invitee in filter(None, map(self._players.absent, invitees)):
                if invitee.kind == "human" and not invitee.guest and not self._manager.slow.seat_of(invitee, table):
                    table.invitees = [*(each for each in table.invitees if each.id != invitee.id), invitee]
                    table.outbox.write(partial(add_invitation, table=table.id, player=invitee.id, inviter=inviter.id))
                    if tells_now and (player := self._players.present.get(invitee.id)):
                        table.outbox.then(partial(self.tell, player))
            table.publish_description()

    def table_for(self, player: Player, table_id: str) -> Table | None:
        """None unless they are invited to it."""
        return self._manager.slow.load(table_id) if table_id in self._open(player) else None

    def decline(self, player: Player, table_id: str) -> None:
        inviter = self._open(player).get(table_id)
        if inviter is None or (table := self._manager.slow.load(table_id)) is None:
            return
        self._told.get(player, set()).discard(table_id)
        with table.outbox.step():
            table.invitees = [each for each in table.invitees if each.id != player.id]
            table.outbox.write(lambda db: delete_invitation(db, table_id, player.id))
            for there in self._manager.present([inviter]):
                table.outbox.tell(
                    there, {"type": "not_coming", "table": table_id, "name": player.name, "reason": "declined"}
                )
            table.publish_description()

    def tell(self, player: Player) -> None:
        """Of the invitations that are new to this connection, and of those that have ended."""
        if player.session is None or player.kind != "human":
            return
        invitations, told = self._open(player), self._told.pop(player, set())
        if invitations:
            self._told[player] = set(invitations)
        for table_id in sorted(told - invitations.keys() - player.tables) if player.follows_updates() else ():
            player.send({"type": "uninvited", "table": table_id})
        for table_id in sorted(invitations.keys() - told, key=int):
            with suppress(Refusal, DamagedTable):
                saved = self._store.saved_table(table_id)
                name = next((seat.name for seat in saved.seats if seat.player == invitations[table_id]), "")
                player.send(
                    {"type": "invited", "table": table_id, "name": name, "game": saved.game, "days": saved.days or 0}
                )

    def dropped(self, player: Player) -> None:
        self._told.pop(player, None)

    def keep_up(self) -> None:
        for player in list(self._told):
            self.tell(player)

    def _open(self, player: Player) -> dict[str, int]:
        with suppress(Refusal):  # the database is damaged
            return open_invitations(self._store, player.id, MOST_TOLD)
        return {}
