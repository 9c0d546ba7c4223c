"""The host: one event loop that serves connections and runs every table."""

from __future__ import annotations

import asyncio
import logging
import socket
from collections.abc import Iterable
from itertools import count

from nightmarket.games.base import Pack
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.shelf import Shelf
from nightmarket.net import messages
from nightmarket.net.bots import Bots
from nightmarket.net.connection import Connection
from nightmarket.net.frames import PROTOCOL, BadFrame, Frame, Refusal
from nightmarket.net.players import Peer, Player, Players
from nightmarket.net.table import Table

log = logging.getLogger(__name__)

HELLO_SECONDS = 10
MAX_TABLES_EACH = 64
LOBBY_SECONDS = 0.1  # changes within this time go out as one `lobby` frame


class Host:
    def __init__(self, bots: Bots, packs: Iterable[Pack] = (), grace_seconds: float = 60) -> None:
        """A player who stays away for `grace_seconds` gives up their seats."""
        self.tables: dict[str, Table] = {}
        self._bots = bots
        self._shelf = Shelf(packs)
        self._grace_seconds = grace_seconds
        self._players = Players()
        self._table_numbers = count(1)
        self._watchers: set[Player] = set()
        self._lobby_timer: asyncio.TimerHandle | None = None
        self._away: dict[Player, asyncio.TimerHandle] = {}
        self._servers: list[asyncio.Server] = []
        self._serving: dict[Connection, asyncio.Task[None]] = {}

    async def listen(self, bind: str | None, port: int) -> int:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self.serve(Connection(reader, writer), Peer((writer.get_extra_info("peername") or ["?"])[0]))

        server = await asyncio.start_server(accept, bind, port, backlog=1024)
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    async def connect(self) -> Connection:
        """A connection for a client in this process."""
        ours, theirs = socket.socketpair()
        self.serve(await Connection.over(ours), Peer("local"))
        return await Connection.over(theirs)

    def serve(self, connection: Connection, peer: Peer) -> None:
        task = self._serving[connection] = asyncio.create_task(self._serve(connection))
        task.add_done_callback(lambda _: self._serving.pop(connection))

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        for table in list(self.tables.values()):
            table.close()
        for connection, task in self._serving.items():
            connection.send(Refusal("host_stopping", "The host has stopped.").frame())
            connection.close()
            task.cancel()
        await asyncio.gather(*self._serving.values(), return_exceptions=True)
        for timer in [self._lobby_timer, *self._away.values()]:
            if timer is not None:
                timer.cancel()
        self._bots.close()

    async def _serve(self, connection: Connection) -> None:
        player = frame = None
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                frame = await connection.receive()
            if frame is not None:
                player = self._greet(connection, frame)
                while (frame := await connection.receive()) is not None and player.connection is connection:
                    self._handle(player, frame)
                    await asyncio.sleep(0)  # buffered frames would otherwise keep the loop from everyone else
        except TimeoutError:
            connection.send(Refusal("hello_first", f"No `hello` came within {HELLO_SECONDS} seconds.").frame())
        except Refusal as refusal:
            connection.send(refusal.frame(None if isinstance(refusal, BadFrame) else frame))
        finally:
            if player is not None and player.connection is connection:
                self._drop(player)
            await connection.hang_up()

    def _greet(self, connection: Connection, frame: Frame) -> Player:
        if frame["type"] != "hello":
            raise Refusal("hello_first", "The first frame must be `hello`.")
        if frame.get("protocol") != PROTOCOL:
            raise Refusal("protocol", f"This host speaks protocol {PROTOCOL}, not {quoted(frame.get('protocol'))}.")
        hello = messages.parse(frame)
        assert isinstance(hello, messages.Hello)
        player = self._players.admit(hello.name, hello.token, hello.any_name)
        if player.connection is not None:
            player.send(Refusal("replaced", "You have connected again from somewhere else.").frame())
            player.connection.close()
        if player in self._away:
            self._away.pop(player).cancel()
        self._watchers.discard(player)
        player.connection = connection
        player.kind = hello.kind
        player.wants_updates = hello.updates
        player.max_tables = min(hello.max_tables or 1, MAX_TABLES_EACH)
        self._welcome(player)
        for table in sorted(player.tables):
            self.tables[table].welcome_back(player)
        return player

    def _welcome(self, player: Player) -> None:
        player.send({"type": "welcome", "protocol": PROTOCOL, "name": player.name, "token": player.token})

    def _drop(self, player: Player) -> None:
        player.connection = None
        self._watchers.discard(player)
        self._away[player] = asyncio.get_running_loop().call_later(self._grace_seconds, self._give_up_on, player)

    def _give_up_on(self, player: Player) -> None:
        del self._away[player]
        for table in list(player.tables):
            self.tables[table].leave(player)
        self._players.forget(player)

    def _handle(self, player: Player, frame: Frame) -> None:
        try:
            self._obey(player, messages.parse(frame))
        except Refusal as refusal:
            player.send(refusal.frame(frame))

    def _obey(self, player: Player, message: messages.Message) -> None:
        match message:
            case messages.Move():
                if message.table not in player.past_tables or message.table in player.tables:
                    self._own_table(player, message.table).move(player, message.ask, message.move)
            case messages.Create():
                self._create(player, message)
            case messages.Join():
                self._sit(player, self._table(message.table))
            case messages.AddBot():
                table = self._own_table(player, message.table)
                table.check_room()
                if table.players()[0] is not player:
                    raise Refusal("not_creator", "Only the table's creator can add bots.")
                table.add_bot(self._bot(message.bot))
            case messages.Leave():
                self._own_table(player, message.table).leave(player)
                player.send({"type": "left", "table": message.table})
            case messages.Lobby():
                (self._watchers.add if message.watch else self._watchers.discard)(player)
                player.send(self._lobby())
            case messages.Rename():
                if player.tables:
                    raise Refusal("already_seated", "Leave your table before you change your name.")
                self._players.rename(player, message.name)
                self._welcome(player)
            case messages.Enter():
                raise Refusal("no_tournament", "This is a host. A tournament listens at the `port` in its file.")
            case _:
                raise Refusal("bad_message", "You have already said `hello`.")

    def _create(self, player: Player, wanted: messages.Create) -> None:
        try:
            setup = self._shelf.setup(wanted.game, wanted.players, wanted.variants or (), wanted.pack)
        except BadInput as error:
            raise Refusal("bad_table", str(error)) from None
        bots = [self._bot(name) for name in wanted.bots or ()]
        if len(bots) >= setup.players:
            raise Refusal("bad_table", f"With you, {setup.players} seats have room for {setup.players - 1} bots.")
        table = Table(str(next(self._table_numbers)), setup, self._bots, self._table_changed)
        self._sit(player, table)
        for bot in bots:
            table.add_bot(bot)

    def _sit(self, player: Player, table: Table) -> None:
        if table.id in player.tables:
            raise Refusal("already_seated", "You are already at that table.")
        table.check_room()
        if len(player.tables) >= player.max_tables:
            raise Refusal("too_many_tables", f"You may sit at {player.max_tables} table(s) at once; leave one first.")
        self.tables[table.id] = table
        player.send({"type": "joined", "table": table.id})
        table.sit(player)

    def _bot(self, name: str) -> str:
        if name not in self._bots.names():
            raise Refusal(
                "unknown_bot", f"There is no bot {quoted(name)}; choose from: {', '.join(self._bots.names())}"
            )
        return name

    def _table(self, table: str) -> Table:
        if table not in self.tables:
            raise Refusal("no_table", f"There is no table {quoted(table)}.")
        return self.tables[table]

    def _own_table(self, player: Player, table: str) -> Table:
        found = self._table(table)
        if table not in player.tables:
            raise Refusal("not_seated", "You are not at that table.")
        return found

    def _table_changed(self, table: Table) -> None:
        if table.closed:
            self.tables.pop(table.id, None)
        if self._watchers and self._lobby_timer is None:
            self._lobby_timer = asyncio.get_running_loop().call_later(LOBBY_SECONDS, self._send_lobby)

    def _send_lobby(self) -> None:
        self._lobby_timer = None
        lobby = self._lobby()
        for watcher in self._watchers:
            watcher.send(lobby)

    def _lobby(self) -> Frame:
        tables = [table.describe() for table in self.tables.values()]
        return {"type": "lobby", "tables": tables, "bots": self._bots.names(), "packs": self._shelf.names()}
