"""Who is who. Players live in the store, and in memory only while they are connected or have a seat."""

from __future__ import annotations

import asyncio
import secrets
from dataclasses import dataclass, field
from hashlib import sha256

from nightmarket.games.errors import quoted
from nightmarket.games.names import clean_name, look_alike_keys
from nightmarket.net.admission.control import Peer
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.queries import PlayerRow, ReadQueries, WriteQueries
from nightmarket.net.host.storage.scoreboard import has_guest_row
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.protocol.client_frames import HelloRequest
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import HostFrame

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
    wants_company: bool = False
    slow_tables: set[str] = field(default_factory=set)  # those of `tables` that are slow, and some that were

    def send(self, frame: HostFrame) -> None:
        if self.session is not None:
            self.session.send(frame)

    def absent(self) -> Player:
        """A copy that is never connected, to hold a seat at a slow table."""
        return Player(self.id, self.name, self.kind, self.guest, {})

    def counted_tables(self) -> set[str]:
        """Against `max_tables`. Slow games do not count for a client that is sent them all."""
        is_sent_all = self.session is not None and not self.session.lists_waiting_games
        return self.tables - self.slow_tables if is_sent_all else self.tables

    def follows_updates(self) -> bool:
        return self.session is not None and self.session.wants_updates


class Players:
    def __init__(self, store: HostStore, settings: HostSettings) -> None:
        self.present: dict[int, Player] = {}
        self._store = store
        self._settings = settings

    async def admit(self, hello: HelloRequest, session: Session) -> Player:
        """The player that a verified key or a token stands for, or else a new one. Sets the session's token."""
        peer, store = session.peer, self._store
        offered = filter(None, (hello.token, *(hello.earlier_tokens or ())))
        known = ((each, row) for each in offered if (row := store.find_player("token_hash", _hashed(each))))
        token, by_token = next(known, ("", None))
        if by_token is not None and by_token.ssh_only and peer.is_plain_tcp:
            raise Refusal(ErrorReason.TOKEN_NEEDS_SSH)
        # Someone whose client has begun to offer a key, or another key, stays who they were until that key is known.
        row = (store.find_player("key", peer.key) if peer.key else None) or by_token
        if row is not None and not row.guest:
            # Only a token's hash is kept, so a player who comes by key alone is given a new token.
            session.token = token if row == by_token else secrets.token_urlsafe(24)
            seen = (row.id, hello.kind, _hashed(session.token), not peer.is_plain_tcp)  # `welcome` gives it again
            await asyncio.wait([store.try_to_write(lambda db: db.note_login(*seen))])  # a full disk locks nobody out
            if player := self.get(row.id):
                player.kind = hello.kind
                return player
        session.token = token = secrets.token_urlsafe(24)
        return self._load(await store.writer.commit(lambda db: self._register(db, hello, peer, _hashed(token))))

    def _register(self, db: WriteQueries, hello: HelloRequest, peer: Peer, token_hash: bytes) -> PlayerRow:
        """Names and keys are looked up inside the transaction, since another connection may just have taken them."""
        ssh_only = not peer.is_plain_tcp
        if peer.key and (row := db.find_player("key", peer.key)):
            db.note_login(row.id, hello.kind, token_hash, ssh_only)
            return row
        nameless = "Guest" if peer.guest else "Player"
        name = self._free_name(db, hello.name, hello.any_name, nameless, is_random=hello.random_name)
        number = db.add_player(name, hello.kind, peer.guest, peer.key, token_hash, ssh_only)
        return PlayerRow(number, name, hello.kind, peer.guest, ssh_only)

    def get(self, number: int) -> Player | None:
        row = self._store.find_player("id", number)
        return None if row is None else self._load(row)

    def absent(self, number: int) -> Player | None:
        row = self._store.find_player("id", number)
        return None if row is None else Player(row.id, row.name, row.kind, bool(row.guest), {})

    def release(self, player: Player) -> None:
        """Let go of a player who is neither connected nor seated. A guest's name is then free again."""
        if player.session is not None or player.tables or self.present.get(player.id, player) is not player:
            return
        self.present.pop(player.id, None)
        if player.guest:
            self._store.try_to_write(lambda db: db.delete_players([player.id]))

    def delete_unused(self) -> None:
        if gone := [number for number in self._store.temporary_players() if number not in self.present]:
            self._store.try_to_write(lambda db: db.delete_players(gone))

    async def rename(self, player: Player, wanted: str) -> None:
        def write(db: WriteQueries) -> str:
            name = self._free_name(db, wanted, any_name=False, owner=player.id)
            db.rename_player(player.id, name)
            return name

        player.name = await self._store.writer.commit(write)

    async def mute(self, player: Player, name: str, on: bool) -> None:
        def write(db: WriteQueries) -> dict[int, str]:
            other = next(iter(db.players_called(name)), None)
            if other is None or other.id == player.id:
                raise Refusal(ErrorReason.NO_OTHER_PLAYER, name=quoted(name))
            if on and len(db.mutes(player.id)) >= MAX_MUTES:
                raise Refusal(ErrorReason.TOO_MANY_MUTES, most=MAX_MUTES)
            db.set_mute(player.id, other.id, on)
            return db.mutes(player.id)

        player.muted = await self._store.writer.commit(write)

    def _load(self, row: PlayerRow) -> Player:
        if row.id not in self.present:
            self.present[row.id] = Player(row.id, row.name, row.kind, bool(row.guest), self._store.mutes(row.id))
        return self.present[row.id]

    def _free_name(
        self,
        db: ReadQueries,
        wanted: str,
        any_name: bool,
        nameless: str = "",
        owner: int | None = None,
        is_random: bool = False,
    ) -> str:
        name, most = clean_name(wanted), self._settings.limits.name_chars
        if any_name:
            stem = name[: most - 7].rstrip() if look_alike_keys(name) else nameless
            numbers = [*range(2, 30), *(secrets.randbelow(10**6) for _ in range(9))]
            choices = [
                name[:most].rstrip() if look_alike_keys(name) else f"{nameless} 1",
                *(f"{stem} {n}" for n in numbers),
            ]
        elif look_alike_keys(name) and len(name) <= most:
            choices = [name]
        else:
            raise Refusal(ErrorReason.NAME_LENGTH, most=most)
        for choice in choices:
            # Only a name that a guest chose says that they are the one who had it before.
            if any_name and (is_random or choice != name) and has_guest_row(db, choice):
                continue
            holders = {holder.id: holder.name for holder in db.players_called(choice)}
            # The second case is for look-alikes that an earlier release let in.
            if holders.keys() <= {owner} or (owner is not None and holders.get(owner) == choice):
                return choice
        raise Refusal(ErrorReason.NAME_TAKEN, name=name)


def _hashed(token: str) -> bytes:
    """Tokens are random and long, so a plain hash cannot be reversed by trying."""
    return sha256(token.encode()).digest()
