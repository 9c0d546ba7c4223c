"""The tokens that a client keeps, one file for each host and name, in `tokens/` in the data folder."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

TOKEN_VERSION = 1


class _Kept(msgspec.Struct):
    version: int
    host: str
    name: str
    token: str


class KeptToken:
    """A token that one running client holds. A second client of the same name is another player, with another."""

    def __init__(self, data: Path, host: str, name: str) -> None:
        self.token: str | None = None
        self._host, self._name = host, name
        self._path: Path | None = None
        self._lock: FileLock | None = None
        stem = sha256(f"{host}\n{name.casefold()}".encode(errors="replace")).hexdigest()[:20]
        # With nowhere to keep it, the token still lasts as long as the client does.
        with suppress(OSError, msgspec.MsgspecError):
            (data / "tokens").mkdir(0o700, parents=True, exist_ok=True)
            for slot in count(1):
                path = data / "tokens" / f"{stem}-{slot}.json"
                with suppress(Timeout):
                    lock = FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)
                    lock.acquire()
                    self._path, self._lock = path, lock
                    self.token = msgspec.json.decode(path.read_bytes(), type=_Kept).token
                    break

    def keep(self, token: str) -> None:
        if token != self.token and self._path is not None:
            draft = self._path.with_suffix(".new")
            with suppress(OSError):
                with open(draft, "wb", opener=partial(os.open, mode=0o600)) as file:
                    file.write(msgspec.json.encode(_Kept(TOKEN_VERSION, self._host, self._name, token)))
                draft.replace(self._path)
        self.token = token

    def close(self) -> None:
        if self._lock is not None:
            self._lock.release()
