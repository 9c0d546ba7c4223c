"""The entrants' files, packed for another machine."""

from __future__ import annotations

import io
import os
import tarfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from nightmarket.ai.registry import is_builtin
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.definition import Tournament
from nightmarket.tournaments.store import APPLICATION_ID

MAX_BYTES = 64 * 1024 * 1024
MAX_FILES = 5000


def portable(tournament: Tournament) -> Tournament:
    """The same tournament with every bot's path starting from its folder, and without the remote entrants' keys."""
    folder = Path(tournament.folder).resolve()

    def relative(spec: str) -> str:
        file = _bot_file(spec, folder)
        return spec if file is None else f"{os.path.relpath(file, folder)}:{spec.rpartition(':')[2]}"

    entrants = tuple(replace(e, bot=e.bot and relative(e.bot), key=None) for e in tournament.entrants)
    return replace(tournament, folder=str(folder), entrants=entrants, fill=relative(tournament.fill))


def pack_files(tournament: Tournament) -> bytes:
    """The folder of each file bot, and of each file that a command names by a relative path."""
    folder = Path(tournament.folder).resolve()
    named = [_bot_file(spec, folder) for spec in (tournament.fill, *(e.bot for e in tournament.entrants)) if spec]
    words = (word for entrant in tournament.entrants for word in entrant.command or () if not os.path.isabs(word))
    named += [Path(os.path.normpath(folder / word)) for word in words if os.path.isfile(folder / word)]
    sizes: dict[Path, int] = {}
    total = 0
    parcel = io.BytesIO()
    try:
        for home in sorted({file.parent for file in named if file is not None}):
            for file in _files(home):
                if file not in sizes:
                    sizes[file] = file.stat().st_size
                    total += sizes[file]
                if total > MAX_BYTES or len(sizes) > MAX_FILES:
                    raise BadInput(
                        f"{home}: too much to send to the workers; the limit is {MAX_BYTES >> 20} MiB and "
                        f"{MAX_FILES:,} files, and the largest is {max(sizes, key=sizes.__getitem__)}. "
                        "Give each bot a folder that holds only what it needs."
                    )
        with tarfile.open(fileobj=parcel, mode="w:gz", compresslevel=1, dereference=True) as archive:
            for file in sizes:
                archive.add(file)
    except OSError as error:
        raise BadInput(f"{error.filename}: cannot read it to send it to the workers: {error.strerror}") from None
    return parcel.getvalue()


def unpack_files(parcel: bytes, tournament: Tournament, root: Path) -> str:
    """Lay the files out under `root` as they were at home, and return the tournament's folder there."""
    with tarfile.open(fileobj=io.BytesIO(parcel)) as archive:
        archive.extractall(root, filter="data")
    folder = root / tournament.folder.lstrip("/")
    folder.mkdir(parents=True, exist_ok=True)
    return str(folder)


def _bot_file(spec: str, folder: Path) -> Path | None:
    if is_builtin(spec):
        return None
    return (folder / Path(spec.rpartition(":")[0].strip() or spec).expanduser()).resolve()


def _files(home: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(home):
        inner[:] = [
            name
            for name in inner
            if not (name.startswith(".") or name == "__pycache__" or Path(folder, name, "pyvenv.cfg").exists())
        ]
        for name in names:
            file = Path(folder, name)
            if not name.startswith(".") and file.is_file() and not _is_results(file):
                yield file


def _is_results(file: Path) -> bool:
    """A tournament's database is large, and holds the secret behind its deals."""
    if file.name.endswith(("-wal", "-shm", "-lock")):
        return True
    with file.open("rb") as opened:
        return opened.read(72)[68:] == APPLICATION_ID.to_bytes(4, "big")
