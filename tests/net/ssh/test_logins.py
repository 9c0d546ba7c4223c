"""Logging in: many at once, as a bot, and to a host whose key file is not as it was."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager

import asyncssh
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.ssh.server import SshServer, host_key
from tests.net.client.test_host_keys import needs_openssh
from tests.net.clients import WAIT, Client, until
from tests.net.ssh.test_server import dial, front, visit  # noqa: F401


@asynccontextmanager
async def by_openssh(port, *options, login="play", config=os.devnull):
    """A client whose frames the real `ssh` carries, in batch mode."""
    settings = ("BatchMode=yes", "StrictHostKeyChecking=no", f"UserKnownHostsFile={os.devnull}", "LogLevel=ERROR")
    command = ["ssh", "-F", config, *(f"-o{each}" for each in settings), *options, "-p", port]
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(
        *map(str, command), "-s", f"{login}@127.0.0.1", "nightmarket", **pipes
    )
    try:
        yield Client(process.stdout, process.stdin)
    finally:
        process.stdin.close()
        await asyncio.wait_for(process.wait(), WAIT)


async def test_sixty_can_be_logging_in_at_once(front):  # noqa: F811
    arrivals = [await asyncio.open_connection("127.0.0.1", front.port) for _ in range(60)]
    greetings = [await asyncio.wait_for(reader.readline(), WAIT) for reader, _ in arrivals]
    assert [greeting[:8] for greeting in greetings] == [b"SSH-2.0-"] * 60
    async with dial(front) as connection:
        await visit(connection)
    for _, writer in arrivals:
        writer.close()


async def test_visitors_wait_while_the_fork_server_is_behind(front):  # noqa: F811
    connections = await asyncio.gather(*(dial(front) for _ in range(30)))
    fork_server = front.fork_client._process.pid
    os.kill(fork_server, signal.SIGSTOP)
    try:
        visits = asyncio.gather(*(visit(connection) for connection in connections for _ in range(4)))
        await until(lambda: visits.done() or sum(each._fd is not None for each in front.sessions) == 120)
    finally:
        os.kill(fork_server, signal.SIGCONT)
    assert len({process.pid for process in await visits}) == 120
    for connection in connections:
        connection.abort()


@needs_openssh
@pytest.mark.parametrize("has_key", [True, False])
async def test_a_bot_is_a_player_of_its_own_with_its_owners_key_or_none(front, tmp_path, has_key):  # noqa: F811
    asyncssh.generate_private_key("ssh-ed25519").write_private_key(key := tmp_path / "key")
    key.chmod(0o600)
    owners = ("-oIdentityAgent=none", "-i", key)
    bots = owners if has_key else ("-oIdentityAgent=none", "-oIdentityFile=none")
    async with by_openssh(front.port, *owners) as owner:
        await owner.hello("ann", "human")
        async with by_openssh(front.port, *bots, login="bot") as bot:
            assert (await bot.hello("robot")).welcome["name"] == "robot"
        async with by_openssh(front.port, *bots, login="bot") as again:
            assert (await again.hello("", token=bot.welcome["token"])).welcome["name"] == "robot"
        assert await owner.catch_up() == []


async def test_a_key_offered_under_another_login_does_not_become_a_bots(front, venue, monkeypatch):  # noqa: F811
    peers, serve = [], venue.host.serve
    monkeypatch.setattr(venue.host, "serve", lambda connection, peer: (peers.append(peer), serve(connection, peer)))
    (unsigned,) = asyncssh.load_keypairs([asyncssh.generate_private_key("ssh-ed25519")])

    class ChangesLogin(asyncssh.SSHClient):
        def connection_made(self, conn):
            def change_login(_data):
                conn._username = "bot"
                raise ValueError("cannot sign")

            unsigned.sign = change_login

    async with dial(front, client_keys=[unsigned], client_factory=ChangesLogin) as connection:
        assert "'name': 'bot'" in (await visit(connection)).greeting
    assert [peer.key for peer in peers] == [None]


async def test_a_stale_pub_beside_the_hosts_key_is_ignored(venue, tmp_path):
    key = host_key(tmp_path)
    asyncssh.generate_private_key("ssh-ed25519").write_public_key(tmp_path / "ssh_host_ed25519_key.pub")
    server = SshServer(venue.host, tmp_path)
    port = await server.listen("127.0.0.1", 0)
    assert (await asyncssh.get_server_host_key("127.0.0.1", port, config=None)).public_data == key.public_data
    await server.close()


def test_a_host_key_that_cannot_be_used_is_named_and_kept(tmp_path):
    key, path = host_key(tmp_path), tmp_path / "ssh_host_ed25519_key"
    whole = path.read_bytes()
    lines = whole.splitlines(keepends=True)
    damaged = [b"", b"\n", bytes(400), whole[:200], key.export_public_key()]
    damaged += [b"".join(lines[:at] + lines[at + 1 :]) for at in range(len(lines))]
    cases = dict.fromkeys(damaged, "not an SSH key") | {key.export_private_key("pkcs8-pem", "secret"): "passphrase"}
    for content, cause in cases.items():
        path.write_bytes(content)
        with pytest.raises(BadInput, match=f"ssh_host_ed25519_key: .*{cause}"):
            host_key(tmp_path)
        assert path.read_bytes() == content
