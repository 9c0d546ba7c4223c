"""The members' file: an authorized_keys file whose comments are the names."""

from __future__ import annotations

import logging
import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

import asyncssh

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import BadValue
from nightmarket.games.names import look_alike_keys, typed_form
from nightmarket.net.ssh.commands import Caller
from nightmarket.tournaments.config.play_keys import read_entrant_name
from nightmarket.tournaments.league.members.encodings import as_utf8

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_PROBLEMS_LOGGED = 20
_KEY = r"(?:ssh|ecdsa|sk)-[\w@.-]+\s+AAAA[A-Za-z0-9+/]+=*"
_LINE = re.compile(rf'(?:(?P<options>(?:[^\s"]|"(?:[^"\\]|\\.)*+")++)\s+)?(?P<key>{_KEY})(?:\s+(?P<name>.*))?')


@dataclass
class Members:
    by_key: dict[bytes, tuple[str, asyncssh.SSHAuthorizedKeys]] = field(default_factory=dict)
    """Each key's name, and its lines with their options."""
    refused_keys: set[bytes] = field(default_factory=set)
    """Those on lines that have a problem."""
    problems: list[str] = field(default_factory=list)
    is_readable: bool = True

    def names(self) -> set[str]:
        return {name for name, _ in self.by_key.values()}

    def name_of(self, caller: Caller) -> str | None:
        if caller.key is None or caller.key.public_data not in self.by_key:
            return None
        name, lines = self.by_key[caller.key.public_data]
        address = caller.address.partition("%")[0]
        return None if lines.validate(caller.key, address, address) is None else name  # `from` and `expiry-time`

    def lists(self, key: asyncssh.SSHKey) -> bool:
        """Whether or not it is admitted."""
        return key.public_data in self.by_key or key.public_data in self.refused_keys


def parse_members(content: bytes, anchors: Sequence[str]) -> Members:
    """A line with a problem admits nobody, and leaves the other lines as they are."""
    members, names, disputed = Members(), _Names(anchors), set[bytes]()
    # PowerShell's `>>` adds UTF-16 to a file of any encoding, and `cat` leaves each file's own mark.
    text = as_utf8(content).replace(b"\0", b"").replace(b"\xff\xfe", b"").decode(errors="replace")
    for number, written in enumerate(re.split(r"\r\n?|\n", text.replace("\ufeff", "")), 1):
        if not (line := written.strip()) or line.startswith("#"):
            continue
        key = None
        try:
            key, comment = _split(line)
            rules = _read_options(line.removesuffix(comment))
            name = names.claim(comment)
            first_name, lines = members.by_key.setdefault(key, (name, asyncssh.SSHAuthorizedKeys()))
            if first_name != name:
                disputed.add(key)
                raise BadInput(
                    f"{quoted(name)} has the key of {quoted(first_name)}; until one goes, neither can use it"
                )
            lines.load(rules)
        except BadInput as problem:
            members.problems.append(f"line {number}: {problem}")
            members.refused_keys.update([key] if key else [])
    members.by_key = {key: entry for key, entry in members.by_key.items() if key not in disputed}
    return members


def _split(line: str) -> tuple[bytes, str]:
    if "PRIVATE KEY" in line:
        raise BadInput("a private key begins or ends here; delete it, and ask for the file whose name ends in .pub")
    if (found := _LINE.fullmatch(line)) is None:
        raise BadInput("it is not a public key and a name, as in `ssh-ed25519 AAAAC3… alice`")
    if re.search(_KEY, found["name"] or ""):
        raise BadInput("it has two keys; give each a line of its own")
    try:
        return asyncssh.import_public_key(" ".join(found["key"].split())).public_data, found["name"] or ""
    except ValueError:
        raise BadInput("its key is damaged or cut short; paste the whole of the .pub file on one line") from None


def _read_options(line: str) -> str:
    line = line.strip()
    try:
        asyncssh.import_authorized_keys(line)
    except (ValueError, TypeError):
        raise BadInput("its options cannot be read") from None
    if re.match(r"(\S*,)?cert-authority\b", line, re.IGNORECASE):
        raise BadInput("certificates are not taken; list each member's own key")
    return line


class _Names:
    def __init__(self, anchors: Sequence[str]) -> None:
        self._anchors = {key: anchor for anchor in anchors for key in look_alike_keys(anchor)}
        self._taken: dict[str, str] = {}

    def claim(self, comment: str) -> str:
        """The name as its first line spells it."""
        if not comment:
            raise BadInput("its key has no name; add the member's name at the end")
        if "\ufffd" in comment:
            raise BadInput("its name is not UTF-8 text; save the file again with the encoding UTF-8")
        try:
            keys = look_alike_keys(name := read_entrant_name(comment))
        except BadValue as mistake:
            raise BadInput(f"the name {quoted(comment)}: {mistake}") from None
        for key in keys & self._anchors.keys():
            raise BadInput(f"{quoted(name)} would pass for the anchor {quoted(self._anchors[key])}; change the name")
        for other in sorted(self._taken[key] for key in keys & self._taken.keys()):
            if typed_form(other) != typed_form(name):
                raise BadInput(f"{quoted(name)} would pass for {quoted(other)}; change the name")
            name = other
        self._taken |= dict.fromkeys(keys, name)
        return name


class MembersFile:
    """It is read whenever it is asked, and its problems are logged once for each change. Any thread may ask."""

    def __init__(self, path: Path, anchors: Sequence[str]) -> None:
        self.path = path
        self._anchors = anchors
        self._content: bytes | str | None = None  # or why there is none
        self._members = Members()
        self._lock = Lock()

    def read(self) -> Members:
        with self._lock:
            if (content := self._read_bytes()) != self._content:
                is_first, self._content = self._content is None, content
                if isinstance(content, str):
                    self._members = Members(problems=[f"{content}, so nobody can submit"], is_readable=False)
                else:
                    self._members = parse_members(content, self._anchors)
                self._report(is_first)
            return self._members

    def _read_bytes(self) -> bytes | str:
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):  # opening a pipe would wait for ever
                return "it is not a plain file"
            with self.path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            return f"cannot read it: {error.strerror}"
        return content if len(content) <= MAX_FILE_BYTES else f"it is larger than {MAX_FILE_BYTES >> 20} MB"

    def _report(self, is_first: bool) -> None:
        problems = self._members.problems
        for problem in problems[:MAX_PROBLEMS_LOGGED]:
            log.warning("%s: %s", self.path, problem)
        if len(problems) > MAX_PROBLEMS_LOGGED:
            log.warning("%s: %d more lines have problems", self.path, len(problems) - MAX_PROBLEMS_LOGGED)
        if not is_first:
            log.info("%s has changed. Members: %d", self.path, len(self._members.names()))
