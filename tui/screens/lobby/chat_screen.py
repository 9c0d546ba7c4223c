"""What the lobby and the waiting room share: a chat box, its keys, muting and changing one's name."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import ChatLine
from nightmarket.tui.i18n.language import N_, _, pgettext
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.table.scoreboard_box import SCOREBOARD_KEY
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.chat import ChatBox, ChatPanel
from nightmarket.tui.widgets.dialogs import Picker, Question
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import KeyLabel, priority_bindings

LOBBY_STYLESHEET = Path(__file__).with_name("lobby.tcss")


def scoreboard_key() -> KeyLabel:
    return KeyLabel(SCOREBOARD_KEY, pgettext("scoreboard", "Score"), "app.scoreboard")


class ChatScreen(BaseScreen):
    """A screen with the chat of a `table` or, with none, of the lobby."""

    CSS_PATH = LOBBY_STYLESHEET
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {"t,slash": "talk", "m": "mute", "pageup": "earlier(3)", "pagedown": "earlier(-3)", "escape": "escape"}
    ) + priority_bindings({SCOREBOARD_KEY: "app.scoreboard"})

    def __init__(self, client: HostClient, title: str, table: str | None = None) -> None:
        super().__init__()
        self.client = client
        self.chat = ChatPanel(lambda: (line for line in self._heard() if line.name not in client.muted))
        if isinstance(most := client.welcome.get("chat_chars"), int):
            self.chat.most_chars = most
        self.chat_box = ChatBox(self.chat, self._send_line)
        self.chat_box.border_title = Content(_(title))
        self._chat_title, self._chat_table = title, table

    def others(self) -> Iterable[str]:
        """Who might speak here."""
        raise NotImplementedError

    def show(self) -> None:
        """Draw what the client now knows."""
        raise NotImplementedError

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self.chat_box.border_title = Content(_(self._chat_title))
        self.show()

    def stop_typing(self) -> None:
        self.set_focus(None)

    def show_chat(self) -> None:
        self.chat_box.redraw()

    def reconnecting_banner(self, way_out: str) -> Content:
        text = _("Connection lost. Reconnecting…")
        return Content.styled(f" {text}  {way_out} ", "bold $foreground on $ink-lantern")

    def _heard(self) -> Iterable[ChatLine]:
        return self.client.lobby_chat if self._chat_table is None else self.client.table_chat

    def action_talk(self) -> None:
        self.set_focus(self.chat_box)

    def action_earlier(self, rows: int) -> None:
        self.chat_box.scroll_chat(rows)

    def action_escape(self) -> None:
        if self.focused is self.chat_box:
            self.stop_typing()
        else:
            self.action_back()

    def _send_line(self) -> None:
        if self.client.reconnecting:
            return
        text = self.chat.take_line()
        command, _space, name = text.partition(" ")
        if command.lower() in ("/mute", "/unmute"):
            self.client.mute(name, command.lower() == "/mute")
        elif text:
            self.client.say(text, self._chat_table)

    async def action_mute(self) -> None:
        muted, speakers = self.client.muted, [line.name for line in self._heard()]
        names = [name for name in (*reversed(speakers), *sorted(muted), *self.others()) if name != self.client.name]
        if not names:
            self.notify(_("There is nobody here to mute."), markup=False)
            return

        def choices() -> dict[str, Content]:
            return {name: pad_or_cut(name, 50) + (_("muted") if name in muted else "") for name in names}

        question = N_("You do not see what a muted player says. They are not told.")
        await self.app.push_screen(Picker(N_("People"), question, N_("Mute or unmute"), choices), self._toggle_mute)

    def _toggle_mute(self, name: str | None) -> None:
        if name is not None:
            self.client.mute(name, name not in self.client.muted)

    async def action_rename(self) -> None:
        question = Question(N_("Change name"), N_("What should the others call you?"), N_("Save"), self.client.name)
        await self.app.push_screen(question, self._rename)

    def _rename(self, name: str | None) -> None:
        if name and name != self.client.name:
            self.client.rename(name)
