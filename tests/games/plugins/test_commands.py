"""The commands, the host and the search work for a game that brings only its rules."""

import json
import os
import re
import subprocess
import sys

import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.coach.review import review
from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.catalogue import make_setup
from nightmarket.games.records import replay
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host import Host
from nightmarket.net.host.storage.store import HostStore
from tests.net.clients import Client
from tests.tournaments.helpers import cli


def succeed(*words):
    done = cli(*words)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_tournament(folder, game, deals):
    bots = {"expert": "expert:iterations=60", "random": "random", "steady": "steady"}
    entrants = "".join(f'[[entrant]]\nname = "{name}"\nbot = "{bot}"\n' for name, bot in bots.items())
    (folder / "cup.toml").write_text(f'game = "{game}"\nplayers = 3\ndeals = {deals}\nseed = 1\n{entrants}')
    return "cup.toml"


def test_a_tournament_from_start_to_report_beside_a_broken_plug_in(liars_dice, install_plugin, tmp_path):
    install_plugin("broken", "1 / 0")
    cup = write_tournament(tmp_path, liars_dice, 6)
    done = succeed("tournament", "run", cup, "--workers", 2, "--json")
    rows = {row["name"]: row for row in json.loads(done.stdout)["standings"]}
    assert rows["expert"]["low"] > rows["random"]["high"]
    assert done.stderr.count("ZeroDivisionError") == 1
    assert "no steady bot of its own, so it plays at random" in done.stderr
    succeed("tournament", "report", cup)
    assert "Liar" in next(tmp_path.glob("*.html")).read_text(encoding="utf-8")
    succeed("tournament", "export", cup, "records")
    record = min((tmp_path / "records").iterdir())
    assert json.loads(succeed("replay", "--json", record).stdout)["places"] == json.loads(record.read_text())["places"]
    debugged = succeed("tournament", "debug", record.stem, cup, "--entrant", "expert")
    assert "moves are as recorded" in debugged.stdout


def test_a_tournament_loads_neither_textual_nor_another_games_bots(liars_dice, tmp_path):
    script = (
        "import sys\nfrom nightmarket.cli.commands import app\n"
        "app(['tournament', 'run', 'cup.toml', '--workers', '1'], standalone_mode=False)\n"
        "app(['tournament', 'run', 'cup.toml', '--dry-run'], standalone_mode=False)\n"  # plays in this process
        "print(*sys.modules)"
    )
    write_tournament(tmp_path, liars_dice, 1)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, timeout=120)
    loaded = done.stdout.splitlines()[-1].split()
    assert "nightmarket.ai.search.general" in loaded
    assert [name for name in loaded if re.match(r"textual|nightmarket\.ai\.(merchants|pawnshop)", name)] == []


def test_a_new_bot_passes_its_check_and_can_be_compared(liars_dice):
    succeed("bot", "new", "all.py")
    succeed("bot", "new", "one.py", "--game", liars_dice)
    succeed("bot", "check", "all.py:MyBot", "--game", liars_dice, "--move-ms", 30_000)
    compare = ["one.py:MyBot", "easy", "--game", liars_dice, "--max-deals", 2, "--workers", 1, "--move-ms", 30_000]
    done = succeed("tournament", "compare", *compare)
    assert "no easy or steady bot of its own, so they play at random" in done.stderr and "forfeit" not in done.stdout


def test_the_lists_show_it(liars_dice):
    assert re.search(r"(?m)^liars-dice +Liar's Dice, for 2 to 6 players", succeed("game", "list").stdout)
    assert succeed("bot", "list").stdout.count("It plays at random in: liars-dice.") == 3


@pytest.mark.parametrize(
    "command", ["pack new liars-dice", "pack balance liars-dice", "pack check p.toml", "play liars-dice --pack p.toml"]
)
def test_a_game_without_packs_says_so(liars_dice, tmp_path, command):
    (tmp_path / "p.toml").write_text('game = "liars-dice"')
    done = cli(*command.split())
    assert done.returncode == 2 and "liars-dice has no packs" in done.stderr
    assert not list(tmp_path.glob("my-*"))


def test_a_plug_ins_house_pack_can_be_copied_checked_and_measured(high_card):
    succeed("pack", "new", high_card(), "mine.toml")
    succeed("pack", "check", "mine.toml")
    assert "cards\na, a, b, b" in succeed("pack", "show", "mine.toml").stdout
    assert "pack mine" in succeed("pack", "balance", "mine.toml", "--games", 20).stdout


def test_a_tournament_of_other_rules_is_refused_and_one_of_a_missing_game_says_what_to_install(
    high_card, tmp_path, monkeypatch
):
    cup = write_tournament(tmp_path, high_card("version = 2", "version = int(__import__('os').environ['RULES'])"), 1)
    monkeypatch.setenv("RULES", "2")
    run = ["tournament", "run", cup, "--db", "cup.db", "--workers", 1]
    succeed(*run)
    monkeypatch.setenv("RULES", "3")
    assert "version 2 of the rules, and version 3 is installed" in cli(*run).stderr
    debug = ["tournament", "debug", "round1-deal1-lineup1-rotation1", "--db", "cup.db", "--entrant", "expert"]
    assert "install an older release of high-card-game" in cli(*debug).stderr
    monkeypatch.setenv("PYTHONPATH", os.environ["PYTHONPATH"].partition(os.pathsep)[2])
    assert "install the package 'high-card-game'" in cli("tournament", "report", "--db", "cup.db").stderr


async def test_a_host_seats_a_client_with_searching_bots(liars_dice):
    host = Host(HostedBots(), (), HostStore(None), HostSettings())
    client = await (await Client.open(await host.listen("127.0.0.1", 0))).hello("ann")
    try:
        client.send("begin", table=await client.create(game=liars_dice, players=2), bot="hard")
        result = await client.play_out()
    finally:
        client.close()
        await host.close()
    assert replay(result["record"]).state.places() == result["places"]


def test_a_review_finds_the_challenge_of_a_bid_that_the_seat_knew_was_true(liars_dice):
    chance = {"cup 0": [1, 2, 3, 5, 6] * 2, "cup 1": [4] * 9}
    record = {"format": 1, "game": liars_dice, "players": 2, "chance": chance, "moves": ["0 bid 2 x 4", "1 challenge"]}
    [mistake] = review(record, 1).mistakes
    assert mistake.played == ["challenge"] and mistake.better[0].startswith("bid")


def test_the_search_needs_no_guess_at_the_chances_and_repeats_itself(changed_dice):
    setup = make_setup(changed_dice("def win_chances(self): return None"), 2)
    games = [play(setup, [load_bot("expert:iterations=100"), load_bot("random")], str(seed % 6)) for seed in range(7)]
    assert games[0].moves == games[6].moves
    assert sum(game.state.places()[0] == 1 for game in games[:6]) >= 5
