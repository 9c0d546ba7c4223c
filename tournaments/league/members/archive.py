"""Unpacking a stranger's tar or zip: only plain files and folders, within one folder and within limits."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from nightmarket.ai.programs.folder_files import NOT_A_BOTS
from nightmarket.games.errors import BadInput, quoted
from nightmarket.tournaments.config.league_file import SubmissionLimits
from nightmarket.tournaments.league.members.encodings import as_utf8

MB = 1024 * 1024
MAX_PATH_BYTES = 250
MAX_DEPTH = 16
TAR_BYTES_FOR_A_FILE = 4096  # its headers and padding, and those of the `._` file that macOS adds
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd")
_ADDED_BY_SYSTEM = re.compile(r"__MACOSX|\._.*|Thumbs\.db|desktop\.ini", re.DOTALL)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OverflowError)
_POWERSHELL = 'PowerShell\'s pipe damages archives: there, use cmd /c "ssh … league submit --archive < bot.zip"'

Entry = tuple[tarfile.TarInfo, Callable[[], Any]]
"""What it is, and a way to open it."""


def is_archive(content: bytes) -> bool:
    return as_utf8(content[:64]).startswith((*_ZIP, *_DECOMPRESSORS, *_OTHER_ARCHIVES)) or content[257:262] == b"ustar"


def unpack_archive(content: bytes, folder: Path, limits: SubmissionLimits) -> None:
    """Raises `BadInput`, and may by then have written some files."""
    if not hasattr(tarfile, "data_filter"):
        raise BadInput("this host takes no archives: to unpack them safely, its organiser needs Python 3.11.4 or later")
    if content.startswith(_OTHER_ARCHIVES):
        raise BadInput("this kind of archive is not taken; send a zip, or a tar that is plain, gzip, bzip2 or xz")
    try:
        _write(_zip_entries(content) if content.startswith(_ZIP) else _tar_entries(content, limits), folder, limits)
    except (*_DAMAGE, NotImplementedError):
        if is_archive(content):
            raise BadInput(f"the archive is damaged or cut short. {_POWERSHELL}") from None
        raise BadInput(f"this is not a tar or a zip. For one Python file, leave out --archive. {_POWERSHELL}") from None


def _write(entries: Iterator[Entry], folder: Path, limits: SubmissionLimits) -> None:
    room, files = int(limits.unpacked_mb * MB), 0
    for info, open_entry in entries:
        path = _path_of(info, folder)
        if path is None or info.isdir():  # a folder is made for its files, so empty ones cost nothing
            continue
        if (files := files + 1) > limits.files:
            raise BadInput(f"the archive has more than {limits.files:,} files; send only what the bot needs")
        with open_entry() as source:
            data = source.read(room + 1)  # whatever size it claims
        if (room := room - len(data)) < 0:
            raise _too_large(limits)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(as_utf8(data) if path.suffix.lower() == ".py" else data)
        except (FileExistsError, NotADirectoryError, IsADirectoryError):
            raise BadInput(f"the archive has a file and a folder of one name, at {quoted(info.name, 100)}") from None
        # A zip from Windows does not say which files are programs.
        path.chmod(0o755 if info.mode & stat.S_IXUSR or data.startswith((b"#!", b"\x7fELF")) else 0o644)


def _path_of(info: tarfile.TarInfo, folder: Path) -> Path | None:
    """None for what is no part of a bot."""
    name, parts = quoted(info.name, 100), info.name.split("/")
    if ".." in parts or re.match(r"/|[A-Za-z]:", info.name):
        raise BadInput(f"{name} in the archive leads out of its folder; pack the bot's folder from beside it")
    if any(NOT_A_BOTS.fullmatch(part) or _ADDED_BY_SYSTEM.fullmatch(part) for part in parts):
        return None
    if not info.isreg() and not info.isdir():
        kind = "a link" if info.issym() or info.islnk() else "a device or a pipe"
        raise BadInput(f"{name} in the archive is {kind}; only plain files and folders are taken")
    if not info.name.isprintable() or len(info.name.encode()) > MAX_PATH_BYTES or len(parts) > MAX_DEPTH:
        raise BadInput(
            f"rename {name} in the archive: a path is printable UTF-8, of {MAX_PATH_BYTES} bytes "
            f"and {MAX_DEPTH} levels at most"
        )
    return folder / tarfile.data_filter(info, str(folder)).name


def _tar_entries(content: bytes, limits: SubmissionLimits) -> Iterator[Entry]:
    # `tarfile` would decompress it too, but then reads a header of any size into memory.
    most = int(limits.unpacked_mb * MB) + limits.files * TAR_BYTES_FOR_A_FILE + tarfile.RECORDSIZE
    for mark, decompress in _DECOMPRESSORS.items():
        if content.startswith(mark):
            try:
                content = decompress(io.BytesIO(content)).read(most + 1)
            except OSError as error:
                raise tarfile.ReadError from error
            if len(content) > most:
                raise _too_large(limits)
            break
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for info in archive:
            if info.size < 0:  # it would lead `tarfile` round in a circle
                raise tarfile.ReadError
            yield info, partial(archive.extractfile, info)
        if not content.startswith(tarfile.NUL * tarfile.BLOCKSIZE, archive.offset):
            raise tarfile.ReadError  # `tarfile` takes a missing or damaged header for the end


def _zip_entries(content: bytes) -> Iterator[Entry]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            # The other methods are decompressed with no bound on memory.
            if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadInput("the zip has a password or an unusual compression; make it again with neither")
            name = entry.filename
            if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            info = tarfile.TarInfo(name.replace("\\", "/"))  # as PowerShell writes them
            info.mode = entry.external_attr >> 16
            plain = tarfile.DIRTYPE if info.name.endswith("/") else tarfile.REGTYPE
            kinds = {0: plain, stat.S_IFREG: plain, stat.S_IFDIR: tarfile.DIRTYPE, stat.S_IFLNK: tarfile.SYMTYPE}
            info.type = kinds.get(stat.S_IFMT(info.mode), tarfile.CHRTYPE)
            yield info, partial(archive.open, entry)


def _too_large(limits: SubmissionLimits) -> BadInput:
    return BadInput(f"the archive unpacks to more than {limits.unpacked_mb:g} MB; send only what the bot needs")
