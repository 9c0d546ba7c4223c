"""Games that are only in the store: bringing one back for its players, and ending those that nobody came back to."""

from __future__ import annotations

import logging
import time
from collections import Counter, defaultdict

from nightmarket.games.catalogue import check_stored_game, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.fault_log import log_fault
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.ratings.rating import rate_abandoned
from nightmarket.net.host.storage.queries import DamagedTable, WriteQueries
from nightmarket.net.host.storage.saved import SavedTable
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.storage.waiting import SavedRules, rules_of_tables
from nightmarket.net.host.tables.game_runner import GameRunner
from nightmarket.net.host.tables.saving import check_rules_installed
from nightmarket.net.host.tables.seats import TableOptions, TableSeat
from nightmarket.net.host.tables.slow_turns import DAY_SECONDS
from nightmarket.net.host.tables.table import Table, TableServices
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import GameRecord

log = logging.getLogger(__name__)

# A full host still takes its players' games back, up to this multiple of its limit, which bounds its memory.
OVERFLOW = 2
# After this many faults at the same point, a game waits for a restart, and its players get on with others.
MOST_FAULTS = 3


class SuspendedGames:
    def __init__(self, tables: dict[str, Table], services: TableServices) -> None:
        """`tables` are those in memory."""
        self.ending: set[str] = set()  # whose end is being written
        self._tables = tables
        self._services = services
        self._faults: Counter[tuple[str, int]] = Counter()
        self._not_installed = _tables_without_rules(services.store)

    def of(self, player: Player) -> list[str]:
        """The latest first. One may still be marked as open, if the disk was full when it stopped."""
        resumable = self._services.store.resumable_tables(player.id, self._earliest())
        return [table_id for table_id in resumable if table_id not in self._tables]

    def load(self, table_id: str, at_start: bool = False) -> Table | None:
        """Bring a table into memory, to be resumed. None if it must wait, and `Refusal` if it cannot be read."""
        if not at_start and len(self._tables) >= OVERFLOW * self._services.settings.limits.tables:
            return None
        if not self.has_rules(table_id) or self.keeps_failing(table_id) or table_id in self.ending:
            return None
        try:
            saved = self._services.store.saved_table(table_id)
            must_wait = self._sit_at_another_game(saved) if at_start else not self._are_free(saved)
            if must_wait and saved.days is None:
                return None
            table = _replayed(table_id, saved, self._services)
            _seat_players(table, saved, self._services.players)
        except Exception as error:
            if not isinstance(error, DamagedTable):
                log_fault(f"Table {table_id} cannot go on, and is kept", error)
            self.count_fault(table_id)
            self._services.store.try_to_write(lambda db: db.suspend_table(table_id, has_failed=True))
            raise Refusal(ErrorReason.CANNOT_RESUME) from None
        self._tables[table_id] = table
        return table

    def has_rules(self, table_id: str) -> bool:
        return table_id not in self._not_installed

    def keeps_failing(self, table_id: str) -> bool:
        return self._faults[self._position(table_id)] >= MOST_FAULTS

    def count_fault(self, table_id: str) -> None:
        self._faults[self._position(table_id)] += 1

    def end_overdue(self) -> None:
        store = self._services.store
        overdue = set(store.overdue_tables(self._earliest())) - self._tables.keys()
        kept = overdue & self._not_installed

        def write(db: WriteQueries) -> None:
            rate_abandoned(db, sorted(overdue - kept), store.find_standing)
            db.mark_unfinished(sorted(overdue - kept))
            for table_id in kept:  # nobody could come back to it; an open table has no deadline
                db.reopen_table(table_id)

        if overdue:
            store.try_to_write(write)

    def unfinished_game(self, player: Player, table_id: str) -> tuple[int, GameRecord] | None:
        """The player's seat and the record. That shows every card, so a game that can still go on has none."""
        store = self._services.store
        seat = store.unfinished_seat(player.id, table_id)
        # The store reads "07" as 7, so only the plain spelling can be looked for in memory.
        if seat is None or not table_id.isdecimal() or str(int(table_id)) in self._tables:
            return None
        try:
            check_rules_installed(store, table_id)
        except BadInput as error:
            raise Refusal(ErrorReason.CANNOT_REPLAY, detail=str(error)) from None
        try:
            return seat, _replayed(table_id, store.saved_table(table_id), self._services).record()
        except Exception as error:
            if not isinstance(error, DamagedTable):
                log_fault(f"Table {table_id} cannot be replayed", error)
            raise Refusal(ErrorReason.REPLAY_FAILED) from None

    def _position(self, table_id: str) -> tuple[str, int]:
        return table_id, self._services.store.count_answers(table_id)

    def _earliest(self) -> float:
        return time.time() - self._services.settings.limits.resume_days * DAY_SECONDS

    def _are_free(self, saved: SavedTable) -> bool:
        """A player at more tables than their client follows would hold the others up."""
        present = self._services.players.present
        return all(self._has_room(present[seat.player]) for seat in saved.seats if seat.player in present)

    def _sit_at_another_game(self, saved: SavedTable) -> bool:
        """While this game was not installed, one of its people may have sat down elsewhere."""
        present = self._services.players.present
        players = [present[seat.player] for seat in saved.seats if seat.player in present]
        elsewhere = [
            self._tables[table_id] for player in players if player.kind == "human" for table_id in player.tables
        ]
        return any(table.options.setup.game.name != saved.game for table in elsewhere)

    def _has_room(self, player: Player) -> bool:
        usual = 1 if player.kind == "human" else self._services.settings.limits.tables_per_player
        return player.watching is None and len(player.counted_tables()) < (
            player.session.max_tables if player.session else usual
        )


def _replayed(table_id: str, saved: SavedTable, services: TableServices) -> Table:
    """The table as it was saved, with nobody at it."""
    setup = make_setup(saved.game, saved.players, saved.variants, saved.pack)
    table = Table(
        table_id, TableOptions(setup, saved.bot, saved.clock, saved.code, daily=saved.daily, days=saved.days), services
    )
    table.barred = set(saved.barred)
    table.seats = [
        TableSeat(
            seat.name, None, seat.bot or saved.bot, seat.left_by, seat.seed, seat.takeovers, league_bot=seat.league_bot
        )
        for seat in saved.seats
    ]
    for seat, kept in zip(table.seats, saved.seats, strict=True):
        seat.code, seat.missed_turns = kept.code or seat.code, kept.missed_turns
    table.latecomers.next_game = saved.next_game
    if saved.deal is not None:
        table.game_runner = GameRunner(
            table, services.bots, services.opponents, saved.deal, services.store.answers(table_id)
        )
    return table


def _seat_players(table: Table, saved: SavedTable, players: Players) -> None:
    """A bot keeps the seat of a guest who has gone."""
    find = players.get if saved.days is None else players.absent
    holders = [None if seat.player is None else find(seat.player) for seat in saved.seats]
    for seat, kept, player in zip(table.seats, saved.seats, holders, strict=True):
        if player is not None:
            seat.player, seat.is_lent = player, kept.is_lent
            seat.bot = seat.bot if seat.is_lent else None
            player.tables.add(table.id)
        elif kept.player is not None:
            seat.left_by = kept.player
    seated = table.players()
    table.creator = next((player for player in seated if player.id == saved.creator), next(iter(seated), None))


def _tables_without_rules(store: HostStore) -> set[str]:
    """The saved tables whose game is not installed, or has other rules now. The log says what to install."""
    tables: defaultdict[str, list[str]] = defaultdict(list)
    installed: set[SavedRules] = set()
    for table_id, rules in rules_of_tables(store):
        if rules not in installed:
            try:
                check_stored_game(rules.game, rules.rules_version, rules.package)
                installed.add(rules)
            except BadInput as error:
                tables[str(error)].append(str(table_id))
    for why, waiting in tables.items():
        log.warning("%d saved table(s) are kept, and wait: %s", len(waiting), why)
    return {table_id for waiting in tables.values() for table_id in waiting}
