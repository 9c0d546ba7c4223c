"""The interface's protocol client: it turns a host's frames into Textual messages, and requests into frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec
from textual.message import Message

from nightmarket.games.catalogue import Setup
from nightmarket.net.client.connect import Connector, Unreachable
from nightmarket.net.client.reconnecting import ReconnectingConnection
from nightmarket.net.protocol.client_frames import LEAGUE_PREFIX
from nightmarket.net.protocol.frames import Frame, ReceivedRefusal
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.company_data import CompanyClient
from nightmarket.tui.client.daily_data import DailyInfo
from nightmarket.tui.client.league_data import LeagueInfo, LeagueRecord
from nightmarket.tui.client.lobby_data import ChatLine, GameHistory, LobbyInfo, PastRecord, TableInfo
from nightmarket.tui.client.profile_data import ProfileInfo
from nightmarket.tui.client.scoreboard_data import ScoreboardInfo
from nightmarket.tui.client.waiting_data import WaitingGames
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated

if TYPE_CHECKING:
    from nightmarket.net.client.token_files import KeptToken

CHAT_KEPT = 200


@dataclass
class FrameReceived(Message):
    """A frame that concerns the player, which the client has already taken into account."""

    client: HostClient
    frame: Frame


@dataclass
class ConnectionLost(Message):
    """The host has gone for good. `ending` is its last word, if it had one."""

    client: HostClient
    ending: str = ""


class HostClient:
    """One player at one host, and at one table at most."""

    def __init__(self, reconnecting_connection: ReconnectingConnection, welcome: Frame, address: str | None) -> None:
        self.address = address
        self.table: str | None = None  # where the player sits or watches
        self.finished: str | None = None  # the last table whose game ended
        self.playing = False
        self.watching: str | None = None  # the id or code that a spectator asked for
        self.reconnecting = False
        self.lobby: LobbyInfo | None = None
        self.table_info: TableInfo | None = None
        self.history: GameHistory | None = None
        self.scoreboard: ScoreboardInfo | None = None
        self.daily: DailyInfo | None = None
        self.league: LeagueInfo | None = None
        self.league_error: Frame | None = None  # why there is none
        self.company = CompanyClient(self.send)
        self.waiting = WaitingGames()
        self.seat_code = ""  # a guest's, for the latest table
        self.lobby_chat: deque[ChatLine] = deque(maxlen=CHAT_KEPT)
        self.table_chat: deque[ChatLine] = deque(maxlen=CHAT_KEPT)
        self._reconnecting_connection = reconnecting_connection
        self._request: Frame | None = None  # for a seat, and not yet answered
        self._fallback: Frame | None = None  # what to ask for if that is refused
        self._begins_at_once = False
        self._leaving: dict[str, str] = {}  # each request, until the host confirms it, perhaps on a new connection
        self._barred: set[str | None] = set()  # tables that have removed this player
        self._watches_lobby = self._watches_scoreboard = self._watches_league = self._closed = False
        self._take_welcome(welcome)

    @classmethod
    async def open(
        cls,
        connector: Connector,
        name: str,
        address: str | None = None,
        kept: KeptToken | None = None,
        patience: float = 0,
        is_name_random: bool = False,
    ) -> HostClient:
        """Say hello, or raise `BadInput`. `address` is where others reach this host, if that is known, and
        `patience` is how many seconds to go on dialling after a lost connection."""
        hello = {"updates": True, "any_name": True, "random_name": is_name_random, "heartbeat": patience > 0}
        hello["company"] = hello["waiting_games"] = True
        reconnecting_connection = ReconnectingConnection(connector, name, "human", kept, patience, **hello)
        try:
            return cls(reconnecting_connection, await reconnecting_connection.open(), address)
        except BaseException as error:
            reconnecting_connection.close()
            if isinstance(error, ReceivedRefusal):
                raise Unreachable(_("the host refused: {reason}").format(reason=translated(str(error)))) from None
            raise

    @property
    def is_free(self) -> bool:
        """Whether the player is at no table, and has not asked for one."""
        return self.table is None and self._request is None

    @property
    def slow_table(self) -> TableInfo | None:
        """The one at which the player has a seat, and is now."""
        table = self.table_info
        return table if table and table.days and table.table == self.table and not self.watching else None

    @property
    def ending(self) -> str:
        """The host's last word before the connection was lost, if it had one."""
        return self._reconnecting_connection.ending

    @property
    def packs(self) -> dict[str, list[str]]:
        return self.lobby.packs if self.lobby else {}

    @property
    def league_name(self) -> str:
        """Empty at a host that has no league."""
        return plain(str(self.welcome.get("league") or ""))

    @property
    def others_count(self) -> int:
        """How many others are connected, at the host or at this table, as last known."""
        at_host, table = self.lobby.people_count - 1 if self.lobby else 0, self.table_info
        if table is None or table.table != self.table:
            return max(0, at_host)
        return max(0, at_host, sum(not (each.is_built_in or each.away) for each in table.seated) + table.spectators - 1)

    async def listen(self, post: Callable[[Message], object]) -> None:
        """Post what the host says, until it goes for good or stops making sense."""
        try:
            while (frame := await self._reconnecting_connection.receive()) is not None and not self._closed:
                if (news := self._follow(frame)) is not None:
                    post(FrameReceived(self, news))
        except msgspec.ValidationError:
            self._reconnecting_connection.close()
        if not self._closed:
            post(ConnectionLost(self, self.ending))

    def _follow(self, frame: Frame) -> Frame | None:
        """Take a frame into account, and return it if it is news for the player."""
        table = msgspec.convert(frame.get("table"), str | None)
        if self.company.follow(frame):
            return frame
        if table is not None and table in self._leaving:
            if frame["type"] in ("left", "error"):
                del self._leaving[table]
            return None
        if frame["type"] in ("left", "error") and "removed" in (frame.get("reason"), frame.get("code")):
            self._barred.add(table)
            self._hide_barred()
        if frame["type"] == "joined":
            self.seat_code = plain(str(frame.get("seat_code", "")))
        if table is not None and table == self.table:
            return self._follow_table(frame)
        match frame["type"]:
            case "reconnecting":
                self.reconnecting, self._request, self._fallback, self._begins_at_once = True, None, None, False
            case "welcome":
                self._take_welcome(frame)
            case "lobby":
                self.lobby = msgspec.convert(frame, LobbyInfo)
                self._hide_barred()
                if self.lobby.chat is not None:
                    self.lobby_chat = deque(self.lobby.chat, CHAT_KEPT)
            case "chat" if table is None:
                self.lobby_chat.append(msgspec.convert(frame, ChatLine))
            case "chat" if table != self.finished:  # an answer from a table that this player waits at, or spoke to
                line = msgspec.convert(frame, ChatLine)
                text = _("(at table {id}) {text}").format(id=table, text=line.text)
                self.lobby_chat.append(ChatLine(line.name, text))
            case "seat_declined":
                pass
            case "muted":
                self.muted = _names(frame.get("names"))
            case "waiting_games":
                self.waiting = msgspec.convert(frame, WaitingGames)
            case "history":
                self.history = msgspec.convert(frame, GameHistory)
            case "scoreboard":
                self.scoreboard = msgspec.convert(frame, ScoreboardInfo)
            case "daily":
                self.daily = msgspec.convert(frame, DailyInfo)
            case "profile":
                msgspec.convert(frame, ProfileInfo)
            case "record":
                msgspec.convert(frame, PastRecord)
            case "league":
                self.league, self.league_error = msgspec.convert(frame, LeagueInfo), None
            case "league_record":
                msgspec.convert(frame, LeagueRecord)
            case "error" if frame.get("code") == "no_league" and self._request is None and "id" not in frame:
                self.league, self.league_error = None, frame
            case "joined" | "watching":
                self._arrive(table, frame["type"] == "watching")
            case "start" if frame.get("over"):
                self.finished = table
            case "error":
                return self._refused(frame)
            case _ if table is None or table != self.finished:
                return None
        return frame

    def _hide_barred(self) -> None:
        if self.lobby is not None:
            self.lobby.tables = [info for info in self.lobby.tables if info.started or info.table not in self._barred]

    def _follow_table(self, frame: Frame) -> Frame | None:
        match frame["type"]:
            case "table":
                self.table_info = msgspec.convert(frame, TableInfo)
                if self._begins_at_once and not self.table_info.started:
                    return None
            case "chat":
                self.table_chat.append(msgspec.convert(frame, ChatLine))
            case "joined":  # perhaps a spectator, who has been given a seat
                self.watching = None
            case "start":
                self.playing, self._begins_at_once = True, False
            case "result":
                self.finished = self.table
                self._forget_seat()
            case "left":
                self._forget_seat()
            case "error" if frame.get("code") == "table_failed":
                self._forget_seat()
            case "error" if frame.get("code") == "no_table" and self.watching:
                return self._missed_the_end()
        return frame

    def _missed_the_end(self) -> Frame:
        left: Frame = {"type": "left", "table": self.table, "reason": "closed"}
        self._forget_seat()
        return left

    def _take_welcome(self, welcome: Frame) -> None:
        self.welcome = welcome
        self.name = plain(str(welcome.get("name")))
        self.muted = _names(welcome.get("muted"))
        seats = [table for table in msgspec.convert(welcome.get("tables", []), list[str]) if table not in self._leaving]
        if seats and self.table is None:
            self.table = seats[0]
        if self.reconnecting:
            self.reconnecting = False
            for table, request in self._leaving.items():
                self.send({"type": request, "table": table})
            if self.watching:
                self.send({"type": "watch", "table": self.watching})
            if self._watches_lobby:
                self.watch_lobby()
            if self._watches_scoreboard:
                self.ask_for_scoreboard()
            if self._watches_league:
                self.watch_league(True, is_needed=True)

    def _arrive(self, table: str | None, to_watch: bool) -> None:
        if self.table is None:
            self.watching = str((self._request or {}).get("table", table)) if to_watch else None
            self.table, self._request, self._fallback = table, None, None
            self.table_chat.clear()
            if self._begins_at_once:
                self.begin()

    def _refused(self, error: Frame) -> Frame | None:
        request, fallback = self._request, self._fallback
        if request is None:
            is_watched = self.watching is not None and error.get("table") == self.watching
            return self._missed_the_end() if is_watched else error
        if error.get("table") != request.get("table"):
            return error
        self._request, self._fallback, self._begins_at_once = None, None, False
        if fallback is not None and (request["type"] == "rematch" or error.get("code") == "table_full"):
            self._ask_for(fallback)
            if request["type"] == "rematch":
                return None
            return error | {"reason": None, "message": _("That table is full, so you are watching.")}
        return error

    def _forget_seat(self) -> None:
        self.table, self.playing, self.watching, self._begins_at_once = None, False, None, False

    def send(self, frame: Frame) -> None:
        self._reconnecting_connection.send(frame)

    def watch_lobby(self, watch: bool = True) -> None:
        self._watches_lobby = watch
        if watch:
            self.ask_for_daily()
        self.send({"type": "lobby", "watch": watch})

    def ask_for_daily(self) -> None:
        if self.welcome.get("daily") and not self._closed:
            self.send({"type": "daily"})

    def play_daily(self, game: str) -> None:
        self._ask_for({"type": "create", "game": game, "daily": True})

    def watch_scoreboard(self, watch: bool) -> None:
        if watch != self._watches_scoreboard:
            self._watches_scoreboard = watch
            self.ask_for_scoreboard()

    def ask_for_scoreboard(self) -> None:
        self.send({"type": "scoreboard", "watch": self._watches_scoreboard})

    def watch_league(self, watch: bool, is_needed: bool = False) -> None:
        """With `is_needed`, it is asked for even if `watch` is as it was."""
        if is_needed or watch != self._watches_league:
            self._watches_league = watch
            self.send({"type": "league", "watch": watch})

    def play_league(
        self, league: LeagueInfo, names: list[str], bot: str | None, clock: float | None = None, private: bool = False
    ) -> None:
        """Open the league's table, with a seat for each of these entrants' bots."""
        table = {"game": league.game, "players": league.players, "bots": [LEAGUE_PREFIX + name for name in names]}
        self._ask_for({"type": "create", "bot": bot, "clock": clock, "private": private} | table)

    def create(
        self,
        setup: Setup,
        bot: str | None = None,
        pack: str | None = None,
        clock: float | None = None,
        private: bool = False,
        bots: Sequence[str] = (),
        days: float | None = None,
    ) -> None:
        """Open a table. The cards are the host's: the `pack` of that name, else the setup's, else its default."""
        self._ask_for(
            _creation(setup, bot, pack) | {"bots": list(bots), "clock": clock, "private": private, "days": days}
        )

    def play_bots(self, setup: Setup, bot: str | None = None, pack: str | None = None) -> None:
        bot = bot or (self.lobby.default_bot if self.lobby else None)
        bots = [bot] * (setup.players - 1) if bot else []
        if self._ask_for(_creation(setup, bot, pack) | {"bots": bots}):
            self._begins_at_once = not bots  # the host has not named its bots yet, so it is left to choose

    def join(self, table: str) -> None:
        """Sit at the table with this id or code or, if it is full, watch it."""
        self._ask_for({"type": "join", "table": table}, {"type": "watch", "table": table})

    def take_up(self, table: str) -> None:
        """Go to a game that waits for the player."""
        self._ask_for({"type": "join", "table": table})

    def watch(self, table: str) -> None:
        self._ask_for({"type": "watch", "table": table})

    def rematch(self, table: str, setup: Setup, changes: Frame | None = None) -> None:
        """Play a finished table again, with any `changes`. If the host has forgotten it, open one like it."""
        alike = _creation(setup, None, setup.pack_name())
        if (last := self.table_info) is not None and last.table == table:
            bots = [sitter.bot for sitter in last.seated if sitter.is_built_in and sitter.bot]
            alike |= {"bot": last.bot, "bots": bots, "clock": last.clock, "private": last.code is not None}
            alike |= {"days": last.days} if last.days else {}
        if changes is not None:
            alike = {"type": "create"} | changes
        self._ask_for({"type": "rematch", "table": table} | (changes or {}), alike)

    def _ask_for(self, request: Frame, fallback: Frame | None = None) -> bool:
        if not self.is_free or self.reconnecting:  # a key pressed twice asks once
            return False
        self._request, self._fallback = request, fallback
        self.send(request)
        return True

    def request_seat(self, table: str, on: bool = True) -> None:
        self.send({"type": "request_seat", "table": table, "on": on})

    def wait_for_next_game(self, table: str, on: bool = True) -> None:
        self.send({"type": "next_game", "table": table, "on": on})

    def add_bot(self) -> None:
        self.send({"type": "add_bot", "table": self.table})

    def add_league_bot(self, name: str) -> None:
        self.send({"type": "add_bot", "table": self.table, "bot": LEAGUE_PREFIX + name})

    def begin(self) -> None:
        self.send({"type": "begin", "table": self.table})

    def remove(self, name: str) -> None:
        self.send({"type": "remove", "table": self.table, "name": name})

    def say(self, text: str, table: str | None = None) -> None:
        self.send({"type": "chat", "table": table, "text": text})

    def mute(self, name: str, on: bool = True) -> None:
        self.send({"type": "mute", "name": name, "on": on})

    def rename(self, name: str) -> None:
        self.send({"type": "rename", "name": name})

    def leave(self) -> None:
        """A seat at a slow table is kept: only the list of waiting games gives one up."""
        self._get_up("put_aside" if self.slow_table else "leave")

    def put_aside(self) -> None:
        """Get up, and keep the game for later."""
        self._get_up("put_aside")

    def _get_up(self, request: str) -> None:
        if self.table is not None:
            self._leaving[self.table] = request
            self.send({"type": request, "table": self.table})
        self._forget_seat()

    def close(self, keep_seat: bool = False) -> None:
        """Get up first, so that nobody waits for this seat, unless it is to be kept. A guest could not reclaim it."""
        # A seat that the host has yet to describe may be in a game that is just coming back.
        keep_seat |= not self.watching and (self.table_info is None or self.table_info.table != self.table)
        if not self._closed and (not keep_seat or self.welcome.get("guest")):
            self.leave()
        self._closed = True
        self._reconnecting_connection.close()


def _creation(setup: Setup, bot: str | None, pack: str | None) -> Frame:
    return {
        "type": "create",
        "game": setup.game.name,
        "players": setup.players,
        "variants": list(setup.variants),
        "pack": pack or (None if setup.has_house_pack() else setup.pack_name()),
        "bot": bot,
    }


def _names(names: object) -> set[str]:
    return {plain(name) for name in msgspec.convert(names or [], list[str])}
