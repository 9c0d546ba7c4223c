"""An entrant's files, packed for another machine."""

from __future__ import annotations

import dataclasses
import io
import os
import tarfile
from pathlib import Path
from typing import IO, NamedTuple, cast

from msgspec.structs import replace

from nightmarket.ai.bots.bot_folder import folder_path
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.games.errors import BadInput, quoted
from nightmarket.tournaments.config.bot_files import find_bot_files, find_data_files, find_packages
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.launch import launch_of
from nightmarket.tournaments.sandbox.own_files import bot_view

MAX_BYTES = 64 * 1024 * 1024
MAX_FILES = 5000


class Bundle(NamedTuple):
    archive: bytes
    folder: str
    """The tournament's, inside the archive."""


def portable(tournament: Tournament) -> Tournament:
    """What a worker needs of it: no seed, no keys, and no path but the bots' own, which start from its folder."""
    folder = Path(tournament.folder).resolve()

    def relative(spec: str) -> str:
        if is_builtin(spec):
            return spec
        bot = parse_bot(spec)
        path = os.path.relpath(folder_path(bot, folder).resolve(), folder)
        return str(dataclasses.replace(bot, name=f"./{path}" if is_builtin(path) else path))

    entrants = tuple(replace(e, bot=e.bot and relative(e.bot), key=None) for e in tournament.entrants)
    kept = replace(tournament, folder=".", file=None, seed=None, left_out=None, passed_over=())
    return replace(kept, entrants=entrants, fill=relative(tournament.fill))


def files_to_send(tournament: Tournament, entrant: Entrant) -> frozenset[Path]:
    """Its files, and the data that their source names. An absolute path in a command or setting stays here."""
    words = entrant.command and tuple(word for word in entrant.command if not os.path.isabs(word))
    relative = replace(entrant, command=words, bot=entrant.bot and _without_absolute(entrant.bot))
    is_sandboxed = tournament.is_sandboxed(entrant)
    own = find_bot_files(Path(tournament.folder).resolve(), relative, is_sandboxed)
    own |= find_data_files(own, is_sandboxed)
    return frozenset(_visible(own, tournament, entrant) if is_sandboxed and own else own)


def pack_files(tournament: Tournament, files: frozenset[Path]) -> Bundle:
    folder = Path(tournament.folder).resolve()
    # A package is imported by its folder's name, so that must be kept.
    root = os.path.commonpath([folder, *files, *(package.parent for package in find_packages(files))])
    archive = io.BytesIO()
    try:
        sizes = {file: file.stat().st_size for file in sorted(files)}
        if sum(sizes.values()) > MAX_BYTES or len(sizes) > MAX_FILES:
            raise BadInput(
                f"a bot's files are too much to send to the workers; the limit is {MAX_BYTES >> 20} MiB and "
                f"{MAX_FILES:,} files, and the largest is {max(sizes, key=sizes.__getitem__)}"
            )
        with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1, dereference=True) as tar:
            for file in sizes:
                tar.add(file, os.path.relpath(file, root), filter=_without_owner)
    except OSError as error:
        raise BadInput(f"{error.filename}: cannot read it to send it to the workers: {error.strerror}") from None
    return Bundle(archive.getvalue(), os.path.relpath(folder, root))


def _visible(files: set[Path], tournament: Tournament, entrant: Entrant) -> set[Path]:
    """A link arrives as a copy of its target, which the sandbox there would take for the bot's own."""
    try:
        return set(filter(bot_view(tournament, entrant, launch_of(entrant, tournament.folder)).has, files))
    except BadInput:  # the worker will say what is wrong with it
        return {file for file in files if file == file.resolve()}


def _without_absolute(spec: str) -> str:
    bot = parse_bot(spec)
    return str(dataclasses.replace(bot, settings={k: v for k, v in bot.settings.items() if not os.path.isabs(v)}))


def unpack_files(bundle: Bundle, root: Path) -> str:
    """Lay the files out under `root` as they were at home, and return the tournament's folder there."""
    folder = root / bundle.folder
    try:
        with tarfile.open(fileobj=io.BytesIO(bundle.archive)) as tar:
            for member in tar:  # Debian 12's Python has no safe `extractall`
                file = root / member.name
                if not member.isfile() or not file.resolve().is_relative_to(root.resolve()):
                    raise BadInput(f"the bots' files cannot include {quoted(member.name, 200)}")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(cast(IO[bytes], tar.extractfile(member)).read())
                file.chmod(member.mode & 0o755 | 0o600)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"the bots' files cannot be written to {root}: {error.strerror}") from None
    return str(folder)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
