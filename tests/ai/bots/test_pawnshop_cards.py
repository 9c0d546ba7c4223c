"""Built-in bots judge a Pawnshop card by its effects."""

from random import Random

import pytest

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.pawnshop.search.playout import choose
from nightmarket.ai.pawnshop.steady import Steady
from tests.games.pawnshop.club_table import CLUB, Table, club_setup

OUT_OF_REACH = {"coins": (0, 9, 2)}


def steady_move(table):
    bot = Steady()
    bot.rng = Random(0)
    bot.start({"game": "pawnshop", "names": "abc", "variants": [], "pack": CLUB})
    return bot.decide(table.view, table.state.legal(0))


def playout_move(table):
    return table.state.move_text(choose(table.state))


@pytest.mark.parametrize("policy", [steady_move, playout_move])
@pytest.mark.parametrize(
    ("held", "position", "move"),
    [
        ("pickpocket lamp phone", {"coins": (5, 0, 9)}, "play pickpocket 2"),
        ("changed-fortunes lamp phone", {}, "play changed-fortunes 1"),
        ("changed-fortunes lamp phone", {"coins": (9, 5, 2)}, "serve 1"),
        ("tea-lady lamp phone", {}, "play tea-lady"),
        ("tea-lady", OUT_OF_REACH, "coins"),
        ("tax-collector", OUT_OF_REACH, "coins"),
        ("town-crier lamp phone", {}, "serve 1"),
        ("scrap-dealer lamp phone frame", {}, "play scrap-dealer frame"),
        ("detective", {"coins": (9, 9, 2), "circles": ("b1 b2 b3", "", "")}, "play detective b4"),
        ("moths lamp phone", {"rivals": ("frame", "candle clock clock")}, "play moths 2 candle"),
    ],
)
def test_a_card_is_played_when_it_helps_and_on_its_best_target(policy, held, position, move):
    assert policy(Table(held, **position)) == move


def test_every_level_plays_the_club_cards_legally():
    setup = club_setup(4, ("advanced",))
    match = play(setup, [load_bot(name) for name in ("expert:iterations=4", "easy", "normal", "steady")], "a")
    assert match.state.is_over()
    assert len({event["card"] for event in match.log.events if event["kind"] == "effect"}) >= 3
