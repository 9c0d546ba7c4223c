"""OpenSSH's `known_hosts` files: what they say of one host, and adding to one.

asyncssh's own reader gives up a whole file for one bad line, and forgets a line whose key is cut off.
"""

from __future__ import annotations

import hmac
import os
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import asyncssh
from asyncssh.pattern import WildcardPatternList

from nightmarket.games.files.private import hide_from_others, make_private_folder
from nightmarket.net.client.connection_reasons import cause_of

SYSTEM_FILE = Path("/etc/ssh/ssh_known_hosts")

_BYTE_ORDER_MARK = re.compile("^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)")
_HASHED_NAME = re.compile(r"\|1\|(?P<salt>[A-Za-z0-9+/]{27}=)\|(?P<hash>[A-Za-z0-9+/]{0,27}=?)")


@dataclass
class KnownKeys:
    """What the files say of one host. Each key comes with its place: the file and the line."""

    trusted: dict[asyncssh.SSHKey, str] = field(default_factory=dict)
    authorities: dict[asyncssh.SSHKey, str] = field(default_factory=dict)
    revoked: dict[asyncssh.SSHKey, str] = field(default_factory=dict)
    damaged_keys: list[str] = field(default_factory=list)  # places that may have held this host's key
    damaged_revocations: list[str] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)  # each file with the reason


def openssh_files() -> list[Path]:
    return [Path(os.path.expanduser("~/.ssh/known_hosts")), SYSTEM_FILE]


def entry_name(host: str, port: int) -> str:
    """With its port in the name, another server on the same machine is never taken for this one."""
    return host.lower() if port == 22 else f"[{host.lower()}]:{port}"


def look_up(name: str, paths: Iterable[Path]) -> KnownKeys:
    known = KnownKeys()
    for path in paths:
        try:
            text = path.read_bytes().decode("latin-1")  # a comment may be in any encoding
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            known.unreadable[path] = cause_of(error)
            continue
        for number, line in enumerate(text.split("\n"), 1):
            _take_line(known, line, name, f"{path}:{number}")
    return known


def remember(path: Path, name: str, key: asyncssh.SSHKey) -> None:
    """Raises `OSError`."""
    make_private_folder(path.parent)
    with open(path, "a+b", opener=partial(os.open, mode=0o600)) as file:
        file.seek(max(0, file.tell() - 1))
        line_break = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(b"%s%s %s\n" % (line_break, name.encode(), key.export_public_key().strip()))
        file.flush()
        os.fsync(file.fileno())
    hide_from_others(path)


def _take_line(known: KnownKeys, line: str, name: str, place: str) -> None:
    # An editor's byte-order mark, or the zeros of UTF-16, would hide a line from OpenSSH. It still counts here.
    line = _BYTE_ORDER_MARK.sub("", line).replace("\0", "").strip()
    if not line:
        return
    if line.startswith("#"):
        if _has_second_entry(line.lstrip("# \t"), name):  # but not an entry that was commented out
            known.damaged_keys.append(place)
        return
    fields = line.split()
    marker = fields.pop(0) if line.startswith("@") else ""
    keys = {"": known.trusted, "@cert-authority": known.authorities, "@revoked": known.revoked}.get(marker)
    is_named = bool(fields) and _matches(fields[0], name)
    if is_named and keys is not None and (key := _read_key(fields[1:3])) is not None:
        keys.setdefault(key, place)
    elif is_named or _may_have_named(fields, name):
        may_revoke = keys is None or keys is known.revoked
        (known.damaged_revocations if may_revoke else known.damaged_keys).append(place)
    elif _has_second_entry(line, name):
        (known.damaged_revocations if "@revoked" in line[1:] else known.damaged_keys).append(place)


def _read_key(fields: list[str]) -> asyncssh.SSHKey | None:
    try:
        return asyncssh.import_public_key(" ".join(fields).encode("ascii"))
    except ValueError:
        return None


def _matches(names: str, name: str) -> bool:
    if not names.startswith("|"):
        return WildcardPatternList(names.lower()).matches(name)
    hashed = _HASHED_NAME.fullmatch(names)
    return hashed is not None and _hash(name, hashed["salt"]) == hashed["hash"]


def _hash(name: str, salt: str) -> str:
    return b64encode(hmac.digest(b64decode(salt), name.encode(), "sha1")).decode()


def _may_have_named(fields: list[str], name: str) -> bool:
    """Whether the line's names are cut off or garbled, and what is left of them fits this host."""
    if not fields:
        return True
    if fields[0].startswith("|"):
        hashed = _HASHED_NAME.match(fields[0])
        return hashed is None or _hash(name, hashed["salt"]).startswith(hashed["hash"])
    return len(fields) == 1 and name.startswith(fields[0].lower().rpartition(",")[2])


def _has_second_entry(line: str, name: str) -> bool:
    """Whether this host's entry was appended to a line that had no line break."""
    if any(_matches(hashed[0], name) for hashed in _HASHED_NAME.finditer(line, 1)):
        return True
    # Without a bracket, a name that is joined to the first field looks like the end of a longer name.
    rest = line[1:] if name.startswith("[") else re.sub(r"^(@\S+\s+)?\S*", "", line)
    return re.search(rf"(?<![!,]){re.escape(name)}(,\S+)?\s+\S+\s+AAAA", rest, re.IGNORECASE) is not None
