"""A guest is a new player on each connection, and regains a seat with its code. They get that seat and its name."""

from __future__ import annotations

from collections.abc import Callable
from hmac import compare_digest

from nightmarket.net.admission.control import AdmissionControl
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.daily_tries import pass_try
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.seats import SEAT_CODE_LENGTH, TableSeat, typed_code
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal


def is_seat_code(typed: str) -> bool:
    code = typed_code(typed)
    return len(code) == SEAT_CODE_LENGTH and not code.isdecimal()


class SeatCodes:
    def __init__(
        self, manager: TableManager, players: Players, admission: AdmissionControl, on_drop: Callable[[Player], None]
    ) -> None:
        self._on_drop = on_drop
        self._manager = manager
        self._players = players
        self._admission = admission

    def regain(self, player: Player, session: Session, typed: str, tell_name: Callable[[], None]) -> None:
        manager, found = self._manager, self._find(typed_code(typed))
        self._admission.check_guess(session.peer, found is not None)
        if found is None:
            raise Refusal(ErrorReason.NO_SEAT_CODE)
        table, seat, earlier = found
        if not player.guest:  # or a guest's game could be claimed for a rating once it is going well
            raise Refusal(ErrorReason.SEAT_CODE_NEEDS_GUEST)
        manager.check_allowed(player, table, has_seat_code=True)
        if any(player.id in each.leavers() for each in table.seats):
            raise Refusal(ErrorReason.HELD_A_SEAT)
        manager.check_can_sit(player, session)
        manager.stop_watching(player)
        if earlier.session is not None:  # the host may not have noticed yet that its line is dead
            earlier.session.end(Refusal(ErrorReason.REPLACED))
            earlier.session = None
            manager.dropped(earlier)
            self._on_drop(earlier)
        earlier.tables.discard(table.id)
        with table.outbox.step():
            if table.options.daily:
                table.outbox.write(lambda db: pass_try(db, table.id, earlier.id, player.id))
            if not earlier.tables:
                self._pass_name(table, earlier, player)
                tell_name()
            seat.player = player
            table.creator = player if table.creator is earlier else table.creator
            player.tables.add(table.id)
            table.save()
            if table.game_runner is not None and not player.follows_updates():
                table.outbox.tell(player, {"type": "joined", "table": table.id})
            table.player_returned(player)
        manager.latecomer_changed(player)

    def _pass_name(self, table: Table, earlier: Player, player: Player) -> None:
        """In the commit that moves the seat, so that a crash leaves it with one of the two."""
        del self._players.present[earlier.id]
        name = player.name = earlier.name
        table.outbox.write(lambda db: db.delete_players([earlier.id]))
        table.outbox.write(lambda db: db.rename_player(player.id, name))

    def _find(self, code: str) -> tuple[Table, TableSeat, Player] | None:
        for table in self._manager.tables.values():
            for seat in () if table.closed else table.seats:
                if seat.player and seat.player.guest and compare_digest(seat.code.encode(), code.encode()):
                    return table, seat, seat.player
        return None
