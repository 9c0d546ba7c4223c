"""A member's week at a real host, with the stock `ssh` and the sandbox."""

import json
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing

import asyncssh
import pytest

from tests.e2e.programs import WAIT, HostProcess, all_ended, family_of, nightmarket
from tests.net.client.test_host_keys import needs_openssh
from tests.sandboxing import needs_sandbox

pytestmark = [needs_openssh, needs_sandbox]

BOT = """\
import os
from nightmarket import Bot

class Mine(Bot):
    def decide(self, view, legal):
        {}
        return legal[0]
"""


@pytest.fixture
def league(tmp_path):
    lines = []
    for name in ("ann", "bo", "eve"):
        (key := asyncssh.generate_private_key("ssh-ed25519")).write_private_key(tmp_path / name)
        (tmp_path / name).chmod(0o600)
        lines.append(f"{key.export_public_key().decode().strip()} {name}\r\n")
    (tmp_path / "members.keys").write_text("".join(lines[:2]), encoding="utf-8-sig")
    (file := tmp_path / "autumn.toml").write_text(
        'game = "merchants"\nplayers = 3\nmembers = "members.keys"\nsandbox = false\n[limits]\nupload_mb = 1\n'
    )
    return file


def ssh_line(host, key, command):
    return [*map(str, host.ssh_command("-i", key, "-o", "IdentitiesOnly=yes")), *command.split()]


def test_from_a_first_try_to_the_standings_and_the_logs(league, tmp_path, capfd):
    def ssh(name, command, sent=b""):
        sent = sent.encode() if isinstance(sent, str) else sent
        done = subprocess.run(ssh_line(host, tmp_path / name, command), input=sent, capture_output=True, timeout=120)
        said = (done.stdout + done.stderr * bool(done.returncode)).decode()
        assert str(tmp_path) not in said and "\x1b" not in said and sys.prefix not in said
        return done.returncode, said

    data = tmp_path / "data"
    with closing(HostProcess("--league", league, "--data", data)) as host:
        assert "league submit < my_bot.py" in host.printed
        status, said = ssh("eve", "league submit", BOT.format("pass"))
        assert (status, "ssh-ed25519 AAAA" in said) == (2, True)
        assert ssh("ann", "league submit", b"#" * 8_000_000) == (
            2,
            "nightmarket: an upload has 1 MB at most; send only what the bot needs\n",
        )

        prying = f"print('\\x1b[2Jann sees the keys:', os.path.exists({str(tmp_path / 'members.keys')!r}))"
        status, said = ssh("ann", "league submit", BOT.format(prying))
        assert (status, "version 1 of ann" in said) == (0, True), said
        status, said = ssh("ann", "league submit", BOT.format("1 / 0"))
        assert status == 1
        assert "my_bot.py, line 6" in said and "Version 1 of ann plays on" in said

        (folder := tmp_path / "bo's bot").mkdir()
        (folder / "main.py").write_text(BOT.format("print(open('motto.txt').read())"))
        (folder / "motto.txt").write_text("bo's secret")
        with tarfile.open(tmp_path / "bo.tgz", "w:gz") as archive:
            archive.add(folder, folder.name)
        shutil.rmtree(folder)
        assert ssh("bo", "league submit --archive", (tmp_path / "bo.tgz").read_bytes())[0] == 0

        run = nightmarket("league", "run", league, "--games", 3, "--workers", 1, "--data", data)
        assert run.returncode == 0, run.stderr
        results = json.loads(ssh("ann", "league results --json")[1])
        assert {row["name"]: row["games"] for row in results["standings"]} == {"steady": 3, "ann": 3, "bo": 3}
        assert "bo v1" in ssh("ann", "league results")[1]
        anns, bos = ssh("ann", "league logs")[1], ssh("bo", "league logs")[1]
        assert "ann sees the keys: False" in anns and "bo's secret" not in anns
        assert "bo's secret" in bos and "ann" not in bos
    logged = capfd.readouterr().err
    assert "ann, from 127.0.0.1, submitted version 1" in logged
    assert "submitted a bot that failed" in logged and "Traceback" not in logged


def test_a_host_stops_during_a_check_and_leaves_nothing_behind(league, tmp_path):
    (hanging := tmp_path / "hanging.py").write_text("import time\ntime.sleep(60)\n")
    with closing(HostProcess("--league", league, "--data", tmp_path / "data")) as host, hanging.open() as sent:
        command = ssh_line(host, tmp_path / "ann", "league submit")
        with subprocess.Popen(command, stdin=sent, stderr=subprocess.PIPE, text=True) as ssh:
            assert "Checking" in ssh.stderr.readline()
            family = family_of(host.process)
            host.process.terminate()
            assert (host.process.wait(WAIT), ssh.wait(WAIT)) == (0, 2)
    assert all_ended(family)
    assert not list((tmp_path / "data/leagues/autumn/uploads").iterdir())
