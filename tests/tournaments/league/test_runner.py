import json
from contextlib import closing
from threading import Event

import pytest

from nightmarket.games.catalogue import find_game
from nightmarket.games.errors import BadInput
from nightmarket.games.packs.pack_file import starter_pack
from nightmarket.tournaments.config.definition import FORFEITS_TO_WITHDRAW
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.league.final import write_final
from nightmarket.tournaments.league.roster_changes import go_back, remove_entrant
from nightmarket.tournaments.league.runner import TOO_FEW, run_league
from nightmarket.tournaments.league.standings import league_standings
from nightmarket.tournaments.league.submission import submit
from nightmarket.tournaments.run.pools import ThreadedPool
from nightmarket.tournaments.run.referee import Referee
from nightmarket.tournaments.storage.unplayed import find_fixture
from tests.tournaments.league.leagues import bot_source, make_home, playing, tables

TWO = "players = 2"


def run(home, games=None, on_progress=lambda _: None, **options):
    """Returns the run's news."""
    news = []
    with closing(ThreadedPool(1, Referee)) as pool:
        run_league(
            home, games=games, pool=pool, on_progress=lambda now: (news.extend(now.notes), on_progress(now)), **options
        )
    return news


def rows(home):
    with home.read() as store:
        return {row.name: row for row in league_standings(store).standings}


def test_each_run_adds_games_on_fresh_deals_and_a_row_counts_its_own_version(tmp_path):
    home = make_home(tmp_path, TWO)
    submit(home, "ann", "random")
    run(home, 3)
    run(home, 1)
    assert tables(home)[2] == tables(home)[3][::-1]  # the cut table was finished
    submit(home, "ann", "steady")
    run(home, 2)
    assert [sorted(table)[0] for table in tables(home)] == ["ann v1"] * 4 + ["ann v2"] * 2
    assert (rows(home)["ann"].games, rows(home)["steady"].games) == (2, 6)
    go_back(home, "ann", None)
    assert (rows(home)["ann"].version, rows(home)["ann"].games) == (1, 4)
    with home.read() as store:
        games = {
            find_fixture(store, key).deal_seed: (find_fixture(store, key), seats) for key, seats in store.outcomes()
        }
    assert len(games) == 6 and all(
        game.seats == tuple(seat.entrant for seat in seats) for game, seats in games.values()
    )


def test_a_run_takes_up_changes_and_waits_while_too_few_play(tmp_path):
    home, stop, steps = make_home(tmp_path, TWO), Event(), []

    def organise(progress):
        if TOO_FEW in progress.notes:
            steps.append(progress.played)
            submit(home, "ann", "random")
        elif progress.played > steps[-1] and len(steps) == 1 and playing(home) != ["steady"]:
            with pytest.raises(BadInput, match="being run already"):
                run(home, 1)
            remove_entrant(home, "ann")
        elif progress.played > steps[-1] and len(steps) == 2:
            stop.set()

    assert run(home, on_progress=organise, stop=stop) == [TOO_FEW, "ann v1 has joined.", TOO_FEW, "ann v2 has joined."]
    assert not any("(fill)" in table for table in tables(home))
    assert "ann v1" in tables(home)[0] and not any("ann v1" in table for table in tables(home)[steps[1] :])


def test_a_bot_that_stops_working_is_set_aside_and_can_be_brought_back(tmp_path):
    home, switch = make_home(tmp_path, TWO, '["steady", "random"]'), tmp_path / "broken"
    names = tmp_path / "names.json"
    start = f"    def start(self, info):\n        open({str(names)!r}, 'w').write(json.dumps(info['names']))\n"
    (tmp_path / "ann.py").write_text(
        bot_source(top=f"import json, os\nassert not os.path.exists({str(switch)!r})") + start
    )
    assert submit(home, "ann", "ann.py", tmp_path).version
    run(home, 6)
    assert json.loads(names.read_text()) == ["Seat 1", "Seat 2"]
    before, stop = rows(home)["ann"].games, Event()
    switch.touch()
    (news,) = run(home, on_progress=lambda now: now.notes and stop.set(), stop=stop)
    run(home, 4)
    assert news.startswith("ann v1 is set aside after 10 forfeits") and str(tmp_path) not in news
    assert rows(home)["ann"].games == before + FORFEITS_TO_WITHDRAW and rows(home)["ann"].set_aside
    go_back(home, "ann", None)
    assert "ann v1" in playing(home)


def test_clocks_may_change_but_rules_may_not_and_hours_end_a_run(tmp_path):
    with pytest.raises(BadInput, match="league submit"):
        run(make_home(tmp_path, TWO), 1)
    submit(make_home(tmp_path, TWO), "ann", "random")
    run(make_home(tmp_path, TWO), 1)
    run(make_home(tmp_path, f"{TWO}\nmemory_mb = 99"), hours=1e-5)
    with pytest.raises(BadInput, match="players: 2 there, 3 in the file"):
        run(make_home(tmp_path, "players = 3"), 1)


def test_the_final_is_frozen_seeded_and_secret(tmp_path):
    home = make_home(tmp_path, TWO)
    (tmp_path / "mine.py").write_text(bot_source())
    for name, bot in (("weak", "random"), ("strong", "steady"), ("gone", "steady")):
        submit(home, name, bot)
    remove_entrant(home, "gone")
    run(home, 30)
    submit(home, "../late", "mine.py", tmp_path)
    final = write_final(home, tmp_path / "final")
    submit(home, "strong", "random")
    tournament = read_tournament(final.file)
    assert [(each.name, each.bot) for each in tournament.entrants[:2]] == [("strong", "steady"), ("weak", "random")]
    assert (final.file.parent / tournament.entrants[2].bot / "mine.py").read_text() == bot_source()
    assert (tournament.seed, tournament.fresh_deals, tournament.aliases, tournament.format) == (
        None,
        True,
        True,
        "knockout",
    )
    assert "../late v1" in final.notes[0] and len(tournament.entrants) == 3
    with pytest.raises(BadInput, match="there already"):
        write_final(home, tmp_path / "final")
    assert write_final(home, tmp_path / "best", top=2).entrants == 2


def test_the_final_keeps_the_leagues_pack(tmp_path):
    (tmp_path / "club.toml").write_text(starter_pack(find_game("pawnshop"), "club"))
    home = make_home(tmp_path, 'pack = "club.toml"\nvariants = ["advanced"]')
    for name in "ab":
        submit(home, name, "random")
    final = read_tournament(write_final(home, tmp_path / "final").file)
    assert (final.pack, final.variants) == (home.league.tournament.pack, ("advanced",))
