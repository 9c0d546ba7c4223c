"""A tournament's tools, on a league's database."""

import json

from nightmarket.tournaments.league.submission import submit
from nightmarket.tournaments.tools.review.sample import ReviewSample
from tests.tournaments.league.leagues import bot_source, make_home
from tests.tournaments.league.test_runner import TWO, run
from tests.tournaments.tools.test_sandboxed_tools import command


def test_they_know_its_versions_deals_and_aliases(tmp_path):
    home = make_home(tmp_path, TWO)
    for version in (1, 2):
        (tmp_path / "ann.py").write_text(bot_source(f"self.note('I am {version}')\nreturn self.rng.choice(legal)"))
        submit(home, "ann", "ann.py", tmp_path)
        run(home, 2)

    def tool(*words):
        return command("tournament", *words, "--db", home.database)

    results = json.loads(tool("results", "--json"))
    assert {row["name"]: row["games"] for row in results["standings"]} == {"steady": 4, "ann v1": 2, "ann v2": 2}
    assert "I am 2" in (latest := tool("logs", "--entrant", "Ann")) and "I am 1" not in latest
    assert "I am 1" in tool("logs", "--entrant", "ann", "--game", 1)
    for game, title in ((1, "ann v1"), (4, "ann v2")):
        again = tool("debug", game, "--entrant", "ann")
        assert f"{title} in seat" in again and "moves are as recorded" in again
    assert json.loads(tool("debug", 3, "--move", 1, "--json"))["start"]["names"] == ["Seat 1", "Seat 2"]
    assert "Wrote 4 records" in tool("export", tmp_path / "records")
    tool("report", tmp_path / "page.html")
    assert "ann v1" in (tmp_path / "page.html").read_text()
    assert len(ReviewSample(home.database, "ann v1").jobs) == 2
