"""Writing a file whole or not at all, and the text of TOML files that users go on to edit."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

# Finds where a value ends, which `tomllib` does not tell: a string, a flat list or a bare word.
_STRING = r""" "{3} (?:[^"\\]|\\[\s\S]|"(?!""))*+ "{3,5} | '{3} [\s\S]*? '{3,5} | " (?:[^"\\]|\\.)*+ " | '[^']*' """
_VALUE = rf""" {_STRING} | \[ (?: {_STRING} | \#.* | [^\]] )*+ \] | [^\s\#]+ """


def write_whole(path: Path, content: bytes, *, private: bool = False, replace: bool = True, sync: bool = True) -> None:
    """Write all of a file or none, even if another process is reading it or the disk fills. Raises `OSError`.

    Without `replace`, a name that is taken raises `FileExistsError`. Without `sync`, a power cut may still empty it.
    """
    if replace and os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout
        path.write_bytes(content)
        return
    if replace:
        path = Path(os.path.realpath(path))  # a link stays a link
    mode = 0o600 if private else 0o666
    leftovers = [draft := path.parent / f".nightmarket-{os.urandom(8).hex()}.part"]
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            if not private:
                with suppress(OSError):
                    shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            if sync:
                os.fsync(file.fileno())
        if not replace:  # a hard link would do it in one step, but not every disk has them
            path.touch(mode, exist_ok=False)
            leftovers.append(path)
        draft.replace(path)
    except BaseException:
        for leftover in leftovers:
            with suppress(OSError):
                leftover.unlink()
        raise


def with_sections(keys: Mapping[str, Any], name: str, tables: Iterable[Mapping[str, Any]]) -> str:
    """The keys, then a `[[name]]` for each table. `tomli_w` alone writes a list to which no section can be added."""
    return f"\n[[{name}]]\n".join(map(tomli_w.dumps, [keys, *tables]))


def with_value(source: str, key: str, value: object) -> str:
    """Change a key's first value and keep all else, comments included. A key that is not there is added at the end."""
    line_break = "\r\n" if "\r\n" in source else "\n"
    line = tomli_w.dumps({key: value}).replace("\n", line_break)
    old = re.compile(rf"""^([ \t]*["']? *{re.escape(key)} *["']?[ \t]*=[ \t]*)(?x:{_VALUE})""", re.I | re.MULTILINE)
    changed, found = old.subn(lambda match: match[1] + line.partition("=")[2].strip(), source, count=1)
    if found:
        return changed
    return source + ("" if source[-1:] in ("", "\n") else line_break) + line
