"""Where a host takes plain TCP, and from which tokens."""

import asyncio
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import asyncssh
import pytest

from nightmarket.net.protocol.ssh import SUBSYSTEM
from tests.e2e.programs import NIGHTMARKET, WAIT, HostProcess
from tests.net.clients import Client
from tests.net.host.test_identity import refused_over_tcp

PUBLIC, PRIVATE = "203.0.113.5", "192.168.7.5"


async def hello_over_ssh(host, **keys):
    options = {"username": "play", "client_keys": None, "known_hosts": None, "config": None, "agent_path": None}
    async with asyncssh.connect("127.0.0.1", host.ssh_port, password="", **options) as connection:
        writer, reader, _ = await connection.open_session(subsystem=SUBSYSTEM, encoding=None)
        return (await Client(reader, writer).hello("ann", **keys)).welcome


async def test_a_token_given_over_ssh_works_only_there_also_after_a_restart(venue):
    with closing(HostProcess()) as host:
        token = (await hello_over_ssh(host))["token"]
    with closing(HostProcess()) as host:
        venue.port = host.port
        assert await refused_over_tcp(venue, token) == "needs_ssh"
        assert (await hello_over_ssh(host, token=token))["token"] == token


async def test_a_token_of_plain_tcp_moves_to_ssh_and_not_back(venue):
    with closing(HostProcess()) as host:
        venue.port = host.port
        token = (await venue.player("bo")).welcome["token"]
        assert (await hello_over_ssh(host, token=token))["name"] == "bo"
        assert await refused_over_tcp(venue, token) == "needs_ssh"


async def report_answers(bind, *options):
    """Runs in a network namespace of its own. Prints a host's greeting, and its answer to each kind of address."""
    command = [*NIGHTMARKET, "host", "--no-announce", f"--bind={bind}", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as host:
        try:
            for line in host.stdout:
                print(line, end="")
                if "Ctrl-C" in line:
                    break
            for source in (PUBLIC, PRIVATE):
                client = Client(*await asyncio.open_connection(bind, 7420, local_addr=(source, 0)))
                client.send("hello", protocol=1, name=source, kind="bot")
                answer = await client.receive()
                print(f"{source} gets {answer.get('code', answer['type'])}: {answer.get('message')}")
        finally:
            host.terminate()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([PUBLIC], rf"(?s)join ssh://play@{PUBLIC}:2222.*{PUBLIC} gets needs_ssh: .* ssh://play@{PUBLIC}:2222 "),
        ([PRIVATE], rf"{PUBLIC} gets needs_ssh: .* ssh://play@HOST:2222 "),
        ([PUBLIC, "--no-ssh"], rf"{PUBLIC} gets needs_ssh: .* no SSH"),
        ([PUBLIC, "--no-ssh", "--allow-plain-tcp"], rf"{PUBLIC} gets welcome"),
    ],
)
def test_plain_tcp_is_for_local_addresses_unless_it_is_allowed(arguments, expected):
    if subprocess.run("unshare -rn ip link set lo up", shell=True, capture_output=True).returncode:
        pytest.skip("needs a network namespace")
    script = f'ip link set lo up && ip addr add {PUBLIC} dev lo && ip addr add {PRIVATE} dev lo && exec "$@"'
    command = ["unshare", "-rn", "sh", "-c", script, "sh", sys.executable, "-m", __name__, *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=2 * WAIT)
    assert re.search(expected, done.stdout), done.stdout + done.stderr
    assert f"{PRIVATE} gets welcome" in done.stdout


if __name__ == "__main__":
    asyncio.run(report_answers(*sys.argv[1:]))
