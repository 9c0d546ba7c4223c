"""A host with a process to itself: its ports, its announcement, what it prints, and how it stops."""

from __future__ import annotations

import asyncio
import errno
import ipaddress
import logging
import os
import shlex
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.messages import Message
from nightmarket.games.packs.folder import PackFolder
from nightmarket.net import ssh
from nightmarket.net.addresses import listening_addresses
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.client.connect import DEFAULT_PORT, DEFAULT_SSH_PORT, Address
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of
from nightmarket.net.discovery import Announcement, announce
from nightmarket.net.host import Host
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.league.source import League
from nightmarket.net.host.pack_watcher import PackWatcher
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host_process import HostAddresses

if TYPE_CHECKING:
    from nightmarket.net.ssh.commands import Commands

log = logging.getLogger(__name__)

PORTS_TRIED = 20
GOODBYE_SECONDS = 3  # for visitors' interfaces to end; with the SSH server's last second, the host stops within five


@dataclass(frozen=True)
class HostOptions:
    """A port of None is the default one or, if that is in use, the next that is free."""

    data: Path
    bind: str | None
    port: int | None
    ssh_port: int | None
    visitor_program: str | None  # None for no SSH
    limits: list[str]
    title: str | None  # what the LAN is told; None for no announcement
    is_child: bool = False  # of an interface: it reports in JSON, and stops when its input closes
    allows_plain_tcp: bool = False  # from beyond local networks


async def run_service(
    service: HostOptions, bots: Bots, packs: PackFolder, commands: Commands | None = None, league: League | None = None
) -> None:
    try:
        await _run(service, bots, packs, commands, league)
    except BadInput as error:
        if service.is_child and isinstance(message := str(error), Message):
            print(msgspec.json.encode(message.as_data()).decode(), flush=True)
        raise


async def _run(
    service: HostOptions, bots: Bots, packs: PackFolder, commands: Commands | None, league: League | None
) -> None:
    stop = _stop_signal(service.is_child)
    _allow_many_files()
    async with AsyncExitStack() as stack:
        settings = HostSettings.load(service.data / "host.toml", service.limits)
        settings.allows_plain_tcp = service.allows_plain_tcp
        host = Host(bots, packs.given, HostStore(service.data / "host.db"), settings, league)
        stack.push_async_callback(host.close)
        pack_watcher = PackWatcher(packs, host.table_manager)
        stack.push_async_callback(_cancel, asyncio.create_task(pack_watcher.watch()))
        await pack_watcher.first_offer()
        port = await _listen(host.listen, service.bind, service.port, DEFAULT_PORT, "--port", service.ssh_port)
        opened = HostAddresses(host.store.id, listening_addresses(service.bind), port)
        if commands is not None:
            stack.push_async_callback(commands.close)
            await commands.open()
        if service.visitor_program is not None:
            await _serve_ssh(service, host, opened, stack, commands)
        host.about = {"join": opened.join_line(), "ssh": opened.ssh_line(), "fingerprint": opened.fingerprint}
        if service.title is not None:
            announcing = asyncio.create_task(_announce(host, service.bind, opened, service.title))
            stack.push_async_callback(_cancel, announcing)
        greeting = msgspec.json.encode(opened).decode() if service.is_child else _greeting(opened, host, commands)
        print(greeting, flush=True)
        await stop.wait()
        await host.freeze()
        # Told by the host, a visitor's interface says goodbye in its own language before the SSH server has to.
        await asyncio.gather(host.close(), stack.aclose())


async def _serve_ssh(
    service: HostOptions, host: Host, opened: HostAddresses, stack: AsyncExitStack, commands: Commands | None
) -> None:
    """Where it cannot be done, say why, and leave the host to its TCP port."""
    if not ssh.can_serve():
        log.warning("SSH is off: serving it needs Linux or macOS. Players nearby can still join over TCP.")
        return
    from nightmarket.net.ssh.server import SshServer

    ssh_server = SshServer(host, service.data, service.visitor_program, str(opened.address), commands)
    stack.push_async_callback(ssh_server.close, GOODBYE_SECONDS)
    try:
        await ssh_server.load_interface()
    except OSError as error:
        log.warning("SSH is off: %s. Players nearby can still join over TCP.", cause_of(error))
        return
    opened.ssh_port = await _listen(ssh_server.listen, service.bind, service.ssh_port, DEFAULT_SSH_PORT, "--ssh-port")
    opened.fingerprint = ssh_server.key.get_fingerprint()
    host.ssh_port = opened.ssh_port
    ssh_server.address = str(opened.join_address)


def _greeting(opened: HostAddresses, host: Host, commands: Commands | None) -> str:
    address = opened.join_address
    ways = [opened.ssh_line(), opened.join_line(), f"nightmarket bot run steady --connect {shlex.quote(str(address))}"]
    lines = ["Night Market is open. To join:", *(f"  {way}" for way in ways if way)]
    is_loopback = ipaddress.ip_address(address.host).is_loopback
    if is_loopback:
        lines += [f"Only this machine can connect, since the host's address is {address.host}."]
    if host.settings.allows_plain_tcp:
        lines += [f"Plain TCP, on port {opened.port}, is open to every address, and is not encrypted."]
    else:
        lines += [f"Plain TCP, on port {opened.port}, is for local networks only."]
    if opened.ssh_port is not None:
        if address.ssh_user is None and not is_loopback:  # this address, being a local one, is of no use there
            elsewhere = Address("HOST", opened.ssh_port, "play")
            lines += [f"From other networks, connect to {elsewhere}, where HOST is this machine's public address."]
        lines += [f"SSH host key: {opened.fingerprint}"]
    if others := opened.addresses[1:]:
        lines += [f"This machine's other addresses: {', '.join(others)}"]
    for game, packs in host.table_manager.pack_library.names().items():
        lines += [f"Packs for {game}: {', '.join(packs)}"] * (len(packs) > 1)
    if host.table_manager.tables:
        lines += [f"Saved tables that go on: {len(host.table_manager.tables)}"]
    if commands is not None:
        lines += commands.greeting(opened.ssh_line() or "")
    return "\n".join([*lines, "Ctrl-C stops the host."])


def _stop_signal(on_end_of_input: bool) -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def ask_to_stop(*_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed already
            loop.call_soon_threadsafe(stop.set)

    def wait_for_parent() -> None:
        while os.read(0, 1024):
            pass
        ask_to_stop()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, ask_to_stop)
    if on_end_of_input:
        threading.Thread(target=wait_for_parent, daemon=True).start()
    return stop


def _allow_many_files() -> None:
    """The usual soft limit of 1,024 would refuse connections long before the host's own limit does."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65536) if hard > 0 else 10240), hard))


async def _listen(
    listen: Callable[[str | None, int], Awaitable[int]],
    bind: str | None,
    chosen: int | None,
    default: int,
    option: str,
    reserved: int | None = None,
) -> int:
    usual = [port for port in range(default, default + PORTS_TRIED) if port != reserved]
    ports = [*usual, 0] if chosen is None else [chosen]
    while True:
        port = ports.pop(0)
        try:
            return await listen(bind, port)
        except OSError as error:
            if not ports or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                where = f"port {port}" + (f" of {bind}" if bind else "")
                raise BadInput(
                    ConnectionReason.CANNOT_LISTEN(address=where, cause=cause_of(error), option=option)
                ) from None


async def _announce(host: Host, bind: str | None, opened: HostAddresses, title: str) -> None:
    try:
        await announce(bind, opened, _notices(host, title or socket.gethostname()))
    except (OSError, RuntimeError) as error:
        log.warning("This host is not announced on the LAN (%s); players must type its address.", cause_of(error))


async def _notices(host: Host, title: str) -> AsyncIterator[Announcement]:
    lobby, changed = host.table_manager.lobby, asyncio.Event()
    lobby.on_change = changed.set
    while True:
        changed.clear()
        tables = lobby.public_tables()
        game, free = (tables[0].options.setup.game.name, tables[0].free_seats()) if tables else ("", 0)
        people = sum(player.session is not None for player in host.players.present.values())
        yield Announcement(host.store.id, title, game, free, len(tables), people)
        await asyncio.sleep(1)  # a busy lobby changes far more often than it can be announced
        await changed.wait()


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task], timeout=1)
