"""Slow tables. One is in memory only while somebody is at it or a bot is to move, and otherwise only in the store.

The seat of a player who is not at the table holds a copy of them with no session, so the table tells them nothing.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from nightmarket.games.catalogue import find_plugin
from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage import waiting
from nightmarket.net.host.storage.queries import DamagedTable, WriteQueries
from nightmarket.net.host.storage.slow_invitations import invited_players
from nightmarket.net.host.tables.description import stored_description
from nightmarket.net.host.tables.seats import ChosenBot, TableOptions, TableSeat
from nightmarket.net.host.tables.slow_turns import DAY_SECONDS
from nightmarket.net.host.tables.table import Table, TableServices
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import TableFrame

if TYPE_CHECKING:
    from nightmarket.net.host.table_manager import TableManager

MOST_LOADED_AT_ONCE = 20  # for their deadlines, in each round of upkeep
MOST_IN_LOBBY = 20


class SlowTables:
    def __init__(self, manager: TableManager, services: TableServices) -> None:
        self._manager = manager
        self._services = services
        self._store = services.store
        self._stuck: set[str] = set()  # due, and impossible to load until a restart
        self._joinable: list[TableFrame] | None = None

    def check_options(self, options: TableOptions, bots: Sequence[ChosenBot]) -> None:
        if options.days is None:
            return
        if find_plugin(options.setup.game.name).has_windows:
            raise Refusal(ErrorReason.CANNOT_BE_SLOW)
        if options.clock is not None:
            raise Refusal(ErrorReason.DAYS_AND_CLOCK)
        if not all(isinstance(bot, str) for bot in bots):
            raise Refusal(ErrorReason.NOT_AT_SLOW_TABLE)

    def check_can_sit(self, player: Player, session: Session) -> None:
        if player.guest:
            raise Refusal(ErrorReason.GUEST_AT_SLOW_TABLE)
        most = self._services.settings.limits.tables_per_player
        if len(waiting.slow_tables_of(self._store, player.id)) >= most:
            raise Refusal(ErrorReason.TOO_MANY_SLOW_GAMES, most=most)
        self.check_can_follow(player, session)

    def check_can_follow(self, player: Player, session: Session) -> None:
        """A client that is sent all its slow games follows them beside its live ones."""
        if session.lists_waiting_games:
            self._manager.check_can_sit(player, session)

    def load(self, table_id: str) -> Table | None:
        """A slow table, from memory or else from the store. None if it has ended, or cannot go on now."""
        if (table := self._manager.tables.get(table_id)) is not None:
            return None if table.closed else table
        if (turn := waiting.saved_turn(self._store, table_id)) is None:
            return None
        if (table := self._manager.suspended.load(table_id)) is not None:
            table.turns.seat, table.turns.deadline = turn
            invited = invited_players(self._store, table_id) if turn.seat is None else []
            table.invitees = list(filter(None, map(self._services.players.absent, invited)))
            with table.outbox.step():
                if table.game_runner is not None:
                    table.game_runner.begin()
        return None if table is None or table.closed else table

    def find(self, id_or_code: str) -> Table | None:
        table_id = waiting.find_slow_table(self._store, id_or_code)
        return None if table_id is None else self.load(table_id)

    def seat_of(self, player: Player, table: Table) -> TableSeat | None:
        """Whether or not they are at the table now."""
        return next((seat for seat in table.seats if seat.player and seat.player.id == player.id), None)

    def come_to(self, player: Player, table: Table) -> None:
        """Put the player back in their seat. They are yet to be told."""
        if (seat := self.seat_of(player, table)) is not None:
            _replace_holder(table, seat, player)
            player.tables.add(table.id)
            player.slow_tables.add(table.id)

    def step_away(self, player: Player, table: Table) -> None:
        _replace_holder(table, table.seat_of(player), player.absent())
        player.tables.discard(table.id)
        with table.outbox.step():
            table.send_description()

    def arrived(self, player: Player, last_known: list[str]) -> None:
        """A client that lists its waiting games gets only the one that it was at. Any other gets them all."""
        session = player.session
        assert session is not None
        for table_id in waiting.slow_tables_of(self._store, player.id):
            if table_id in last_known or not session.lists_waiting_games:
                with suppress(Refusal):
                    self.check_can_follow(player, session)
                    if (table := self.load(table_id)) is not None:
                        self.come_to(player, table)

    def table_changed(self, table: Table) -> None:
        self._joinable = None
        self._unload_if_idle(table)

    def keep_up(self) -> None:
        tables, loads = self._manager.tables, 0
        if self._manager.is_frozen:
            return
        with suppress(Refusal):  # the database is damaged
            due = waiting.due_tables(self._store, time.time(), MOST_LOADED_AT_ONCE + len(self._stuck) + len(tables))
            for table_id, turn in due.items():
                loads += table_id not in tables and table_id not in self._stuck
                if table_id in tables or loads <= MOST_LOADED_AT_ONCE:
                    self._act_on(table_id, turn)
        for table in list(tables.values()):
            self._unload_if_idle(table)

    def joinable(self) -> list[TableFrame]:
        """For the lobby: the latest that wait for players, and are not in memory."""
        if self._joinable is None:
            self._joinable = []
            with suppress(Refusal):
                for table_id in waiting.joinable_tables(self._store, MOST_IN_LOBBY):
                    with suppress(DamagedTable):
                        self._joinable.append(stored_description(table_id, self._store))
        can_go_on = self._manager.suspended.has_rules
        return [
            each for each in self._joinable if each["table"] not in self._manager.tables and can_go_on(each["table"])
        ]

    def _act_on(self, table_id: str, turn: waiting.SavedTurn) -> None:
        manager = self._manager
        if not manager.suspended.has_rules(table_id):
            self._stuck.add(table_id)
        elif turn.seat is None:  # too few came
            if (table := manager.tables.get(table_id)) is None:
                self._write(table_id, is_deleted=True)
            elif not table.closed and table.game_runner is None and table.absences.is_attended():
                with table.outbox.step():
                    table.save()
        elif manager.suspended.keeps_failing(table_id):
            self._stuck.add(table_id)
            if time.time() - turn.deadline > self._services.settings.limits.resume_days * DAY_SECONDS:
                self._write(table_id, is_deleted=False)
        else:
            with suppress(Refusal):
                if (table := self.load(table_id)) is not None:
                    with table.outbox.step():
                        table.turns.enforce_deadline()

    def _write(self, table_id: str, is_deleted: bool) -> None:
        """End a table that is not in memory."""
        write = partial(WriteQueries.delete_table if is_deleted else waiting.end_by_fault, table=table_id)
        self._manager.suspended.ending.add(table_id)
        self._store.try_to_write(write).add_done_callback(lambda _: self._ended(table_id))

    def _ended(self, table_id: str) -> None:
        self._manager.suspended.ending.discard(table_id)
        self._joinable = None
        self._manager.lobby.changed()

    def _unload_if_idle(self, table: Table) -> None:
        """Only once all is saved, so that it can be loaded again at any moment."""
        if table.options.days is None or table.closed or table.spectators or table.absences.is_attended():
            return
        if table.outbox.is_saved and (table.game_runner is None or table.turns.awaited is not None):
            table.closed = True
            table.stop()
            del self._manager.tables[table.id]
            self._manager.lobby.changed()


def _replace_holder(table: Table, seat: TableSeat, player: Player) -> None:
    if table.creator is seat.player:
        table.creator = player
    seat.player = player
