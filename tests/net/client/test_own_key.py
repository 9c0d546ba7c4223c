"""Which player a person is under `nightmarket join`, beside the real `ssh` with the same keys and settings."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import asyncssh
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy, Unreachable, connect
from nightmarket.net.client.ssh_config import DEFAULT_KEYS
from nightmarket.net.ssh.server import SshServer
from nightmarket.tui.screens.menu.lan import LocalPlayer
from tests.e2e.conftest import host_process, started, terminal  # noqa: F401
from tests.e2e.programs import NIGHTMARKET
from tests.net.client.test_host_keys import needs_openssh
from tests.net.clients import WAIT, until
from tests.net.ssh.test_logins import by_openssh

pytestmark = needs_openssh

KEYS = {name: asyncssh.generate_private_key("ssh-ed25519") for name in ("id_ed25519", "work", "spare")}
KEYS["id_ecdsa"] = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
KEYS["id_rsa"] = asyncssh.generate_private_key("ssh-rsa")


def openssh_default_keys():
    shown = subprocess.run(["ssh", "-G", "-F", os.devnull, "host"], capture_output=True, text=True, timeout=WAIT)
    return [line.rpartition("/")[2] for line in shown.stdout.splitlines() if line.startswith("identityfile ")]


class Home:
    """A person's home folder, and a host on loopback that notes which key each of their visits has."""

    def __init__(self, folder, front, port):
        self.folder, self.front, self.port = folder, front, port
        self.ssh, self.told, self.keys_seen = folder / ".ssh", [], []
        self.ssh.mkdir()

    def write_key(self, name, passphrase=None):
        options = {"rounds": 1, "ignore_few_rounds": True} if passphrase else {}
        KEYS[name].write_private_key(self.ssh / name, passphrase=passphrase, **options)
        KEYS[name].write_public_key(self.ssh / f"{name}.pub")
        (self.ssh / name).chmod(0o600)

    def configure(self, text, encoding="utf-8"):
        (self.ssh / "config").write_text(text.format(ssh=self.ssh, port=self.port, home=self.folder), encoding)

    async def join(self, address=None, may_prompt=False):
        address = Address.parse(address or f"ssh://127.0.0.1:{self.port}")
        player = LocalPlayer(self.folder / "data", "ann")
        with closing(await player.reach(address, self.told.append, may_prompt=may_prompt)) as client:
            return client.name

    async def ssh_in(self):
        """`ssh` looks for its default keys in the account's home whatever `HOME` is, so it is given these."""
        config = self.ssh / "config"
        text = config.read_text() if config.exists() else ""
        defaults = [] if "IdentityFile" in text else [f"-oIdentityFile={self.ssh / n}" for n in openssh_default_keys()]
        async with by_openssh(self.port, *defaults, config=config if text else os.devnull) as client:
            return (await client.hello("someone else", "human")).welcome["name"]


@pytest.fixture
async def home(venue, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    front, serve = SshServer(venue.host, tmp_path / "host"), venue.host.serve
    home = Home(tmp_path, front, await front.listen("127.0.0.1", 0))
    names = {key.get_fingerprint(): name for name, key in KEYS.items()}
    venue.host.serve = lambda connection, peer: (home.keys_seen.append(names.get(peer.key)), serve(connection, peer))
    yield home
    await front.close()


@pytest.fixture
async def agent(monkeypatch):
    """Gives a function that adds keys to an `ssh-agent` of the test's own."""
    if not shutil.which("ssh-agent"):
        pytest.skip("ssh-agent is not installed")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        path = Path(folder, "agent")
        with subprocess.Popen(["ssh-agent", "-D", "-a", path], stdout=subprocess.PIPE) as process:

            async def add(names):
                async with asyncssh.connect_agent(str(path)) as client:
                    for name in names:
                        await client.add_keys([KEYS[name]])

            await asyncio.to_thread(process.stdout.readline)
            await until(path.exists)
            monkeypatch.setenv("SSH_AUTH_SOCK", str(path))
            yield add
            process.terminate()


def test_the_default_keys_are_in_opensshs_order():
    assert tuple(name for name in openssh_default_keys() if name in DEFAULT_KEYS) == DEFAULT_KEYS


@pytest.mark.parametrize(
    ("files", "in_agent", "config", "expected"),
    [
        ("id_ed25519 id_ecdsa id_rsa", "", "", "id_rsa"),
        ("id_ed25519 id_ecdsa", "", "", "id_ecdsa"),
        ("id_rsa", "spare work", "", "spare"),
        ("id_rsa id_ed25519", "spare id_ed25519 id_rsa", "", "id_ed25519"),
        ("id_rsa work", "", "Host 127.*\n IdentityFile {ssh}/gone\n IdentityFile {ssh}/work", "work"),
        ("id_rsa work", "", "Host other\n IdentityFile {ssh}/work\nHost *\n IdentityFile {ssh}/id_rsa", "id_rsa"),
        ("id_rsa work", "", "Match user play\n IdentityFile {ssh}/work", "work"),
        ("work", "spare", "IdentityFile {ssh}/work", "spare"),
        ("work", "spare", "IdentityFile {ssh}/work\nIdentitiesOnly yes", "work"),
        ("work", "spare work", "IdentityFile {ssh}/work.pub\nIdentitiesOnly yes", "work"),
        ("id_ed25519", "spare", "IdentityAgent none", "id_ed25519"),
        ("id_ed25519", "spare", "IdentityAgent $SSH_AUTH_SOCK", "spare"),
    ],
)
async def test_one_person_is_one_player_under_ssh_and_join(home, agent, files, in_agent, config, expected):
    for name in files.split():
        home.write_key(name)
    await agent(in_agent.split())
    home.configure(config)
    assert (await home.join(), await home.ssh_in(), await home.join()) == ("ann", "ann", "ann")
    assert home.keys_seen == [expected] * 3


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("id_ecdsa.pub", KEYS["spare"].export_public_key(), "belongs to another key"),
        ("id_ecdsa", b"", "empty"),
        ("id_ecdsa", KEYS["id_ecdsa"].export_private_key()[:200], "damaged"),
    ],
    ids=["stale pub", "empty", "cut off"],
)
async def test_a_key_that_ssh_cannot_use_is_passed_over_in_words(home, file, content, cause):
    home.write_key("id_ecdsa")
    home.write_key("id_ed25519")
    (home.ssh / file).write_bytes(content)
    assert (await home.join(), await home.ssh_in()) == ("ann", "ann")
    assert home.keys_seen == ["id_ed25519"] * 2
    assert "id_ecdsa is not used" in home.told[0] and cause in home.told[0]


async def test_a_key_with_a_passphrase_is_asked_for_or_comes_from_the_agent(home, agent, monkeypatch):
    home.write_key("id_ed25519", "密語")
    with pytest.raises(BadInput, match=r"id_ed25519 has a passphrase.*ssh-add"):
        await home.join()
    answers = ["a", "b", "c", "wrong", "密語", ""]
    monkeypatch.setattr("getpass.getpass", lambda _prompt: answers.pop(0))
    with pytest.raises(BadInput, match="not its passphrase"):
        await home.join(may_prompt=True)
    await home.join(may_prompt=True)
    await home.join(may_prompt=True)
    assert "id_ed25519 is not used" in home.told[-1]
    await agent(["id_ed25519"])
    await home.join()
    assert home.keys_seen == ["id_ed25519", None, "id_ed25519"]


def test_join_asks_for_the_passphrase_at_the_terminal(host_process, terminal, tmp_path):  # noqa: F811
    Home(tmp_path, None, None).write_key("id_ed25519", "secret")
    command = [*NIGHTMARKET, "join", f"ssh://127.0.0.1:{host_process('--no-announce').ssh_port}", "--name", "Mei"]
    leaver, player = (terminal(command, HOME=str(tmp_path)) for _ in range(2))
    for each, keys in ((leaver, "\x03"), (player, "secret\r")):
        each.wait_for("Passphrase for")
        each.type(keys)
    assert leaver.wait_for_exit() != 0 and leaver.is_restored() and b"Traceback" not in leaver.output
    player.wait_for("Mei")
    assert b"secret" not in player.output and b"not used" not in player.output


async def test_someone_whose_client_now_offers_another_key_keeps_their_player(home):
    assert await home.join() == "ann"
    home.write_key("id_rsa")
    assert await home.join() == "ann"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
async def test_the_config_says_where_a_host_is_unless_the_address_does(home, encoding):
    home.configure(
        "Host market\r\n HostName 127.0.0.1\r\n Port {port}\r\nHost typed\n HostName 127.0.0.1\n Port 1", encoding
    )
    assert await home.join("ssh://market") == "ann"
    await home.join(f"ssh://typed:{home.port}")
    (line,) = (home.folder / "data/known_hosts").read_text().splitlines()
    assert line.startswith(f"[127.0.0.1]:{home.port} ")


async def test_the_config_runs_nothing(home):
    home.configure(
        'Match exec "touch {home}/ran"\n Port 1\nMatch sessiontype shell\n Port 1\nHost *\n Port {port}\n'
        " ProxyCommand touch {home}/ran\n PermitLocalCommand yes\n LocalCommand touch {home}/ran\n"
        " KnownHostsCommand touch {home}/ran\n RemoteCommand tmux\n ForwardAgent ${{UNSET}}\n Ciphers future\n"
    )
    assert await home.join("ssh://127.0.0.1") == "ann"
    await home.front.close()
    with pytest.raises(Unreachable, match=r"ProxyCommand .* are not used"):
        await home.join("ssh://127.0.0.1")
    assert not (home.folder / "ran").exists()


@pytest.mark.parametrize("name", ["[market]:{port}", "[127.0.0.1]:{port}", "alias"])
@pytest.mark.parametrize("is_revoked", [False, True])
async def test_the_config_cannot_get_a_changed_or_revoked_host_key_accepted(home, name, is_revoked):
    home.configure("HostName 127.0.0.1\nHostKeyAlias alias\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null")
    marker, key = ("@revoked ", home.front.key) if is_revoked else ("", KEYS["spare"])
    (home.ssh / "known_hosts").write_text(f"{marker}{name.format(port=home.port)} {key.export_public_key().decode()}")
    with pytest.raises(BadInput, match="revokes" if is_revoked else "listening in"):
        await home.join(f"ssh://market:{home.port}")


@pytest.mark.parametrize(
    ("config", "encoding", "cause"),
    [
        ("\nPort many", "utf-8", "line 2"),
        ("Port 99999", "utf-8", "Port 99999"),
        ("Include {ssh}/config", "utf-8", "recursion"),
        ("# café", "utf-16", "as UTF-8"),
    ],
)
async def test_a_config_that_cannot_be_used_is_named(home, config, encoding, cause):
    home.configure(config, encoding)
    with pytest.raises(BadInput, match=f"config: .*{cause}"):
        await connect(Address.parse("ssh://127.0.0.1"), HostKeyPolicy(None, print))
