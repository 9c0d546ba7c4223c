"""All the tables, and what players may ask of them: to create, join, watch, move and leave."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from nightmarket.games.base import Pack
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.names import look_alike
from nightmarket.games.packs.library import PackLibrary
from nightmarket.games.records import replay
from nightmarket.net.admission.control import AdmissionControl
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.days import is_withheld
from nightmarket.net.host.league.opponents import LeagueOpponents, names_league_bot
from nightmarket.net.host.lobby import Lobby
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.tables.description import full_description
from nightmarket.net.host.tables.rated_game import add_rating
from nightmarket.net.host.tables.seats import ChosenBot, TableOptions, new_code, typed_code
from nightmarket.net.host.tables.suspended import SuspendedGames
from nightmarket.net.host.tables.table import Table, TableServices
from nightmarket.net.host.waiting.slow_tables import SlowTables
from nightmarket.net.host.waiting.waiting_games import WaitingGames
from nightmarket.net.protocol import client_frames
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.game_frames import SeatFrames
from nightmarket.net.protocol.host_frames import ErrorFrame, GameRecord, LeftFrame, LeftReason, TableFrame

FINISHED_KEPT = 1000


@dataclass
class FinishedTable:
    """A table that has just closed, for late moves, a last word and a rematch."""

    options: TableOptions
    bots: list[ChosenBot]
    players: list[int]
    spectators: list[int]
    next_game: list[int]  # those who asked to play in the rematch, in the order that they asked
    description: TableFrame  # its last
    rematch: str | None = None


class TableManager:
    def __init__(
        self,
        store: HostStore,
        settings: HostSettings,
        players: Players,
        admission: AdmissionControl,
        bots: Bots,
        opponents: LeagueOpponents,
        packs: Iterable[Pack],
    ) -> None:
        self.tables: dict[str, Table] = {}
        self.opponents = opponents
        self.default_bot = bots.default
        self.pack_library = PackLibrary(packs)
        self.lobby = Lobby(self.tables, players, store, settings, bots, self.pack_library.names())
        self._services = TableServices(store, settings, bots, opponents, players, self._table_changed)
        self.suspended = SuspendedGames(self.tables, self._services)
        self.slow = SlowTables(self, self._services)
        self.lobby.stored_tables = self.slow.joinable
        self.waiting = WaitingGames(self, self._services)
        self._admission = admission
        self.is_frozen = False
        self._numbers = count(store.last_table() + 1)
        self.finished: OrderedDict[str, FinishedTable] = OrderedDict()

    def restore(self) -> None:
        for table_id in self._services.store.open_tables():
            with suppress(Refusal):
                if table := self.suspended.load(table_id, at_start=True):
                    with table.outbox.step():
                        table.resume()
        self.suspended.end_overdue()

    def freeze(self) -> None:
        """Stop every clock and bot. What the tables have yet to save is still saved, and told, until `close`."""
        self.is_frozen = True
        self.lobby.close()
        for table in self.tables.values():
            table.stop()

    def close(self) -> None:
        for table in self.tables.values():
            table.outbox.stop()

    def arrived(self, player: Player, last_known_tables: list[str], send_welcome: Callable[[], None]) -> None:
        """Give a player their seats back, suspended games included, and the end of any game that they missed."""
        store, since = self._services.store, time.time() - self._services.settings.limits.abandon_seconds
        self.slow.arrived(player, last_known_tables)
        in_memory = self._tables_of(player)
        suspended = sorted(self.suspended.of(player), key=lambda table_id: table_id not in last_known_tables)
        loaded = {table_id: self._load(table_id) for table_id in suspended}
        send_welcome()
        for table_id in dict.fromkeys([*last_known_tables, *store.untold_games(player.id, since)]):
            if table_id not in player.tables and table_id not in loaded:
                self.waiting.tell_ending(player, table_id)
        for table in in_memory:
            with table.outbox.step():
                table.player_returned(player)
        for table_id, outcome in loaded.items():
            self._resume(player, outcome, is_expected=table_id in last_known_tables)
        self.waiting.arrived(player, last_known_tables)
        self.latecomer_changed(player)
        self.lobby.changed()

    def past_game(self, player: Player, table_id: str) -> tuple[int, GameRecord]:
        """The player's seat and the record of a game that is over, finished or not."""
        game = self._services.store.own_game(player.id, table_id) or self.suspended.unfinished_game(player, table_id)
        if game is None:
            raise Refusal(ErrorReason.NO_PAST_GAME)
        if is_withheld(game[1]):
            raise Refusal(ErrorReason.DAILY_RECORD_WITHHELD)
        return game

    def dropped(self, player: Player) -> None:
        self.lobby.forget(player)
        self.stop_watching(player)
        for table in self._tables_of(player):
            if table.options.days is not None:
                self.slow.step_away(player, table)
                continue
            with table.outbox.step():
                table.player_dropped()
        self.latecomer_changed(player)
        self.lobby.changed()

    def latecomer_changed(self, player: Player) -> None:
        """Tell the tables that the player waits at, or watches, that they have come, gone, sat or a new name."""
        for table in list(self.tables.values()):
            is_expected = table.latecomers.includes(player) or player.id in table.rematch_invitations.unanswered
            if (is_expected or player.watching == table.id) and not table.closed:
                with table.outbox.step():
                    table.latecomers.refresh(player)

    def create(self, player: Player, session: Session, wanted: client_frames.CreateRequest) -> None:
        if wanted.players is None:
            raise Refusal(ErrorReason.BAD_MESSAGE, type="create", detail="Object missing required field `players`")
        try:
            if names_league_bot(wanted.bots or ()):
                setup = self.opponents.setup(wanted.game, wanted.players, wanted.variants, wanted.pack)
            else:
                setup = self.pack_library.setup(wanted.game, wanted.players, wanted.variants or (), wanted.pack)
        except BadInput as error:
            raise Refusal(ErrorReason.BAD_TABLE, detail=str(error)) from None
        bots = [self.chosen_bot(name, setup) for name in wanted.bots or ()]
        if len(bots) >= setup.players:
            raise Refusal(ErrorReason.TOO_MANY_BOTS, seats=setup.players, bots=setup.players - 1)
        bot = self.offered_bot(wanted.bot or self._services.bots.default)
        self.open_table(
            player,
            session,
            TableOptions(setup, bot, wanted.clock, new_code() if wanted.private else None, days=wanted.days),
            bots,
        )

    def join(self, player: Player, session: Session, wanted: str) -> None:
        if not self.waiting.take_up(player, session, wanted):
            self.sit(player, session, self.find(session, wanted), [])

    def put_aside(self, player: Player, table_id: str) -> None:
        """The player is told at once, and is free to sit elsewhere when this returns. `join` takes the game up."""
        self.waiting.put_aside(player, self.seated_at(player, table_id))

    def watch(self, player: Player, session: Session, wanted: str) -> None:
        table = self.find(session, wanted)
        self.check_allowed(player, table)
        session.wants_updates = True  # there is nothing else to watch
        self.stop_watching(player)
        with table.outbox.step():
            table.watch(player, session)

    def move(self, player: Player, move: client_frames.MoveRequest) -> bool:
        """False if the answer came too late to count."""
        table = self.tables.get(move.table)
        if table is None or table.closed:
            store = self._services.store
            if table or move.table in self.finished:
                return False
            if store.own_game(player.id, move.table) or store.has_begun(player.id, move.table):
                return False
        elif any(player.id in seat.leavers() for seat in table.seats):
            return False
        table = self.seated_at(player, move.table)
        if table.game_runner is None:
            raise Refusal(ErrorReason.NOT_STARTED)
        with table.outbox.step():
            return table.game_runner.move(table.seats.index(table.seat_of(player)), move.ask, move.move)
        return True

    def add_bots(self, player: Player, table_id: str, bot: str | None, fill: bool) -> None:
        table = self._created_by(player, table_id)
        if not table.free_seats():
            raise Refusal(ErrorReason.TABLE_FULL)
        bots = [self.chosen_bot(bot or table.options.bot, table.options.setup)] * (table.free_seats() if fill else 1)
        self.slow.check_options(table.options, bots)
        self._check_room_for(bots, player, table)
        with table.outbox.step():
            table.add_bots(bots)

    def remove(self, player: Player, table_id: str, name: str) -> None:
        table = self._created_by(player, table_id)
        if table.options.days is not None and table.game_runner is not None:
            raise Refusal(ErrorReason.NOT_AT_SLOW_TABLE)
        removable = [
            seat for seat in table.seats if seat.player is not player and (seat.player or not table.game_runner)
        ]
        alike = [seat for seat in removable if look_alike(seat.name, name)]
        seat = min(alike, key=lambda seat: seat.name != name, default=None)
        if seat is None:
            raise Refusal(ErrorReason.NOBODY_TO_REMOVE, name=quoted(name))
        with table.outbox.step():
            table.vacate(seat, "removed")

    def leave(self, player: Player, table_id: str) -> None:
        if player.watching == table_id:
            self.stop_watching(player)
            return
        if self.waiting.give_up(player, table_id):
            return
        table = self.seated_at(player, table_id)
        with table.outbox.step():
            table.vacate(table.seat_of(player), "left")

    def take_back(self, player: Player, table_id: str) -> None:
        table = self.seated_at(player, table_id)
        with table.outbox.step():
            table.take_back(player)

    def renamed(self, player: Player) -> None:
        for table in self._tables_of(player):
            if table.game_runner is None:
                with table.outbox.step():
                    table.rename_seat(player)

    def listeners(self, player: Player, table_id: str) -> list[Player]:
        """Who hears a player at a table, or at one whose game has just ended."""
        table, finished = self.tables.get(table_id), self.finished.get(table_id)
        there = table.audience() if table else self.present(finished.players + finished.spectators) if finished else []
        if player not in there:
            raise Refusal(ErrorReason.NOT_SEATED)
        return there

    def present(self, numbers: list[int]) -> list[Player]:
        present = self._services.players.present
        return [present[number] for number in numbers if number in present]

    def _tables_of(self, player: Player) -> list[Table]:
        tables = [self.tables[table_id] for table_id in sorted(player.tables, key=int)]
        return [table for table in tables if not table.closed]

    def _load(self, table_id: str) -> Table | LeftFrame | ErrorFrame:
        """A suspended table, or the frame that says why it stays so."""
        try:
            return self.suspended.load(table_id) or LeftFrame(type="left", table=table_id, reason="suspended")
        except Refusal as refusal:
            return refusal.frame({"table": table_id})

    def _resume(self, player: Player, loaded: Table | LeftFrame | ErrorFrame, is_expected: bool) -> None:
        if isinstance(loaded, Table):
            with loaded.outbox.step():
                loaded.resume()
        elif is_expected or (loaded["type"] == "error" and player.follows_updates()):
            player.send(loaded)  # a bot that did not ask might stop at an error, each time that it connects

    def tell_result(self, player: Player, table_id: str) -> None:
        store = self._services.store
        game = store.own_game(player.id, table_id)
        if game is None:
            reason: LeftReason = "closed" if store.unfinished_seat(player.id, table_id) is None else "abandoned"
            player.send({"type": "left", "table": table_id, "reason": reason})
            return
        seat, record = game
        try:
            feed = SeatFrames(replay(record), table_id, seat)
        except BadInput:  # its game is not installed
            player.send({"type": "left", "table": table_id, "reason": "closed"})
            return
        start, result = feed.start(record["names"], 0), feed.result(record["places"])
        start["over"] = True
        if "daily" in record:
            start["daily"] = record["daily"]
        if not is_withheld(record):
            result["record"] = record
        add_rating(store, player, result)
        player.send(start)
        player.send(result)
        store.try_to_write(lambda db: db.mark_told(table_id, [player.id]))

    def new_table(self, player: Player, session: Session, options: TableOptions, bots: Sequence[ChosenBot]) -> Table:
        """With nobody at it, and not yet among `tables`."""
        if len(self.tables) >= self._services.settings.limits.tables:
            raise Refusal(ErrorReason.NO_ROOM_FOR_TABLE)
        self.slow.check_options(options, bots)
        self._check_can_sit_at(player, session, options)
        self._check_room_for(bots, player, None)
        return Table(str(next(self._numbers)), options, self._services)

    def open_table(self, player: Player, session: Session, options: TableOptions, bots: Sequence[ChosenBot]) -> Table:
        table = self.new_table(player, session, options, bots)
        self.sit(player, session, table, bots)
        return table

    def check_can_sit(self, player: Player, session: Session) -> None:
        if len(player.counted_tables()) >= session.max_tables:
            raise Refusal(ErrorReason.TOO_MANY_SEATS, most=session.max_tables)

    def _check_can_sit_at(self, player: Player, session: Session, options: TableOptions) -> None:
        (self.check_can_sit if options.days is None else self.slow.check_can_sit)(player, session)

    def check_allowed(self, player: Player, table: Table, has_seat_code: bool = False) -> None:
        if table.id in player.tables or self.slow.seat_of(player, table):
            raise Refusal(ErrorReason.ALREADY_SEATED)
        if table.options.daily and not has_seat_code:
            raise Refusal(ErrorReason.DAILY_IS_PRIVATE)
        if player.id in table.barred:
            raise Refusal(ErrorReason.REMOVED)
        if table.outbox.paused:
            raise Refusal(ErrorReason.CANNOT_SAVE, cause=table.outbox.paused.cause)

    def sit(self, player: Player, session: Session, table: Table, bots: Sequence[ChosenBot]) -> None:
        if table.options.days is not None and self.slow.seat_of(player, table):
            self.waiting.come_back(player, session, table)
            return
        self.check_allowed(player, table)
        if not table.free_seats():
            raise Refusal(ErrorReason.TABLE_FULL)
        self._check_can_sit_at(player, session, table.options)
        self.stop_watching(player)
        self.tables[table.id] = table
        with table.outbox.step():
            table.sit(player, bots)
        self.latecomer_changed(player)

    def stop_watching(self, player: Player) -> None:
        table = self.tables.get(player.watching or "")
        if table is not None:
            with table.outbox.step():
                table.stop_watching(player)

    def offered_bot(self, name: str) -> str:
        offered = self._services.bots.names()
        if name not in offered:
            raise Refusal(ErrorReason.UNKNOWN_BOT, name=quoted(name), names=", ".join(offered))
        return name

    def chosen_bot(self, name: str, setup: Setup) -> ChosenBot:
        return self.opponents.choose(name, setup) if names_league_bot([name]) else self.offered_bot(name)

    def _check_room_for(self, bots: Sequence[ChosenBot], player: Player, table: Table | None) -> None:
        if count := sum(not isinstance(bot, str) for bot in bots):
            if any(seat.league_bot for other in self._tables_of(player) if other is not table for seat in other.seats):
                raise Refusal(ErrorReason.ONE_LEAGUE_TABLE)
            seated = sum(seat.league_bot is not None for seat in table.seats) if table else 0
            self.opponents.check_room(count + seated)

    def find(self, session: Session, wanted: str) -> Table:
        """A public table by its id, or a private one by its code."""
        key = typed_code(wanted)
        if key.isdecimal():
            table = self.tables.get(key) or self.slow.find(key)
            table = table if table and table.options.code is None else None
        else:
            table = next((table for table in self.tables.values() if table.options.code == key), None)
            table = table or self.slow.find(key)
            self._admission.check_guess(session.peer, table is not None)
        if table is None or table.closed:
            raise Refusal(ErrorReason.NO_TABLE, table=quoted(wanted))
        return table

    def seated_at(self, player: Player, table_id: str) -> Table:
        table = self.tables.get(table_id)
        if table is None or table.closed:
            raise Refusal(ErrorReason.NO_TABLE, table=quoted(table_id))
        if table_id not in player.tables:
            raise Refusal(ErrorReason.NOT_SEATED)
        return table

    def _created_by(self, player: Player, table_id: str) -> Table:
        table = self.seated_at(player, table_id)
        if table.creator is not player:
            raise Refusal(ErrorReason.NOT_CREATOR)
        return table

    def _table_changed(self, table: Table) -> None:
        if table.is_released and self.tables.get(table.id) is table:
            del self.tables[table.id]
            if table.has_failed:
                self.suspended.count_fault(table.id)
            for player in table.missed_the_end():
                if self.is_frozen or table.id in self.tables:
                    break
                if table.id in self.suspended.of(player):
                    self._resume(player, self._load(table.id), is_expected=True)
                else:
                    self.waiting.tell_ending(player, table.id)
            bots = [seat.league_bot or seat.bot for seat in table.seats if seat.player is None and seat.bot]
            players, spectators = ([player.id for player in some] for some in (table.players(), table.spectators))
            self.finished[table.id] = FinishedTable(
                table.options, bots, players, spectators, table.latecomers.next_game, full_description(table)
            )
            if len(self.finished) > FINISHED_KEPT:
                self.finished.popitem(last=False)
        if table.options.days is not None:
            self.slow.table_changed(table)
        self.waiting.table_changed(table)
        self.lobby.changed()
