"""A player's past games."""

from __future__ import annotations

import time
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import GameHistory, PastGame
from nightmarket.tui.client.waiting_data import ending_words
from nightmarket.tui.i18n.language import N_, _, ngettext
from nightmarket.tui.i18n.prose import listed, sentences
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.labels import cut, pad_or_cut, short_title
from nightmarket.tui.widgets.panels import KeyLabel, Panel, buttons, lines, priority_bindings

OTHERS_WIDTH = 19


class PastGamesDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"q,h": "close", "enter": "replay"})

    def __init__(self, is_guest: bool = False) -> None:
        super().__init__(N_("Your games"))
        self._is_guest = is_guest
        self._history: GameHistory | None = None
        self._totals = Panel(self._summary)
        self._games = OptionList(markup=False)
        self._ending = Panel(self._how_it_ended)
        self._buttons = Panel(self._choices, classes="buttons")

    def body(self) -> ComposeResult:
        yield self._totals
        yield self._games
        yield self._ending
        yield self._buttons

    def replay(self, game: PastGame) -> None:
        raise NotImplementedError

    def show(self, history: GameHistory) -> None:
        self._history, highlighted = history, self._games.highlighted or 0
        self._games.set_options(map(_row, history.listed))
        self._games.highlighted, self._games.display = highlighted, bool(history.listed)
        self._ending.display = any(map(_note, history.listed))
        self._explain()
        self._totals.redraw()
        self._buttons.redraw()

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        if self._history is not None:
            self.show(self._history)

    @on(OptionList.OptionSelected)
    def action_replay(self) -> None:
        if self._history is None or not self._history.listed:
            self.action_close()
        else:
            self.replay(self._history.listed[self._games.highlighted or 0])

    @on(OptionList.OptionHighlighted)
    def _explain(self) -> None:
        self._ending.redraw()

    def _how_it_ended(self) -> Content:
        games = self._history.listed if self._history else []
        return Content.styled(_note(games[self._games.highlighted or 0]) if games else "", "$ink-quiet")

    def _choices(self) -> Content:
        if self._history is None or not self._history.listed:
            return buttons(KeyLabel("Enter", _("Close"), "close"))
        return buttons(KeyLabel("Enter", _("Replay and review"), "replay"), KeyLabel("Esc", _("Back"), "close"))

    def _summary(self) -> Content:
        history = self._history
        if history is None:
            return Content(_("Reading…"))
        games = ngettext("{count} game", "{count} games", history.played).format(count=history.played)
        wins = ngettext("{count} win", "{count} wins", history.wins).format(count=history.wins)
        totals = Content.assemble((games, "bold"), " · ", (wins, "bold $accent"))
        nothing = [
            Content(_("You have not finished a game here yet.")),
            Content.styled(_("Each one that you finish is listed here, to replay and review."), "$ink-quiet"),
        ]
        rows = [totals] if history.listed else nothing
        if self._is_guest:
            rows.append(Content.styled(_("A guest's history lasts only for this visit."), "$ink-quiet"))
        return lines(rows)


class HostGamesDialog(PastGamesDialog):
    """The games at a host. The app hears the host's answers, and shows or opens them."""

    def __init__(self, client: HostClient) -> None:
        super().__init__(bool(client.welcome.get("guest")))
        self._client = client

    def on_mount(self) -> None:
        self._client.send({"type": "history"})

    def replay(self, game: PastGame) -> None:
        if self._client.history is not None and game in self._client.history.undecided:
            self.notify(_("That game can be replayed once it is over for everyone."), markup=False)
        else:
            self._client.send({"type": "record", "table": game.table})


def outcome(place: int, players: int) -> str:
    return _("won") if place == 1 else _("place {place} of {players}").format(place=place, players=players)


def _note(game: PastGame) -> str:
    change = game.rating_change
    rating = "" if change is None else _("Rating change: {change}.").format(change=f"{change:+}")
    daily = _("A daily deal, to replay after its day.") if game.daily else ""
    return sentences(ending_words(game.ending)[1], rating or daily)


def _row(game: PastGame) -> Content:
    if label := ending_words(game.ending)[0]:
        result = label
    elif game.place is None:
        result = _("unfinished")
    else:
        result = _("left early") if game.left else outcome(game.place, len(game.names))
    others = listed(plain(name) for seat, name in enumerate(game.names) if seat != game.seat)
    has_won = game.place == 1 and not game.left
    return Content.assemble(
        pad_or_cut(_("goes on") if game.ended is None else _ago(time.time() - game.ended), 12),
        pad_or_cut(short_title(game.game), 22),
        pad_or_cut(Content.styled(f"★ {result}", "bold") if has_won else result, 14),
        cut(Content(others), OTHERS_WIDTH),
    )


def _ago(seconds: float) -> str:
    """An SSH visitor's time zone is not known, so no time of day is shown."""
    for length, words in ((86400, _("{count} d ago")), (3600, _("{count} h ago")), (60, _("{count} min ago"))):
        if seconds >= length:
            return words.format(count=int(seconds // length))
    return _("just now")
