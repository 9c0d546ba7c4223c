"""The traps of serving strangers a terminal."""

import asyncio
import contextlib
import os
import re
import stat
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import asyncssh
import pytest

from nightmarket.net.admission.settings import Limits
from nightmarket.net.ssh import session
from nightmarket.net.ssh.server import MAX_SESSIONS_EACH, SshServer, host_key
from tests.net.clients import WAIT, until


@pytest.fixture
async def front(venue, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("SERVER_SECRET", "hunter2")
    front = SshServer(venue.host, tmp_path, "echo_visitor:visit", f"127.0.0.1:{venue.port}")
    front.port = await front.listen("127.0.0.1", 0)
    yield front
    await front.close()


def dial(front, **options):
    defaults = {"username": "play", "client_keys": None, "known_hosts": None, "config": None, "agent_path": None}
    return asyncssh.connect("127.0.0.1", front.port, password="", **defaults | options)


async def read_until(process, text):
    return await asyncio.wait_for(process.stdout.readuntil(text), WAIT)


async def visit(connection, **options):
    process = await connection.create_process(
        **{"term_type": "xterm-256color", "term_size": (80, 24), "encoding": None} | options
    )
    process.greeting = (await read_until(process, b"ready;")).decode()
    process.pid = int(re.search(r"pid=(\d+)", process.greeting)[1])
    return process


def has_ended(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def test_the_host_key_is_made_once_and_kept_private(tmp_path):
    assert host_key(tmp_path).get_fingerprint() == host_key(tmp_path).get_fingerprint()
    (path,) = tmp_path.iterdir()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_the_terminal_is_the_visitors_not_the_servers(front):
    async with dial(front) as connection:
        process = await visit(connection, term_type="vt100", env={"LANG": "zh_TW.UTF-8", "TEXTUAL_LOG": "/tmp/x"})
        assert "('TERM', 'vt100')" in process.greeting
        assert "zh_TW.UTF-8" in process.greeting
        assert not re.search("COLORTERM|hunter2|TEXTUAL_LOG", process.greeting)


async def test_resizes_arrive_within_bounds(front):
    async with dial(front) as connection:
        process = await visit(connection, term_size=(0, 0))
        assert "size=80x24;" in process.greeting
        process.change_terminal_size(120, 40)
        await read_until(process, b"size=120x40;")
        process.change_terminal_size(60000, 60000)
        await read_until(process, b"size=400x150;")


async def test_keys_reach_the_interface_as_they_were_sent(front):
    async with dial(front) as connection:
        process = await visit(connection)
        process.stdin.write(b"\x1b[[B")
        assert await read_until(process, b">") == b"<\x1b[[B>"


async def test_no_pty_and_commands_are_refused_in_words(front, tmp_path):
    async with dial(front) as connection:
        plain = await connection.run(timeout=WAIT)
        assert (plain.exit_status, "ssh -t" in plain.stdout) == (2, True)
        command = await connection.run(f"touch {tmp_path}/made", term_type="xterm", timeout=WAIT)
        assert command.exit_status == 2
        assert not (tmp_path / "made").exists()


async def test_there_are_no_files_and_no_forwarding(front, venue):
    async with dial(front) as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.start_sftp_client()
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_connection("127.0.0.1", venue.port)


async def test_one_connection_gets_only_a_few_sessions(front):
    async with dial(front) as connection:
        for _ in range(MAX_SESSIONS_EACH):
            await visit(connection)
        with pytest.raises(asyncssh.ChannelOpenError):
            await visit(connection)


async def test_a_crash_gives_back_a_title_that_the_interface_had_changed(front):
    async with dial(front) as connection:
        crashing = await visit(connection)
        crashing.stdin.write(b"T")
        await read_until(crashing, b"<T>")
        crashing.stdin.write(b"!")
        assert (await crashing.wait(timeout=WAIT)).stdout.startswith(b"\x1b]2;\x1b\\\x1b[23;2t" + session.RESTORE)


async def test_a_crash_restores_the_terminal_tells_no_secret_and_spares_the_others(front):
    async with dial(front) as connection:
        crashing, other = await visit(connection), await visit(connection)
        crashing.stdin.write(b"!")
        ending = await crashing.wait(timeout=WAIT)
        assert ending.stdout.startswith(session.RESTORE)
        assert b"secret" not in ending.stdout
        other.stdin.write(b"a")
        await read_until(other, b"<a>")


async def test_interfaces_end_when_their_visitors_vanish(front):
    connections = [await dial(front) for _ in range(8)]
    pids = [(await visit(connection)).pid for connection in connections]
    for connection in connections:
        connection.abort()
    await until(lambda: all(map(has_ended, pids)) and not front.sessions)


@pytest.mark.parametrize("window", [4096, 2**32 - 1])
async def test_a_visitor_who_stops_reading_is_dropped(front, window):
    front.listener.settings.limits = Limits(silence_seconds=0.3)
    pumps = []

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", front.port)
        pumps.extend([asyncio.create_task(pump(reader, far_writer)), asyncio.create_task(pump(far_reader, writer))])

    async def pump(reader, writer):
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as proxy:
        through_proxy = type("Proxy", (), {"port": proxy.sockets[0].getsockname()[1]})
        connection = await dial(through_proxy)
        process = await visit(connection, window=window)
        pumps[1].cancel()
        process.stdin.write(b"~")
        await until(lambda: not front.connections and has_ended(process.pid))
        connection.abort()


async def test_only_a_key_that_signed_is_an_identity(front, venue, monkeypatch):
    peers, serve = [], venue.host.serve
    monkeypatch.setattr(venue.host, "serve", lambda connection, peer: (peers.append(peer), serve(connection, peer)))
    own, borrowed = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    (forged,) = asyncssh.load_keypairs([asyncssh.generate_private_key("ssh-ed25519")])
    forged.public_data = borrowed.public_data
    for keys in ([own], [forged], None):
        async with dial(front, client_keys=keys) as connection:
            await visit(connection)
    assert [(peer.address, peer.key) for peer in peers] == [
        ("127.0.0.1", own.get_fingerprint()),
        ("127.0.0.1", None),
        ("127.0.0.1", None),
    ]


@pytest.mark.parametrize("is_noticed", [True, False])
async def test_visitors_are_served_after_the_fork_server_dies(front, is_noticed):
    async with dial(front) as connection:
        first = await visit(connection)
        fork_server = int(re.search(r"PPid:\s*(\d+)", Path(f"/proc/{first.pid}/status").read_text())[1])
        os.kill(fork_server, 9)
        await until(lambda: not Path(f"/proc/{fork_server}").exists())
        if not is_noticed:
            front.fork_client._process = SimpleNamespace(returncode=None, kill=Mock(), wait=AsyncMock())
        assert (await visit(connection)).pid != first.pid


async def test_a_code_reaches_the_interface(front):
    async with dial(front) as connection:
        assert "'table': 'ABC-234'" in (await visit(connection, command="ABC-234")).greeting


async def test_ssh_and_tcp_connections_are_counted_together(front, venue):
    front.listener.settings.limits = Limits(connections_per_address=1)
    async with dial(front):
        assert (await (await venue.stranger()).expect("error"))["code"] == "too_many_connections"
        with pytest.raises(asyncssh.Error, match="Too many connections"):
            await dial(front)
    await until(lambda: not front.connections)
    await venue.player("ann")


async def test_visitors_are_limited_and_a_key_can_be_banned(front):
    key = asyncssh.generate_private_key("ssh-ed25519")
    front.listener.settings.limits, front.listener.settings.banned_keys = Limits(visitors=1), {key.get_fingerprint()}
    with pytest.raises(asyncssh.Error):
        await visit(await dial(front, client_keys=[key]))
    async with dial(front) as connection:
        await visit(connection)
        with pytest.raises(asyncssh.ChannelOpenError, match="full"):
            await visit(connection)


@pytest.mark.parametrize(("limits", "sent"), [({"login_bytes": 2000}, 3000), ({"login_seconds": 0.1}, 0)])
async def test_time_and_bytes_before_login(venue, tmp_path, limits, sent):
    venue.host.settings.limits = Limits(**limits)
    front = SshServer(venue.host, tmp_path)
    reader, writer = await asyncio.open_connection("127.0.0.1", await front.listen("127.0.0.1", 0))
    writer.write(b"SSH-2.0-test\r\n" + (30_000).to_bytes(4, "big") + bytes(sent))
    with contextlib.suppress(ConnectionError):
        await asyncio.wait_for(reader.read(), WAIT)
    await until(lambda: not front.connections)
    writer.close()
    await front.close()
