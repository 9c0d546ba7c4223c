"""The client's check of a host's key, beside OpenSSH's on the same file and the same server."""

import asyncio
import hmac
import os
import shutil
import subprocess
from base64 import b64encode

import asyncssh
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy, Unreachable, connect
from tests.net.clients import WAIT

needs_openssh = pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH is not installed")

OWN, OTHER, AUTHORITY = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(3))
ECDSA = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
KEYS = {"own": OWN, "other": OTHER, "authority": AUTHORITY, "ecdsa": ECDSA}

# In each file, `name` is the host's, `own` is the key that it shows, and `other` is another.
BOTH_ACCEPT = {
    "empty": "",
    "known": "{name} {own}\n",
    "hashed": "{hashed} {own}\n",
    "second of two": "{name} {other}\n{name} {own}\n",
    "spaces, tabs and CRLF": "\r\n \t{name}\t{own}  a comment\r\n",
    "known among bad lines": "junk\n|1|x\n{name} {cut}\n# caf\xe9\n{name} {own} caf\xe9",
    "byte-order mark": "\xef\xbb\xbf{name} {own}\n",
    "another port": "[localhost]:1 {other}\n[localhost]:{port}0 {other}\n",
    "the machine's own sshd": "localhost {other}\n",
    "another host, cut off": "elsewhere {cut}\nelsew\n",
    "another hashed host, cut off": "{hashed_elsewhere:.45}\n{hashed_elsewhere} {cut}",
    "negated": "*,!{name} {other}\n",
    "a network is no pattern": "127.0.0.0/8 {other}\n",
    "commented out": "# {name} {other}\n#{hashed} {other}\n",
    "another key revoked": "@revoked * {other}\n{name} {own}\n",
    "revoked elsewhere": "@revoked elsewhere {own}\n",
    "an authority, but no certificate": "@cert-authority * {authority}\n",
}
BOTH_REFUSE = {
    "changed": "{name} {other}\n",
    "after a cut-off line": "elsewhere\n{name} {other}\n",
    "before a cut-off line": "{name} {other}\nelsewh",
    "Latin-1 comment line": "# caf\xe9\n{name} {other}\n",
    "Latin-1 comment after the key": "{name} {other} caf\xe9\n",
    "after an unknown marker": "@trusted elsewhere {own}\n{name} {other}\n",
    "after a bad hash": "|1|x {own}\n{name} {other}\n",
    "hashed": "{hashed} {other}\n",
    "in a list": "elsewhere,{name},there {other}\n",
    "star": "[local*]:* {other}\n",
    "question mark": "[l?calhost]:{port} {other}\n",
    "another host negated": "*,!elsewhere {other}\n",
    "capitals": "[LocalHost]:{port} {other}\n",
    "CRLF": "{name} {other}\r\n",
    "another type": "{name} {ecdsa}\n",
    "revoked": "@revoked {name} {own}\n",
    "revoked though known": "{name} {own}\n@revoked * {own}\n",
    "an authority is no host key": "@cert-authority {name} {own}\n{name} {other}\n",
}
# OpenSSH passes over these lines, and takes whatever key it is shown.
IN_DOUBT = {
    "key cut off": "{name} {cut}\n",
    "key missing": "{name}\n",
    "name cut off": "elsewhere,[localh",
    "hash cut off": "{hashed:.45}",
    "salt cut off": "{hashed:.20}",
    "hashed, key cut off": "{hashed} {cut}\n",
    "unknown type": "{name} ssh-future AAAA\n",
    "byte-order mark": "\xef\xbb\xbf{name} {other}\n",
    "UTF-16": "\xff\xfe{utf16}",
    "appended to a cut-off key": "elsewhere {cut}{name} {other}\n",
    "appended to a cut-off name": "elsew{name} {other}\n",
    "appended to a comment": "# mine{name} {other}\n",
    "hashed, appended to a whole line": "elsewhere {own} mine{hashed} {other}\n",
    "CR alone": "elsewhere {own}\r{name} {other}\r",
    "revocation cut off": "{name} {own}\n@revoked * {cut}\n",
    "marker misspelt": "{name} {own}\n@revoke * {own}\n",
    "revoked without the port": "@revoked localhost {own}\n",
}


def hashed(name):
    salt = bytes(range(20))
    return f"|1|{b64encode(salt).decode()}|{b64encode(hmac.digest(salt, name.encode(), 'sha1')).decode()}"


class Server(asyncssh.SSHServer):
    def begin_auth(self, username):
        return False


class Site:
    """An SSH server on loopback, and a `known_hosts` for its visitors."""

    def __init__(self, folder):
        self.file, self.told, self.servers = folder / "known_hosts", [], []

    async def serve(self, *keys):
        options = {"server_host_keys": [*keys], "process_factory": lambda process: process.exit(0), "encoding": None}
        self.servers.append(await asyncssh.listen("127.0.0.1", 0, server_factory=Server, **options))
        self.port = self.servers[-1].get_port()
        self.name = f"[localhost]:{self.port}"
        return self

    def write(self, template, path=None):
        fields = {label: key.export_public_key().decode().strip() for label, key in KEYS.items()}
        fields |= {"name": self.name, "port": self.port, "cut": fields["other"][:40]}
        fields |= {"hashed": hashed(self.name), "hashed_elsewhere": hashed("elsewhere")}
        fields["utf16"] = f"{self.name} {fields['other']}\r\n".encode("utf-16-le").decode("latin-1")
        (path or self.file).write_bytes(template.format(**fields).encode("latin-1"))

    async def visit(self, pin=None):
        address = Address.parse(f"ssh://play@LocalHost:{self.port}")
        await (await connect(address, HostKeyPolicy(self.file, self.told.append, pin))).hang_up()

    async def we_accept(self):
        try:
            await self.visit()
        except BadInput as error:
            if isinstance(error, Unreachable):
                raise
            return False
        return True

    async def openssh_accepts(self, checking="accept-new"):
        copy = shutil.copy(self.file, self.file.with_name("copy"))
        settings = [f"UserKnownHostsFile={copy}", "GlobalKnownHostsFile=/dev/null", f"StrictHostKeyChecking={checking}"]
        command = ["ssh", "-4", "-F", "/dev/null", "-oBatchMode=yes", *(f"-o{each}" for each in settings)]
        command += ["-p", str(self.port), "play@localhost", "true"]
        options = {"capture_output": True, "stdin": subprocess.DEVNULL, "timeout": WAIT}
        ended = await asyncio.to_thread(subprocess.run, command, **options)
        assert ended.returncode == 0 or b"Host key verification failed" in ended.stderr, ended.stderr
        return ended.returncode == 0


@pytest.fixture
async def site(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    (tmp_path / ".ssh").mkdir()
    site = await Site(tmp_path).serve(OWN)
    yield site
    for server in site.servers:
        server.close()


@needs_openssh
@pytest.mark.parametrize("case", BOTH_ACCEPT)
async def test_what_openssh_accepts_is_accepted_and_openssh_reads_what_is_added(site, case):
    site.write(BOTH_ACCEPT[case])
    before = site.file.read_bytes()
    assert (await site.openssh_accepts(), await site.we_accept()) == (True, True)
    assert site.file.read_bytes().startswith(before)
    if site.told:
        assert await site.openssh_accepts(checking="yes")
    await site.visit()
    assert len(site.told) == (site.file.read_bytes() != before)


@needs_openssh
@pytest.mark.parametrize("case", BOTH_REFUSE)
async def test_what_openssh_refuses_is_refused(site, case):
    site.write(BOTH_REFUSE[case])
    assert (await site.openssh_accepts(), await site.we_accept()) == (False, False)


@pytest.mark.parametrize("case", IN_DOUBT)
async def test_a_line_that_may_be_about_this_host_is_named_and_refuses(site, tmp_path, case):
    site.write(IN_DOUBT[case], tmp_path / ".ssh/known_hosts")
    with pytest.raises(BadInput, match=r"\.ssh/known_hosts:[12]"):
        await site.visit()
    assert not site.file.exists()


@needs_openssh
async def test_a_file_that_ssh_keygen_has_hashed_is_understood(site):
    site.write("elsewhere {own}\n[LOCALHOST]:{port} {other}\n")
    subprocess.run(["ssh-keygen", "-H", "-f", site.file], check=True, capture_output=True, timeout=WAIT)
    assert b"[" not in site.file.read_bytes()
    with pytest.raises(BadInput, match="known_hosts:2 has"):
        await site.visit()


@needs_openssh
@pytest.mark.parametrize("known", ["own", "ecdsa"])
async def test_a_host_with_several_keys_is_asked_for_the_known_one(site, known):
    await site.serve(OWN, ECDSA)
    site.write(f"{{name}} {{{known}}}\n")
    assert (await site.openssh_accepts(checking="yes"), await site.we_accept(), site.told) == (True, True, [])


@needs_openssh
@pytest.mark.parametrize(
    ("principal", "more", "accepted"),
    [
        ("localhost", "", True),
        ("elsewhere", "", False),
        ("localhost", "@revoked * {authority}\n", False),
        ("localhost", "@revoked * {own}\n", False),
    ],
)
async def test_a_certificate_is_checked_against_its_authority(site, principal, more, accepted):
    await site.serve((OWN, AUTHORITY.generate_host_certificate(OWN, "site", principals=[principal])))
    site.write("@cert-authority {name} {authority}\n" + more)
    assert (await site.openssh_accepts(checking="yes"), await site.we_accept(), site.told) == (accepted, accepted, [])


async def test_a_revocation_in_any_file_outweighs_a_remembered_key_and_a_pin(site, tmp_path):
    await site.visit()
    site.write("@revoked * {own}\n", tmp_path / ".ssh/known_hosts")
    for pin in (None, OWN.get_fingerprint()):
        with pytest.raises(BadInput, match="revokes"):
            await site.visit(pin)


async def test_an_unreadable_file_refuses_unless_the_key_is_given(site, tmp_path):
    (tmp_path / ".ssh/known_hosts").mkdir()  # unreadable even for root
    with pytest.raises(BadInput, match="cannot read it"):
        await site.visit()
    await site.visit(OWN.get_fingerprint())


async def test_a_key_that_cannot_be_remembered_is_refused(site, tmp_path):
    os.symlink(tmp_path / "gone/known_hosts", site.file)
    with pytest.raises(BadInput, match="cannot remember"):
        await site.visit()
    with pytest.raises(BadInput, match="no data folder"):
        await connect(Address("127.0.0.1", site.port, "play"))
