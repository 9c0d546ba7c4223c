"""The interface's protocol client: it turns a host's frames into Textual messages, and wishes into frames."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import msgspec
from textual.message import Message

from nightmarket.games.catalogue import Setup
from nightmarket.net.client import Unreachable, greet
from nightmarket.net.connection import Connection
from nightmarket.net.frames import BadFrame, Frame, Refusal
from nightmarket.net.text import plain
from nightmarket.tui.language import _

DEFAULT_BOT = "steady"


class Sitter(msgspec.Struct):
    name: str
    kind: str

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class TableInfo(msgspec.Struct):
    table: str
    game: str
    players: int
    variants: list[str]
    creator: str | None
    started: bool
    seated: list[Sitter]
    pack: str = "house"

    def __post_init__(self) -> None:
        self.creator = plain(self.creator or "")

    @property
    def free_seats(self) -> int:
        return 0 if self.started else self.players - len(self.seated)

    @property
    def people(self) -> set[str]:
        return {sitter.name for sitter in self.seated if sitter.kind == "human"}


@dataclass
class Renamed(Message):
    name: str


@dataclass
class LobbyChanged(Message):
    tables: list[TableInfo]


@dataclass
class TableChanged(Message):
    table: TableInfo


@dataclass
class GameStarted(Message):
    start: Frame


@dataclass
class GameFrame(Message):
    frame: Frame


@dataclass
class Refused(Message):
    reason: str


@dataclass
class Lost(Message):
    link: Link


class Link:
    """One player at one host, and at one table at most."""

    def __init__(self, connection: Connection, name: str, address: str | None) -> None:
        self.name = name
        self.address = address
        self.table: str | None = None
        self.playing = False
        self.packs: dict[str, list[str]] = {}  # the host's, by game, once it has sent its lobby
        self._connection = connection
        self._seat_requested = False
        self._bots_requested = 0
        self._closed = False

    @classmethod
    async def open(cls, connection: Connection, name: str, address: str | None = None) -> Link:
        """Say hello, or raise `Unreachable`. `address` is where others reach this host, if that is known."""
        try:
            welcome = await greet(connection, name, "human", updates=True, any_name=True)
        except BaseException as error:
            connection.close()
            if isinstance(error, Refusal):
                raise Unreachable(_("the host refused: {reason}").format(reason=plain(str(error)))) from None
            raise
        return cls(connection, plain(str(welcome.get("name"))), address)

    async def listen(self, post: Callable[[Message], object]) -> None:
        """Post what the host says, until it goes or stops making sense."""
        try:
            while (frame := await self._connection.receive()) is not None and not self._closed:
                if message := self._understand(frame):
                    post(message)
        except (BadFrame, msgspec.ValidationError):
            self._connection.abort()
        if not self._closed:
            post(Lost(self))

    def _understand(self, frame: Frame) -> Message | None:
        mine = self.table is not None and frame.get("table") == self.table
        match frame["type"]:
            case "welcome":
                self.name = plain(str(frame.get("name")))
                return Renamed(self.name)
            case "lobby":
                self.packs = msgspec.convert(frame.get("packs", {}), dict[str, list[str]])
                return LobbyChanged(msgspec.convert(frame.get("tables"), list[TableInfo]))
            case "joined":
                self.table, self._seat_requested = msgspec.convert(frame.get("table"), str), False
            case "table" if mine:
                table = msgspec.convert(frame, TableInfo)
                # The bots that came with `create` sit down one by one, which is not worth showing.
                return TableChanged(table) if len(table.seated) > self._bots_requested else None
            case "start" if mine:
                self.playing = True
                return GameStarted(frame)
            case "update" | "ask" | "cancel" if mine:
                return GameFrame(frame)
            case "result" if mine:
                self.table, self.playing = None, False
                return GameFrame(frame)
            case "error" if mine and self.playing:
                if frame.get("code") == "table_failed":
                    self.table, self.playing = None, False
                return GameFrame(frame)
            case "error":
                self._seat_requested = False
                return Refused(plain(str(frame.get("message"))))
        return None

    @property
    def is_free(self) -> bool:
        """Whether the player has no seat, and has not asked for one."""
        return self.table is None and not self._seat_requested

    def send(self, frame: Frame) -> None:
        self._connection.send(frame)

    def watch_lobby(self, watch: bool = True) -> None:
        self.send({"type": "lobby", "watch": watch})

    def create(self, setup: Setup, bots: int = 0, pack: str | None = None) -> None:
        """The cards are the host's: the `pack` of that name, or else its default."""
        frame: Frame = {
            "type": "create",
            "game": setup.game.name,
            "players": setup.players,
            "variants": list(setup.variants),
            "pack": pack,
            "bots": [DEFAULT_BOT] * bots,
        }
        self._request_seat(frame, bots)

    def play_bots(self, setup: Setup, pack: str | None = None) -> None:
        self.create(setup, setup.players - 1, pack)

    def join(self, table: str) -> None:
        self._request_seat({"type": "join", "table": table})

    def _request_seat(self, frame: Frame, bots: int = 0) -> None:
        if self.is_free:  # a key pressed twice asks once
            self._seat_requested, self._bots_requested = True, bots
            self.send(frame)

    def add_bots(self, count: int) -> None:
        for _seat in range(count):
            self.send({"type": "add_bot", "table": self.table, "bot": DEFAULT_BOT})

    def rename(self, name: str) -> None:
        self.send({"type": "rename", "name": name})

    def leave(self) -> None:
        if self.table is not None:
            self.send({"type": "leave", "table": self.table})
        self.table, self.playing = None, False

    def close(self) -> None:
        """Get up first, so that nobody is left waiting for this seat."""
        self.leave()
        self._closed = True
        self._connection.close()
