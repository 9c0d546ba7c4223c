"""Letting only keys and mouse reports through from a visitor.

Invalid UTF-8, a key escape with a wild number, or an in-band resize would crash the interface or get round the cap
on the window's size. So each ESC that comes out of here begins a whole sequence of a known shape.
"""

from __future__ import annotations

import codecs
import re

ESCAPE_KEY = "\x1b[27u"  # the Escape key, in a form that cannot be the start of something else

_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O[@-~])?")
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]{0,32}[ -/]?|O)?\Z")
_PLAIN_KEY = re.compile(
    r"""\x1b(?: O[@-~]
             | \[ (?:\d{1,2}(?:;\d{1,3})?)? [A-DFHIOPQSZ~]
             | \[ < \d{1,3};\d{1,4};\d{1,4} [Mm]
             | \[ \?2026;\d\$y )""",
    re.VERBOSE,
)
_KITTY_KEY = re.compile(r"\x1b\[(\d{1,7})(?:;\d{0,3}(?:;(\d{1,7}(?::\d{1,7})*))?)?u")


class KeystrokeFilter:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self.held = ""  # what may be the start of a sequence

    def feed(self, data: bytes) -> bytes:
        text = self.held + self._decoder.decode(data)
        unfinished = _UNFINISHED.search(text)
        self.held = unfinished.group() if unfinished else ""
        return _SEQUENCE.sub(_vetted, text[: len(text) - len(self.held)]).encode()

    def flush(self) -> bytes:
        """Nothing has followed, so a lone ESC was the key itself."""
        if self.held != "\x1b":
            return b""
        self.held = ""
        return ESCAPE_KEY.encode()


def _vetted(match: re.Match[str]) -> str:
    sequence = match.group()
    if sequence == "\x1b":
        return ESCAPE_KEY
    if kitty := _KITTY_KEY.fullmatch(sequence):
        points = [int(point) for point in [kitty[1], *(kitty[2] or "0").split(":")]]
        return sequence if all(point < 0xD800 or 0xE000 <= point <= 0x10FFFF for point in points) else ""
    return sequence if _PLAIN_KEY.fullmatch(sequence) else ""
