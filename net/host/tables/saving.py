"""A table as it is saved, with the rules that it is played by."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from nightmarket.games.catalogue import check_stored_game, package_of
from nightmarket.net.host.storage.queries import DamagedTable
from nightmarket.net.host.storage.saved import SavedTable
from nightmarket.net.host.storage.store import HostStore

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table


def encode_table(table: Table) -> bytes:
    options, setup = table.options, table.options.setup
    saved = SavedTable(
        game=setup.game.name,
        players=setup.players,
        variants=list(setup.variants),
        pack=None if setup.has_house_pack() else setup.pack.content,
        bot=options.bot,
        clock=options.clock,
        days=options.days,
        code=options.code,
        daily=options.daily,
        seats=[seat.saved() for seat in table.seats],
        creator=table.creator.id if table.creator else None,
        barred=sorted(table.barred),
        deal=table.game_runner.deal if table.game_runner else None,
        rules_version=setup.game.version,
        package=package_of(setup.game.name),
        next_game=table.latecomers.next_game,
    )
    return msgspec.msgpack.encode(saved)


def check_rules_installed(store: HostStore, table_id: str) -> None:
    """Raises `BadInput`, which says what to install. A damaged table passes, and fails when it is loaded."""
    try:
        saved = store.saved_table(table_id)
    except DamagedTable:
        return
    check_stored_game(saved.game, saved.rules_version, saved.package)
