"""A table as the `table` frame describes it: in short for the lobby, and in full for those who are at it."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.host_frames import SeatSummary, TableFrame

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table

MOST_SPECTATORS_NAMED = 20


def short_description(table: Table) -> TableFrame:
    options, setup, paused = table.options, table.options.setup, table.outbox.paused
    description: TableFrame = {
        "type": "table",
        "table": table.id,
        "game": setup.game.name,
        "players": setup.players,
        "variants": list(setup.variants),
        "pack": setup.pack_name(),
        "clock": options.clock,
        "bot": options.bot,
        "code": options.code,
        "creator": table.creator.name if table.creator else None,
        "started": table.game_runner is not None,
        "paused": ErrorReason.PAUSED(cause=paused.cause) if paused else None,
        "seated": [seat.describe() for seat in table.seats],
        "spectators": len(table.spectators),
    }
    if options.days is not None:
        description["days"] = options.days
        if table.turns.seat is not None:
            description["turn"], description["deadline"] = table.turns.seat, table.turns.deadline
    if asking := table.latecomers.asking:
        description["asking"] = [player.name for player in asking]
    if waiting := table.latecomers.waiting():
        description["next_game"] = [player.name for player in waiting]
    return description


def stored_description(table_id: str, store: ReadQueries) -> TableFrame:
    """A public slow table that waits for players, none of whom is at it."""
    saved = store.saved_table(table_id)
    seated: list[SeatSummary] = []
    for seat in saved.seats:
        player = store.find_player("id", seat.player)
        kind = player.kind if player else "built-in"
        seated.append({"name": seat.name, "kind": kind, "bot": seat.bot, "away": bool(player), "stand_in": False})
    return {
        "type": "table",
        "table": table_id,
        "game": saved.game,
        "players": saved.players,
        "variants": saved.variants,
        "pack": str(saved.pack.get("id")) if saved.pack else "house",
        "clock": None,
        "days": saved.days or 0,
        "bot": saved.bot,
        "code": None,
        "creator": next((seat.name for seat in saved.seats if seat.player == saved.creator), None),
        "started": False,
        "paused": None,
        "seated": seated,
        "spectators": 0,
    }


def full_description(table: Table) -> TableFrame:
    description, absences = short_description(table), table.absences
    description["paused"] = None  # it goes out only once the outbox moves
    description["spectator_names"] = [player.name for player in islice(table.spectators, MOST_SPECTATORS_NAMED)]
    if table.options.daily:
        description["daily"] = table.options.daily
    if (in_charge := absences.in_charge()) is not None:
        description["in_charge"] = in_charge.name
    if table.game_runner is None and table.takes_league_bots():
        description["league_bots"] = True
    invitees = [player for player in table.invitees if table.free_seats() and table.id not in player.tables]
    if awaited := {player.id: player.name for player in (*invitees, *table.rematch_invitations.awaited())}:
        description["invited"] = list(awaited.values())
    for seat, summary in zip(table.seats, description["seated"], strict=True):
        if (seconds := absences.grace_left(seat)) is not None:
            summary["grace_ms"] = int(seconds * 1000)
        if seat in absences.slow:
            summary["slow"] = True
        if seat.is_lent:
            summary["lent"] = True
    return description
