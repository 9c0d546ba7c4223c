"""Keeping the host's folders out of what a member reads."""

from __future__ import annotations

import re
import sys
import sysconfig
import tempfile
from os.path import abspath, expanduser, realpath
from pathlib import Path

import nightmarket
from nightmarket import ai, games, net
from nightmarket.tournaments.league.home import LeagueHome


def without_host_paths(text: str, home: LeagueHome) -> str:
    """A bot's own files are named from its folder, and the host's other folders become an ellipsis."""
    own = _any_of([home.folder])
    text = re.sub(rf"{own}/(?:bots|uploads)/[^/\s]+/", "", text)
    code = [Path(package.__path__[0]).parent for package in (nightmarket, ai, games, net)]
    python = [sys.prefix, sys.base_prefix, *map(sysconfig.get_path, ("stdlib", "purelib"))]
    others = [home.league.file.parent, home.folder.parents[1], Path(expanduser("~")), Path(tempfile.gettempdir())]
    return re.sub(rf"{_any_of([home.folder, *code, *python, *others])}(?![\w-])", "…", text)


def _any_of(folders: list[Path | str]) -> str:
    """The longest first. One such as /tmp or /usr tells nothing, and may well be the sandbox's own."""
    forms = {form for folder in folders for form in (abspath(folder), realpath(folder))}
    telling = sorted(forms - {"/", "/tmp", "/usr"}, key=len, reverse=True)
    return f"(?<![\\w/])(?:{'|'.join(map(re.escape, telling))})"
