"""The tokens that a client keeps, one file for each address and name, in `tokens/` in the data folder."""

from __future__ import annotations

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from nightmarket.games.files.private import make_private_folder
from nightmarket.games.files.writing import write_whole
from nightmarket.net.protocol.tokens import ANY_HOST_KEY, PLAIN_TCP, Tokens

TOKEN_VERSION = 2
MOST_SLOTS = 10_000


class _TokenFile(msgspec.Struct, omit_defaults=True):
    version: int
    host: str
    name: str
    tokens: dict[str, list[str]] = {}
    # Version 1 had one token for each way.
    token: str = ""
    ssh_token: str = ""


class KeptToken(Tokens):
    """The tokens that one running client holds. A second client of the same name gets a file of its own."""

    def __init__(self, data: Path, host: str, name: str) -> None:
        super().__init__()
        self._host, self._name = host, name
        self._path: Path | None = None
        self._lock: FileLock | None = None
        stem = sha256(f"{host}\n{name.casefold()}".encode(errors="replace")).hexdigest()[:20]
        # With nowhere to keep it, the token still lasts as long as the client does.
        with suppress(OSError):
            make_private_folder(data / "tokens")
            for slot in range(1, MOST_SLOTS + 1):
                if self._take(data / "tokens" / f"{stem}-{slot}.json"):
                    break

    def _take(self, path: Path) -> bool:
        """A file that another client holds is passed over. So is one that cannot be read, which may yet be mended."""
        lock = FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            return False
        try:
            with suppress(FileNotFoundError):
                kept = msgspec.json.decode(path.read_bytes(), type=_TokenFile)
                single = {PLAIN_TCP: kept.token, ANY_HOST_KEY: kept.ssh_token}
                self._by_source = {source: [token] for source, token in single.items() if token} | kept.tokens
        except (OSError, msgspec.MsgspecError):
            lock.release()
            return False
        self._path, self._lock = path, lock
        return True

    def keep(self, token: str, over_ssh: bool, host_key: str = ANY_HOST_KEY) -> None:
        before = dict(self._by_source)
        super().keep(token, over_ssh, host_key)
        if self._by_source != before and self._path is not None:
            saved = _TokenFile(TOKEN_VERSION, self._host, self._name, self._by_source)
            with suppress(OSError):
                write_whole(self._path, msgspec.json.encode(saved), private=True)

    def close(self) -> None:
        if self._lock is not None:
            self._lock.release()
