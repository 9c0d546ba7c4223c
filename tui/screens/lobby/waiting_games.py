"""The games that wait for the player: the lobby's headline for them, and their list."""

from __future__ import annotations

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList

from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.waiting_data import (
    NEXT_TURN_KEY,
    WaitingGame,
    WaitingGames,
    ending_words,
    time_left,
    your_turn_at,
)
from nightmarket.tui.i18n.language import N_, _, ngettext, pgettext
from nightmarket.tui.i18n.prose import listed
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.labels import cut, pad_or_cut, short_title
from nightmarket.tui.widgets.panels import KeyLabel, Panel, button, buttons, clickable, priority_bindings

LIST_KEY = "e"


def most_urgent(waiting: WaitingGames) -> WaitingGame | None:
    return next(iter(waiting.in_state("your_turn") + waiting.in_state("over")), None)


def waiting_headline(waiting: WaitingGames) -> list[Content]:
    def quiet(key: str, label: str) -> Content:
        return clickable(Content.assemble((f"{key} ", "bold $accent"), (label, "$ink-quiet")), "waiting_games")

    count, urgent = len(waiting.games), most_urgent(waiting)
    if urgent is None:
        label = ngettext("You have {count} game waiting", "You have {count} games waiting", count)
        return [quiet(NEXT_TURN_KEY, label.format(count=count))] * bool(count)
    turns = len(waiting.in_state("your_turn"))
    label = your_turn_at(turns) if turns else _("A game ended while you were away")
    has_more_news = turns and waiting.in_state("over")
    more = _("Your games: one has ended") if has_more_news else _("All your games")
    return [button(KeyLabel(NEXT_TURN_KEY, label, "next_turn"), main=True) + "  " + quiet(LIST_KEY, more)]


class WaitingGamesDialog(Dialog[WaitingGame]):
    """Answers with the game to go to."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            f"q,{LIST_KEY},escape": "back",
            "enter": "go",
            "x": "give_up",
            "y": "confirm",
            "up": "move(-1)",
            "down": "move(1)",
        }
    )

    def __init__(self, client: HostClient) -> None:
        super().__init__(N_("Games that wait for you"))
        self._client = client
        self._games: list[WaitingGame] = []
        self._giving_up: WaitingGame | None = None
        self._list = OptionList(markup=False)

    def body(self) -> ComposeResult:
        yield self._list
        yield Panel(self._note)
        yield Panel(self._choices, classes="buttons")

    def on_mount(self) -> None:
        self.show()

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self.show()

    def show(self) -> None:
        chosen, self._games = self._chosen(), self._client.waiting.games
        self._list.set_options(map(_row, self._games))
        tables = [game.table for game in self._games]
        self._list.highlighted = tables.index(chosen.table) if chosen and chosen.table in tables else 0
        self._list.display = bool(tables)
        self._redraw()

    @on(OptionList.OptionHighlighted)
    def _redraw(self) -> None:
        if self._giving_up != self._chosen():
            self._giving_up = None
        for panel in self.query(Panel):
            panel.redraw()

    @on(OptionList.OptionSelected)
    def action_go(self) -> None:
        if self._giving_up is None:
            self.answer(self._chosen())
        else:
            self.action_back()

    def action_move(self, step: int) -> None:
        """Not left to the list, where an `x` typed ahead would overtake it."""
        if self._games:
            self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._games)

    def action_give_up(self) -> None:
        if (game := self._chosen()) is not None and _can_give_up(game):
            self._giving_up = game
            self._redraw()

    def action_confirm(self) -> None:
        if (game := self._giving_up) is not None and game == self._chosen():
            self._client.send({"type": "leave", "table": game.table})
            self.action_back()

    def action_back(self) -> None:
        if self._giving_up is None:
            self.action_close()
        else:
            self._giving_up = None
            self._redraw()

    def _chosen(self) -> WaitingGame | None:
        return self._games[self._list.highlighted or 0] if self._games else None

    def _note(self) -> Content:
        if self._giving_up is not None:
            if self._giving_up.state == "needs_players":
                return Content.styled(_("Give up your seat at this table?"), "bold")
            return Content.styled(_("Give up this game for good? Leaving counts as last place."), "bold")
        if (game := self._chosen()) is None:
            return Content(_("Nothing waits for you. For a game over several days, press n and choose Slow."))
        return Content.styled(ending_words(game.ending or game.state)[1], "$ink-quiet")

    def _choices(self) -> Content:
        if self._giving_up is not None:
            return buttons(KeyLabel("Enter", _("Keep it"), "back"), KeyLabel("y", _("Give up"), "confirm"))
        if (game := self._chosen()) is None:
            return buttons(KeyLabel("Enter", _("Close"), "close"))
        give_up = [KeyLabel("x", _("Give up"), "give_up")] * _can_give_up(game)
        return buttons(KeyLabel("Enter", _("Go there"), "go"), *give_up, KeyLabel("Esc", _("Back"), "close"))


def _can_give_up(game: WaitingGame) -> bool:
    return game.state not in ("over", "no_rules")


def _row(game: WaitingGame) -> Content:
    return Content.assemble(
        pad_or_cut(Content.styled(_state(game), "bold" if game.state == "your_turn" else ""), 18),
        pad_or_cut(time_left(game.deadline) if game.deadline else "", 12),
        pad_or_cut(short_title(game.game), 22),
        cut(Content(listed(game.others)), 16),
    )


def _state(game: WaitingGame) -> str:
    if game.state == "their_turn" and game.turn is not None and 0 <= game.turn < len(game.names):
        return _("{name}'s turn").format(name=cut(Content(game.names[game.turn]), 10).plain)
    if game.state == "needs_players":
        free = game.players - len(game.names)
        return ngettext("{count} seat free", "{count} seats free", free).format(count=free)
    words = {"your_turn": _("Your turn"), "put_aside": _("put aside")}
    return words.get(game.state) or ending_words(game.ending or game.state)[0] or pgettext("a game", "finished")
