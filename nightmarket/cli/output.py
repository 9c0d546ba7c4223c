"""What the commands print. A file's name may hold anything, so text reaches the terminal only through `say`."""

from __future__ import annotations

import os
import re
import sys

MAX_ERROR_LINES = 80
MAX_ERROR_LINE_CHARS = 800
# Controls but tab and newline, direction overrides, and the surrogates that stand for bytes that are not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escaped(text: str) -> str:
    """With whatever a terminal would obey spelt out, so that the user can still tell which file is meant."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1].replace(r"\udc", r"\x"), text)


def say(text: str, err: bool = False) -> None:
    print(escaped(text), file=sys.stderr if err else sys.stdout, flush=True)


def say_error(message: object) -> None:
    """Cut to what can be read. A long line loses its middle, since the cause comes last."""
    lines, half = f"nightmarket: {message}".split("\n"), MAX_ERROR_LINE_CHARS // 2
    if len(lines) > MAX_ERROR_LINES:
        lines[MAX_ERROR_LINES - 10 : -9] = [f"… {len(lines) - MAX_ERROR_LINES + 1:,} more lines …"]
    say("\n".join(line if len(line) <= 2 * half else f"{line[:half]}…{line[-half:]}" for line in lines), err=True)


def shell_word(path: object) -> str:
    """A path as one argument of a command that is offered for pasting."""
    import shlex

    word = f"./{path}" if str(path).startswith("-") else str(path)
    if sys.platform == "win32":  # cmd knows no single quotes, and no file's name has a double one
        return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'
    if _UNSAFE.search(word):
        return (
            "$'"
            + "".join(chr(b) if 32 <= b < 127 and b not in b"'\\" else rf"\x{b:02x}" for b in os.fsencode(word))
            + "'"
        )
    return word if re.fullmatch(r"[\w.:/-]+", word) else shlex.quote(word)
