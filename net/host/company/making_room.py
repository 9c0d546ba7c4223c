"""Freeing a person for a game with others, from a table where nobody else is kept waiting."""

from __future__ import annotations

from nightmarket.net.host.players import Player
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.latecomers import has_room
from nightmarket.net.host.tables.table import Table


def tables_of(player: Player, manager: TableManager) -> list[Table]:
    tables = (manager.tables[table_id] for table_id in sorted(player.tables, key=int))
    return [table for table in tables if not table.closed]


def is_alone(player: Player, manager: TableManager) -> bool:
    """Whether they have no company at any live table, but for the host's own bots."""
    return all(_keeps_nobody_waiting(player, table) for table in tables_of(player, manager))


def _keeps_nobody_waiting(player: Player, table: Table) -> bool:
    return table.players() == [player] or table.options.days is not None


def make_room(player: Player, manager: TableManager) -> None:
    """A slow game or one against bots is put aside, and a table that has not begun is closed.

    Wait for the store before seating them: a client must hear that it has left one table before it hears of the next.
    """
    manager.stop_watching(player)
    counted = [table for table in tables_of(player, manager) if table.id in player.counted_tables()]
    own = [table for table in counted if _keeps_nobody_waiting(player, table)]
    if has_room(player) or not own:
        return
    if own[0].game_runner is None and own[0].options.days is None:
        manager.leave(player, own[0].id)
    else:
        manager.put_aside(player, own[0].id)
