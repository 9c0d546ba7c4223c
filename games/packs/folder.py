"""The data folder's `packs/`: the good packs in it, and what is wrong with each of the others."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nightmarket.games.base import Pack
from nightmarket.games.catalogue import find_game, house_pack
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import suggestion, value_of
from nightmarket.games.files.reading import read_toml
from nightmarket.games.names import composed
from nightmarket.games.packs.library import PackLibrary, name_of
from nightmarket.games.packs.pack_file import MAX_PACK_BYTES, load_pack

MAX_FILES = 100
POLL_SECONDS = 2


class FoundPack(NamedTuple):
    path: Path
    game: str
    name: str
    pack: Pack


class BrokenPack(NamedTuple):
    path: Path
    mistakes: str  # in one line or several, which do not name the file


class PackFolder:
    """Checks a file again only when it has changed. The `given` packs, from the command line, keep their ids."""

    def __init__(self, data: Path, given: Iterable[Pack] = ()) -> None:
        self.path = pack_folder(data)
        self.given = list(given)
        self.found: list[FoundPack] = []
        self.broken: list[BrokenPack] = []
        self.on_look: Callable[[], None] | None = None
        """For the host that offers these packs. It is called whenever `found` and `broken` may have changed."""
        self._checked: dict[Path, tuple[object, Pack | str]] = {}  # the file's stamp, and its pack or its mistakes
        self._turn = asyncio.Lock()

    def library(self) -> PackLibrary:
        library = PackLibrary(self.given)
        library.offer_too(found.pack for found in self.found)
        return library

    async def refresh(self) -> None:
        """A thread checks one file at a time, so the event loop goes on, and cancelling waits for one file at most."""
        async with self._turn:
            stamps, unread = await asyncio.to_thread(_stamps, self.path)
            changed = [path for path in stamps if path not in self._checked or self._checked[path][0] != stamps[path]]
            for path in changed:
                self._checked[path] = stamps[path], await asyncio.to_thread(_check, path)
                self._sort_out(stamps, unread)
            self._checked = {path: self._checked[path] for path in stamps}
            self._sort_out(stamps, unread)

    def _sort_out(self, paths: Iterable[Path], unread: list[BrokenPack]) -> None:
        outcomes = {path: self._checked[path][1] for path in paths if path in self._checked}
        broken = [BrokenPack(path, outcome) for path, outcome in outcomes.items() if isinstance(outcome, str)]
        good = [
            FoundPack(path, pack.content["game"], name_of(pack), pack)
            for path, pack in outcomes.items()
            if isinstance(pack, Pack)
        ]
        owners = {
            (pack.content["game"], _key(name_of(pack))): ("a pack given with --pack", pack) for pack in self.given
        }
        owners |= {(each.game, "house"): ("the house pack", house_pack(each.game)) for each in good}
        found = []
        # A file that is named after the id keeps it, since the other is likely to be its copy.
        for each in sorted(good, key=lambda each: _key(each.path.stem) != _key(each.name)):
            owner, pack = owners.setdefault((each.game, _key(each.name)), (each.path.name, each.pack))
            if pack is each.pack:
                found.append(each)
            elif pack.content != each.pack.content:
                problem = f"id: {owner} goes by {quoted(each.name)} too; give each its own id"
                broken.append(BrokenPack(each.path, problem))
        self.found, self.broken = sorted(found, key=lambda each: _key(each.name)), sorted(broken) + unread
        if self.on_look is not None:
            self.on_look()


def pack_folder(data: Path) -> Path:
    return data / "packs"


def find_pack(written: Path, data: Path, game: str | None = None) -> Path:
    """The file that a command's PACK means: itself, or else the file of that id or name in the data folder.

    Only ids are read here, so a pack with mistakes is found too.
    """
    if len(written.parts) != 1 or (os.path.lexists(written) and not os.path.isdir(written)):
        return written
    folder, wanted = pack_folder(data), _key(written.name)
    labels = {path: _game_and_id(path) for path in _stamps(folder)[0]}
    by_id = [path for path, (_, name) in labels.items() if name == wanted]
    by_file = [path for path in labels if wanted in (_key(path.name), _key(path.stem))]
    matches = by_id or by_file
    if game is not None:
        matches = [path for path in matches if labels[path][0] == find_game(game).name] or matches
    if len({labels[path][0] for path in matches}) == 1:
        matches = [path for path in matches if path in by_file] or matches
    if len(matches) > 1:
        files = " and ".join(path.name for path in matches)
        raise BadInput(f"{files} in {folder} have the id {quoted(wanted)}; name the one that you mean by its file")
    if matches:
        return matches[0]
    if written.suffix or os.path.isdir(written):
        return written
    ids = sorted({name for of, name in labels.values() if name and (game is None or of == find_game(game).name)})
    advice = f"; {suggestion(wanted, ids)}" if ids else ""
    if wanted == "house":
        advice = "; `pack show` and `pack balance` take a game's name for its house pack"
    elif nameless := [path.name for path, (_, name) in labels.items() if not name]:
        advice += f" (no id can be read from {', '.join(nameless)}; `nightmarket pack list` says why)"
    raise BadInput(f"{written}: there is no such file, and no pack in {folder} has that id{advice}")


def _key(name: str) -> str:
    return composed(name.strip()).casefold()


def _game_and_id(path: Path) -> tuple[str, str]:
    with suppress(BadInput):
        content = read_toml(path, MAX_PACK_BYTES)
        return _key(str(value_of(content, "game") or "")), _key(str(value_of(content, "id") or ""))
    return "", ""


def _stamps(folder: Path) -> tuple[dict[Path, object], list[BrokenPack]]:
    """Each pack file with what changes when it is saved, and what looks like a pack but is not read."""
    try:
        # Editors keep their locks and backups under such names, or under another extension.
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "#", "~")))
    except FileNotFoundError:
        return {}, []
    except OSError as error:
        return {}, [BrokenPack(folder, f"cannot read this folder: {error.strerror}")]
    stamps: dict[Path, object] = {}
    unread = []
    for path in paths:
        name = path.name.strip().lower()
        if name.endswith((".toml.txt", ".toml.rtf")):
            unread.append(BrokenPack(path, "save it as plain text, under a name that ends in .toml"))
        elif name.endswith(".toml") and len(stamps) == MAX_FILES:
            unread.append(BrokenPack(path, f"it and any after it are past the limit of {MAX_FILES} packs"))
            break
        elif name.endswith(".toml"):
            try:
                facts = path.stat()
            except OSError as error:
                unread.append(BrokenPack(path, f"cannot read it: {error.strerror}"))
                continue
            if os.path.isfile(path):
                stamps[path] = facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size
            else:
                unread.append(BrokenPack(path, "it is not a file"))
    return stamps, unread


def _check(path: Path) -> Pack | str:
    try:
        return load_pack(path).pack
    except BadInput as error:
        return str(error).removeprefix(f"{path}: ")
    except Exception as error:  # a plug-in's rules may raise anything, and the other packs are still wanted
        return f"the game cannot be played with it: {error!r}"
