"""Putting a site in a folder. Only files that this league wrote, and nobody has edited, are replaced or deleted."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole
from nightmarket.tournaments.report.files import content_digest, stored_digest

FILE_LIST = ".nightmarket-site.json"
FILE_LIST_VERSION = 1
_SITE_PATH = re.compile(r"([a-z]+/)?[a-z0-9-]+\.[a-z]+")


class _FileList(msgspec.Struct):
    version: int
    digests: dict[str, list[str]]
    """A file has several while it is being replaced, so that a kill leaves none that looks like a stranger's."""


def write_site(folder: Path, files: Mapping[str, bytes], secret: str) -> list[Path]:
    """Writes the files in order. Returns those of the last site that it would have dropped, but for their edits."""
    try:
        return _replace_site(folder, files, secret)
    except OSError as error:
        raise BadInput(f"{folder}: cannot publish there: {error.strerror}") from None


def _replace_site(folder: Path, files: Mapping[str, bytes], secret: str) -> list[Path]:
    listed = _read_list(folder / FILE_LIST)
    ours = {name: found for name in listed if (found := _own_digest(folder, name, listed[name], secret))}
    for name in reversed(list(files)):
        path = folder / name
        if path.parent != folder and os.path.lexists(path.parent) and not _is(stat.S_IFDIR, path.parent):
            raise _in_the_way(path.parent)
        if name not in ours and os.path.lexists(path):
            raise _in_the_way(path)

    new = {name: content_digest(content, secret) for name, content in files.items()}
    _write_list(folder, ours, new)
    for name, content in files.items():
        if ours.get(name) != new[name]:
            _write_public(folder / name, content)
    stale = [folder / name for name in ours.keys() - files.keys()]
    for path in stale:
        path.unlink(missing_ok=True)
    for emptied in {path.parent for path in stale} - {folder}:
        with suppress(OSError):
            emptied.rmdir()
    _write_list(folder, new)
    return [folder / name for name in sorted(listed.keys() - ours.keys() - new.keys()) if (folder / name).exists()]


def _read_list(path: Path) -> dict[str, list[str]]:
    if not os.path.lexists(path):
        return {}
    with suppress(msgspec.MsgspecError, UnicodeDecodeError):
        if _is(stat.S_IFREG, path):
            found = msgspec.json.decode(path.read_bytes(), type=_FileList)
            if found.version == FILE_LIST_VERSION:
                return {name: digests for name, digests in found.digests.items() if _SITE_PATH.fullmatch(name)}
    raise BadInput(
        f"{path} is damaged or from a later release, so nothing was written; give another folder, or empty this one"
    )


def _write_list(folder: Path, *sites: Mapping[str, str]) -> None:
    digests = {name: [each[name] for each in sites if name in each] for site in sites for name in site}
    _make_public_folder(folder)
    write_whole(folder / FILE_LIST, msgspec.json.encode(_FileList(FILE_LIST_VERSION, digests), order="sorted"))


def _own_digest(folder: Path, name: str, listed: list[str], secret: str) -> str | None:
    """None unless the file is as this league wrote it, or as empty as a power cut may leave it."""
    path = folder / name
    if not _is(stat.S_IFREG, path) or (path.parent != folder and path.parent.is_symlink()):
        return None
    found = stored_digest(path, secret)
    return found if found in listed or not path.stat().st_size else None


def _is(kind: int, path: Path) -> bool:
    """A link is neither a file nor a folder."""
    return os.path.lexists(path) and stat.S_IFMT(path.lstat().st_mode) == kind


def _in_the_way(path: Path) -> BadInput:
    return BadInput(
        f"{path} is not an unedited part of this league's site, so nothing was written; "
        "give another folder, or move it away"
    )


def _write_public(path: Path, content: bytes) -> None:
    _make_public_folder(path.parent)
    write_whole(path, content, sync=False)  # a sync for each would take minutes on some disks
    _allow(path, 0o444)


def _make_public_folder(path: Path) -> None:
    """One that is there already keeps its mode."""
    if not path.is_dir():
        if not os.path.lexists(path.parent):
            _make_public_folder(path.parent)
        path.mkdir()
        _allow(path, 0o555)


def _allow(path: Path, bits: int) -> None:
    """Whatever the umask, since a web server is another user."""
    with suppress(OSError):  # some disks have no modes
        path.chmod(stat.S_IMODE(path.stat().st_mode) | bits)
