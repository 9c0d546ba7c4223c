"""What each release wrote still opens whole. The host's and the tournaments' own tests resume 759d457's databases."""

import json
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

import msgspec
import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play as play_game
from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.games.records import replay_file
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.client.token_files import KeptToken
from nightmarket.tournaments.storage.bot_versions import Edit, find_own_edit
from nightmarket.tournaments.storage.notes import unpack_notes
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tui.preferences.file import read_settings
from nightmarket.tui.preferences.player_file import LastHost, Ports, read_player_file
from nightmarket.tui.screens.tutorial.script import Script
from tests.games.seeded_games import pinned_digests
from tests.net.conftest import Venue
from tests.net.host.test_identity import over_ssh
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import cli, outcomes, play, stored, write_file

SAMPLES = Path(__file__).parent / "samples/759d457"
SECOND = SAMPLES.with_name("7e0d322")
THIRD = SAMPLES.with_name("59e5b9a")
FOURTH = SAMPLES.with_name("553abf6")
GAMES = ["merchants", "pawnshop"]


@pytest.mark.parametrize("game", GAMES)
def test_the_house_pack_the_order_of_draws_and_the_yardstick_bots_are_unchanged(game):
    assert pinned_digests(game) == json.loads((SAMPLES / "seeded-games.json").read_text())[game]


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.parent.glob("*/records/*.json")), ids=lambda path: f"{path.parts[-3]}-{path.stem}"
)
def test_a_record(path):
    assert replay_file(path).state.places() == json.loads(path.read_text(encoding="utf-8"))["places"]


@pytest.mark.parametrize("game", GAMES)
def test_a_pack(game):
    content, house = load_pack(SAMPLES / f"packs/{game}.toml").content, make_setup(game).pack.content
    assert content | {"id": "", "name": ""} == house | {"id": "", "name": ""}


def test_the_files_of_a_data_folder(tmp_path):
    data = shutil.copytree(SAMPLES / "data", tmp_path / "old")
    written = msgspec.toml.decode((data / "settings.toml").read_bytes())
    assert written.items() <= json.loads(msgspec.json.encode(read_settings(data))).items()
    host = HostSettings.load(data / "host.toml")
    assert (host.motd, host.limits.connections, host.limits.abandon_seconds) == (
        "Tournament night on Friday.",
        500,
        600,
    )
    assert (len(host.banned_keys), len(host.banned_networks)) == (1, 1)
    tokens = KeptToken(data, "127.0.0.1:7420", "ann")
    tokens.close()
    assert tokens.to_offer(over_ssh=False) == "0123456789abcdef" * 2


def test_a_tutorial_script():
    script = msgspec.toml.decode((SAMPLES / "tutorials/merchants.toml").read_bytes(), type=Script)
    assert script.steps and script.recap


def test_a_client_of_protocol_1(tmp_path):
    old = f'command = ["{{python}}", "{SAMPLES}/socket_bot.py", "--stdio"]'
    row = play(write_file(tmp_path, "deals = 1\nmove_ms = 30000", old=old))["old"]
    assert (row.games, row.forfeits, row.illegal) == (3, 0, 0)


def test_the_data_folder_of_7e0d322(tmp_path):
    data = shutil.copytree(SECOND / "data", tmp_path / "old")
    written = msgspec.toml.decode((data / "settings.toml").read_bytes())
    assert written.items() <= json.loads(msgspec.json.encode(read_settings(data))).items()
    with closing(KeptToken(data, "127.0.0.1:7420", "ann")) as tokens:
        assert tokens.to_offer(over_ssh=False) == "0123456789abcdef" * 2


@asynccontextmanager
async def reopened_host(sample_folder, folder):
    path = Path(shutil.copy(sample_folder / "host.db", folder))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE players SET seen = strftime('%s')")  # or the sample's idle names would expire one day
    venue = await Venue().open(path=path)
    try:
        yield venue
    finally:
        for client in venue.clients:
            client.close()
        await venue.host.close()


async def back_at_table(venue, token, then):
    player = await venue.player("", token=token, tables=[then["table"]])
    ask = await player.expect("ask")
    assert (ask["ask"], ask["legal"]) == (then["ask"], then["legal"])
    assert then["view"].items() <= ask["view"].items()
    return player, ask


async def test_the_host_database_of_7e0d322(tmp_path):
    sample = json.loads((SECOND / "host.json").read_text())
    async with reopened_host(SECOND, tmp_path) as venue:
        ann, ask = await back_at_table(venue, sample["tokens"]["ann"], sample["ask"])
        await ann.play_out(ask)
        ann.send("history")
        assert (await ann.expect("history"))["played"] == 3
        assert (await over_ssh(venue, "", "SHA256:bo")).welcome["name"] == "bo"


async def test_the_host_database_of_59e5b9a(tmp_path):
    sample = json.loads((THIRD / "host.json").read_text())
    async with reopened_host(THIRD, tmp_path) as venue:
        player, ask = await back_at_table(venue, sample["token"], sample["ask"])
        player.send("scoreboard")
        assert (await player.expect("scoreboard"))["rows"] == sample["scores"]
        await player.play_out(ask)
        player.send("history")
        assert (await player.expect("history"))["played"] == 2


def assert_same_standings(now, then):
    assert now["games"] == then["games"]
    for row, expected in zip(now["standings"], then["standings"], strict=True):
        assert {key: row[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("format", ["round-robin", "swiss"])
def test_a_tournament_database_of_7e0d322(tmp_path, format):
    contest = shutil.copytree(SECOND / "tournaments", tmp_path / "contest")
    database, then = contest / f"{format}.db", json.loads((contest / f"{format}-standings.json").read_text())
    games = outcomes(database)
    now = json.loads(cli("tournament", "run", contest / f"{format}.toml", "--db", database, "--json").stdout)
    assert outcomes(database) == games and now["games"] == len(games)
    assert_same_standings(now, then)


@pytest.fixture
def contest(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(THIRD / "tournaments", tmp_path / "contest"))
    return folder


def test_a_tournament_database_of_59e5b9a_keeps_its_notes_and_goes_on(contest):
    file, database = contest / "notes.toml", contest / "notes.db"
    games = stored(database)
    notes = [note.text for game in games for seat in game.seats for note in unpack_notes(seat.notes)]
    assert notes and all(note.endswith(" moves, greed 0.25") for note in notes)
    now = json.loads(cli("tournament", "results", database, "--json").stdout)
    assert_same_standings(now, json.loads((contest / "notes-standings.json").read_text()))
    file.write_text(file.read_text().replace("deals = 1", "deals = 2"))
    mine = play(file)["mine"]  # a folder with a bot.toml
    assert (mine.games, mine.forfeits) == (6, 0) and stored(database)[:3] == games


def test_a_tournament_of_59e5b9a_is_read_but_not_continued_with_a_level_that_has_changed(contest):
    file, database = contest / "levels.toml", contest / "levels.db"
    file.write_text(file.read_text().replace("deals = 1", "deals = 2"))
    with pytest.raises(BadInput, match=r"the built-in bot easy has changed .* start a new run"):
        play(file)
    now = json.loads(cli("tournament", "results", database, "--json").stdout)
    assert_same_standings(now, json.loads((contest / "levels-standings.json").read_text()))
    with open_to_read(database) as store:
        edits = [find_own_edit(store, store.tournament(), number) for number in range(2)]
    assert edits == [Edit("easy", "easy", is_builtin=True), None]  # which `tournament debug` tells


def test_a_tuning_database_of_59e5b9a(contest):
    def secret_and_games():
        with closing(sqlite3.connect(contest / "tuning.db")) as db:
            return db.execute("SELECT * FROM facts, games WHERE name = 'secret'").fetchall()

    options = "--game merchants --players 3 --range bluff=0..1 --games 200 --seed 1 --workers 1 --db tuning.db --json"
    before = secret_and_games()
    now = json.loads(cli("tournament", "tune", "steady", *options.split()).stdout)
    for key, then in json.loads((contest / "tuning.json").read_text()).items():
        assert now[key] == pytest.approx(then)
    assert len(before) == 200 and secret_and_games() == before  # so it was not played afresh


def test_the_player_file_of_59e5b9a():
    player = read_player_file(THIRD / "data")
    assert (player.nickname, player.name, player.ports) == ("Pepper", "小安", Ports(ssh=7522, tcp=7520))
    assert player.last_host == LastHost("192.0.2.7:7422", "ann", "SHA256:host", title="Friday club", has_seat=True)


@pytest.mark.parametrize("game", GAMES)
def test_a_pack_with_effects_of_59e5b9a(game):
    played = replay_file(THIRD / f"records/{game}-effects.json")
    assert load_pack(THIRD / f"packs/{game}.toml").content == played.setup.pack.content
    assert any(event["kind"] == "effect" for event in played.log.events)


def test_the_trained_bot_of_59e5b9a(tmp_path):
    trained = load_bot("bot.py", shutil.copytree(THIRD / "trained", tmp_path / "trained"))
    assert play_game(make_setup("pawnshop", 2), [trained, load_bot("steady")], "a").state.is_over()


async def test_the_host_database_of_553abf6(tmp_path):
    sample = json.loads((FOURTH / "host.json").read_text())
    with closing(sqlite3.connect(shutil.copy(FOURTH / "host.db", tmp_path))) as db, db:
        db.execute("UPDATE slow_tables SET deadline = strftime('%s') + 3600")
    (tmp_path / "opened").mkdir()
    async with reopened_host(tmp_path, tmp_path / "opened") as venue:
        ann, _ = await back_at_table(venue, sample["token"], sample["ask"])
        ann.send("profile", game="pawnshop")
        profile = await ann.expect("profile")
        for key in ("rating", "rated_games", "played", "wins", "curve", "rivals", "leaders"):
            assert profile[key] == sample["profile"][key]
        ann.send("history")
        for now, then in zip((await ann.expect("history"))["games"], sample["history"]["games"], strict=True):
            assert then.items() <= now.items()
        ann.send("daily")
        assert (await ann.expect("daily"))["best_streak"] == sample["best_streak"] == 1
        ann.send("lobby")
        assert [line["text"] for line in (await ann.expect("lobby"))["chat"]] == ["Same time tomorrow?"]
        assert (await (await venue.again(ann, kind="human")).expect("invited"))["name"] == "bo"


def test_the_settings_of_553abf6(tmp_path):
    assert read_settings(shutil.copytree(FOURTH / "data", tmp_path / "old")).alerts == "title"


@needs_sandbox
def test_the_league_of_553abf6_is_read_and_goes_on_in_another_place(tmp_path):
    club = shutil.copytree(FOURTH / "league", tmp_path / "club")

    def league(command, *options):
        done = cli("--data", club / "data", "league", command, club / "autumn.toml", *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    then = json.loads((club / "standings.json").read_text())
    assert_same_standings(json.loads(league("results", "--json")), then)
    league("run", "--games", 3, "--workers", 1)
    rows = {row["name"]: row for row in json.loads(league("results", "--json"))["standings"]}
    assert (rows["ann"]["version"], rows["ann"]["games"], rows["ann"]["forfeits"]) == (2, 9, 0)
