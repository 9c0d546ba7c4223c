"""A table's part in ratings: noting hints, and telling the players what the game did to them."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from nightmarket.games.match import Match
from nightmarket.net.host.players import Player
from nightmarket.net.host.ratings.field import bot_rating
from nightmarket.net.host.storage.profiles import change_of, hints_at, note_hint
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.tables.seats import TableOptions, TableSeat
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import ResultFrame, StartFrame

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table

EARLY_MOVES = 5  # of the player's own. So soon, nobody knows that they are losing.


def has_rated_rivals(options: TableOptions, seats: list[TableSeat]) -> bool:
    game, has_house_pack = options.setup.game.name, options.setup.has_house_pack()
    known = [
        seat.player or seat.left_by or (not seat.league_bot and bot_rating(game, has_house_pack, seat.bot or ""))
        for seat in seats
    ]
    return not options.daily and sum(map(bool, known)) > 1


def free_hint_moves(store: HostStore, match: Match, seat: int, player: Player) -> int | None:
    """How many more moves the player can make before a first hint is late. A newcomer has no rating to shield."""
    if not store.find_standing(store, player.id, match.setup.game.name).games:
        return None
    return EARLY_MOVES - sum(move.startswith(f"{seat} ") for move in match.moves)


def add_hint_terms(store: HostStore, match: Match, player: Player, start: StartFrame) -> None:
    if not start["rated"] or start["seat"] is None or player.kind != "human":
        return
    with suppress(Refusal):  # the store has logged its damage
        if player.id in hints_at(store, start["table"]):
            start["rated"] = False
        elif (moves := free_hint_moves(store, match, start["seat"], player)) is not None:
            start["free_hint_moves"] = moves


def take_hint(store: HostStore, table: Table, player: Player) -> None:
    """Only the first hint of a game counts."""
    if table.game_runner is None:
        raise Refusal(ErrorReason.NOT_STARTED)
    moves = free_hint_moves(store, table.game_runner.match, table.seats.index(table.seat_of(player)), player)
    is_late = moves is not None and moves < 0
    is_late = hints_at(store, table.id).get(player.id, is_late)
    with table.outbox.step():
        table.outbox.write(lambda db: note_hint(db.db, table.id, player.id, is_late))
        table.outbox.tell(player, {"type": "hinted", "table": table.id, "late": is_late})


def add_rating(store: HostStore, player: Player, result: ResultFrame) -> None:
    """Once the game's ending is stored."""
    with suppress(Refusal):  # the store has logged its damage
        if (change := change_of(store, player.id, result["table"])) is not None:
            result["rating"] = change
