"""What an operator can set: `host.toml` in the data folder, and `--limit`. See docs/hosting/running-a-host.md."""

from __future__ import annotations

import ipaddress
import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import (
    BadValue,
    FileChecker,
    Reader,
    as_is,
    known_version,
    positive,
    section,
    suggestion,
    text,
    whole,
)
from nightmarket.games.files.reading import read_toml
from nightmarket.net.protocol.plain_text import plain

log = logging.getLogger(__name__)

SETTINGS_VERSION = 1
MAX_FILE_BYTES = 1024 * 1024
MAX_MOTD_CHARS = 400

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


@dataclass(frozen=True)
class Limits:
    connections: int = 2000
    connections_per_address: int = 100
    visitors: int = 200
    reviews: int = 2
    hints: int = 4
    league_bots: int = 12
    league_bot_mb: int = 1024
    league_bot_seconds: float = 10
    hello_seconds: float = 10
    hello_bytes: int = 16 * 1024
    login_seconds: float = 60
    login_bytes: int = 128 * 1024
    frames_per_second: float = 30
    chat_per_second: float = 1
    invitations_per_minute: float = 6
    code_guesses_per_minute: float = 10
    tables: int = 2000
    tables_per_player: int = 32
    name_chars: int = 24
    chat_chars: int = 300
    nesting: int = 16
    queued_bytes: int = 4 * 1024 * 1024
    silence_seconds: float = 30
    grace_seconds: float = 60
    abandon_seconds: float = 1800
    resume_days: float = 30
    evening_gap_hours: float = 12


@dataclass
class HostSettings:
    """One object for the host's life; `reload` changes it in place."""

    limits: Limits = field(default_factory=Limits)
    motd: str = ""
    banned_keys: frozenset[str] = frozenset()
    banned_networks: tuple[Network, ...] = ()
    allows_plain_tcp: bool = False  # from beyond local networks
    path: Path | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    _stamp: tuple[int, ...] | None = None

    @classmethod
    def load(cls, path: Path, written_limits: Iterable[str] = ()) -> HostSettings:
        """Read the file, if it is there. `NAME=VALUE` limits from the command line override its own."""
        settings = cls(path=path, overrides=dict(map(_written_limit, written_limits)))
        settings._read(path)
        return settings

    def reload(self) -> bool:
        """Take up an edit of the file. One with a mistake is logged, and changes nothing."""
        if self.path is None or _stamp(self.path) == self._stamp:
            return False
        try:
            self._read(self.path)
        except BadInput as error:
            log.error("%s\nThe settings stay as they were.", error)
            return False
        log.info("Read %s again", self.path)
        return True

    def _read(self, path: Path) -> None:
        self._stamp = _stamp(path)
        if self._stamp and os.path.exists(path) and not os.path.isfile(path):  # opening a pipe would wait for ever
            raise BadInput(f"{path}: not a plain file")
        written = read_toml(path, MAX_FILE_BYTES) if self._stamp else {}
        checker = FileChecker()
        keys = {
            "version": known_version(SETTINGS_VERSION, "version"),
            "motd": _motd,
            "banned": as_is,
            "limits": section("limits"),
        }
        content = checker.table("", written, {}, keys)
        limits = checker.table("limits", content.get("limits", {}), {}, _LIMIT_READERS)
        bans = [checker.read("", "banned", _ban, entry) for entry in checker.entries(content, "banned", 20_000)]
        checker.raise_mistakes(path)
        self.limits = replace(Limits(), **limits | self.overrides)
        self.motd = content.get("motd", "")
        self.banned_keys = frozenset(ban for ban in bans if isinstance(ban, str))
        self.banned_networks = tuple(ban for ban in bans if not isinstance(ban, str))


def _stamp(path: Path) -> tuple[int, ...] | None:
    """None only if there is no such file: one that cannot be read must not lift its bans."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return (error.errno or 0,)
    # A change of mode, or another file moved into place, may leave the size and the time as they were.
    return status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_size


_LIMIT_READERS: dict[str, Reader] = {
    limit.name: whole(1, 10**12) if limit.type == "int" else positive(10**9) for limit in fields(Limits)
} | {"name_chars": whole(8, 256), "nesting": whole(2, 256)}


def _written_limit(written: str) -> tuple[str, Any]:
    name, _, number = (part.strip().lower().replace("-", "_") for part in written.partition("="))
    if name not in _LIMIT_READERS:
        raise BadInput(f"--limit: there is no limit {quoted(name)}; {suggestion(name, _LIMIT_READERS)}")
    try:
        return name, _LIMIT_READERS[name](int(number) if number.isdecimal() else float(number))
    except ValueError:
        raise BadInput(f"--limit: write {name}=NUMBER, not {quoted(written, 60)}") from None
    except BadValue as mistake:
        raise BadInput(f"--limit: {name} {mistake}") from None


def _motd(value: Any) -> str:
    return plain(text(value, MAX_MOTD_CHARS))


def _ban(value: Any) -> str | Network:
    entry = text(value)
    if entry.upper().startswith("SHA256:"):
        return "SHA256:" + entry[7:].strip().rstrip("=")
    try:
        return ipaddress.ip_network(entry, strict=False)
    except ValueError:
        raise BadValue(f"{quoted(entry)} is not an IP address, a network or a key's SHA256: fingerprint") from None
