"""Talking, in the lobby and in the waiting room."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar
from zlib import crc32

from textual import events
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import Line
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.prose import wrapped
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.widgets.base_screen import ShellScreen
from nightmarket.tui.widgets.dialogs import Picker
from nightmarket.tui.widgets.keys import in_order, lines
from nightmarket.tui.widgets.titles import fitted

NAME_INKS = 6
HANG = 2  # how far the later rows of a long line are set in
LOBBY_STYLESHEET = Path(__file__).with_name("lobby.tcss")


def speaker(name: str) -> Content:
    """A name, in a colour that it always has."""
    return Content.styled(name, f"bold $ink-seat-{crc32(name.encode()) % NAME_INKS}")


class ChatLog(Widget):
    """The latest lines at the bottom, or earlier ones once it is scrolled back."""

    def __init__(self) -> None:
        super().__init__()
        self._said: list[Line] = []
        self._rows_back = 0

    def show(self, said: list[Line]) -> None:
        if said != self._said:
            self._said = said
            self.refresh()

    def turn(self, rows: int) -> None:
        self._rows_back = max(0, self._rows_back + rows)
        self.refresh()

    def on_mouse_scroll_up(self) -> None:
        self.turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.turn(-1)

    def render(self) -> Content:
        width, height = self.size
        rows: list[Content] = []
        for line in reversed(self._said):
            if len(rows) >= height + self._rows_back:
                break
            first, *rest = wrapped(Content.assemble(speaker(line.name), " ", line.text), width - HANG)
            rows[:0] = [first, *(row.pad_left(HANG) for row in rest)]
        self._rows_back = max(0, min(self._rows_back, len(rows) - height))
        shown = rows[: len(rows) - self._rows_back][-height:]
        return lines([*[""] * (height - len(shown)), *shown])


class ChatLine(Input):
    class Entered(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual knows no character for this key's name, and would leave it to the screen's binding.
        return key == "slash" or super().check_consume_key(key, character)

    def on_key(self, event: events.Key) -> None:
        # As a binding, Enter would be looked up later, by when Esc may have moved the focus to Play now.
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self.post_message(self.Entered(plain(self.value)))
            self.value = ""

    def on_focus(self) -> None:
        self.placeholder = _("Enter sends · Esc stops typing")

    def on_blur(self) -> None:
        self.placeholder = _("Press / to talk")


class Chat(Vertical):
    def __init__(self, title: str, most_chars: int) -> None:
        self._title = title
        self.said = ChatLog()
        self.line = ChatLine(max_length=most_chars, select_on_focus=False)
        self.line.cursor_blink = False
        super().__init__(self.said, self.line, classes="box")
        self.label()

    def label(self) -> None:
        self.border_title = Content(_(self._title))
        self.line.on_blur()

    def on_click(self) -> None:
        self.line.focus()


class ChatScreen(ShellScreen):
    """A screen with the chat of a `table` or, with none, of the lobby."""

    CSS_PATH = LOBBY_STYLESHEET
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        {"t,slash": "talk", "m": "mute", "pageup": "earlier(3)", "pagedown": "earlier(-3)", "escape": "escape"}
    )

    def __init__(self, link: HostClient, title: str, table: str | None = None) -> None:
        super().__init__()
        self.link = link
        most = link.welcome.get("chat_chars")
        self.chat = Chat(title, most if isinstance(most, int) else 0)
        self._chat_table = table

    def others(self) -> Iterable[str]:
        """Who might speak here."""
        raise NotImplementedError

    def show(self) -> None:
        """Draw what the link now knows."""
        raise NotImplementedError

    def adopt(self, preferences: Preferences) -> None:
        super().adopt(preferences)
        self.chat.label()
        self.show()

    def stop_typing(self) -> None:
        self.set_focus(None)

    def show_chat(self) -> None:
        self.chat.said.show([line for line in self._heard() if line.name not in self.link.muted])

    def reconnecting_banner(self, way_out: str) -> Content:
        text = _("Connection lost. Reconnecting…")
        return Content.styled(f" {text}  {way_out} ", "bold $foreground on $ink-lantern")

    def _heard(self) -> Iterable[Line]:
        return self.link.lobby_chat if self._chat_table is None else self.link.table_chat

    def action_talk(self) -> None:
        self.set_focus(self.chat.line)

    def action_earlier(self, rows: int) -> None:
        self.chat.said.turn(rows)

    def action_escape(self) -> None:
        if self.focused is self.chat.line:
            self.stop_typing()
        else:
            self.action_back()

    def on_chat_line_entered(self, message: ChatLine.Entered) -> None:
        command, _space, name = message.text.partition(" ")
        if self.link.reconnecting:
            self.chat.line.insert_text_at_cursor(message.text)
        elif command.lower() in ("/mute", "/unmute"):
            self.link.mute(name, command.lower() == "/mute")
        elif message.text:
            self.link.say(message.text, self._chat_table)
            self.chat.said.turn(-(10**6))

    async def action_mute(self) -> None:
        muted, speakers = self.link.muted, [line.name for line in self._heard()]
        names = [name for name in (*reversed(speakers), *sorted(muted), *self.others()) if name != self.link.name]
        if not names:
            self.notify(_("There is nobody here to mute."), markup=False)
            return

        def choices() -> dict[str, Content]:
            return {name: fitted(name, 50) + (_("muted") if name in muted else "") for name in names}

        question = N_("You do not see what a muted player says. They are not told.")
        await self.app.push_screen(Picker(N_("People"), question, N_("Mute or unmute"), choices), self._toggle_mute)

    def _toggle_mute(self, name: str | None) -> None:
        if name is not None:
            self.link.mute(name, name not in self.link.muted)
