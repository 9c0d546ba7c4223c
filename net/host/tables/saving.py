"""A table as it is saved, with the rules that it is played by."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from nightmarket.games.catalogue import check_stored_game, package_of
from nightmarket.net.host.storage.saved import SavedTable
from nightmarket.net.host.storage.store import HostStore

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table


class SavedRules(msgspec.Struct):
    """The keys of a saved table that name its rules."""

    game: str
    rules_version: int = 1
    package: str | None = None


def encode_table(table: Table) -> bytes:
    options, setup = table.options, table.options.setup
    rules = SavedRules(setup.game.name, setup.game.version, package_of(setup.game.name))
    saved = SavedTable(
        game=setup.game.name,
        players=setup.players,
        variants=list(setup.variants),
        pack=None if setup.has_house_pack() else setup.pack.content,
        bot=options.bot,
        clock=options.clock,
        code=options.code,
        seats=[seat.saved() for seat in table.seats],
        creator=table.creator.id if table.creator else None,
        barred=sorted(table.barred),
        deal=table.game_runner.deal if table.game_runner else None,
    )
    return msgspec.msgpack.encode(msgspec.structs.asdict(saved) | msgspec.structs.asdict(rules))


def check_rules_installed(store: HostStore, table_id: str) -> None:
    """Raises `BadInput`, which says what to install. A damaged table passes, and fails when it is loaded."""
    (packed,) = store.db.execute("SELECT saved FROM tables WHERE id = ?", (table_id,)).fetchone()
    try:
        rules = msgspec.msgpack.decode(packed, type=SavedRules)
    except (ValueError, TypeError, msgspec.MsgspecError):
        return
    check_stored_game(rules.game, rules.rules_version, rules.package)
