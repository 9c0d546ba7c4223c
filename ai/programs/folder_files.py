"""The files in a bot's folder, without those of version control, editors and other tools."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from os.path import isdir, isfile
from pathlib import Path

BUILD_FOLDER = "{build}"
"""In a `bot.toml`, it stands for the folder of what `build` makes, which is not among the bot's files."""
NOT_A_BOTS = re.compile(r"\.(git|hg|svn|jj|ssh|idea|vscode|ipynb_checkpoints|DS_Store|.*\.sw[a-p]|#.*)|__pycache__")


def files_under(home: Path, within: Path | None = None, above: frozenset[str] = frozenset()) -> Iterator[Path]:
    """It follows links, but not those that lead back up, or out of the folder `within`."""
    real = os.path.realpath(home)
    if any(Path(folder).is_relative_to(real) for folder in above):
        return
    with suppress(OSError):
        for path in home.iterdir():
            if not is_a_bots(path) or (within is not None and leads_out(path, within)):
                continue
            if isfile(path):
                yield path
            elif isdir(path):
                yield from files_under(path, within, above | {real})


def leads_out(path: Path, folder: Path) -> bool:
    return not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_a_bots(path: Path) -> bool:
    """As against a tool's file or folder that lies among them."""
    return not NOT_A_BOTS.fullmatch(path.name) and not (isdir(path) and _is_tools_folder(path))


def _is_tools_folder(folder: Path) -> bool:
    """A virtual environment or a hidden cache. Cargo's `target` is marked as a cache too, but holds the program."""
    return isfile(folder / "pyvenv.cfg") or (folder.name.startswith(".") and isfile(folder / "CACHEDIR.TAG"))
