"""Every command that takes a `BOT`, with every kind of `BOT`."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.cli.commands import app
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, connect, greet
from nightmarket.net.host import Host
from nightmarket.tournaments.cluster.bundle import files_to_send, pack_files, portable, unpack_files
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run.runner import check_entrants_start
from tests.ai.test_network_client import open_table, play_out, until
from tests.tournaments.helpers import cli, play, stored, write_file

# Each writes down the setting that it was given, as its language has it, at the end of each game.
PYTHON = """\
import os
from nightmarket import Bot

class Mine(Bot):
    def __init__(self, pick: int = 0):
        self.pick = pick

    def decide(self, view, legal):
        assert os.path.exists(NEEDED)
        return self.rng.choice(legal)

    def finish(self, result):
        with open(os.environ["SEEN"], "a") as seen:
            print(repr(self.pick), file=seen)
"""
JSON_LINES = """\
import json, os, random, sys
print(json.dumps({"type": "hello", "protocol": 1, "name": "lines", "kind": "bot", "pongs": True}), flush=True)
for frame in map(json.loads, sys.stdin):
    if frame["type"] == "start":
        pick, rng = frame["settings"].get("pick", 0), random.Random(frame["seed"])
    elif frame["type"] == "ask":
        move = rng.choice(frame["legal"])
        print(json.dumps({"type": "move", "table": frame["table"], "ask": frame["ask"], "move": move}), flush=True)
    elif frame["type"] == "ping":
        print(json.dumps({"type": "pong", "id": frame["id"]}), flush=True)
    elif frame["type"] == "result":
        with open(os.environ["SEEN"], "a") as seen:
            print(repr(pick), file=seen)
"""
FILES = {
    "mine.py": PYTHON.replace("NEEDED", "'mine.py'"),
    "snake/main.py": PYTHON.replace("NEEDED", "'bot.toml'"),
    "snake/bot.toml": 'bot = "main.py:Mine:pick=5"',
    "lines/program": JSON_LINES,
    "lines/bot.toml": 'command = ["{python}", "-S", "program"]\nframes = "json"',
}
OWN = ["mine.py:pick=1", "snake:pick=2", "lines:pick=3"]
KINDS = ["steady:bluff=0.5", *OWN]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("nightmarket.tournaments.tools.balance.RANDOM_GAMES", 1)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setenv("SEEN", str(tmp_path / "seen"))
    (tmp_path / "seen").touch()
    return tmp_path


def command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def play_cleanly(folder, bots):
    entrants = {f"bot{number}": f'bot = "{bot}"' for number, bot in enumerate(bots)}
    play(write_file(folder, "deals = 1\nmove_ms = 60000", **entrants))
    assert not any(seat.trouble for game in stored(folder / "cup.db") for seat in game.seats)


def enter(home):
    play_cleanly(home, OWN)


def fill(home):
    for bot in KINDS:
        check_entrants_start(read_tournament(write_file(home, f'fill = "{bot}"')))
    play(write_file(home, f'deals = 1\nmove_ms = 60000\nfill = "{OWN[2]}"'))


def compare(home):
    options = ["--game", "merchants", "--players", 3, "--max-deals", 1, "--workers", 1, "--move-ms", 60000, "--json"]
    result = json.loads(command("tournament", "compare", OWN[2], OWN[1], "--field", OWN[0], *options))
    assert [(result[role]["bot"], result[role]["trouble"]) for role in ("field", "old", "new")] == [
        (bot, None) for bot in OWN
    ]


def check(home):
    for bot in KINDS:
        said = command("bot", "check", bot, "--players", 3, "--game", "merchants", "--move-ms", 60000)
        assert "Passed." in said and "3 seats" in said and "4 seats" not in said


def balance(home):
    for bot in KINDS:
        assert "20 games" in command("pack", "balance", "merchants", "--games", 20, "--players", 3, "--bot", bot)


def debug(home):
    play(write_file(home))
    for bot in KINDS:
        assert "Place" in command("tournament", "debug", 1, "--db", "cup.db", "--entrant", "dice", "--bot", bot)


def seat_at_a_host(home):
    async def host_a_game(bot):
        host = Host(HostedBots())
        address = Address("127.0.0.1", await host.listen("127.0.0.1", 0))
        try:
            owner, _ = await open_table(address, ["random"])
            seated = asyncio.to_thread(command, "bot", "run", bot, "--connect", address)
            assert "Game 1: place" in (await asyncio.gather(seated, play_out(owner)))[0]
        finally:
            await host.close()

    for bot in KINDS:
        asyncio.run(host_a_game(bot))


def enter_from_afar(home):
    with ThreadPoolExecutor(len(OWN)) as threads:
        clients = []

        def dial(progress):
            if progress.port and not clients:
                where = ["--connect", f"127.0.0.1:{progress.port}", "--tournament", "cup", "--key", "k"]
                for number, bot in enumerate(OWN):
                    clients.append(threads.submit(cli, "bot", "run", bot, *where, "--name", f"bot{number}"))

        entrants = {f"bot{number}": 'remote = true\nkey = "k"' for number in range(len(OWN))}
        play(write_file(home, "deals = 1\nport = 0\nmove_ms = 60000", **entrants), on_progress=dial)
        assert all("played 3" in client.result().stdout for client in clients)
    assert not any(seat.trouble for game in stored(home / "cup.db") for seat in game.seats)


def send_to_a_cluster(home):
    """As a worker lays the files out and plays, with the originals gone."""
    entrants = {f"bot{number}": f'bot = "{home}/{bot}"' for number, bot in enumerate(OWN)}
    tournament = read_tournament(write_file(home, **entrants))
    files = frozenset().union(*(files_to_send(tournament, entrant) for entrant in tournament.entrants))
    there, sent = home / unpack_files(pack_files(tournament, files), home / "worker"), portable(tournament)
    for name in FILES:
        (home / name).unlink()
    play_cleanly(there, [entrant.bot for entrant in sent.entrants])


USES = [enter, fill, compare, check, balance, debug, seat_at_a_host, enter_from_afar, send_to_a_cluster]


@pytest.mark.parametrize("use", USES)
def test_every_command_takes_every_kind_with_its_settings(use, home):
    use(home)
    assert set((home / "seen").read_text().split()) == ({"3"} if use is fill else {"1", "2", "3"})


def test_one_bot_with_other_settings_is_another_entrant_and_a_change_of_them_is_refused(home):
    play_cleanly(home, ["lines:pick=1", "lines:pick=2"])
    assert set((home / "seen").read_text().split()) == {"1", "2"}
    with pytest.raises(BadInput, match="entrant 2's bot: 'lines:pick=2' there, 'lines:pick=3' in the file"):
        play_cleanly(home, ["lines:pick=1", "lines:pick=3"])


def test_a_host_never_loads_a_file_or_folder_that_a_client_names(home):
    (home / "mine.py").write_text("open('loaded', 'w')")
    (home / "lines/program").write_text("open('../loaded', 'w')")

    async def ask():
        host = Host(HostedBots())
        client = await connect(Address("127.0.0.1", await host.listen("127.0.0.1", 0)))
        await greet(client, "owner", "human")
        table = {"type": "create", "game": "merchants", "players": 3}
        for bot in ("mine.py", "lines", "."):
            for keys in ({"bot": bot}, {"bots": [bot, bot]}):
                client.send(table | keys)
                assert "bot" in (await until(client, "error"))["message"]
        client.send(table)
        opened = (await until(client, "joined"))["table"]
        for kind in ("add_bot", "begin"):
            client.send({"type": kind, "table": opened, "bot": "lines"})
            assert "'lines'" in (await until(client, "error"))["message"]
        client.close()
        await host.close()

    asyncio.run(ask())
    assert not (home / "loaded").exists()
