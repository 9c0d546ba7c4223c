"""Choosing one of a league's bots, for a new table or for a free seat."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList

from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.league_data import LeagueEntrant, LeagueInfo
from nightmarket.tui.client.lobby_data import LobbyInfo
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.league.sheets import league_table
from nightmarket.tui.widgets.dialogs import Dialog, accept_or_back
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import KeyLabel, Panel, lines, priority_bindings
from nightmarket.tui.widgets.setup_form import SetupChoice, SetupForm

LEAGUE_BOT_KEY = "l"


class LeagueBotPicker(Dialog[str]):
    """Answers with an entrant's name. The app hears the host's answer, and calls `show`."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"enter": "pick", "up": "move(-1)", "down": "move(1)"})

    def __init__(self, client: HostClient, is_for_new_table: bool = False) -> None:
        super().__init__(N_("The league's bots"))
        self._client = client
        self._is_for_new_table = is_for_new_table
        self._offered: list[LeagueEntrant] = []
        self._about = Panel(self._explained)
        self._list = OptionList(markup=False)

    def body(self) -> ComposeResult:
        yield self._about
        yield self._list
        yield accept_or_back(N_("Open the table") if self._is_for_new_table else N_("Add"), "pick")

    def on_mount(self) -> None:
        self._client.watch_league(False, is_needed=True)
        self.show()

    def show(self) -> None:
        chosen = self._chosen()
        self._offered = self._client.league.on_offer if self._client.league else []
        self._list.set_options(map(_label, self._offered))
        self._list.highlighted = next((n for n, row in enumerate(self._offered) if row.name == chosen), 0)
        self._list.display = bool(self._offered)
        self._list.focus()
        self._about.redraw()

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self.show()

    def action_move(self, step: int) -> None:
        """Not left to the list, where an Enter typed ahead would overtake it."""
        if self._offered:
            self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._offered)

    @on(OptionList.OptionSelected)
    def action_pick(self) -> None:
        if (name := self._chosen()) is not None:
            self.answer(name)

    def _chosen(self) -> str | None:
        return self._offered[self._list.highlighted or 0].name if self._offered else None

    def _explained(self) -> Content | str:
        league, error = self._client.league, self._client.league_error
        if league is None:
            return translated_error(error) if error else _("Reading…")
        if not self._offered:
            return _("No bot has entered yet.")
        if not self._is_for_new_table:
            return _("Which one takes a free seat?")
        note = _("They play only by the league's rules. You can add more of them once the table is open.")
        return lines([Content.styled(league_table(league), "bold"), note])


class LeagueTableForm(SetupForm):
    """New table, at a host whose league offers its bots. `open_table` gets the bot that is chosen."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({LEAGUE_BOT_KEY: "league_bot"})

    def __init__(
        self, client: HostClient, last: Preferences, open_table: Callable[[LeagueInfo, str, SetupChoice], None]
    ) -> None:
        lobby = client.lobby or LobbyInfo()
        super().__init__(N_("New table"), N_("Open the table"), last, lobby.packs, lobby.bots, lobby.default_bot, True)
        self._client = client
        self._open_table = open_table

    def _keys(self) -> list[KeyLabel]:
        return [*super()._keys(), KeyLabel(LEAGUE_BOT_KEY, _("League's bots"), "league_bot")]

    async def action_league_bot(self) -> None:
        def picked(name: str | None) -> None:
            if name is not None and self._client.league is not None:
                self._open_table(self._client.league, name, self.choice())

        await self.app.push_screen(LeagueBotPicker(self._client, is_for_new_table=True), picked)


def _label(row: LeagueEntrant) -> Content:
    rating = f"{round(row.rating):+} ±{(row.high - row.low) / 2:.0f}" if row.games else _("no games yet")
    return Content.assemble(f"{row.rank:3}  ", pad_or_cut(row.title, 44), rating)
