"""A player's games at this host."""

from __future__ import annotations

import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from nightmarket.net.text import plain
from nightmarket.tui.language import _, ngettext
from nightmarket.tui.lobby.facts import History, PastGame
from nightmarket.tui.shell.dialogs import Dialog
from nightmarket.tui.shell.keys import Key, Panel, buttons, lines
from nightmarket.tui.shell.titles import fitted, short_title


class HistoryPage(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,h", "close", priority=True)]

    def __init__(self, is_guest: bool) -> None:
        super().__init__(_("Your games"))
        self._is_guest = is_guest
        self._totals = Panel(_("Asking the host…"))
        self._games = OptionList(markup=False)

    def body(self) -> ComposeResult:
        yield self._totals
        yield self._games
        yield Panel(buttons(Key("Enter", _("Close"), "close")), classes="buttons")

    def show(self, history: History) -> None:
        games = ngettext("{count} game", "{count} games", history.played).format(count=history.played)
        wins = ngettext("{count} win", "{count} wins", history.wins).format(count=history.wins)
        totals = Content.assemble((games, "bold"), " · ", (wins, "bold $accent"))
        rows = [totals if history.played else Content(_("You have not finished a game here yet."))]
        if self._is_guest:
            rows.append(Content.styled(_("A guest's history lasts only for this visit."), "$ink-quiet"))
        self._totals.update(lines(rows))
        self._games.set_options(map(_row, history.games))


def outcome(place: int, players: int) -> str:
    return _("won") if place == 1 else _("place {place} of {players}").format(place=place, players=players)


def _row(game: PastGame) -> Content:
    result = _("left early") if game.left else outcome(game.place, len(game.names))
    others = ", ".join(plain(name) for seat, name in enumerate(game.names) if seat != game.seat)
    return Content.assemble(
        fitted(_ago(time.time() - game.ended), 11),
        fitted(short_title(game.game), 22),
        fitted(Content.styled(result, "bold" if game.place == 1 and not game.left else ""), 14),
        others,
    )


def _ago(seconds: float) -> str:
    """An SSH visitor's time zone is not known, so no time of day is shown."""
    for length, words in ((86400, _("{count} d ago")), (3600, _("{count} h ago")), (60, _("{count} min ago"))):
        if seconds >= length:
            return words.format(count=int(seconds // length))
    return _("just now")
