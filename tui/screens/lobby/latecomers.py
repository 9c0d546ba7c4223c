"""What the lobby offers someone who finds a game under way: a bot's seat, or a place in the next game."""

from __future__ import annotations

from textual.content import Content

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.lobby_data import NEXT_GAME_KEY, SEAT_KEY, TableInfo
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.widgets.panels import KeyLabel, button


def latecomer_keys(tables: list[TableInfo]) -> Content:
    keys = [(SEAT_KEY, _("Ask for a seat"))] * any(table.has_bots_seat for table in tables)
    keys += [(NEXT_GAME_KEY, _("Next game, me too"))] * any(table.started and not table.days for table in tables)
    return Content("").join(Content.assemble((f"  {key} ", "bold $accent"), label) for key, label in keys)


def latecomers_of(table: TableInfo) -> list[str]:
    """For the table's row."""
    asking = [_("asking for a seat: {names}").format(names=listed(table.asking))] * bool(table.asking)
    return asking + [_("next game: {names}").format(names=listed(table.next_game))] * bool(table.next_game)


def own_request(tables: list[TableInfo], name: str) -> Content | None:
    """What the player is waiting for, with the key that takes it back."""
    if table := next((table for table in tables if name in table.asking), None):
        text, key = _("You have asked for a seat at table {id}."), KeyLabel(SEAT_KEY, _("Never mind"), "ask_for_seat")
    elif table := next((table for table in tables if name in table.next_game), None):
        text, key = _("You are in the next game at table {id}."), KeyLabel(NEXT_GAME_KEY, _("Never mind"), "next_too")
    else:
        return None
    return Content.styled(text.format(id=plain(table.table)) + "  ", "bold $ink-good") + button(key)
