"""The live lists of tables and people, and what is said in the lobby and at tables."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice, product

from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.broadcast import Broadcast
from nightmarket.net.host.chat_relay import ChatRelay
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.lobby_history import CHAT_KEPT, StoredLine, add_chat_line, chat_lines
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.tables.description import short_description
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import ChatFrame, LobbyFrame, PersonSummary, TableFrame
from nightmarket.net.protocol.parts import encode_in_parts
from nightmarket.net.protocol.plain_text import plain

GATHER_SECONDS = 0.2  # changes within this time go out as one frame
MOST_LISTED = 100


class Lobby:
    def __init__(
        self,
        tables: dict[str, Table],
        players: Players,
        store: HostStore,
        settings: HostSettings,
        bots: Bots,
        packs: dict[str, list[str]],
    ) -> None:
        self.on_change: Callable[[], None] | None = None
        """For whoever announces the host."""
        self.stored_tables: Callable[[], list[TableFrame]] = list
        """Those that can be joined, and are not in memory."""
        self._tables = tables
        self._players = players
        self._store = store
        self._settings = settings
        self._bots = bots
        self._packs = packs
        self._watchers: dict[Player, Session] = {}
        self._broadcast = Broadcast()
        self._relay = ChatRelay(tables, players)
        self._timer: asyncio.TimerHandle | None = None
        self._chat_history = deque(chat_lines(store), CHAT_KEPT)

    def show(self, player: Player, session: Session, watch: bool) -> None:
        self.forget(player)
        frame = self.frame()
        chat = [
            ChatFrame(type="chat", table=None, name=line.name, text=line.text, at=line.at)
            for line in self._chat_history
            if line.speaker not in player.muted
        ]
        session.send({**frame, "chat": chat})
        if watch:
            self._watchers[player] = session
            self._broadcast.publish(frame)
            self._broadcast.add(session)

    def forget(self, player: Player) -> None:
        if (session := self._watchers.pop(player, None)) is not None:
            self._broadcast.discard(session)

    def offer_packs(self, packs: dict[str, list[str]]) -> None:
        if packs != self._packs:
            self._packs = packs
            self.changed()

    def changed(self) -> None:
        if self._timer is None and (self._watchers or self.on_change):
            self._timer = asyncio.get_running_loop().call_later(GATHER_SECONDS, self._send)

    def close(self) -> None:
        self._watchers.clear()
        self._broadcast.close()
        self.on_change = None
        if self._timer is not None:
            self._timer.cancel()

    def public_tables(self) -> list[Table]:
        """Those with a free seat first."""
        tables = (table for table in self._tables.values() if table.options.code is None and not table.closed)
        tables = (table for table in tables if not table.options.daily)
        return sorted(tables, key=lambda table: table.game_runner is not None)

    def frame(self) -> LobbyFrame:
        tables, stored = self.public_tables(), self.stored_tables()
        online = [player for player in self._players.present.values() if player.session is not None]
        # Free people first. Each arrival asks for this, so the whole crowd is not sorted.
        in_order = (
            player
            for seated, kind in product((False, True), ("human", "bot"))
            for player in online
            if player.kind == kind and bool(player.tables) == seated
        )
        return {
            "type": "lobby",
            "tables": [short_description(table) for table in tables[: MOST_LISTED - len(stored)]] + stored,
            "people": [_summary(player) for player in islice(in_order, MOST_LISTED)],
            "table_count": len(tables) + len(stored),
            "people_count": len(online),
            "bots": self._bots.names(),
            "default_bot": self._bots.default,
            "packs": self._packs,
        }

    def say(self, speaker: Player, session: Session, text: str, table: str | None, at_table: Iterable[Player]) -> None:
        """Pass a line on to those at a table or, with no table, to the lobby. `ChatRelay` adds more listeners."""
        limits = self._settings.limits
        if len(text) > limits.chat_chars or not plain(text):
            raise Refusal(ErrorReason.CHAT_LENGTH, most=limits.chat_chars)
        if not session.chat.take(limits.chat_per_second):
            raise Refusal(ErrorReason.CHAT_TOO_FAST)
        line: ChatFrame = {"type": "chat", "table": table, "name": speaker.name, "text": plain(text)}
        if table is not None:
            _say_to([speaker, *at_table, *self._relay.awaiting_answers(speaker, table)], speaker, line)
            return
        stored = StoredLine(speaker.id, speaker.name, line["text"], time.time())
        self._chat_history.append(stored)
        self._store.try_to_write(lambda db: add_chat_line(db, stored))
        _say_to([speaker, *self._watchers], speaker, line)
        for hearing in self._relay.pass_on(speaker):
            listeners = [player for player in hearing.players() if player.kind == "human" or player.follows_updates()]
            _say_to(listeners, speaker, {**line, "table": hearing.id, "from_lobby": True})

    def _send(self) -> None:
        self._timer = None
        if self._watchers:
            self._broadcast.publish(self.frame())
        if self.on_change is not None:
            self.on_change()


def _summary(player: Player) -> PersonSummary:
    summary = PersonSummary(name=player.name, kind=player.kind, guest=player.guest, seated=bool(player.tables))
    if player.wants_company:
        summary["wants_company"] = True
    return summary


def _say_to(listeners: Iterable[Player], speaker: Player, line: ChatFrame) -> None:
    data = encode_in_parts(line)
    for listener in set(listeners):
        if speaker.id not in listener.muted and listener.session is not None:
            listener.session.send_encoded(data)
