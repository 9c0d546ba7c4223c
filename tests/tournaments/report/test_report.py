import csv
import io
import shlex
from html.parser import HTMLParser
from random import Random
from xml.etree.ElementTree import TreeBuilder

import msgpack
import numpy as np
import pytest

from nightmarket.games.catalogue import installed_games
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import FILL, Entrant, Tournament
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.reasons import TroubleReason
from nightmarket.tournaments.report.files import write_report
from nightmarket.tournaments.stats.win_shares import WinShares
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.results import GameResult, SeatResult
from nightmarket.tournaments.storage.store import RunState, open_to_run
from tests.tournaments.helpers import cli, play, write_file


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tree = TreeBuilder()
        self.feed(path.read_text(encoding="utf-8"))
        self.root = self.tree.close()

    def handle_starttag(self, tag, attrs):
        self.tree.start(tag, dict(attrs))
        if tag == "meta":
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)

    def texts(self, path):
        return [text(element) for element in self.root.iterfind(f".//{path}")]

    def table(self, section):
        return [[text(cell) for cell in row] for row in self.root.iterfind(f".//*[@id='{section}']//tbody/tr")]

    def summary(self):
        return self.texts("p[@class='summary']")[0]


def text(element):
    return " ".join("".join(element.itertext()).split())


def seat(entrant, place, figures=None, **changes):
    clean = SeatResult(entrant, place, float(place == 1), 10, 0.02, 0.004, 0, 0, False, None, None, b"")
    return clean._replace(figures=msgpack.packb(figures or {}), **changes)


def report(folder, names, games, run_state=None, rounds=(), private=False, **settings):
    """The page of a database that holds `games`, two to a deal."""
    settings = {"name": "cup", "game": "pawnshop", "players": 2, "deals": len(games) // 2 or 1} | settings
    tournament = Tournament(entrants=tuple(Entrant(name, bot="random") for name in names), **settings)
    with open_to_run(folder / "cup.db", tournament) as store:
        store.add([GameResult(GameKey(0, n // 2, 0, n % 2), seats, b"") for n, seats in enumerate(games)], run_state)
        for played in rounds:
            store.set_round(played.number, as_json(played))
        write_report(folder / "cup.db", folder / "cup.html", folder / "cup.csv", private)
    return Page(folder / "cup.html")


def test_a_rate_leaves_out_the_games_that_did_not_count_it_and_says_so(tmp_path):
    old, new = {"sales": 1}, {"sales": 3, "guarantees": 2}
    games = [(seat(0, 1, old), seat(1, 2, old), seat(2, 3, old)), (seat(0, 1, new), seat(1, 2, new), seat(3, 3, new))]
    page = report(tmp_path, list("abcd"), games, game="merchants", players=3)
    rows = {name: rates for name, *rates in page.table("style")}
    assert (rows["a"], rows["c"]) == (["2.00", "2.00"], ["1.00", "–"])
    note = page.texts("*[@id='style']//p")[1]
    assert "earlier release did not count" in note and "Guarantees" in note and "Sales" not in note


def test_the_values_of_a_known_tournament(tmp_path):
    keen, idle = {"turns": 10, "coin_turns": 2, "quests": 3}, {"turns": 5, "coin_turns": 4, "quests": 0}
    crash = {"forfeit": True, "late": 2, "trouble": "it crashed", "output": "Traceback\n  oops"}
    games = [
        (seat(0, 1, keen, slowest=1.5), seat(1, 2, idle)),
        (seat(1, 1, idle), seat(0, 2, keen)),
        (seat(0, 1, keen, win=0.5), seat(1, 1, idle, win=0.5, illegal=1, trouble="a bad move")),
        (seat(1, 2, {"turns": 99, "quests": 9}, **crash), seat(0, 1, keen)),
    ]
    page = report(tmp_path, ["ann", "bo b"], games, private=True)
    assert page.summary() == "ann came first after 4 games, but the results cannot tell it from bo b."
    first, second = page.table("standings")
    assert (first[0], first[2][:5], first[4:]) == ("1 ann", "close", ["62.5%", "1.25", "4", "0"])
    assert (second[0], second[4:]) == ("2 bo b", ["37.5%", "1.50", "4", "1"])
    assert page.table("head_to_head") == [["1 ann", "", "62% 2–1–1"], ["2 bo b", "38% 1–1–2", ""]]
    assert page.table("style") == [["ann", "20.0%", "3.00"], ["bo b", "80.0%", "0.00"]]
    assert page.table("thinking") == [
        ["ann", "2.0 ms", "1.5 s", "80.0 ms", "40", "0"],
        ["bo b", "2.0 ms", "4.0 ms", "80.0 ms", "40", "2"],
    ]
    assert page.texts("*[@id='seats']//b") == ["62.5%", "37.5%"]
    assert page.texts("*[@id='faults']//summary") == ["bo b: 1 forfeit in 4 games, 2 late moves, 1 illegal move"]
    assert page.texts("details/p")[:-1] == ["it crashed round1-deal0002-lineup1-rotation2"]
    output, command = (element.text for element in page.root.iter("pre"))
    assert output == "Traceback\n  oops"
    assert shlex.split(command)[2:] == ["logs", "--db", str(tmp_path / "cup.db"), "--entrant", "bo b"]


def test_the_plot_places_a_clear_leader_to_the_right(tmp_path):
    games = [(seat(0, 1 + (n % 5 > 0)), seat(1, 2 - (n % 5 > 0))) for n in range(100)]
    page = report(tmp_path, ["weak", "strong"], games, RunState(withdrawn={0: GameKey(0, 49, 0, 1)}), deals=60)
    assert page.summary().startswith("strong leads so far after 100 games, 2")
    assert page.summary().endswith("ahead of weak; the chance that it is the stronger is over 99%.")
    assert "Unfinished: 100 of 120 games" in page.texts("header//li")
    assert page.table("standings")[1][0] == "2 weak withdrawn"
    assert page.texts("p[@class='note']")[0].startswith("weak was withdrawn")
    plot = page.root.find(".//*[@id='ratings']")
    strong, weak = ([float(bar.get(x)[:-1]) for x in ("x1", "x2")] for bar in plot.iterfind(".//*[@class='interval']"))
    assert 0 < weak[0] < weak[1] < 50 < strong[0] < strong[1] < 100


@pytest.mark.parametrize("private", [False, True])
def test_an_entrant_leads_to_its_games_with_the_worst_first(tmp_path, private):
    slip = {"illegal": 1, "trouble": TroubleReason.ILLEGAL_MOVE(move="'own words'", moves="pass")}
    games = [(seat(1, 1), seat(0, 2)), (seat(0, 1), seat(1, 2)), (seat(0, 2), seat(1, 1, **slip))]
    page = report(tmp_path, ["ann", "bo b"], games, private=private)
    link = next(link for link in page.root.iterfind(".//*[@id='standings']//a") if text(link) == "bo b")
    listed = page.texts(f"*[@id='{link.get('href')[1:]}']//li")
    assert [line.partition(", against ann ")[0] for line in listed] == [
        "Place 1 round1-deal0002-lineup1-rotation1 in seat 2",
        "Place 2 round1-deal0001-lineup1-rotation2 in seat 2",
        "Place 1 round1-deal0001-lineup1-rotation1 in seat 1",
    ]
    assert "illegal move" in listed[0] and ("own words" in listed[0]) == private
    database = ["--db", str(tmp_path / "cup.db")] * private
    command = shlex.split(page.texts("*[@id='games-1']//code[@class='command']")[1])
    assert command[2:] == ["debug", "round1-deal0001-lineup1-rotation2", *database, "--entrant", "bo b", "--move", "1"]


def test_a_long_list_of_games_is_cut_but_keeps_each_kind_of_result(tmp_path):
    games = [(seat(0, 2), seat(1, 1))] * 400 + [(seat(0, 1), seat(1, 2))]
    page = report(tmp_path, ["a", "b"], [*games, (seat(0, 2, forfeit=True, trouble="crashed"), seat(1, 1))])
    assert page.texts("*[@id='games-0']//li/b") == ["Forfeited", *["Place 2"] * 248, "Place 1"]
    assert "a: 402 games, 250 listed, 1 of those with faults" in page.texts("*[@id='games']//summary")


def test_no_games_yet(tmp_path):
    page = report(tmp_path, ["a", "b"], [])
    assert page.summary() == "No game has been played yet."
    assert page.texts("h2") == ["Standings"]


def test_one_entrant_against_the_fill_bot(tmp_path):
    page = report(tmp_path, ["solo"], [(seat(0, 1), seat(FILL, 2)), (seat(FILL, 1), seat(0, 2))])
    assert page.summary() == "solo, the only entrant, won 50% of its 2 games."
    assert [row[0] for row in page.table("thinking")] == ["solo", "(fill)"]
    assert page.table("head_to_head") == []


def test_two_hundred_entrants(tmp_path):
    page = report(tmp_path, [f"bot{n}" for n in range(200)], [(seat(n, 1), seat(n + 1, 2)) for n in range(199)])
    assert (len(page.table("standings")), len(page.table("head_to_head"))) == (200, 12)
    opponents = [set(line.split(" · ")) for line in page.texts("*[@id='head_to_head']//details/p")]
    assert {"bot99 0% (0–0–1)", "bot101 100% (1–0–0)"} in opponents


def test_a_knockout_shows_its_bracket(tmp_path):
    rounds = [
        Round(0, (RoundTable((2, 1), (0.5, 0.5), (2,), 2, "wins"),), (0,), True),
        Round(1, (RoundTable((2, 0), (0.75, 0.25), (2,), 2),), (), True),
    ]
    page = report(tmp_path, "abc", [(seat(2, 1), seat(1, 2))] * 4, rounds=rounds, format="knockout", deals=1)
    assert page.summary() == "c won the knockout after 4 games, with a second."
    assert page.texts("*[@id='rounds']//h3") == ["Round 1", "Final"]
    assert page.texts("*[@id='rounds']//li") == [
        *("c → 50.0%", "b 50.0%", "A tie was settled by wins.", "a bye"),
        *("c ★ champion 75.0%", "a 25.0%"),
    ]


def test_names_and_output_stay_text(tmp_path):
    markup = '"></title></svg><script>x</script>'
    names = [markup, "=1+1", "@a", "-b", "夜市, 王"]
    games = [(seat(n, 1), seat(0, 2, late=1, trouble=markup, output=f"\x1b{markup}")) for n in range(1, 5)]
    page = report(tmp_path, names, games, private=True, name=markup)
    assert page.texts("h1") == [markup] == page.texts("pre")[:1]
    assert page.table("standings")[-1][0] == f"5 {markup}"
    assert not {element.tag for element in page.root.iter()} & {"script", "link", "img"}
    assert all(element.get("href", "#").startswith("#") for element in page.root.iter())
    content = (tmp_path / "cup.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfrank,name,")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert {row["name"] for row in rows} == {markup, "'=1+1", "'@a", "'-b", "夜市, 王"}
    assert float(rows[-1]["rating"]) < 0


@pytest.mark.parametrize("repeats", [0.0, 0.7, 1.0])
def test_seat_intervals_cover_the_truth_however_alike_a_deals_games_are(repeats):
    rng, covered = Random(1), 0
    for _ in range(400):
        shares = WinShares(1)
        for _ in range(60):
            dealt = rng.random() < 0.6
            wins = [dealt if rng.random() < repeats else rng.random() < 0.6 for _ in range(3)]
            shares.add_deals(np.array([[sum(wins)]]), np.array([[3]]))
        covered += shares.share(0).low < 0.6 < shares.share(0).high
    assert 0.92 < covered / 400 < 0.985


@pytest.mark.parametrize("game", installed_games().values(), ids=installed_games())
def test_a_games_rates_name_its_figures(game):
    named = {name for rate in game.rates() for name in (rate.numerator, *rate.denominator)}
    assert named and named <= set(game.figures(3, [])[0])


def test_other_files_are_not_overwritten(tmp_path):
    report(tmp_path, ["a"], [])
    database, page = tmp_path / "cup.db", tmp_path / "new.html"
    before = database.read_bytes()
    for targets, message in [
        ((database,), "overwrite"),
        ((page, database), "overwrite"),
        ((page, page), "a file each"),
    ]:
        with pytest.raises(BadInput, match=message):
            write_report(database, *targets)
    with pytest.raises(BadInput, match="cannot write there"):
        write_report(database, database / "cup.html")
    assert database.read_bytes() == before


@pytest.mark.parametrize(
    ("trouble", "shown"),
    [
        (
            TroubleReason.TOO_MANY_FAULTS(count=3, trouble=TroubleReason.ILLEGAL_MOVE(move="'hunter2'", moves="pass")),
            "made 3 faults; the last: illegal move",
        ),
        (TroubleReason.NOT_A_FRAME(sent="'hunter2'"), "sent something that is not a frame"),
        (TroubleReason.CANNOT_RUN(command="'/home/hunter2/bot'", cause="Permission denied"), "could not be started"),
        (TroubleReason.REFUSED(refusal="The first frame must be `hello`, not 'hunter2'."), "was refused"),
        (
            TroubleReason.IN_STEP(trouble=TroubleReason.EXITED(status=1), step="finish"),
            "exited with status 1 in `finish`",
        ),
        ("illegal move: 'hunter2' is not legal now", "had a fault"),  # as an old database holds it
    ],
)
def test_a_report_holds_no_seed_path_or_output_unless_asked(tmp_path, trouble, shown):
    games = [(seat(0, 1), seat(1, 2, forfeit=True, trouble=trouble, output="hunter2"))]
    secrets = ["987654321", str(tmp_path), "hunter2"]
    assert report(tmp_path, "ab", games, seed=987654321).texts("details/p")[0].startswith(f"{shown} round1")
    written = (tmp_path / "cup.html").read_text() + (tmp_path / "cup.csv").read_text()
    assert not [secret for secret in secrets if secret in written]
    write_report(tmp_path / "cup.db", tmp_path / "cup.html", private=True)
    assert all(secret in (tmp_path / "cup.html").read_text() for secret in secrets)
    assert not (tmp_path / "cup.html").stat().st_mode & 0o077


def test_a_report_replaces_only_its_own_tournaments_unedited_files(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    for folder in (ours, theirs):
        report(folder, [folder.name], [])
    (ours / "index.html").write_text("my site")
    write_report(ours / "cup.db", ours / "cup.html", ours / "cup.csv")
    with (ours / "cup.csv").open("a") as sheet:
        sheet.write("my grades")
    before = {file: file.read_bytes() for file in (*tmp_path.glob("*/*.html"), *tmp_path.glob("*/*.csv"))}
    new = ours / "new.html"
    for targets in [(ours / "index.html",), (theirs / "cup.html",), (new, theirs / "cup.csv"), (new, ours / "cup.csv")]:
        with pytest.raises(BadInput, match="would overwrite"):
            write_report(ours / "cup.db", *targets)
    assert (
        write_report(ours / "cup.db", theirs) == write_report(ours / "cup.db", theirs) == (theirs / "cup.2.html", None)
    )
    assert before == {file: file.read_bytes() for file in before} and not new.exists()


def test_the_command_writes_beside_the_user(tmp_path, monkeypatch):
    play(write_file(tmp_path))
    monkeypatch.chdir(tmp_path)
    done = cli("tournament", "report", "--db", "cup.db", "--csv", "ranks.csv")
    assert done.stdout == f"Wrote the report to {tmp_path}/cup.html\nWrote the standings to {tmp_path}/ranks.csv\n"
    assert "Bluff rate" in Page(tmp_path / "cup.html").texts("dt")
    assert len((tmp_path / "ranks.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize("arguments", ["cup.db out.html", "--db cup.db out.html", "cup.db -o out.html", "out.html"])
def test_the_ways_to_name_the_database_and_the_page(tmp_path, monkeypatch, arguments):
    folder = tmp_path / "tournaments"
    report(folder, ["a"], [])
    monkeypatch.chdir(folder)
    monkeypatch.setenv("NIGHTMARKET_DATA", str(tmp_path))
    assert cli("tournament", "report", *arguments.split()).returncode == 0
    assert Page(folder / "out.html").texts("h1") == ["cup"]
