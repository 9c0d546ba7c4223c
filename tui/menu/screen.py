"""The title screen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Center
from textual.message import Message
from textual.widgets import OptionList

from nightmarket.games.errors import BadInput
from nightmarket.net.client import DEFAULT_PORT, Address
from nightmarket.tui.language import _
from nightmarket.tui.menu.signs import Stalls, Title
from nightmarket.tui.shell.dialogs import Question, help_notice
from nightmarket.tui.shell.keys import Key, KeyBar, Panel, in_order
from nightmarket.tui.shell.scenery import Lanterns
from nightmarket.tui.shell.screen import ShellScreen
from nightmarket.tui.shell.setup_form import Choice, SetupForm
from nightmarket.tui.shell.titles import fitted


class JoinDialog(Question):
    """Stays open until the host answers, so that a mistyped address can be mended."""

    @dataclass
    class Join(Message):
        dialog: JoinDialog
        address: Address

    def __init__(self) -> None:
        question = _("Type the address that `nightmarket host` printed: HOST or HOST:PORT.")
        super().__init__(_("Join a host"), question, _("Join"), example=f"192.168.1.20:{DEFAULT_PORT}")

    def submit(self, text: str) -> None:
        try:
            address = Address.parse(text)
        except BadInput as error:
            self.complain(str(error))
        else:
            self.report(_("Connecting to {address}…").format(address=address))
            self.post_message(self.Join(self, address))


class MenuScreen(ShellScreen):
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        {
            "enter": "choose",
            "up": "move(-1)",
            "down": "move(1)",
            "p": "play",
            "j": "join",
            "q": "app.quit",
            "question_mark": "help",
        }
    )

    @dataclass
    class Play(Message):
        choice: Choice

    def __init__(self, packs: dict[str, list[str]]) -> None:
        super().__init__()
        self._packs = packs

    def compose(self) -> ComposeResult:
        yield Lanterns()
        yield Title()
        yield Panel(_("Night Market 夜市 · card games from Taiwan"), id="tagline")
        with Center(id="menu"):
            yield OptionList(*(fitted(key.label, 24) + key.key for key in _choices()))
        yield Stalls()
        yield KeyBar([Key("↑↓", _("Move")), Key("Enter", _("Choose")), Key("?", _("Help"), "help"), _choices()[-1]])

    def action_move(self, step: int) -> None:
        menu = self.query_one(OptionList)
        menu.highlighted = ((menu.highlighted or 0) + step) % menu.option_count

    @on(OptionList.OptionSelected)
    async def action_choose(self) -> None:
        if self.is_active:
            await self.run_action(_choices()[self.query_one(OptionList).highlighted or 0].action)

    async def action_play(self) -> None:
        await self.app.push_screen(SetupForm(_("Play against bots"), _("Deal"), self._packs), self._play)

    def _play(self, choice: Choice | None) -> None:
        if choice is not None:
            self.post_message(self.Play(choice))

    async def action_join(self) -> None:
        await self.app.push_screen(JoinDialog())

    async def action_help(self) -> None:
        about = _(
            "Play against bots on this machine, or join friends at a host. "
            "To be the host, run `nightmarket host` in another terminal: it prints how to join."
        )
        await self.app.push_screen(help_notice(about, _choices()))


def _choices() -> list[Key]:
    return [
        Key("p", _("Play against bots"), "play"),
        Key("j", _("Join a host"), "join"),
        Key("q", _("Quit"), "app.quit"),
    ]
