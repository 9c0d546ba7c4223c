"""The real commands, without what Windows lacks."""

import asyncio
import os
import re
from pathlib import Path

import pytest

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.packs.folder import PackFolder
from nightmarket.net import host_service
from nightmarket.net.client.connect import Address, connect, greet
from nightmarket.net.client.connection_reasons import cause_of
from tests.e2e.programs import NIGHTMARKET, nightmarket
from tests.net.clients import until

HERE = Path(__file__).parent


@pytest.fixture
def like_windows(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(HERE / "like_windows"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONWARNDEFAULTENCODING", "1")


def test_a_host_goes_on_without_ssh_and_is_joined(like_windows, host_process, terminal, capfd):
    host = host_process("--no-announce")
    assert host.ssh_port is None
    assert "SSH is off: serving it needs Linux or macOS" in capfd.readouterr().err
    player = terminal([*NIGHTMARKET, "join", host.address, "--name", "ann"])
    player.wait_for("Welcome to Night Market, ann")
    player.type("\x03")
    assert player.wait_for_exit() == 0
    host.process.terminate()
    assert host.process.wait(40) == 0


def test_a_solo_game_is_played_and_a_match_hosted(like_windows, terminal):
    player = terminal([*NIGHTMARKET, "play", "pawnshop"])
    player.wait_for("Your turn")
    player.type("q")
    player.wait_for("Leave (the|this)")
    player.type("y")
    player.wait_for("Host a match")
    player.type("h")
    player.wait_for("nightmarket join 127")
    assert "ssh -p" not in player.text
    player.type("\x03")
    assert player.wait_for_exit() == 0


def test_a_record_is_replayed(like_windows):
    record = min((HERE.parent / "records").rglob("*.json"))
    assert '"over"' in nightmarket("replay", "--json", record).stdout


@pytest.mark.parametrize("command", ["tournament run friday.toml", "bot check steady"])
def test_tournaments_say_that_they_cannot_run(like_windows, command):
    done = nightmarket(*command.split())
    assert done.returncode == 2
    assert re.fullmatch(r"nightmarket: .* Linux or macOS; .*\n", done.stderr)


def test_commands_print_under_a_narrow_charset():
    done = nightmarket("bot", "check", "--help", env=os.environ | {"PYTHONIOENCODING": "latin-1"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "PROGRAM" in done.stdout


async def test_a_host_goes_on_when_visitors_interface_cannot_load(tmp_path, monkeypatch, capsys, caplog):
    stop, printed = asyncio.Event(), []
    monkeypatch.setattr(host_service, "_stop_signal", lambda _is_child: stop)
    monkeypatch.setattr(host_service, "_allow_many_files", lambda: None)
    wanted = host_service.HostOptions(tmp_path, "127.0.0.1", 0, 0, "no_such_module:run", [], None)
    running = asyncio.create_task(host_service.run_service(wanted, HostedBots(), PackFolder(wanted.data)))
    await until(lambda: printed.append(capsys.readouterr().out) or "Ctrl-C" in "".join(printed))
    connection = await connect(Address.parse(re.search(r"join (127\S+)", "".join(printed))[1]))
    assert (await greet(connection, "ann", "human"))["name"] == "ann"
    assert "SSH is off: the interface for SSH visitors did not load" in caplog.text
    connection.close()
    stop.set()
    await running


def test_a_windows_socket_error_keeps_its_own_words():
    assert cause_of(OSError(10048, "the address is taken")) == "the address is taken"
