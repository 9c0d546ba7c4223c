"""Tournament files: writing one from the form, and finding the one that a stored run came from."""

from __future__ import annotations

from contextlib import suppress
from os.path import expanduser
from pathlib import Path
from typing import Any

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import make_private_folder
from nightmarket.games.files.writing import with_sections, write_whole
from nightmarket.tournaments.config.definition import Tournament, file_stem
from nightmarket.tournaments.config.file import check_tournament, read_tournament
from nightmarket.tournaments.config.play_keys import FILE_VERSION
from nightmarket.tui.i18n.language import _


def typed_path(text: str) -> Path:
    """A path as it is typed or dropped on a terminal."""
    return Path(expanduser(text.strip().strip("'\""))).absolute()


def kept_as(folder: Path, name: str, suffix: str) -> Path:
    return folder / (file_stem(name) + suffix)


def is_taken(folder: Path, name: str) -> bool:
    return any(kept_as(folder, name, suffix).exists() for suffix in (".toml", ".db"))


def write_file(folder: Path, keys: dict[str, Any], entrants: list[dict[str, Any]]) -> Path:
    """Check the tournament, and write it under its name. Raises `BadInput` with a line for each mistake."""
    keys = {"version": FILE_VERSION, **keys}
    path = kept_as(folder, keys["name"], ".toml")
    try:
        check_tournament({**keys, "entrant": entrants}, path)
        if is_taken(folder, keys["name"]):
            raise BadInput(_("name: a tournament has it already; give this one another"))
        make_private_folder(folder)
        write_whole(path, with_sections(keys, "entrant", entrants).encode(), replace=False)
    except BadInput as error:
        raise BadInput(str(error).replace(f"{path}: ", "")) from None
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return path


def find_file(tournament: Tournament, last_used: Path | None) -> Path | None:
    """A database of version 1 keeps its file's folder but not its name. None unless exactly one file there fits."""
    last_used = last_used or (Path(tournament.folder, tournament.file) if tournament.file else None)
    with suppress(BadInput):
        if last_used is not None and read_tournament(last_used).name == tournament.name:
            return last_used
    found = []
    for path in Path(tournament.folder).glob("*.toml"):
        with suppress(BadInput):
            if read_tournament(path).name == tournament.name:
                found.append(path)
    return found[0] if len(found) == 1 else None
