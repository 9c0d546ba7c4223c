"""The example plug-in."""

import ast
import sys

import pytest

import nightmarket
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.records import replay
from tests.plugins import EXAMPLE


def test_it_imports_only_the_standard_library_and_what_nightmarket_exports():
    for node in ast.walk(ast.parse((EXAMPLE / "liars_dice.py").read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == "nightmarket":
            assert {alias.name for alias in node.names} <= set(nightmarket.__all__)
        elif isinstance(node, ast.ImportFrom | ast.Import):
            modules = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


def test_it_is_listed_after_the_built_in_games(liars_dice):
    assert list(installed_games()) == ["merchants", "pawnshop", "liars-dice"]


def test_other_tests_have_only_the_built_in_games():
    assert list(installed_games()) == ["merchants", "pawnshop"]


@pytest.mark.parametrize(
    ("variants", "bid", "dice_left", "opener"),
    [([], "2 x 4", [5, 4], 1), ([], "3 x 4", [4, 5], 0), (["wild-ones"], "3 x 4", [5, 4], 1)],
)
def test_whoever_is_wrong_about_a_bid_loses_a_die_and_opens(liars_dice, variants, bid, dice_left, opener):
    chance = {"cup 0": [4, 1, 2, 2, 3] * 2, "cup 1": [4, 5, 5, 6, 6] * 2}
    record = {"format": 1, "game": liars_dice, "players": 2, "variants": variants, "chance": chance}
    view = replay(record | {"moves": [f"0 bid {bid}", "1 challenge"]}).state.view(0)
    assert [seat["dice_left"] for seat in view["seats"]] == dice_left
    assert (view["round"], view["asked"], view["bid"]) == (2, [opener], None)


@pytest.mark.parametrize(("players", "wins"), [(2, 10), (6, 4)])
def test_the_general_search_beats_random_play(liars_dice, players, wins):
    bots = [load_bot("expert:iterations=60"), *[load_bot("random")] * (players - 1)]
    games = [play(make_setup(liars_dice, players), bots, str(seed)) for seed in range(wins + 1)]
    assert sum(game.state.places()[0] == 1 for game in games) >= wins
