"""The profile and the rating's change, at a host and offline."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from nightmarket.games.packs.folder import PackFolder
from nightmarket.games.records import replay
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.client.profile_data import Level, ProfileInfo, RatedLine
from nightmarket.tui.screens.menu.record_files import save_record
from nightmarket.tui.screens.menu.recorded_games import read_history
from nightmarket.tui.screens.menu.solo_host import SoloHost
from nightmarket.tui.screens.menu.solo_profile import solo_profile
from nightmarket.tui.screens.profile.curve import curve_lines
from nightmarket.tui.screens.profile.pages import leaders_page, summary
from nightmarket.tui.screens.table.hints import HintProvider
from nightmarket.tui.screens.table.rating_notes import HintReport, rating_notes
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import Client, until
from tests.tui.driving import arrive, in_lobby, see

RECORDS = Path(__file__).parents[3] / "samples/59e5b9a/records"
CHANGE = {
    "before": 1000,
    "after": 1040,
    "provisional": True,
    "unrated": None,
    "last": False,
    "rivals_last": 0,
    "ceiling": None,
    "owed": 0,
}


async def test_leaving_is_warned_of_and_shows_in_the_profile_and_a_hint_is_told(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("2")
        table = await arrive(pilot, TableScreen)
        await pilot.press("q")
        assert "last place" in table.prompt().detail
        await pilot.press("y")
        await see(pilot, "Welcome to")
        await pilot.press("u")
        await see(pilot, "0 games · 0 wins · 1 unfinished · No. 1 here")
        await pilot.press("right")
        await see(pilot, "Normal bots")
        await pilot.press("4")
        await see(pilot, "ann  you")
        await pilot.press("g")
        await see(pilot, "No rating yet")
        await pilot.press("escape")
        await see(pilot, "Welcome to")
        await pilot.press("2")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        await pilot.press("i")
        await see(pilot, "this game is unrated")
        await pilot.press("q")
        assert "last place" not in table.prompt().detail


async def test_a_hint_that_could_cost_points_waits_for_a_second_press(venue, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.tables.rated_game.EARLY_MOVES", -1)
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("2")
        await arrive(pilot, TableScreen)
        await pilot.press("q", "y")
        await see(pilot, "Welcome to")
        await pilot.press("2")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        await pilot.press("i")
        await see(pilot, "Press i again.")
        assert table.prompts.is_rated() and not table.hints.is_on_show()
        await pilot.press("i")
        await see(pilot, "your next games pay for it")


def test_the_warning_comes_with_the_first_decision_in_which_a_hint_is_late():
    report, warned = HintReport({"table": "7", "rated": True, "free_hint_moves": 1}, print), []
    for _ in range(4):
        report.receive({"type": "ask"})
        warned.append(bool(report.warning()))
    assert warned == [False, False, True, True]


def test_a_hint_is_reported_again_until_the_host_has_heard():
    sent, start = [], {"type": "start", "table": "7", "rated": True}
    report = HintReport(start, sent.append)
    report.receive(start)
    report.hint_taken()
    report.hint_taken()
    report.receive(start)
    report.receive({"type": "hinted", "late": True})
    report.receive(start)
    assert sent == [{"type": "hinted", "table": "7"}] * 2 and "next games" in report.line()
    report.move_made()
    assert not report.line()
    HintReport({"table": "8"}, pytest.fail).hint_taken()


def test_a_rated_solo_game_shows_the_champions_steps_only_after_a_hint():
    provider = HintProvider({"rated": True}, suggests_unasked=True)
    assert not provider.suggests_unasked
    provider.note_hint()
    assert provider.suggests_unasked


def test_the_results_say_what_became_of_the_rating():
    change, ceiling = rating_notes({"rating": CHANGE | {"ceiling": 1040}})
    assert "1000 → 1040? (+40)" in change and "no higher than 1040" in ceiling
    assert "Whoever left" in rating_notes({"rating": CHANGE | {"rivals_last": 1}})[1]
    assert "house cards" in rating_notes({"rating": CHANGE | {"unrated": "pack"}})[0]
    assert "17 points" in rating_notes({"rating": CHANGE | {"unrated": "hint", "owed": 17}})[1]
    assert rating_notes({}) == rating_notes({"rating": {"after": "\x1b"}}) == []


@pytest.mark.parametrize("curve", [[], [1000], [1000, 1000], [700, 1900], list(range(900, 1100))])
def test_any_curve_fits_its_page(curve):
    rows = curve_lines(curve, [Level("easy", 1000), Level("master", 1400)], 68, 10)
    text = "\n".join(row.plain for row in rows)
    assert len(rows) == 10 and max(row.cell_length for row in rows) <= 68
    assert text.count("●") == bool(curve) and "Master" in text


async def play_solo(host, data):
    port = await host._host.listen("127.0.0.1", 0)
    client = await (await Client.open(port)).hello("ann")
    await client.create(game="pawnshop", players=2, bots=["steady"])
    result = await client.play_out()
    save_record(data / "records", "pawnshop", result["record"] | {"seat": result["seat"]}, datetime.now())
    client.close()
    return result["rating"]


async def test_solo_databases_share_a_rating_and_earlier_records_count_once(tmp_path):
    old = json.loads((RECORDS / "pawnshop-effects.json").read_text())
    places = replay(old).state.places()
    names = ["Tofu", *(f"friend {seat}" for seat in range(1, len(places)))]
    old |= {"places": places, "names": names, "seat": 1, "date": "2026-01-01T00:00:00+00:00"}
    save_record(tmp_path / "records", "pawnshop", old, datetime(2026, 1, 1))
    (tmp_path / "records/broken.json").write_text("{")
    (tmp_path / "solo-9.db").write_text("not a database" * 100)
    hosts = [SoloHost(tmp_path, PackFolder(tmp_path, []), None, pytest.fail) for _ in range(2)]
    try:
        first, second = [await play_solo(host, tmp_path) for host in hosts]
        profile, history = solo_profile(tmp_path, None), read_history(tmp_path / "records")
    finally:
        for host in hosts:
            await host.close()
    assert second["before"] == first["after"] != 1000
    assert profile["curve"] == [1000, first["after"], second["after"]]
    assert (profile["played"], profile["wins"]) == (3, history.wins)
    assert {"steady", ""} <= {rival["name"] for rival in profile["rivals"]}
    app = local_app(tmp_path, "ann", 0)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("u")
        await see(pilot, f"Rating {second['after']}? · 3 games")


def test_equal_ratings_share_a_rank():
    leaders = [RatedLine(name, rating, 1, True) for name, rating in (("ann", 1021), ("bo", 1021), ("cy", 990))]
    profile = ProfileInfo("pawnshop", 1021, 1, True, 0, 1, 0, 0, [], [], [], [], leaders, 2)
    assert [row.plain.split()[0] for row in leaders_page(profile, "bo", False)[1:]] == ["1", "1", "3"]
    assert "No. 1 here" in summary(profile).plain
