"""The live lists of tables and people, and what is said in the lobby and at tables."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable, Iterable

from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Session
from nightmarket.net.host.tables.table import Table
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal, encode
from nightmarket.net.protocol.host_frames import ChatFrame, LobbyFrame
from nightmarket.net.protocol.plain_text import plain

GATHER_SECONDS = 0.2  # changes within this time go out as one frame
MOST_LISTED = 100
CHAT_KEPT = 30


class Lobby:
    def __init__(
        self,
        tables: dict[str, Table],
        players: Players,
        settings: HostSettings,
        bots: Bots,
        packs: dict[str, list[str]],
    ) -> None:
        self.on_change: Callable[[], None] | None = None
        """For whoever announces the host."""
        self._tables = tables
        self._players = players
        self._settings = settings
        self._bots = bots
        self._packs = packs
        self._watchers: set[Player] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._chat_history: deque[tuple[int, ChatFrame]] = deque(maxlen=CHAT_KEPT)

    def show(self, player: Player, watch: bool) -> None:
        (self._watchers.add if watch else self._watchers.discard)(player)
        frame = self.frame()
        frame["chat"] = [line for who, line in self._chat_history if who not in player.muted]
        player.send(frame)

    def forget(self, player: Player) -> None:
        self._watchers.discard(player)

    def changed(self) -> None:
        if self._timer is None and (self._watchers or self.on_change):
            self._timer = asyncio.get_running_loop().call_later(GATHER_SECONDS, self._send)

    def close(self) -> None:
        self._watchers.clear()
        self.on_change = None
        if self._timer is not None:
            self._timer.cancel()

    def public_tables(self) -> list[Table]:
        """Those with a free seat first."""
        tables = (table for table in self._tables.values() if table.options.code is None and not table.closed)
        return sorted(tables, key=lambda table: table.game_runner is not None)

    def frame(self) -> LobbyFrame:
        tables = self.public_tables()
        online = [player for player in self._players.present.values() if player.session is not None]
        online.sort(key=lambda player: (bool(player.tables), player.kind != "human"))
        return {
            "type": "lobby",
            "tables": [table.describe() for table in tables[:MOST_LISTED]],
            "people": [
                {"name": player.name, "kind": player.kind, "guest": player.guest, "seated": bool(player.tables)}
                for player in online[:MOST_LISTED]
            ],
            "table_count": len(tables),
            "people_count": len(online),
            "bots": self._bots.names(),
            "default_bot": self._bots.default,
            "packs": self._packs,
        }

    def say(self, speaker: Player, session: Session, text: str, table: str | None, at_table: Iterable[Player]) -> None:
        """Pass a line on to those at a table or, with no table, to the lobby."""
        limits = self._settings.limits
        if len(text) > limits.chat_chars or not plain(text):
            raise Refusal(ErrorReason.CHAT_LENGTH, most=limits.chat_chars)
        if not session.chat.take(limits.chat_per_second):
            raise Refusal(ErrorReason.CHAT_TOO_FAST)
        line: ChatFrame = {"type": "chat", "table": table, "name": speaker.name, "text": plain(text)}
        if table is None:
            self._chat_history.append((speaker.id, line))
        for listener in {speaker, *(self._watchers if table is None else at_table)}:
            if speaker.id not in listener.muted:
                listener.send(line)

    def _send(self) -> None:
        self._timer = None
        if self._watchers:
            data = encode(self.frame())
            for watcher in self._watchers:
                if watcher.session is not None:
                    watcher.session.send_encoded(data)
        if self.on_change is not None:
            self.on_change()
