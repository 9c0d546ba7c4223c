"""The SSH server: it lets anyone in, and gives each session an interface, the frames themselves, or a command."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Awaitable
from dataclasses import replace
from pathlib import Path

import asyncssh

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import hide_from_others, make_private_folder
from nightmarket.games.files.writing import write_whole
from nightmarket.net.admission.control import Peer
from nightmarket.net.client.connection_reasons import cause_of
from nightmarket.net.listener import Listener, address_of
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.ssh.byte_limits import MeteredPort
from nightmarket.net.ssh.commands import MEMBER_LOGIN, Caller, Commands
from nightmarket.net.ssh.fork_client import ForkClient
from nightmarket.net.ssh.session import SshSession
from nightmarket.net.ssh.worker_slots import FOLDER_VARIABLE, slot_counts

MAX_SESSIONS_EACH = 4
GUEST_LOGIN = "play"
BOT_LOGIN = "bot"  # is asked for no key, and so goes by a token


def host_key(data: Path) -> asyncssh.SSHKey:
    """The host's key, made on first use and kept, so that visitors' clients go on trusting it."""
    path = data / "ssh_host_ed25519_key"
    try:
        if not path.exists():
            make_private_folder(data)
            write_whole(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key(), private=True)
        hide_from_others(path)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise BadInput(f"{path}: cannot keep the SSH host key there ({cause_of(error)}); try another --data") from None
    except ValueError as error:
        if str(error).startswith("Passphrase"):
            raise BadInput(f"{path}: the host's key must have no passphrase; remove it with ssh-keygen -p") from None
        raise BadInput(f"{path}: not an SSH key; restore it, or delete it to have a new one made") from None


class SshServer:
    def __init__(
        self,
        listener: Listener,
        data: Path,
        program: str | None = None,
        address: str = "",
        commands: Commands | None = None,
    ) -> None:
        """With no `program` it carries only frames. `address` is the TCP one, which visitors are shown for bots."""
        self.listener = listener
        self.key = host_key(data)
        self.sessions: set[SshSession] = set()
        self.connections: set[asyncssh.SSHServerConnection] = set()
        slots = {FOLDER_VARIABLE: str(data.absolute() / "slots")}
        self.fork_client = None if program is None else ForkClient(program, slots)
        self.address = address
        self.commands = commands
        self._acceptor: asyncssh.SSHAcceptor | None = None

    async def load_interface(self) -> None:
        """Raises `OSError` if visitors' interfaces cannot be started on this machine."""
        if self.fork_client is not None:
            await self.fork_client.ready()

    async def listen(self, bind: str | None, port: int) -> int:
        await self.load_interface()
        self._acceptor = await asyncssh.listen(
            bind or "",
            port,
            server_factory=lambda: _SshClientHandler(self),
            server_host_keys=[self.key],
            config=None,
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            gss_host=None,
            # asyncssh would drop logins at random from the tenth on. `admission` limits them, and says why it refuses.
            max_startups=None,
            max_auth_tries=None,  # each certificate in a visitor's agent is a try
            login_timeout=self.listener.settings.limits.login_seconds,
            keepalive_interval=self.listener.settings.limits.silence_seconds / 3,
            keepalive_count_max=2,
            tunnel=MeteredPort(self.listener),  # type: ignore[arg-type]  # it uses only `create_server`
        )
        return self._acceptor.get_port()

    async def close(self, patience: float = 0) -> None:
        """Visits have `patience` seconds to end by themselves."""
        if self._acceptor is not None:
            self._acceptor.close()
        await self._wait_for_clients(patience)
        for session in list(self.sessions):
            session.say_goodbye(self.listener.goodbye)
        # Clients hang up by themselves once their sessions end, which lets them show those last words.
        await self._wait_for_clients(1)
        for connection in list(self.connections):
            connection.abort()
        if self.fork_client is not None:
            await self.fork_client.close()

    async def _wait_for_clients(self, seconds: float) -> None:
        leaving = [asyncio.create_task(connection.wait_closed()) for connection in self.connections]
        if leaving:
            await asyncio.wait(leaving, timeout=seconds)


class _SshClientHandler(asyncssh.SSHServer):
    """One SSH connection. Any key is welcome, and so is none."""

    def __init__(self, server: SshServer) -> None:
        self._server = server
        self._sessions: set[SshSession] = set()
        self._offered_key: asyncssh.SSHKey | None = None
        self._signed_key: asyncssh.SSHKey | None = None
        self._skips_auth = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._peer = Peer(address_of(conn.get_extra_info("peername")))
        try:
            self._server.listener.admission.admit(self._peer)
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            self._server.connections.add(conn)

    def _refuse(self, refusal: Refusal) -> None:
        # Once the greeting under way has been sent, so that the client shows the reason.
        code = asyncssh.DISC_HOST_NOT_ALLOWED_TO_CONNECT
        asyncio.get_running_loop().call_soon(self._connection.disconnect, code, str(refusal))

    def connection_lost(self, exc: Exception | None) -> None:
        if self._connection in self._server.connections:
            self._server.connections.remove(self._connection)
            self._server.listener.admission.release(self._peer)

    def begin_auth(self, username: str) -> bool:
        self._skips_auth |= username == BOT_LOGIN
        return username != BOT_LOGIN

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool | Awaitable[bool]:
        if username == MEMBER_LOGIN and self._server.commands is not None:
            return self._accept_if_member(self._server.commands, key)
        return self._accept(key)

    async def _accept_if_member(self, commands: Commands, key: asyncssh.SSHKey) -> bool:
        return await commands.is_member(Caller(self._peer.address, key)) and self._accept(key)

    def _accept(self, key: asyncssh.SSHKey) -> bool:
        # Anyone can offer a public key. It is verified only if this very attempt is the one that succeeds.
        self._offered_key = key
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._offered_key = None
        return True  # in, with no question asked

    def auth_completed(self) -> None:
        # A client can offer a key under one login, and then get in under the bots' without having signed.
        key = self._signed_key = None if self._skips_auth else self._offered_key
        self._peer = replace(self._peer, key=None if key is None else key.get_fingerprint())
        try:
            self._server.listener.admission.check_ban(self._peer)
        except Refusal as refusal:
            self._refuse(refusal)

    def session_requested(self) -> SshSession:
        server = self._server
        if len(self._sessions) >= MAX_SESSIONS_EACH or len(server.sessions) >= server.listener.settings.limits.visitors:
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, "The night market is full just now.")
        session = SshSession(self, has_interface=server.fork_client is not None, commands=server.commands)
        self._sessions.add(session)
        server.sessions.add(session)
        return session

    async def connect_to_listener(self, guest: bool = False) -> socket.socket:
        ours, theirs = socket.socketpair()
        self._server.listener.serve(await Connection.over(ours), replace(self._peer, guest=guest))
        return theirs

    async def launch(self, pty: int, environment: dict[str, str], table: str) -> None:
        assert self._server.fork_client is not None
        login = self._connection.get_extra_info("username")
        arguments = {
            "name": "" if login in (GUEST_LOGIN, MEMBER_LOGIN) else login[:64],
            "address": self._server.address,
            "table": table,
        }
        environment = environment | slot_counts(self._server.listener.settings.limits)
        with await self.connect_to_listener(guest=self._peer.key is None) as connection:
            await self._server.fork_client.spawn(pty, connection, environment, arguments)

    def caller(self) -> Caller:
        return Caller(self._peer.address, self._signed_key)

    def forget(self, session: SshSession) -> None:
        self._sessions.discard(session)
        self._server.sessions.discard(session)

    def stalled_seconds(self) -> float:
        return self._server.listener.settings.limits.silence_seconds
