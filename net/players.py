"""Who is at the host: their names, tokens and connections."""

from __future__ import annotations

import secrets
from collections import deque
from dataclasses import dataclass, field
from itertools import count

from nightmarket.net.connection import Connection
from nightmarket.net.frames import Frame, Refusal
from nightmarket.net.text import plain

MAX_NAME_CHARS = 24
MAX_QUEUED_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Peer:
    """What the transport knows about the other end."""

    address: str
    key: str | None = None  # the fingerprint of an SSH key whose signature was verified


@dataclass(eq=False)
class Player:
    name: str
    token: str
    kind: str = "human"
    connection: Connection | None = None
    wants_updates: bool = False
    max_tables: int = 1
    tables: set[str] = field(default_factory=set)
    past_tables: deque[str] = field(default_factory=lambda: deque(maxlen=64))

    def send(self, frame: Frame) -> None:
        if self.connection is not None:
            self.connection.send(frame)
            if self.connection.queued_bytes() > MAX_QUEUED_BYTES:
                self.connection.abort()

    def follows_updates(self) -> bool:
        return self.wants_updates and self.connection is not None

    def get_up(self, table: str) -> None:
        self.tables.discard(table)
        self.past_tables.append(table)


class Players:
    def __init__(self) -> None:
        self._by_token: dict[str, Player] = {}
        self._by_name: dict[str, Player] = {}

    def admit(self, name: str, token: str | None, any_name: bool) -> Player:
        if token in self._by_token:
            return self._by_token[token]
        player = Player(self._free_name(name, any_name), secrets.token_urlsafe(24))
        self._by_token[player.token] = self._by_name[player.name.casefold()] = player
        return player

    def rename(self, player: Player, name: str) -> None:
        name = self._free_name(name, any_name=False, owner=player)
        del self._by_name[player.name.casefold()]
        player.name = name
        self._by_name[name.casefold()] = player

    def forget(self, player: Player) -> None:
        if self._by_token.pop(player.token, None) is not None:
            del self._by_name[player.name.casefold()]

    def _free_name(self, wanted: str, any_name: bool, owner: Player | None = None) -> str:
        name = plain(wanted)
        if any_name:
            stem = name[: MAX_NAME_CHARS - 5].rstrip() or "Guest"
            choices = (name[:MAX_NAME_CHARS] if name and number == 1 else f"{stem} {number}" for number in count(1))
            return next(choice for choice in choices if self._release(choice))
        if not 1 <= len(name) <= MAX_NAME_CHARS:
            raise Refusal("bad_name", f"A name has 1 to {MAX_NAME_CHARS} characters.")
        if not self._release(name, owner):
            raise Refusal("name_taken", f"The name {name} is taken; choose another.")
        return name

    def _release(self, name: str, owner: Player | None = None) -> bool:
        """Take a name back from a holder who has gone. False if it is still in use."""
        holder = self._by_name.get(name.casefold(), owner)
        if holder is not None and holder is not owner:
            if holder.connection is not None or holder.tables:
                return False
            self.forget(holder)
        return True
