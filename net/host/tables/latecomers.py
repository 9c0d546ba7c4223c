"""People who come to a game under way: those who ask for a bot's seat, and those who wait for the next game."""

from __future__ import annotations

from time import monotonic
from typing import TYPE_CHECKING

from nightmarket.games.errors import quoted
from nightmarket.games.names import look_alike
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.tables.seats import TableSeat
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import DeclineReason

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table

MOST_WAITING = 8  # in each of the two lists
ASK_AGAIN_SECONDS = 30.0  # after a request that was declined or taken back


def has_room(player: Player) -> bool:
    """Whether their client could follow one more table."""
    return player.session is not None and len(player.counted_tables()) < player.session.max_tables


class Latecomers:
    """The methods that change it are called inside a step of the table's outbox."""

    def __init__(self, table: Table, players: Players) -> None:
        self.asking: list[Player] = []  # for a seat. A request lasts as long as its connection.
        self.next_game: list[int] = []  # players' ids, in the order that they asked. It is saved with the table.
        self._table = table
        self._players = players
        self._ended_at: dict[int, float] = {}  # each player's last request
        self._told: set[tuple[Player, object]] = set()  # a latecomer, and the session that was told of them

    def waiting(self) -> list[Player]:
        """Those of `next_game` who are connected."""
        present = (self._players.present.get(number) for number in self.next_game)
        return [player for player in present if player is not None and player.session is not None]

    def includes(self, player: Player) -> bool:
        return player in self.asking or player.id in self.next_game

    def request_seat(self, player: Player) -> None:
        self._seat_for(player)
        if player in self.asking:
            return
        if player.id in self._ended_at and monotonic() - self._ended_at[player.id] < ASK_AGAIN_SECONDS:
            raise Refusal(ErrorReason.JUST_ASKED)
        if len(self.asking) >= MOST_WAITING:
            raise Refusal(ErrorReason.TOO_MANY_WAITING)
        self.asking.append(player)
        self._table.publish_description()

    def take_request_back(self, player: Player) -> None:
        if player in self.asking:
            self._end_request(player)

    def decline(self, name: str) -> None:
        player = self.named(name)
        self._tell_declined(player, "declined")
        self._end_request(player)

    def named(self, name: str) -> Player:
        alike = [player for player in self.asking if look_alike(player.name, name)]
        if not alike:
            raise Refusal(ErrorReason.NOT_ASKING, name=quoted(name))
        return min(alike, key=lambda player: player.name != name)

    def give_seat(self, player: Player) -> None:
        seat = self._seat_for(player)
        self.asking.remove(player)
        self.next_game = [number for number in self.next_game if number != player.id]
        if len(self._bots_seats()) == 1:
            self.decline_all("taken")
        self._table.hand_over(seat, player)

    def decline_all(self, reason: DeclineReason) -> None:
        for player in self.asking:
            self._tell_declined(player, reason)
        self.asking = []

    def wait_for_next_game(self, player: Player, on: bool) -> None:
        if on == (player.id in self.next_game):
            return
        if on and len(self.next_game) >= MOST_WAITING:
            self.next_game = [other.id for other in self.waiting()]  # those who have gone make room
            if len(self.next_game) >= MOST_WAITING:
                raise Refusal(ErrorReason.TOO_MANY_WAITING)
        self.next_game = [*self.next_game, player.id] if on else [n for n in self.next_game if n != player.id]
        self._table.save()
        self._table.publish_description()

    def refresh(self, player: Player) -> None:
        """The player has come, gone, changed their name or sat down elsewhere."""
        if player in self.asking:
            self._told = {told for told in self._told if told[0] is not player}
            if not has_room(player):
                self.asking.remove(player)
        self._table.publish_description()

    def tell_of_requests(self, in_charge: Player | None) -> None:
        """Each request is told once to whoever can grant it: again if that is someone else now, or they reconnect."""
        table, told = self._table, self._told
        self._told = set()
        if in_charge is not None and in_charge.session is not None:
            for player in self.asking:
                self._told.add((player, in_charge.session))
                if (player, in_charge.session) not in told:
                    table.outbox.tell(in_charge, {"type": "seat_requested", "table": table.id, "name": player.name})

    def _bots_seats(self) -> list[TableSeat]:
        return [seat for seat in self._table.seats if seat.player is None]

    def _seat_for(self, player: Player) -> TableSeat:
        """The seat is not the latecomer's to choose, so they cannot pick the one that is winning."""
        leavers = {number: name for seat in self._table.seats for number, name in seat.leavers().items()}
        if player.id in leavers:
            raise Refusal(ErrorReason.HELD_A_SEAT)
        # A guest is a new player at each visit, and can be known again only by their name.
        if any(look_alike(name, player.name) for name in leavers.values()):
            raise Refusal(ErrorReason.NAME_HELD_A_SEAT, name=player.name)
        if not (seats := self._bots_seats()):
            raise Refusal(ErrorReason.NO_BOTS_SEAT)
        return min(seats, key=lambda seat: seat.left_by is not None)

    def _end_request(self, player: Player) -> None:
        now = monotonic()
        self.asking.remove(player)
        self._ended_at = {number: at for number, at in self._ended_at.items() if now - at < ASK_AGAIN_SECONDS}
        self._ended_at[player.id] = now
        self._table.publish_description()

    def _tell_declined(self, player: Player, reason: DeclineReason) -> None:
        self._table.outbox.tell(player, {"type": "seat_declined", "table": self._table.id, "reason": reason})
