"""A league's own copy of a bot. It is always a folder with a `bot.toml`, and holds all that the bot may read."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from hashlib import file_digest, sha256
from os.path import isabs, normpath
from pathlib import Path

import tomli_w

from nightmarket.ai.bots.bot_folder import MANIFEST, MANIFEST_FORMAT, MAX_MANIFEST_BYTES, folder_path, read_bot_folder
from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import value_of
from nightmarket.games.files.reading import read_toml
from nightmarket.games.files.writing import write_whole
from nightmarket.tournaments.config.bot_files import find_bot_files, find_packages
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.config.league_file import SubmissionLimits


@dataclass(frozen=True)
class BotCopy:
    """What is to be copied."""

    origin: Path
    root: Path
    files: frozenset[Path]
    settings: dict[str, str]
    manifest: bytes | None = None
    """Made for a Python file that comes without one."""

    def names(self) -> list[str]:
        return sorted(str(file.relative_to(self.root)) for file in self.files)

    def digest(self) -> str:
        parts: list[object] = [self.settings, self.manifest]
        for name in self.names():
            with (self.root / name).open("rb") as opened:
                parts += [name, file_digest(opened, "sha256").hexdigest()]
        return sha256(ascii(parts).encode()).hexdigest()

    def refuse_past(self, limits: SubmissionLimits) -> None:
        if len(self.files) > limits.files:
            raise BadInput(f"The bot has {len(self.files):,} files, and the league's limit is {limits.files:,}.")
        if (mb := sum(file.stat().st_size for file in self.files) / 2**20) > limits.unpacked_mb:
            raise BadInput(f"The bot's files take {mb:,.1f} MB, and the league's limit is {limits.unpacked_mb:,}.")

    def write_to(self, folder: Path) -> None:
        for name in self.names():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(folder / name, (self.root / name).read_bytes())
            (folder / name).chmod(0o755 if (self.root / name).stat().st_mode & 0o100 else 0o644)
        if self.manifest is not None:
            write_whole(folder / MANIFEST, self.manifest)


def plan_copy(bot: str, folder: Path, others: Collection[Path] = ()) -> BotCopy:
    """Nothing is run. Files and folders of `others` are left out. Raises `BadInput` if the bot cannot be copied."""
    spec, folder = parse_bot(bot), folder.resolve()
    origin = folder_path(spec, folder).resolve()
    foreign = {path for path in others if not origin.is_relative_to(path)}
    found = find_bot_files(folder, Entrant("", bot=bot))
    files = frozenset(file for file in found if foreign.isdisjoint((file, *file.parents)))
    copy = _plan_file(spec, folder, origin, files) if spec.is_file else _plan_folder(spec, folder, origin, files)
    for name in copy.names():
        if not (copy.root / name).resolve().is_relative_to(copy.root) or (copy.root / name).resolve() in foreign:
            raise BadInput(f"{quoted(name, 200)} is a link to a file that is not the bot's; put a copy in its place.")
    return copy


def _plan_folder(spec: BotSpec, folder: Path, origin: Path, files: frozenset[Path]) -> BotCopy:
    if (origin / MANIFEST).is_file():
        entry = value_of(read_toml(origin / MANIFEST, MAX_MANIFEST_BYTES), "bot")
        if isinstance(entry, str) and (isabs(path := parse_bot(entry).path()) or ".." in path.parts):
            raise BadInput(f"{MANIFEST}: bot: {quoted(entry, 200)} leaves the bot's folder; name a file inside it.")
    read_bot_folder(spec, folder)
    return BotCopy(origin, origin, frozenset(file for file in files if origin in file.parents), dict(spec.settings))


def _plan_file(spec: BotSpec, folder: Path, origin: Path, files: frozenset[Path]) -> BotCopy:
    # A package is imported by its folder's name, so that must be kept.
    root = Path(os.path.commonpath([path.parent for path in (origin, *files, *find_packages(files))]))
    settings = {
        key: os.path.relpath(path, root) if (path := Path(normpath(folder / value))) in files else value
        for key, value in spec.settings.items()
    }
    entry = replace(spec, name=os.path.relpath(origin, root), settings=settings)
    manifest = tomli_w.dumps({"format": MANIFEST_FORMAT, "bot": str(entry)}).encode()
    return BotCopy(origin, root, files - {root / MANIFEST}, {}, manifest)
