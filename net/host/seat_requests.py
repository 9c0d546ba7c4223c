"""What people ask of a game under way as they come and go: a bot's seat, the next game, a nudge, a clock, a loan."""

from __future__ import annotations

from nightmarket.games.errors import quoted
from nightmarket.games.names import look_alike
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.table_manager import FinishedTable, TableManager
from nightmarket.net.host.tables.latecomers import MOST_WAITING, has_room
from nightmarket.net.host.tables.seats import TableSeat
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol import client_frames
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal


class SeatRequests:
    def __init__(self, manager: TableManager, settings: HostSettings) -> None:
        self._manager = manager
        self._settings = settings

    def request_seat(self, player: Player, session: Session, request: client_frames.RequestSeatRequest) -> None:
        table = self._approached(player, session, request.table, request.on)
        if request.on:
            self._manager.check_can_sit(player, session)
        with table.outbox.step():
            if request.on:
                table.latecomers.request_seat(player)
            else:
                table.latecomers.take_request_back(player)

    def next_game(self, player: Player, session: Session, request: client_frames.NextGameRequest) -> None:
        finished = self._manager.finished.get(request.table)
        if finished and request.table not in self._manager.tables and player.id in finished.spectators:
            self._next_game_after(finished, player, session, request.on)
            return
        table = self._approached(player, session, request.table, request.on)
        with table.outbox.step():
            table.latecomers.wait_for_next_game(player, request.on)

    def give_seat(self, player: Player, request: client_frames.GiveSeatRequest) -> None:
        table = self._run_by(player, request.table)
        latecomer = table.latecomers.named(request.name)
        if not has_room(latecomer):  # a suspended game of theirs has come back meanwhile
            self._manager.latecomer_changed(latecomer)
            raise Refusal(ErrorReason.NOT_ASKING, name=quoted(request.name))
        if latecomer.watching != table.id:
            self._manager.stop_watching(latecomer)
        with table.outbox.step():
            table.latecomers.give_seat(latecomer)
        self._manager.latecomer_changed(latecomer)

    def decline_seat(self, player: Player, request: client_frames.DeclineSeatRequest) -> None:
        table = self._run_by(player, request.table)
        with table.outbox.step():
            table.latecomers.decline(request.name)

    def nudge(self, player: Player, request: client_frames.NudgeRequest) -> None:
        table = _under_way(self._manager.seated_at(player, request.table))
        seat = _seat_of_another(table, player, request.name)
        with table.outbox.step():
            table.absences.nudge(seat, player)

    def lend_seat(self, player: Player, request: client_frames.LendSeatRequest) -> None:
        table = self._run_by(player, request.table)
        seat = _seat_of_another(table, player, request.name)
        if seat.player and seat.player.session and not seat.player.follows_updates():
            raise Refusal(ErrorReason.CANNOT_LEND, name=seat.name)
        with table.outbox.step():
            table.lend(seat)

    def set_clock(self, player: Player, request: client_frames.SetClockRequest) -> None:
        table = self._run_by(player, request.table)
        if table.options.daily:  # it would play moves, and then bring a stand-in
            raise Refusal(ErrorReason.DAILY_HAS_NO_CLOCK)
        with table.outbox.step():
            table.set_clock(request.clock)

    def _next_game_after(self, finished: FinishedTable, player: Player, session: Session, on: bool) -> None:
        """A spectator asks from the results. The players may have gone on to their rematch already."""
        manager = self._manager
        if on:
            self._charge(session)
        if (rematch := manager.tables.get(finished.rematch or "")) is not None and not rematch.closed:
            manager.check_allowed(player, rematch)
            if on and rematch.free_seats() > len(self._invited(finished, rematch)):
                manager.sit(player, session, rematch, [])
                return
            with rematch.outbox.step():
                rematch.latecomers.wait_for_next_game(player, on)
        others = [number for number in finished.next_game if number != player.id]
        if on and len(others) >= MOST_WAITING:
            raise Refusal(ErrorReason.TOO_MANY_WAITING)
        if on != (player.id in finished.next_game):
            finished.next_game = others + [player.id] * on
            description = finished.description.copy()
            description["next_game"] = [each.name for each in manager.present(finished.next_game)]
            for each in {player, *manager.present(finished.players)}:
                if each.follows_updates() and not each.tables and each.watching is None:
                    each.send(description)

    def _invited(self, finished: FinishedTable, rematch: Table) -> list[Player]:
        """The last game's players who may yet take their seats in the rematch."""
        players = self._manager.present(finished.players)
        return [player for player in players if rematch.id not in player.tables and has_room(player)]

    def _charge(self, session: Session) -> None:
        """The players are shown each request, so it counts as a line of chat."""
        if not session.chat.take(self._settings.limits.chat_per_second):
            raise Refusal(ErrorReason.JUST_ASKED)

    def _approached(self, player: Player, session: Session, wanted: str, on: bool) -> Table:
        """Someone who found a private table by its code goes on to name it by its id, as its frames do."""
        table = self._manager.tables.get(wanted)
        if table is None or table.closed or not (player.watching == wanted or table.latecomers.includes(player)):
            table = self._manager.find(session, wanted)
        self._manager.check_allowed(player, table)
        if table.game_runner is None:
            raise Refusal(ErrorReason.SEATS_ARE_FREE)
        if table.options.days is not None:
            raise Refusal(ErrorReason.NOT_AT_SLOW_TABLE)
        if on:
            self._charge(session)
        return table

    def _run_by(self, player: Player, table_id: str) -> Table:
        table = _under_way(self._manager.seated_at(player, table_id))
        if table.options.days is not None:
            raise Refusal(ErrorReason.NOT_AT_SLOW_TABLE)
        if player not in (table.creator, table.absences.in_charge()):
            raise Refusal(ErrorReason.NOT_CREATOR)
        return table


def _under_way(table: Table) -> Table:
    if table.game_runner is None:
        raise Refusal(ErrorReason.NOT_STARTED)
    return table


def _seat_of_another(table: Table, player: Player, name: str) -> TableSeat:
    alike = [seat for seat in table.seats if seat.player not in (None, player) and look_alike(seat.name, name)]
    if not alike:
        raise Refusal(ErrorReason.NO_OTHER_PLAYER, name=quoted(name))
    return min(alike, key=lambda seat: seat.name != name)
