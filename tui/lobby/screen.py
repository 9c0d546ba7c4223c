"""A host's lobby: play at once, or find a table."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content

from nightmarket.games.base import Game
from nightmarket.games.catalogue import GAMES, make_setup
from nightmarket.tui.language import _
from nightmarket.tui.link import Link, TableInfo
from nightmarket.tui.lobby.tables import TableList
from nightmarket.tui.shell.dialogs import Question, help_notice
from nightmarket.tui.shell.keys import Key, KeyBar, Panel, button, clickable, in_order, lines
from nightmarket.tui.shell.scenery import Lanterns
from nightmarket.tui.shell.screen import ShellScreen
from nightmarket.tui.shell.setup_form import Choice, SetupForm
from nightmarket.tui.shell.titles import full_title


class PlayNow(Panel, can_focus=True):
    """One game's stall. `number` is its key, from 1."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "play"),
        Binding("left", "screen.next_game(-1)"),
        Binding("right", "screen.next_game(1)"),
        Binding("down", "screen.to_tables"),
    ]

    def __init__(self, number: int, game: Game) -> None:
        super().__init__()
        self._number = number
        self._game = game

    def render(self) -> Content:
        key = _("Enter/{key}").format(key=self._number) if self.has_focus else str(self._number)
        start = button(Key(key, _("Play now against bots")), main=self.has_focus)
        return lines([start, "", full_title(self._game), Content.styled(_(self._game.summary), "$ink-quiet")])

    @on(events.Click)
    async def action_play(self) -> None:
        await self.screen.run_action(f"play({self._number})")


class LobbyScreen(ShellScreen):
    """`on_back` leads to the menu, for a player who has one."""

    AUTO_FOCUS = "PlayNow"
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        {
            "p": "play(1)",
            **{str(number): f"play({number})" for number in range(1, len(GAMES) + 1)},
            "n": "new_table",
            "j": "join",
            "r": "rename",
            "question_mark": "help",
            "escape": "back",
            "q": "app.quit",
        }
    )

    def __init__(self, link: Link, on_back: Callable[[], None] | None) -> None:
        super().__init__()
        self._link = link
        self._back = on_back
        self._greeting = Panel(id="greeting")
        self._tables = TableList()
        self._tables.border_title = Content(_("Tables"))
        self.show_name()
        self.show_tables([])

    def compose(self) -> ComposeResult:
        yield Lanterns()
        with Vertical(classes="page"):
            yield self._greeting
            yield Horizontal(*(PlayNow(number, game) for number, game in enumerate(GAMES.values(), 1)), id="games")
            yield self._tables
        yield KeyBar(self._keys())

    def show_name(self) -> None:
        before, _name, after = _("Welcome to Night Market, {name}.").partition("{name}")
        name = clickable(Content.styled(self._link.name, "bold $accent"), "rename")
        self._greeting.update(Content.assemble(before, name, after))

    def show_tables(self, tables: list[TableInfo]) -> None:
        self._tables.show(tables)
        waiting = sum(1 for table in tables if table.free_seats)
        counts = _("{waiting} open · {playing} playing").format(waiting=waiting, playing=len(tables) - waiting)
        self._tables.border_subtitle = Content(counts if tables else "")

    def _keys(self) -> list[Key]:
        return [
            Key(f"1-{len(GAMES)}", _("Play now"), "play(1)"),
            Key("n", _("New table"), "new_table"),
            Key("j", _("Join"), "join"),
            Key("r", _("Change name"), "rename"),
            Key("?", _("Help"), "help"),
            *([Key("Esc", _("Menu"), "back")] if self._back else []),
            Key("q", _("Quit"), "app.quit"),
        ]

    def action_play(self, number: int) -> None:
        self._link.play_bots(make_setup(list(GAMES)[number - 1]))

    def action_next_game(self, step: int) -> None:
        (self.focus_next if step > 0 else self.focus_previous)(PlayNow)

    def action_to_tables(self) -> None:
        if self._tables.can_focus:
            self.set_focus(self._tables)

    async def action_new_table(self) -> None:
        await self.app.push_screen(SetupForm(_("New table"), _("Open the table"), self._link.packs), self._open_table)

    def _open_table(self, choice: Choice | None) -> None:
        if choice is not None:
            self._link.create(choice.setup, pack=choice.pack)

    def on_option_list_option_selected(self) -> None:
        self.action_join()

    def action_join(self) -> None:
        table = self._tables.chosen
        if table is None:
            self.notify(_("No table has a free seat. Press n to open one."), markup=False)
        elif table.game not in GAMES:
            self.notify(_("That game needs a newer Night Market."), markup=False)
        else:
            self._link.join(table.table)

    async def action_rename(self) -> None:
        question = Question(_("Change name"), _("What should the others call you?"), _("Save"), self._link.name)
        await self.app.push_screen(question, self._rename)

    def _rename(self, name: str | None) -> None:
        if name and name != self._link.name:
            self._link.rename(name)

    def action_back(self) -> None:
        if self._back is not None:
            self._back()

    async def action_help(self) -> None:
        about = _(
            "New here? Play now deals you in against bots, and the table tells you what you can do. "
            "To play with people, join a table or open one: it starts when every seat is taken."
        )
        await self.app.push_screen(help_notice(about, [Key("←→ ↑↓", _("Choose a game or a table")), *self._keys()]))
