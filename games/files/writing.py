"""Writing the TOML files that users go on to edit. `tomli_w` spells every value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomli_w

# Finds where a value ends, which `tomllib` does not tell: a string, a flat list or a bare word.
_STRING = r""" "{3} (?:[^"\\]|\\[\s\S]|"(?!""))*+ "{3,5} | '{3} [\s\S]*? '{3,5} | " (?:[^"\\]|\\.)*+ " | '[^']*' """
_VALUE = rf""" {_STRING} | \[ (?: {_STRING} | \#.* | [^\]] )*+ \] | [^\s\#]+ """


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
