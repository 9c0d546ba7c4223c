"""Turning what a terminal sends into keys, mouse reports and pastes.

Textual's parser types out a sequence that it does not know, even inside a paste, and fails on a wild number. An in-band
resize would get round the SSH server's cap on the window's size. So it is given only text and a few whole sequences.
"""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterator

import regex
from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._xterm_parser import XTermParser
from textual.message import Message

from nightmarket.net.protocol.plain_text import plain

MOST_CHARACTERS = 4096  # of a paste or a sequence; no field takes as many
PASTE_PAUSE_SECONDS = 1.0

_ESC, _PASTE_START, _PASTE_END = "\x1b", "\x1b[200~", "\x1b[201~"
_SEQUENCE = re.compile(
    r"""(\x1b(?: \[\[[A-E]          # F1 to F5 on the Linux console
               | \[M[^\x1b]{3}      # a mouse report in the oldest form
               | \[\d+\$            # Shift and a key in rxvt
               | \[[0-?]*[ -/]*[@-~]
               | O[@-~]
               | [bf\x7f]           # Alt with Left, Right and Backspace on macOS
        )?)""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(r"\x1b(?:\[\[|\[M[^\x1b]{0,2}|\[\?[0-?]*\$|\[[0-?]*|O)?\Z")
_REPORT = re.compile(r"\x1b\[(?:[IO]|<\d{1,3};\d{1,4};\d{1,4}[Mm]|\?2026;\d\$y)", re.ASCII)  # focus, mouse, redrawing
_KITTY_KEY = re.compile(r"\x1b\[(\d{1,7})(?:;(\d{0,3})(?:;(\d{1,7}(?::\d{1,7})*))?)?u", re.ASCII)
_KITTY_KEYPAD = range(57399, 57427)
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]")


class KeystrokeReader:
    def __init__(self) -> None:
        # A byte that is no UTF-8 is dropped only later, since an old mouse report is three bytes of any value.
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="surrogateescape")
        self._parser = XTermParser()
        self._held = ""  # what may be the start of a sequence
        self._pasted: str | None = None  # while a paste is open
        self._has_paste_paused = False

    def feed(self, data: bytes) -> Iterator[Message]:
        text, self._held = self._held + self._decoder.decode(data), ""
        if text.startswith(_PASTE_START[1:]):  # its ESC came alone, and was taken for the key
            text = _ESC + text
        if self._has_paste_paused and text:
            self._has_paste_paused = False
            # One key after a pause is a person's, where the rest of a paste that was held up comes in bulk.
            if len(text) == 1 or _SEQUENCE.fullmatch(text):
                self._pasted = None
        if unfinished := _UNFINISHED.search(text):
            text, self._held = text[: unfinished.start()], unfinished.group()
            if len(self._held) > MOST_CHARACTERS:
                self._held = "\x1b[="  # no known sequence starts so, and the rest of this one is dropped with it
        for piece in filter(None, _SEQUENCE.split(text)):
            yield from self._read(piece)

    def idle(self, seconds: float) -> Iterator[Message]:
        """Nothing has come for so long. A lone ESC was the key itself, and a paste may never be closed."""
        if self._pasted is None:
            if self._held == _ESC:
                self._held = ""
                yield from self._keys(_ESC)
        elif seconds >= PASTE_PAUSE_SECONDS:
            self._has_paste_paused = True
            yield from self._take_paste()

    def _read(self, piece: str) -> Iterator[Message]:
        if piece == _PASTE_START:
            self._pasted = self._pasted or ""
        elif piece == _PASTE_END:
            yield from self._take_paste()
            self._pasted = None
        elif self._pasted is None:
            yield from self._keys(piece)
        elif not piece.startswith(_ESC):
            self._pasted = (self._pasted + piece)[:MOST_CHARACTERS]

    def _take_paste(self) -> Iterator[Message]:
        text, self._pasted = plain((self._pasted or "").replace("\r", "\n")), ""
        if text:
            yield events.Paste(text)

    def _keys(self, piece: str) -> Iterator[Message]:
        known = ANSI_SEQUENCES_KEYS.get(piece)
        if piece == _ESC:
            yield events.Key("escape", _ESC)
        elif not piece.startswith(_ESC):
            yield from self._typed(_NOT_UTF8.sub("", piece))
        elif _REPORT.fullmatch(piece):
            yield from self._parse(piece)
        elif kitty := _KITTY_KEY.fullmatch(piece):
            yield from self._typed(_from_kitty(int(kitty[1]), kitty[2], kitty[3]))
        elif isinstance(known, tuple):
            yield from (events.Key(key.value, None) for key in known)
        elif isinstance(known, str):
            yield from self._parse(known)

    def _typed(self, text: str) -> Iterator[Message]:
        """Textual's fields drop an emoji's joiners, and emoji newer than Python, unless they are pasted."""
        for letter in [text] if text.isascii() else regex.findall(r"\X", text):
            if not letter.isprintable() and plain(letter) == letter:
                yield events.Paste(letter)
            else:
                yield from self._parse(letter)

    def _parse(self, text: str) -> Iterator[Message]:
        if text:  # the parser takes nothing for the end of its input
            yield from self._parser.feed(text)


def _from_kitty(key: int, modifiers: str | None, points: str | None) -> str:
    """The text of a key in the kitty protocol, or else the key, or nothing for the likes of Caps Lock.

    The protocol is never asked for, but another program may have left it on.
    """
    characters = (chr(point) for point in map(int, (points or "0").split(":")) if point <= 0x10FFFF)
    text = "".join(each for each in characters if unicodedata.category(each) not in ("Cc", "Cs"))
    is_key = 0 < key < 128 or key in _KITTY_KEYPAD
    return text or (f"\x1b[{key}{';' + modifiers if modifiers else ''}u" if is_key else "")
