"""Adding a finished game to the lobby's recent results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.net.host.storage.lobby_history import Finisher, add_result

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table


def publish_result(table: Table, places: list[int]) -> None:
    """Only people's names and places are kept, so it spoils no daily deal. A private table leaves no trace."""
    options, seats = table.options, zip(table.seats, places, strict=True)
    finishers = [
        Finisher(seat.player.id, seat.name, place)
        for seat, place in seats
        if seat.player and seat.player.kind == "human"
    ]
    if options.code is None and finishers:
        game, is_daily = options.setup.game.name, options.daily is not None
        table.outbox.write(lambda db: add_result(db, game, len(places), is_daily, finishers))
