"""Turning what a member sent into a folder, and finding the bot in it. Nothing of it is run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import tomli_w

from nightmarket.ai.bots.bot_folder import MANIFEST, MANIFEST_FORMAT
from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.games.errors import BadInput, quoted
from nightmarket.tournaments.config.league_file import SubmissionLimits
from nightmarket.tournaments.league.members.archive import MAX_PATH_BYTES, MB, is_archive, unpack_archive
from nightmarket.tournaments.league.members.encodings import as_utf8

DEFAULT_FILE = "my_bot.py"


@dataclass(frozen=True)
class Upload:
    content: bytes
    is_archive: bool = False
    bot: str = ""
    """A `BOT` within the upload. Its file may be left out, as in `:Mine`."""


def unpack_upload(upload: Upload, folder: Path, limits: SubmissionLimits) -> tuple[Path, str]:
    """Fills the empty `folder`. Returns a folder with a `bot.toml` and its `BOT` from there, or raises `BadInput`.

    A loose file's imports and settings would be followed to the host's own files, but a folder is copied alone.
    """
    if not upload.is_archive:
        return _add_manifest(folder, _save_file(upload, folder))
    unpack_archive(upload.content, folder, limits)
    home = folder
    while len(inside := list(home.iterdir())) == 1 and inside[0].is_dir():
        home = inside[0]
    if not inside:
        raise BadInput("the archive has no files")
    written = upload.bot if upload.bot[:1] not in ("", ":") else _find_bot(home) + upload.bot
    spec = parse_bot(written)
    path = PurePosixPath(spec.name)
    is_outside = path.is_absolute() or ".." in path.parts or len(str(path).encode()) > MAX_PATH_BYTES
    for start in () if is_outside else (home, folder):
        if spec.is_file and (start / path).is_file():
            while start != folder and (start / "__init__.py").is_file():  # a package is imported by its folder's name
                start, path = start.parent, start.name / path
            return _add_manifest(start, replace(spec, name=f"./{path}"))  # or a leading ~ would be a home folder
        if (manifest := start / path if path.name == MANIFEST else start / path / MANIFEST).is_file():
            return manifest.parent, str(replace(spec, name="."))
    raise BadInput(
        f"the archive has no bot {quoted(spec.name, 100)}; name a file.py in it, or a folder with a {MANIFEST}"
    )


@contextmanager
def unpacked_if_archive(bot: str, limits: SubmissionLimits) -> Iterator[tuple[Path, str]]:
    """A folder and a `BOT` from there. An archive that the organiser names is taken as a member's would be."""
    spec = parse_bot(bot)
    if not (re.search(r"(?i)\.(zip|tar|tgz|gz)$", spec.name) and spec.path().is_file()):
        yield Path(), bot
        return
    if spec.path().stat().st_size > limits.upload_mb * MB:
        raise BadInput(f"{spec.name} is over the league's limit of {limits.upload_mb:,} MB (`upload_mb`)")
    with TemporaryDirectory(prefix="nightmarket-") as folder:
        start, inside = unpack_upload(Upload(spec.path().read_bytes(), is_archive=True), Path(folder), limits)
        yield start, str(parse_bot(inside).with_settings(spec.settings))


def _add_manifest(folder: Path, bot: BotSpec) -> tuple[Path, str]:
    if (folder / MANIFEST).is_dir():
        raise BadInput(f"the archive has a folder called {MANIFEST}; rename it")
    (folder / MANIFEST).write_bytes(tomli_w.dumps({"format": MANIFEST_FORMAT, "bot": str(bot)}).encode())
    return folder, "."


def _save_file(upload: Upload, folder: Path) -> BotSpec:
    if is_archive(upload.content):
        raise BadInput("this is an archive; send it with `league submit --archive`")
    spec = parse_bot(upload.bot if upload.bot[:1] not in ("", ":") else DEFAULT_FILE + upload.bot)
    name = re.split(r"[/\\]", spec.name)[-1]
    if not spec.is_file:
        raise BadInput(
            f"{quoted(spec.name, 100)} is not a Python file. Name a class as in `league submit {DEFAULT_FILE}:Mine`, "
            "and send any other bot's folder with `league submit --archive`"
        )
    if not re.fullmatch(r"\w[\w .-]{0,60}", name):
        name = DEFAULT_FILE
    (folder / name).write_bytes(_python_source(upload.content))
    return replace(spec, name=name)


def _python_source(content: bytes) -> bytes:
    source = as_utf8(content)
    if b"\0" in source:
        raise BadInput(f"this is not a Python file; send a program with its {MANIFEST}, by `league submit --archive`")
    if re.fullmatch(rb"\s*\S+\.py\s*", source):
        raise BadInput(f"this is a file's name, not its text; send the file, as in `league submit < {DEFAULT_FILE}`")
    if not re.match(rb"(.*\n)?[ \t]*#.*coding[:=]", source):
        try:
            source.decode()
        except UnicodeDecodeError:
            raise BadInput("the file is not UTF-8 text; save it again with the encoding UTF-8") from None
    return source


def _find_bot(home: Path) -> str:
    if (home / MANIFEST).is_file():
        return "."
    files = sorted(path for path in home.iterdir() if path.suffix.lower() == ".py" and path.is_file())
    bots = [file for file in files if re.search(rb"def\s+decide\b", file.read_bytes())] or files
    if len(bots) == 1:
        return bots[0].name
    if bots:
        names = ", ".join(file.name for file in bots[:10])
        raise BadInput(f"say which of {names} is the bot, as in `league submit --archive {bots[0].name}`")
    raise BadInput(f"the archive has no {MANIFEST} and no Python file at its top; pack the bot's own folder")
