"""Who is who. Players live in the store, and in memory only while they are connected or have a seat."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

from nightmarket.games.errors import quoted
from nightmarket.net.frames import Frame, Refusal
from nightmarket.net.host.messages import Hello
from nightmarket.net.host.names import clean_name, skeleton
from nightmarket.net.host.session import Session
from nightmarket.net.host.settings import Settings
from nightmarket.net.host.store import PlayerRow, Store, StoreError

MAX_MUTES = 200


@dataclass(eq=False)
class Player:
    id: int
    name: str
    kind: str
    guest: bool
    muted: dict[int, str]
    session: Session | None = None
    tables: set[str] = field(default_factory=set)
    watching: str | None = None

    def send(self, frame: Frame) -> None:
        if self.session is not None:
            self.session.send(frame)

    def follows_updates(self) -> bool:
        return self.session is not None and self.session.wants_updates


class Players:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.present: dict[int, Player] = {}
        self._store = store
        self._settings = settings

    def admit(self, hello: Hello, session: Session) -> Player:
        """The player that a verified key or a token stands for, or else a new one. Sets the session's token."""
        key = session.peer.key
        by_token = self._store.find_player("token_hash", _hashed(hello.token or ""))
        row = self._store.find_player("key", key) if key else by_token
        # Only a token's hash is kept, so a player who comes by key alone is given a new token.
        session.token = hello.token if hello.token and row and row == by_token else secrets.token_urlsafe(24)
        if row is None:
            name = self._free_name(hello.name, hello.any_name, "Guest" if session.peer.guest else "Player")
            with self._store.transaction():
                guest, token_hash = session.peer.guest, _hashed(session.token)
                number = self._store.add_player(name, skeleton(name), hello.kind, guest, key, token_hash)
            row = PlayerRow(number, name, hello.kind, guest)
        else:
            with suppress(StoreError), self._store.transaction():  # a full disk must not lock players out
                self._store.see_player(row.id, hello.kind, _hashed(session.token))
        player = self._bring_in(row)
        player.kind = hello.kind
        return player

    def get(self, number: int) -> Player | None:
        row = self._store.find_player("id", number)
        return None if row is None else self._bring_in(row)

    def release(self, player: Player) -> None:
        """Let go of a player who is neither connected nor seated. A guest's name is then free again."""
        if player.session is not None or player.tables:
            return
        self.present.pop(player.id, None)
        if player.guest:
            with suppress(StoreError), self._store.transaction():
                self._store.delete_player(player.id)

    def forget_passers_by(self) -> None:
        with suppress(StoreError), self._store.transaction():
            for number in self._store.passing_players():
                if number not in self.present:
                    self._store.delete_player(number)

    def rename(self, player: Player, wanted: str) -> None:
        name = self._free_name(wanted, any_name=False, owner=player.id)
        with self._store.transaction():
            self._store.rename_player(player.id, name, skeleton(name))
        player.name = name

    def mute(self, player: Player, name: str, on: bool) -> None:
        other = self._store.find_player("skeleton", skeleton(name))
        if other is None or other.id == player.id:
            raise Refusal("no_player", f"There is no other player called {quoted(name)}.")
        if on and len(player.muted) >= MAX_MUTES:
            raise Refusal("too_many_mutes", f"You can mute {MAX_MUTES} players at most.")
        with self._store.transaction():
            self._store.set_mute(player.id, other.id, on)
        player.muted = self._store.mutes(player.id)

    def _bring_in(self, row: PlayerRow) -> Player:
        if row.id not in self.present:
            self.present[row.id] = Player(row.id, row.name, row.kind, bool(row.guest), self._store.mutes(row.id))
        return self.present[row.id]

    def _free_name(self, wanted: str, any_name: bool, nameless: str = "", owner: int | None = None) -> str:
        name, most = clean_name(wanted), self._settings.limits.name_chars
        if any_name:
            stem = name[: most - 7].rstrip() if skeleton(name) else nameless
            numbers = [*range(2, 30), *(secrets.randbelow(10**6) for _ in range(9))]
            choices = [name[:most].rstrip() if skeleton(name) else f"{nameless} 1", *(f"{stem} {n}" for n in numbers)]
        elif skeleton(name) and len(name) <= most:
            choices = [name]
        else:
            raise Refusal("bad_name", f"A name has 1 to {most} visible characters.")
        for choice in choices:
            holder = self._store.find_player("skeleton", skeleton(choice))
            if holder is None or holder.id == owner:
                return choice
        raise Refusal("name_taken", f"The name {name}, or one that looks like it, is taken; choose another.")


def _hashed(token: str) -> bytes:
    """Tokens are random and long, so a plain hash cannot be reversed by trying."""
    return sha256(token.encode()).digest()
