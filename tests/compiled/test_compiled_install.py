"""`pip install . ./examples/liars-dice` in a new environment, with the compiler and the flags that users get."""

import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from tests.installing import ROOT, copy_source, run

pytestmark = pytest.mark.timeout(1500)

LADDER_DEALS = {"merchants": 40, "pawnshop": 50}  # fewer than the examples play, and the order must already be clear
LIARS_DICE = """
name = "dice"
game = "liars-dice"
players = 2
deals = 20
entrant = [{ name = "expert", bot = "expert:iterations=100" }, { name = "random", bot = "random" }]
"""


@pytest.fixture(scope="module")
def plain_digests():
    """Begun before the install, since compiling leaves a core free."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit(run, sys.executable, ROOT / "tests/compiled/engine_digests.py", timeout=900)


@pytest.fixture(scope="module")
def programs(tmp_path_factory, plain_digests):
    source, venv = copy_source(tmp_path_factory.mktemp("source")), tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", venv)
    pip = [venv / "bin/python", "-m", "pip", "install", "--constraint", "constraints.txt"]
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CFLAGS", "NIGHTMARKET_COMPILE"):
            patch.delenv(name, raising=False)
        run(*pip, ".", "./examples/liars-dice", cwd=source, timeout=1200)
    shutil.rmtree(source)
    assert "(compiled)" in run(venv / "bin/nightmarket", "--version")
    return venv / "bin"


def test_the_compiled_engine_plays_as_the_plain_one(programs, plain_digests):
    assert "(plain Python)" in run(sys.executable, "-m", "nightmarket", "--version")
    compiled = json.loads(run(programs / "python", ROOT / "tests/compiled/engine_digests.py"))
    plain = json.loads(plain_digests.result())
    assert len(plain) > 3000
    assert compiled == plain


def test_the_sample_records_end_as_the_rulebooks_say(programs):
    records = sorted((ROOT / "tests/records").glob("*.json"))
    with ThreadPoolExecutor(2) as pool:
        printed = list(pool.map(lambda path: run(programs / "nightmarket", "replay", "--json", path), records))
    assert records
    assert [json.loads(text) for text in printed] == [json.loads(path.read_text())["expect"] for path in records]


@pytest.mark.parametrize("game", ["merchants", "pawnshop", "liars-dice"])
def test_each_game_passes_game_check(programs, game):
    assert run(programs / "nightmarket", "game", "check", game).endswith("Passed.\n")


def clear_order(programs, path, definition):
    """The entrants of a seeded tournament, best first. The intervals of their shares of wins must be apart.

    Ratings will not do: an entrant that never wins has a very wide one, and so do the others beside it.
    """
    path.write_text(f"seed = 1\n{definition}")
    rows = json.loads(run(programs / "nightmarket", "tournament", "run", path, "--json"))["standings"]
    assert all(better["win_low"] > worse["win_high"] for better, worse in pairwise(rows)), rows
    return [row["name"] for row in rows]


@pytest.mark.parametrize("game", LADDER_DEALS)
def test_the_ladder_is_in_clear_order(programs, tmp_path, game):
    shipped = (ROOT / f"examples/ladder-{game}.toml").read_text()
    shorter = re.sub(r"(?m)^deals = \d+", f"deals = {LADDER_DEALS[game]}", shipped)
    assert clear_order(programs, tmp_path / "ladder.toml", shorter) == ["expert", "steady", "random"]


@pytest.mark.parametrize(("game", "players", "deals"), [("merchants", 4, 50), ("pawnshop", 2, 25)])
def test_the_installed_champion_is_clearly_ahead_of_steady(programs, tmp_path, game, players, deals):
    definition = f"""
        name = "champion"
        game = "{game}"
        players = {players}
        deals = {deals}
        fill = "normal"
        entrant = [{{ name = "champion", bot = "champion:iterations=100" }}, {{ name = "steady", bot = "steady" }}]
    """
    assert clear_order(programs, tmp_path / "champion.toml", definition) == ["champion", "steady"]


def test_expert_is_clearly_ahead_of_random_at_liars_dice(programs, tmp_path):
    assert clear_order(programs, tmp_path / "dice.toml", LIARS_DICE) == ["expert", "random"]


def test_the_sampler_plays_whole_games_in_every_game_and_variant(programs):
    tables = run(programs / "python", ROOT / "tests/compiled/sampler_games.py").splitlines()
    assert len(tables) == 8 and "liars-dice wild-ones" in tables
