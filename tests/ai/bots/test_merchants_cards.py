"""The built-in Merchants bots judge a card by its effects."""

from random import Random

import pytest

from benchmarks.strength import measure
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.merchants.steady import Steady
from nightmarket.games.catalogue import make_setup
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.merchants.club import SETUP, Rig
from tests.games.merchants.random_packs import random_pack


class IgnoresCards(Steady):
    def decide(self, view, legal):
        return "skip" if "skip" in legal else super().decide(view, [m for m in legal if not m.startswith("skill")])


def decision(bot, rig):
    driver = BotDriver(load_bot(bot), SeatFeed(rig.match, "1", 0).start(list("abcd"), 1))
    return driver.bot.decide(rig.state.view(0), rig.state.legal(0))


@pytest.mark.parametrize("bot", ["steady", "normal"])
@pytest.mark.parametrize(
    ("rig", "move"),
    [
        (lambda: Rig("raid", [15, 1, 30, 9]), "skill raid 2"),
        (lambda: Rig("whistleblower", [15, 20, 3, 9], [0, 0, 2, 0]), "skill whistleblower 2"),
        (lambda: Rig("amnesty", convictions=[1, 0, 0, 0]), "skill amnesty"),
        (lambda: Rig("amnesty", convictions=[0, 1, 1, 0]), "place"),
        (lambda: Rig("charity-gala", [15, 5, 15, 15], [2, 0, 0, 0]), "skill charity-gala"),
        (lambda: Rig("charity-gala", [15, 5, 15, 15]), "place"),
        (lambda: Rig("red-envelope").rolled(2, 4), "skill red-envelope"),
        (lambda: Rig("red-envelope").rolled(1, 4), "pass"),
        (lambda: Rig("red-envelope").rolled(5, 4), "pass"),
        (lambda: Rig("red-envelope").rolled(2, 4, seller=1), "pass"),
        (lambda: Rig("repeat-offender", convictions=[0, 2, 0, 0]).rolled(5, 3, seller=1), "skill repeat-offender"),
        (lambda: Rig(cash=[15, 2, 9, 25]).sold("lucky-sausage", die=6), "use 3"),
        (lambda: Rig().sold("gutter-oil-fritters"), "use"),
        (lambda: Rig(convictions=[2, 0, 0, 0]).sold("gutter-oil-fritters"), "skip"),
    ],
)
def test_a_card_is_played_when_and_where_it_helps(bot, rig, move):
    assert decision(bot, rig()).startswith(move)


def test_expert_plays_the_card_that_wins_and_not_one_that_puts_it_out():
    expert = "expert:iterations=60"
    assert decision(expert, Rig("red-envelope", [36, 38, 38, 38]).rolled(2, 4)) == "skill red-envelope"
    assert decision(expert, Rig(cash=[0, 15, 15, 15], convictions=[2, 0, 0, 0]).sold("gutter-oil-fritters")) == "skip"


def test_steady_beats_three_of_itself_that_ignore_their_cards():
    strength = measure(SETUP, load_bot("steady"), lambda game: IgnoresCards(), 64)
    assert strength.wins - strength.margin > 0.25


@pytest.mark.parametrize("seed", range(4))
def test_every_bot_plays_random_effects_legally(seed):
    setup = make_setup("merchants", 4, ["guarantor"] * (seed % 2), random_pack(Random(seed)))
    bots = [load_bot(name) for name in ("expert:iterations=8", "steady", "easy", "normal")]
    assert play(setup, bots, str(seed)).state.is_over()
