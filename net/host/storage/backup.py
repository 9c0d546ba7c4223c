"""Copying all that a host keeps into a folder that works as its data folder. See docs/hosting/backups.md."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import is_damaged, read_database
from nightmarket.games.files.private import hide_from_others, make_private_database, make_private_folder
from nightmarket.games.files.writing import write_whole
from nightmarket.net.host.storage.schema import HOST_DATABASE

DATABASE = "host.db"
OTHER_FILES = ("ssh_host_ed25519_key", "host.toml")


def back_up(data: Path, folder: Path) -> list[str]:
    """Returns the names of the files copied. After `BadInput`, there is no copy."""
    if not os.path.isfile(data / DATABASE):
        raise BadInput(f"{data}: it has no {DATABASE} that you can read; give the host's folder as --data")
    others = {name: _read(data / name) for name in OTHER_FILES if os.path.lexists(data / name)}
    try:
        is_new = not os.path.lexists(folder)
        if not is_new and (not folder.is_dir() or any(folder.iterdir())):
            raise BadInput(f"{folder} is already there, and a backup replaces nothing; give a new or empty folder")
        if not folder.parent.exists():
            make_private_folder(folder.parent)
        with TemporaryDirectory(".part", ".nightmarket-", folder.parent if is_new else folder) as drafts:
            draft = Path(drafts, "backup")
            make_private_folder(draft)
            if os.name == "posix" and draft.stat().st_mode & 0o077:
                raise BadInput(f"{folder}: that disk cannot keep files private; give a folder on another")
            _copy_database(data / DATABASE, draft / DATABASE, folder)
            for name, content in others.items():
                write_whole(draft / name, content, private=True)
            if is_new:
                draft.rename(folder)
            else:  # it may be a mount point, so it stays. The database comes last, and marks the copy as whole.
                hide_from_others(folder)
                for name in (*others, DATABASE):
                    (draft / name).rename(folder / name)
    except OSError as error:
        raise BadInput(f"{folder}: cannot write there: {error.strerror}") from None
    _sync(folder)
    _sync(folder.parent)
    return [DATABASE, *others]


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            raise BadInput(f"{path}: not a plain file")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: cannot read it: {error.strerror}") from None


def _copy_database(path: Path, copy: Path, folder: Path) -> None:
    make_private_database(copy)
    with read_database(path, HOST_DATABASE) as source:
        try:
            with closing(sqlite3.connect(copy)) as target:
                # All pages in one step, from one snapshot. In several, each write would restart it.
                source.backup(target, pages=-1)
                if is_damaged(target):
                    raise BadInput(f"{path} is damaged, so no backup was made; keep the earlier ones")
        except sqlite3.OperationalError as error:
            raise BadInput(f"{folder}: cannot copy {path} there: {error}; the disk may be full") from None


def _sync(folder: Path) -> None:
    """So that the names in it outlast a power cut, on a system that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
