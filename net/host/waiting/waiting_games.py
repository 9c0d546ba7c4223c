"""A player's games that wait for them, put aside or slow: listing them, and stepping from one to another."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage import waiting
from nightmarket.net.host.storage.queries import DamagedTable
from nightmarket.net.host.tables.table import Table, TableServices
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import Ending, LeftReason, WaitingGame, WaitingGamesFrame, WaitingState

if TYPE_CHECKING:
    from nightmarket.net.host.table_manager import TableManager

MOST_LISTED = 50  # of games put aside, and of endings


class WaitingGames:
    def __init__(self, manager: TableManager, services: TableServices) -> None:
        self._manager = manager
        self._services = services
        self._store = services.store

    def put_aside(self, player: Player, table: Table) -> None:
        if table.options.days is None and not table.can_be_put_aside():
            raise Refusal(ErrorReason.CANNOT_PUT_ASIDE)
        # Not through the outbox, where it could fall behind the frames of the player's next table.
        player.send({"type": "left", "table": table.id, "reason": "put_aside"})
        if table.options.days is not None:
            self._manager.slow.step_away(player, table)
            return
        with table.outbox.step():
            table.put_aside(player)

    def take_up(self, player: Player, session: Session, table_id: str) -> bool:
        """False if it is none of the player's waiting games."""
        manager = self._manager
        if table_id in waiting.untold_endings(self._store, player.id, MOST_LISTED):
            self.tell_ending(player, table_id)
        elif table_id in waiting.slow_tables_of(self._store, player.id):
            self.come_back(player, session, _available(manager.slow.load(table_id)))
        elif table_id in manager.suspended.of(player):
            manager.check_can_sit(player, session)
            manager.stop_watching(player)
            table = _available(manager.suspended.load(table_id))
            with table.outbox.step():
                if not player.follows_updates():
                    table.outbox.tell(player, {"type": "joined", "table": table.id})
                table.resume()
            manager.latecomer_changed(player)
        else:
            return False
        return True

    def come_back(self, player: Player, session: Session, table: Table) -> None:
        """To their seat at a slow table. One who is there already is told the game again."""
        manager = self._manager
        if (seat := manager.slow.seat_of(player, table)) is None:
            raise Refusal(ErrorReason.NOT_SEATED)
        if table.id not in player.tables:
            manager.slow.check_can_follow(player, session)
            manager.stop_watching(player)
            manager.slow.come_to(player, table)
        with table.outbox.step():
            if table.game_runner is not None and not player.follows_updates():
                table.outbox.tell(player, {"type": "joined", "table": table.id})
            table.player_returned(player)
            if table.game_runner is None and seat.name != player.name:
                table.rename_seat(player)
        manager.latecomer_changed(player)

    def give_up(self, player: Player, table_id: str) -> bool:
        """Leave a game without going to it. False if it is none of the player's waiting games."""
        manager = self._manager
        if table_id in player.tables:
            return False
        if table_id in waiting.slow_tables_of(self._store, player.id):
            table = _available(manager.slow.load(table_id))
            manager.slow.come_to(player, table)
        elif table_id in manager.suspended.of(player):
            table = _available(manager.suspended.load(table_id))
        else:
            return False
        if table.id not in player.tables:
            raise Refusal(ErrorReason.NOT_SEATED)
        with table.outbox.step():
            is_suspended = table.options.days is None
            table.vacate(table.seat_of(player), "left")
            if is_suspended and not table.closed:
                table.suspend()
            table.outbox.then(lambda: self.tell_changes(player))
        return True

    def arrived(self, player: Player, told_already: list[str]) -> None:
        if player.session is not None and not player.session.lists_waiting_games:
            for table_id in waiting.untold_endings(self._store, player.id, MOST_LISTED):
                if table_id not in told_already:
                    self.tell_ending(player, table_id)
        self.tell_changes(player)

    def tell_ending(self, player: Player, table_id: str) -> None:
        ending = waiting.noted_ending(self._store, player.id, table_id)
        if ending in ("deadline", "removed"):
            player.send({"type": "left", "table": table_id, "reason": cast(LeftReason, ending)})
        elif table_id in waiting.slow_tables_of(self._store, player.id):  # it could not be loaded
            player.send({"type": "left", "table": table_id, "reason": "suspended"})
        else:
            self._manager.tell_result(player, table_id)
        if ending is not None:
            told = self._store.try_to_write(lambda db: db.mark_told(table_id, [player.id]))
            told.add_done_callback(lambda _: self.tell_changes(player))

    def table_changed(self, table: Table) -> None:
        if table.options.days is not None or table.is_released:
            leavers = (number for seat in table.seats for number in seat.leavers())
            for player in self._manager.present([*(each.id for each in table.players()), *leavers, *table.barred]):
                self.tell_changes(player)

    def tell_changes(self, player: Player) -> None:
        session = player.session
        if session is not None and session.lists_waiting_games and not session.ended:
            with suppress(Refusal):  # the database is damaged
                if (games := self._games(player)) != session.waiting_games:
                    self._send(session, games)

    def show(self, player: Player, session: Session) -> None:
        self._send(session, self._games(player))

    def _send(self, session: Session, games: list[WaitingGame]) -> None:
        session.waiting_games = games
        session.send(WaitingGamesFrame(type="waiting_games", games=games))

    def _games(self, player: Player) -> list[WaitingGame]:
        """Those where it is the player's turn come first, by their deadlines."""
        store, games = self._store, []
        for table_id, turn in waiting.slow_tables_of(store, player.id).items():
            with suppress(DamagedTable):
                games.append(self._slow_game(player, table_id, turn))
        for table_id in self._manager.suspended.of(player)[:MOST_LISTED]:
            with suppress(DamagedTable):
                games.append(self._stored_game(player, table_id, "put_aside"))
        for table_id, ending in waiting.untold_endings(store, player.id, MOST_LISTED).items():
            with suppress(DamagedTable):
                games.append(self._ended_game(player, table_id) | {"ending": cast(Ending, ending)})
        return sorted(games, key=lambda game: (game["state"] != "your_turn", game["state"] != "over"))

    def _stored_game(self, player: Player, table_id: str, state: WaitingState) -> WaitingGame:
        saved = self._store.saved_table(table_id)
        seats = (at for at, seat in enumerate(saved.seats) if player.id in (seat.player, seat.left_by))
        game = WaitingGame(
            table=table_id,
            game=saved.game,
            players=saved.players,
            names=[seat.name for seat in saved.seats],
            seat=next(seats, 0),
            state=state if state == "over" or self._manager.suspended.has_rules(table_id) else "no_rules",
        )
        if saved.days is not None:
            game["days"] = saved.days
        return game

    def _slow_game(self, player: Player, table_id: str, turn: waiting.SavedTurn) -> WaitingGame:
        game = self._stored_game(player, table_id, "needs_players" if turn.seat is None else "their_turn")
        if turn.seat is not None and game["state"] != "no_rules":
            game["turn"], game["deadline"] = turn.seat, turn.deadline
            if turn.seat == game["seat"]:
                game["state"] = "your_turn"
        return game

    def _ended_game(self, player: Player, table_id: str) -> WaitingGame:
        if (finished := self._store.own_game(player.id, table_id)) is None:
            return self._stored_game(player, table_id, "over")
        seat, record = finished
        names, place = record["names"], record["places"][seat]
        return WaitingGame(
            table=table_id, game=record["game"], players=len(names), names=names, seat=seat, state="over", place=place
        )


def _available(table: Table | None) -> Table:
    if table is None:
        raise Refusal(ErrorReason.CANNOT_TAKE_UP)
    return table
