import csv
import io
import json
import re
import time
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from benchmarks.league_model import ModelLeague
from nightmarket.cli.commands import app
from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay_file
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.league.history import DAY, HOUR, save_snapshot
from nightmarket.tournaments.league.runner import run_league
from nightmarket.tournaments.league.site import sample_games
from nightmarket.tournaments.league.site.publish import publish
from nightmarket.tournaments.league.standings import league_standings, version_ratings
from nightmarket.tournaments.league.submission import submit
from nightmarket.tournaments.storage import blocks
from nightmarket.tournaments.storage.notes import unpack_notes
from tests.tournaments.league.leagues import bot_source, make_home
from tests.tournaments.report.test_report import Page, text


@contextmanager
def modelled(folder, players=2):
    """It is held as a run holds it."""
    home = make_home(folder, f"players = {players}")
    with home.write_games() as store:
        league = ModelLeague(store, seed=1)
        league.truth[0] = 0.0
        yield home, league


def published(home, days=1):
    site = home.league.file.parent / "www"
    assert publish(home, site, days) == []
    return site, Page(site / "index.html")


def contents(site):
    return b"\n".join(path.name.encode() + path.read_bytes() for path in site.rglob("*") if path.is_file())


def news(page):
    cards = page.root.iterfind(".//div[@class='news']/div")
    return {text(card.find("h3")): [text(item) for item in card.iter("li")] for card in cards}


def signed(rating):
    return f"{round(rating):+}".replace("-", "−") if round(rating) else "0"


def assert_links_are_whole(site):
    """Each leads to a file of the site, and one leads to each file."""
    reached = set()
    for path in site.rglob("*.html"):
        root = Page(path).root
        assert not [element for element in root.iter() if element.tag in ("script", "link") or "src" in element.attrib]
        for link in root.iter("a"):
            file, _, section = link.get("href").partition("#")
            reached.add((path.parent / file).resolve() if file else path)
            assert not section or root.find(f".//*[@id='{section}']") is not None
    assert reached | {site / "index.html"} == {path for path in site.rglob("[!.]*") if path.is_file()}


def league_command(*words):
    result = CliRunner().invoke(app, ["league", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_a_league_with_no_games(tmp_path):
    home, site = make_home(tmp_path), tmp_path / "www"
    assert str(site / "index.html") in league_command("publish", home.league.file, site)
    page = Page(site / "index.html")
    assert page.summary() == "No game has been played yet."
    assert page.table("standings") == [["– steady anchor", "no games yet"]]
    assert_links_are_whole(site)
    with pytest.raises(BadInput, match="is a file; a site needs a folder"):
        publish(home, home.league.file)
    assert "not for the public" in league_command("publish", home.league.file, tmp_path)


def test_what_changed_since_yesterday(tmp_path):
    with modelled(tmp_path) as (home, league):
        store = league.store
        strengths = {"ann": 300, "bo": -300, "cy": -600, "rude": -900}
        first = {name: league.enter(name, elo) for name, elo in strengths.items()}
        league.run(800)
        assert list(news(published(home)[1])) == ["New entrants"]
        before = {row.name: row for row in save_snapshot(store, time.time() - DAY + HOUR).standings.standings}
        games_before = store.count()
        league.enter("bo", 700)
        league.run(600)
        save_snapshot(store, time.time() - HOUR)
        league.enter("dee")
        with store.transaction():
            store.roster.set_aside(first["cy"].id, "10 forfeits in a row")
            store.roster.remove(first["rude"].entrant)
        site, page = published(home)
        rows, games = league_standings(store).standings, store.count()
        bo, versions = rows[0], version_ratings(store)
        assert page.texts("h2")[0] == "Since yesterday"
        assert published(home, days=7)[1].texts("h2")[0] == "So far"
        published(home)

    gain = signed(bo.rating - before["bo"].rating)
    assert page.summary().startswith("bo takes the lead from ann,")
    assert news(page) == {
        "Biggest climbs": ["bo ▲2 1st"],
        "Biggest drops": [f"{row.name} ▼1 {place}" for row, place in by_loss(rows, before)],
        "New versions": [f"bo v2 {gain} 1st"],
        "New entrants": ["dee no games yet"],
        "Set aside": ["cy v1, after 10 forfeits in a row"],
    }
    told = page.texts("section[@id='changes']/p")[0]
    assert told.startswith(f"{games - games_before:,} games since") and told.endswith(". 1 entrant left the league.")
    table = page.table("standings")
    assert [row[0] for row in table] == ["1 bo v2", "2 ann v1", "3 steady anchor", "4 cy v1 set aside", "– dee v1"]
    assert table[0][1:4] == ["▲2", f"{signed(bo.rating)} {gain}", f"{signed(bo.low)} to {signed(bo.high)}"]
    assert b"rude" not in contents(site)
    assert_links_are_whole(site)

    own = Page(next(site.glob("entrants/*-bo.html")))
    ratings = [signed(versions[number].rating) for number in (bo.version_id, first["bo"].id)]
    assert own.texts("div[@class='plot']/bdi") == ["v2", "v1"] and own.texts("div[@class='plot']/span/b") == ratings
    assert own.texts("svg[@class='ranks']/text[@dy]") == ["3", "1"]


def by_loss(rows, before):
    fallen = zip(rows[1:3], ("2nd", "3rd"), strict=True)
    return sorted(fallen, key=lambda each: each[0].rating - before[each[0].name].rating)


def test_ratings_on_another_scale_are_not_compared(tmp_path):
    with modelled(tmp_path) as (home, league):
        league.enter("ann", 300)
        league.run(100)
        save_snapshot(league.store, time.time() - DAY)
        league.run(100)
    with (home := make_home(tmp_path, 'players = 2\nscore = "places"')).write(follow_file=True):
        page = published(home)[1]
    assert "The scale has changed" in page.texts("section[@id='changes']/p")[0]
    assert set(page.texts("small[@class='points']")) == {""}


def test_head_to_head_agrees_with_the_games_and_short_tables_are_filled(tmp_path):
    with modelled(tmp_path, players=4) as (home, league):
        ann = league.enter("ann", 200)
        league.play([(0, ann.id)] * 10)
        places = [{seat.entrant: seat.place for seat in seats} for _, seats in league.store.outcomes()]
        site, page = published(home)
    above = sum(game[ann.id] < game[0] for game in places)
    cell = f"{above / 40:.0%} {above}–0–{40 - above}"
    assert page.table("head_to_head")[0] == ["1 ann", "", cell]
    own = Page(site / "entrants/2-ann.html")
    assert own.table("head_to_head") == [["2 steady", "0", cell]]
    won, lost = own.texts("section[@id='games']//li")
    assert "Won" in won and "Came" in lost and "against steady, (fill" in won


def test_only_the_latest_games_are_searched_and_an_idle_version_still_has_one(tmp_path, monkeypatch):
    with modelled(tmp_path) as (home, league):
        idle, busy = league.enter("idle"), league.enter("busy")
        league.play([(0, idle.id)])
        for _ in range(8):
            league.play([(0, busy.id)] * (blocks.GAMES_IN_BLOCK // 2))
        unpack, unpacked = blocks.unpack_outcomes, set()
        monkeypatch.setattr(blocks, "unpack_outcomes", lambda packed: unpacked.add(packed) or unpack(packed))
        monkeypatch.setattr(sample_games, "GAMES_SEARCHED", 100)
        site, _ = published(home)
    assert len(unpacked) == 2
    assert len(Page(site / "entrants/2-idle.html").texts("section[@id='games']//li")) == 1


def test_names_stay_text_and_the_csv_is_the_json(tmp_path):
    names = ["<script>alert(1)</script>", '"><img src=x>', "=1+1", "../../index", "{{ 7*7 }}", "陳怡君", "林志豪"]
    with modelled(tmp_path) as (home, league):
        for name in names:
            league.enter(name)
        league.run(100)
        save_snapshot(league.store, time.time() - DAY)
        league.enter(names[0])
        league.run(100)
        site, page = published(home)
    assert sorted(page.texts("section[@id='standings']//a/bdi")) == sorted([*names, "steady"])
    assert sorted(Page(path).texts("h1/bdi")[0] for path in site.glob("entrants/*")) == sorted([*names, "steady"])
    assert all(re.fullmatch(r"[a-z0-9-]+\.html", path.name) for path in site.glob("entrants/*"))
    assert_links_are_whole(site)

    sheet = tmp_path / "marks.csv"
    for _ in range(2):
        rows = json.loads(league_command("results", home.league.file, "--json", "--csv", sheet))["standings"]
    assert sheet.read_bytes() == (site / "standings.csv").read_bytes()
    written = [{key: "" if cell is None else str(cell) for key, cell in row.items()} for row in rows]
    expected = [row | {"name": row["name"].replace("=1", "'=1")} for row in written]
    assert list(csv.DictReader(io.StringIO(sheet.read_text("utf-8-sig")))) == expected
    sheet.write_text("my marks")
    with pytest.raises(BadInput, match="would overwrite this file"):
        league_command("results", home.league.file, "--csv", sheet)
    assert sheet.read_text() == "my marks"


def test_an_anchors_name_holds_no_folder(tmp_path):
    (tmp_path / "ours.py").write_text(bot_source())
    home = make_home(tmp_path, anchors='["ours.py:depth=2,table=/srv/private/odds.bin"]')
    with home.write():
        site, page = published(home)
    assert page.texts("section[@id='standings']//a/bdi") == ["ours:depth=2,table=odds.bin"]
    assert b"private" not in contents(site)


TALKER = """\
self.note("MARKER-note")
print("MARKER-output", __file__, file=sys.stderr, flush=True)
if not os.path.exists(FLAG):
    return legal[0]
self.asked = getattr(self, "asked", 0) + 1
if self.asked == 1:
    return "MARKER-move"
raise RuntimeError("MARKER-error")"""


def test_real_games_replay_and_nothing_private_is_published(tmp_path):
    (folder := tmp_path / "MARKER-path").mkdir()
    (folder / "members.keys").write_text("ssh-ed25519 MARKER-key ann\n")
    home = make_home(folder, 'players = 2\nmembers = "members.keys"')
    top = f"import os, sys  # MARKER-source\nFLAG = {str(flag := folder / 'flag')!r}"
    (folder / "MARKER-file.py").write_text(bot_source(TALKER, top))
    assert submit(home, "ann", "MARKER-file.py", folder).version
    run_league(home, games=4, workers=1)
    flag.touch()
    run_league(home, games=12, workers=1)
    site, page = published(home)

    with home.read() as store:
        games, secret, tournament = list(store.games()), store.secret(), store.tournament()
        seats = [seat for game in games for seat in game.seats]
        stored = repr([(seat.output, seat.trouble, unpack_notes(seat.notes)) for seat in seats])
        private = [secret, *(part for each in store.roster.versions()[1:] for part in (each.bot, each.digest))]
    for game in games:
        private += (str(each.deal_seed) for each in fixtures(tournament, Meeting(*game.key[:3], (0, 1)), secret))
    assert all(f"MARKER-{kind}" in stored for kind in ("note", "output", "error", "path"))
    everything = contents(site).lower()
    assert [each for each in ("marker", str(tmp_path), *private) if each.lower().encode() in everything] == []

    assert "forfeits in a row" in news(page)["Set aside"][0]
    assert page.table("style") and page.table("thinking")
    assert "Its latest fault" in Page(site / "entrants/2-ann.html").texts("section[@id='games']//li")[-1]
    assert_links_are_whole(site)
    records = list(site.glob("games/*"))
    assert len(records) >= 2
    for path in records:
        assert not replay_file(path).state.asked()
    assert any(sorted(json.loads(path.read_text())["names"]) == ["ann v1", "steady"] for path in records)
