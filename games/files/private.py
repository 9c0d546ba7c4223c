"""Files and folders that other users of the machine cannot read: they hold hidden cards, seeds, keys and tokens."""

import os
import stat
from contextlib import suppress
from pathlib import Path

SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")


def make_private_folder(folder: Path) -> None:
    """Create the folder and its missing parents as private, or make an existing one private. Raises `OSError`."""
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(0o700, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)  # fails if it is a file
    hide_from_others(folder)


def make_private_database(path: Path) -> None:
    """Create an empty private file for SQLite, whose logs take its mode, or make an existing one private."""
    path = path.resolve()
    if not path.parent.exists():
        make_private_folder(path.parent)
    # Closing a file that this process has open in SQLite would drop SQLite's locks, so only a new one is opened.
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    hide_database_from_others(path)


def hide_database_from_others(path: Path) -> None:
    for suffix in SQLITE_SUFFIXES:
        if (file := Path(f"{path.resolve()}{suffix}")).is_file():
            hide_from_others(file)


def hide_from_others(path: Path) -> None:
    """Take away the rights of the group and of others. Somebody else's file, or a shared folder like /tmp, stays."""
    if not hasattr(os, "getuid"):  # on Windows, a user's folders are private already
        return
    try:
        status = path.stat()
        is_plain = stat.S_ISREG(status.st_mode) or (stat.S_ISDIR(status.st_mode) and not status.st_mode & stat.S_ISVTX)
        if is_plain and status.st_uid == os.getuid() and status.st_mode & 0o077:
            path.chmod(stat.S_IMODE(status.st_mode) & ~0o077)
    except FileNotFoundError:
        pass
