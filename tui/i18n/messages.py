"""What a host, a connection or a tournament says, in the player's language."""

from __future__ import annotations

from nightmarket.games.messages import Message
from nightmarket.net.protocol.frames import Frame, message_in
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import _


def translated(text: str) -> str:
    """One line of plain text. A string that is no `Message`, such as a bot's own words, keeps its language."""
    if isinstance(text, Message):
        params = {name: translated(value) if isinstance(value, str) else value for name, value in text.params.items()}
        text = _(text.reason.sentence).format_map(params)
    return plain(text)


def translated_error(frame: Frame) -> str:
    """What an `error` or `reconnecting` frame says; empty if nothing."""
    return translated(message_in(frame))
