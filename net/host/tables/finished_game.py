"""All that is stored of a finished game, in one commit: its record, scores, ratings and public result."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from nightmarket.net.host.ratings.field import field_of
from nightmarket.net.host.ratings.rating import rate_table
from nightmarket.net.host.storage.lobby_history import Finisher, add_result
from nightmarket.net.host.storage.queries import WriteQueries
from nightmarket.net.host.storage.scoreboard import score_table
from nightmarket.net.host.tables.daily_game import save_daily_result
from nightmarket.net.host.tables.seats import results_of
from nightmarket.net.protocol.host_frames import GameRecord

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table, TableServices


def save_finished_game(table: Table, services: TableServices) -> GameRecord:
    assert table.game_runner is not None
    match, write = table.game_runner.match, table.outbox.write
    places, figures = match.state.places(), match.figures()
    record = table.record() | {"places": places, "date": datetime.now(UTC).isoformat(timespec="seconds")}
    results, gap_hours = results_of(table.seats, places), services.settings.limits.evening_gap_hours
    write(lambda db: score_table(db, table.id, results, gap_hours))
    write(lambda db: rate_table(db, table.id, places, figures, services.store.find_standing))
    _publish_result(table, places)
    write(lambda db: db.add_game(table.id, record, results))
    if table.options.daily:
        save_daily_result(table, match, table.options.daily)
    for player in table.players():
        table.turns.note_ending(player, "finished")
    return record


def _publish_result(table: Table, places: list[int]) -> None:
    """Only people's names and places are kept, so it spoils no daily deal. A private table leaves no trace."""
    options, seats = table.options, zip(table.seats, places, strict=True)
    finishers = [
        Finisher(seat.player.id, seat.name, place)
        for seat, place in seats
        if seat.player and seat.player.kind == "human"
    ]

    def publish(db: WriteQueries) -> None:
        """While the answers are still stored, which tell who let a bot play for them."""
        absent = {each.player for each in field_of(db, table.id, db.saved_table(table.id), places) if each.is_last}
        if played := [each for each in finishers if each.player not in absent]:
            add_result(db, options.setup.game.name, len(places), options.daily is not None, played)

    if options.code is None and finishers:
        table.outbox.write(publish)
