"""The window that shows a profile, one game and one page at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content

from nightmarket.tui.client.profile_data import ProfileInfo
from nightmarket.tui.i18n.language import N_, _, pgettext
from nightmarket.tui.screens.profile import pages
from nightmarket.tui.screens.table.rating_notes import PROFILE_KEY
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.labels import cut, short_title
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, clickable, lines, priority_bindings

PAGES = 4


class ProfileDialog(Dialog[None]):
    """`ask` is given a game, or None for the one last played. The answer comes to `show`."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            f"enter,q,{PROFILE_KEY}": "close",
            "right,tab": "turn(1)",
            "left,shift+tab": "turn(-1)",
            "g": "next_game",
            **{str(page + 1): f"page({page})" for page in range(PAGES)},
        }
    )
    DEFAULT_CSS = """
    ProfileDialog {
        #tabs { margin: 1 0; }
        #page { height: 13; scrollbar-size-vertical: 1; }
    }
    """

    def __init__(
        self, ask: Callable[[str | None], object], games: list[str], game: str | None, name: str, is_guest: bool = False
    ) -> None:
        super().__init__(N_("Your profile"))
        self._ask = ask
        self._games = games
        self._game = game
        self._own_name = name
        self._is_guest = is_guest
        self._page = 0
        self._profile: ProfileInfo | None = None

    def body(self) -> ComposeResult:
        yield Panel(self._heading_lines)
        yield Panel(self._tabs, id="tabs")
        yield VerticalScroll(Panel(self._page_lines), id="page")
        yield KeyBar(self._keys)

    def on_mount(self) -> None:
        self.ask_again()

    def ask_again(self) -> None:
        self._ask(self._game)

    def show(self, profile: ProfileInfo) -> None:
        if self._game in (None, profile.game):  # or the player has gone on to another game
            self._profile, self._game = profile, profile.game
            self._redraw()

    def action_turn(self, step: int) -> None:
        self.action_page((self._page + step) % PAGES)

    def action_page(self, page: int) -> None:
        self._page = page
        self._redraw()

    def action_next_game(self) -> None:
        if self._other_game() is not None:
            self._game = self._other_game()
            self.ask_again()

    def _other_game(self) -> str | None:
        at = self._games.index(self._game) + 1 if self._game in self._games else 0
        return next((game for game in self._games[at:] + self._games[:at] if game != self._game), None)

    def _redraw(self) -> None:
        for panel in self.query(Panel):
            panel.redraw()
        for page in self.query("#page"):
            page.scroll_home(animate=False)

    def _heading_lines(self) -> Content:
        if self._profile is None:
            return lines([_("Reading…"), ""])
        title = Content.assemble(cut(Content(self._own_name), 32), " · ", short_title(self._profile.game))
        return lines([cut(title.stylize("bold"), pages.WIDTH), cut(pages.summary(self._profile), pages.WIDTH + 2)])

    def _tabs(self) -> Content:
        names = [pgettext("leaderboard", "Rating"), pgettext("profile", "Rivals"), _("How you play"), _("Leaderboard")]
        tabs = (
            Content.styled(f"[{name}]", "bold $background on $accent") if page == self._page else Content(f" {name} ")
            for page, name in enumerate(names)
        )
        return Content("  ").join(clickable(tab, f"page({page})") for page, tab in enumerate(tabs))

    def _page_lines(self) -> Content:
        if self._profile is None:
            return Content()
        if self._page == PAGES - 1:
            return lines(pages.leaders_page(self._profile, self._own_name, self._is_guest))
        return lines((pages.rating_page, pages.rivals_page, pages.style_page)[self._page](self._profile))

    def _keys(self) -> list[KeyLabel]:
        other = self._other_game() if self._profile else None
        keys = [KeyLabel("←→", _("Turn the page"), "turn(1)"), KeyLabel("↑↓", _("Scroll"))]
        keys += [KeyLabel("g", short_title(other), "next_game")] if other else []
        return [*keys, KeyLabel("Esc", _("Close"), "close")]
