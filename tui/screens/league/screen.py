"""The League screen. It touches no file, so a visitor by SSH can have it."""

from __future__ import annotations

from itertools import cycle, islice
from typing import ClassVar

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import MouseScrollDown, MouseScrollUp
from textual.geometry import Region, clamp

from nightmarket.games.catalogue import installed_games
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.league_data import LeagueInfo
from nightmarket.tui.i18n.language import N_, _, ngettext, pgettext
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.league.sheets import (
    draw_league_standings,
    draw_recent_games,
    games_shown,
    league_size,
    league_table,
)
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.canvas import Canvas, CanvasView
from nightmarket.tui.widgets.dialogs import help_notice
from nightmarket.tui.widgets.labels import not_installed
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, priority_bindings
from nightmarket.tui.widgets.rating_chart import draw_tabs, draw_title, rows_shown

LEAGUE_KEY = "s"
STANDINGS, GAMES = range(2)


class LeagueScreen(BaseScreen):
    """The app hears the host's answers, and calls `show` or opens the replay."""

    DEFAULT_CSS = """
    LeagueScreen {
        #head { height: 3; }
        #sheet { height: 1fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "up": "move(-1)",
            "down": "move(1)",
            "pageup": "move(-10)",
            "pagedown": "move(10)",
            "home": "move(-9999)",
            "end": "move(9999)",
            "tab,shift+tab,left,right": "turn",
            "1": f"tab({STANDINGS})",
            "2": f"tab({GAMES})",
            "enter": "open",
            "space": "tick",
            "n": "new_table",
            "question_mark": "help",
            f"escape,q,{LEAGUE_KEY}": "back",
        }
    )

    def __init__(self, client: HostClient, bot: str | None) -> None:
        """`bot` is the built-in one that fills seats and stands in."""
        super().__init__()
        self._client = client
        self._bot = bot
        self._tab = STANDINGS
        self._top = 0
        # By name or id, since the lists change under the cursor. None is the first.
        self._chosen: dict[int, str | None] = {STANDINGS: None, GAMES: None}
        self._ticked: list[str] = []
        self._league: LeagueInfo | None = None
        self._head, self._sheet, self._bar = CanvasView(self._draw_head), CanvasView(self._draw_sheet), KeyBar()
        self._head.id, self._sheet.id = "head", "sheet"

    def compose(self) -> ComposeResult:
        yield self._head
        yield self._sheet
        yield self._bar

    def on_screen_resume(self) -> None:
        self._client.watch_league(True)
        self.show()

    def on_screen_suspend(self) -> None:
        self._client.watch_league(False)

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self.show()

    def show(self) -> None:
        before, league = self._league, self._client.league
        if league is not None:
            on_offer = {row.name for row in league.on_offer}
            self._ticked = [name for name in self._ticked if name in on_offer]
            if before is not None and self._tab == GAMES and self._chosen[GAMES] is not None:
                league = replace(league, games=before.games)  # a run would take a game away as it is being chosen
        self._league = league
        self._head.redraw()
        self._sheet.redraw()
        self._bar.show(self._keys())

    def _listed(self) -> list[str]:
        if (league := self._league) is None:
            return []
        return [row.name for row in league.rows] if self._tab == STANDINGS else [game.id for game in league.games]

    def _cursor(self) -> int:
        listed, chosen = self._listed(), self._chosen[self._tab]
        return listed.index(chosen) if chosen in listed else 0

    def _offers_bots(self) -> bool:
        return self._tab == STANDINGS and self._league is not None and bool(self._league.on_offer)

    def _keys(self) -> list[KeyLabel]:
        keys = []
        if self._offers_bots():
            keys += [KeyLabel("Enter", pgettext("against a bot", "Play"), "open"), KeyLabel("Space", _("Tick"), "tick")]
            keys.append(KeyLabel("n", _("New table"), "new_table"))
        elif self._listed():
            keys += [KeyLabel("↑↓", _("Move"))] + [KeyLabel("Enter", _("Watch"), "open")] * (self._tab == GAMES)
        other = _("Recent games") if self._tab == STANDINGS else _("Standings")
        return [
            *keys,
            KeyLabel("Tab", other, "turn"),
            KeyLabel("?", _("Help"), "help"),
            KeyLabel("Esc", _("Back"), "back"),
        ]

    def _draw_head(self, canvas: Canvas) -> None:
        league, width = self._league, canvas.region.width
        title = _("League: {name}").format(name=self._client.league_name)
        draw_title(canvas, title, league_size(league) if league else "")
        if self._client.reconnecting:
            canvas.text(1, 1, _("Connection lost. Reconnecting…"), "bold bad", width - 2)
        elif league is not None:
            canvas.text(1, 1, league_table(league), "plain", width - 2)
        draw_tabs(canvas, 2, [_("Standings"), _("Recent games")], self._tab)

    def _draw_sheet(self, canvas: Canvas) -> None:
        league, count, (width, height) = self._league, len(self._listed()), canvas.region.size
        if league is None or not count:
            canvas.paragraph(Region(2, height // 3, width - 4, height), self._why_empty(), "quiet", centred=True)
            return
        cursor, shown = self._cursor(), rows_shown(height) if self._tab == STANDINGS else games_shown(height)
        self._top = clamp(clamp(self._top, cursor - shown + 1, cursor), 0, max(0, count - shown))
        if self._tab == STANDINGS:
            draw_league_standings(canvas, league, self._top, cursor, self._ticked)
        else:
            draw_recent_games(canvas, league.games, self._top, cursor)

    def _why_empty(self) -> str:
        if self._league is None:
            return translated_error(self._client.league_error) if self._client.league_error else _("Reading…")
        return _("No bot has entered yet.") if self._tab == STANDINGS else _("The league has played no game yet.")

    @on(CanvasView.Pressed)
    async def _on_pressed(self, message: CanvasView.Pressed) -> None:
        await self.run_action(message.key)

    @on(MouseScrollUp)
    @on(MouseScrollDown)
    def _on_wheel(self, event: MouseScrollUp | MouseScrollDown) -> None:
        self.action_move(-2 if isinstance(event, MouseScrollUp) else 2)

    def action_move(self, step: int) -> None:
        if listed := self._listed():
            self._chosen[self._tab] = listed[clamp(self._cursor() + step, 0, len(listed) - 1)]
            self.show()

    def action_choose(self, index: int) -> None:
        self.action_move(index - self._cursor())

    def action_turn(self) -> None:
        self.action_tab(GAMES if self._tab == STANDINGS else STANDINGS)

    def action_tab(self, tab: int) -> None:
        self._tab, self._top, self._chosen[GAMES] = tab, 0, None
        self.show()

    def action_open(self) -> None:
        if (league := self._league) is None or not self._listed() or not self._is_installed(league):
            return
        if self._tab == GAMES:
            self.action_move(0)
            self._client.send({"type": "league_record", "id": league.games[self._cursor()].id})
        elif not league.opponents:
            self.action_tab(GAMES)
        elif names := self._opponents(league):
            self._client.play_league(league, list(islice(cycle(names), league.players - 1)), self._bot)

    def action_new_table(self) -> None:
        league = self._league
        if league and self._offers_bots() and self._is_installed(league) and (names := self._opponents(league)):
            self._client.play_league(league, names, self._bot)

    def action_tick(self) -> None:
        if (league := self._league) is None or not self._offers_bots() or (name := self._at_cursor(league)) is None:
            return
        if name in self._ticked:
            self._ticked.remove(name)
        elif len(self._ticked) < (most := league.players - 1):
            self._ticked.append(name)
        else:
            text = ngettext("A table has room for {count} bot.", "A table has room for {count} bots.", most)
            self.notify(text.format(count=most), markup=False)
        self.action_move(0)

    def _opponents(self, league: LeagueInfo) -> list[str]:
        return self._ticked or ([name] if (name := self._at_cursor(league)) else [])

    def _at_cursor(self, league: LeagueInfo) -> str | None:
        row = league.rows[self._cursor()]
        if row.set_aside:
            self.notify(_("{name} has stopped working, and is set aside.").format(name=row.title), markup=False)
        return None if row.set_aside else row.name

    def _is_installed(self, league: LeagueInfo) -> bool:
        if league.game not in installed_games():
            self.notify(not_installed(league.game), markup=False, timeout=12)
        return league.game in installed_games()

    async def action_help(self) -> None:
        about = N_("Members send in bots, which play one another. A new version of a bot starts a rating of its own.")
        await self.app.push_screen(help_notice(about, self._all_keys))

    def _all_keys(self) -> list[KeyLabel]:
        keys = [KeyLabel("↑↓", _("Move")), KeyLabel("Tab", _("Standings, or recent games"))]
        keys.append(KeyLabel("Enter", _("Watch the chosen game")))
        if self._league is not None and self._league.opponents:
            keys += [
                KeyLabel("Enter", _("Play the chosen bot, which takes every other seat")),
                KeyLabel("Space", _("Tick several bots to play")),
                KeyLabel("n", _("Open a table with them, and keep the other seats for people")),
            ]
        return [*keys, KeyLabel("Esc", _("Back"))]
