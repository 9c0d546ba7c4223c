"""The SSH server: it lets anyone in, and gives each session an interface that is connected to the host."""

from __future__ import annotations

import asyncio
import os
import socket
from functools import partial
from pathlib import Path

import asyncssh

from nightmarket.games.errors import BadInput
from nightmarket.net.client import reason
from nightmarket.net.connection import Connection
from nightmarket.net.host import Host
from nightmarket.net.host.gate import Peer
from nightmarket.net.ssh.spawner import Spawner
from nightmarket.net.ssh.terminal import TerminalSession

MAX_VISITORS = 200
MAX_SESSIONS_EACH = 4
LOGIN_SECONDS = 60
GUEST_LOGIN = "play"


def host_key(data: Path) -> asyncssh.SSHKey:
    """The host's key, made on first use and kept, so that visitors' clients go on trusting it."""
    path = data / "ssh_host_ed25519_key"
    try:
        if not path.exists():
            data.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(".new")
            with open(draft, "wb", opener=partial(os.open, mode=0o600)) as file:
                file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise BadInput(f"{path}: cannot keep the SSH host key there ({reason(error)}); try another --data") from None
    except asyncssh.KeyImportError:
        raise BadInput(f"{path}: not an SSH key; restore it, or delete it to have a new one made") from None


class SshFront:
    def __init__(self, host: Host, data: Path, program: str, address: str) -> None:
        """`address` is the host's TCP address, which visitors are shown for their bots."""
        self._address = address
        self.key = host_key(data)
        self.sessions: set[TerminalSession] = set()
        self.connections: set[asyncssh.SSHServerConnection] = set()
        self._host = host
        self._spawner = Spawner(program)
        self._acceptor: asyncssh.SSHAcceptor | None = None

    async def listen(self, bind: str | None, port: int) -> int:
        await self._spawner.ready()
        self._acceptor = await asyncssh.listen(
            bind or "",
            port,
            server_factory=lambda: _Visitor(self),
            server_host_keys=[self.key],
            config=None,
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            gss_host=None,
            login_timeout=LOGIN_SECONDS,
            keepalive_interval=15,
            backlog=256,
        )
        return self._acceptor.get_port()

    async def launch(self, peer: Peer, name: str, pty: int, environment: dict[str, str]) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._host.serve(await Connection.over(ours), peer)
            await self._spawner.spawn(pty, theirs, environment, {"name": name, "address": self._address})

    async def close(self) -> None:
        if self._acceptor is not None:
            self._acceptor.close()
        for session in list(self.sessions):
            session.end("The host has stopped. Thanks for playing.", 0)
        # Clients hang up by themselves once their sessions end, which lets them show those last words.
        leaving = [asyncio.create_task(connection.wait_closed()) for connection in self.connections]
        if leaving:
            await asyncio.wait(leaving, timeout=1)
        for connection in list(self.connections):
            connection.abort()
        await self._spawner.close()


class _Visitor(asyncssh.SSHServer):
    """One SSH connection. Any key is welcome, and so is none."""

    def __init__(self, front: SshFront) -> None:
        self._front = front
        self._sessions: set[TerminalSession] = set()
        self._offered_key: str | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._front.connections.add(conn)

    def connection_lost(self, exc: Exception | None) -> None:
        self._front.connections.discard(self._connection)

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # Anyone can offer a public key. It is verified only if this very attempt is the one that succeeds.
        self._offered_key = key.get_fingerprint()
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._offered_key = None
        return True  # in, with no question asked

    def auth_completed(self) -> None:
        self._peer = Peer(
            self._connection.get_extra_info("peername")[0], self._offered_key, guest=self._offered_key is None
        )

    def session_requested(self) -> TerminalSession:
        if len(self._sessions) >= MAX_SESSIONS_EACH or len(self._front.sessions) >= MAX_VISITORS:
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, "The night market is full just now.")
        login = self._connection.get_extra_info("username")
        name = "" if login == GUEST_LOGIN else login[:64]
        session = TerminalSession(partial(self._front.launch, self._peer, name), self._forget)
        self._sessions.add(session)
        self._front.sessions.add(session)
        return session

    def _forget(self, session: TerminalSession) -> None:
        self._sessions.discard(session)
        self._front.sessions.discard(session)
