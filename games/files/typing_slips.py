"""Causes that are hard to see in what was typed: full-width signs from an input method, and Windows paths."""

from __future__ import annotations

import os
import re
import unicodedata

_QUOTES = dict.fromkeys("“”「」『』", '"') | dict.fromkeys("‘’", "'")
_PLAIN = _QUOTES | {"、": ",", "。": ".", "【": "[", "】": "]", "–": "-", "—": "-", "−": "-"}
_WIDE = re.compile(f"[\uff01-\uff5e\u00a0\u3000{''.join(_PLAIN)}]")


def wide_sign(text: str) -> str:
    """What to do about the first full-width or curly sign in `text`, or nothing."""
    if (found := _WIDE.search(text)) is None:
        return ""
    plain = _PLAIN.get(found[0]) or unicodedata.normalize("NFKC", found[0])
    if plain == " ":
        return "type a plain space in place of the full-width or no-break one"
    return f"type a plain {plain} in place of the full-width or curly {found[0]}"


def likely_slip(text: str) -> str:
    """Advice to add to the message that refuses `text`, such as a path that was not found, or nothing."""
    if re.search("[\b\f\n\r\t]", text.strip()):
        return r"; in double quotes, a backslash as in \n or \t makes a control character, so write a path with /"
    if re.search(r"\\\w", text) and os.sep == "/":
        return r"; write a path with /, not \ as on Windows"
    return f"; {advice}" if (advice := wide_sign(text)) else ""
