"""A tournament shows some built-in bots the real state. They must play as they do from their seat's view."""

import tomllib
from pathlib import Path
from random import Random

import pytest

from benchmarks.strength import AlwaysChallenges
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import BUILTINS, load_bot
from nightmarket.ai.bots.state_bot import decides_from_state
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.merchants.random_packs import random_pack

ROOT = Path(__file__).parents[3]
STATE_BOTS = {"merchants": ["steady", "easy", "normal"], "pawnshop": ["steady"]}


def club(game):
    return tomllib.loads((ROOT / f"examples/packs/club-{game}.toml").read_text(encoding="utf-8"))


TABLES = [
    ("merchants", 3, ["ko"], None),
    ("merchants", 6, ["guarantor"], None),
    ("merchants", 4, ["guarantor"], club("merchants")),
    *[("merchants", 5, [], random_pack(Random(seed))) for seed in range(3)],
    ("pawnshop", 2, [], None),
    ("pawnshop", 5, ["advanced"], None),
    ("pawnshop", 4, ["advanced"], club("pawnshop")),
]


@pytest.mark.parametrize("game", STATE_BOTS)
def test_these_are_all_the_bots_that_are_shown_the_state(game):
    assert [name for name in BUILTINS if decides_from_state(type(load_bot(name)(game)))] == STATE_BOTS[game]


def test_a_subclass_with_its_own_decide_is_shown_views():
    assert not decides_from_state(AlwaysChallenges)


@pytest.mark.parametrize(("game", "players", "variants", "pack"), TABLES)
def test_the_real_state_gives_the_move_that_the_view_does_and_is_left_unchanged(game, players, variants, pack):
    setup, names = make_setup(game, players, variants, pack), STATE_BOTS[game]
    for seed in range(3):
        match = Match(setup, SeededChance(seed), await_all=True)
        state = match.state
        starts = [SeatFeed(match, "1", seat).start([*"abcdef"][:players], seat) for seat in range(players)]
        shown_state, shown_view = (
            [BotDriver(load_bot(names[(seed + start["seat"]) % len(names)]), start).bot for start in starts]
            for _ in range(2)
        )
        while asked := state.asked():
            for seat in asked:  # as in a tournament, every seat of a window answers
                view = state.view(seat)
                move = state.move_text(shown_state[seat].choose_action(state, seat, state.actions_of(seat)))
                assert state.view(seat) == view
                assert move == shown_view[seat].decide(view, state.legal(seat))
                match.answer_unchecked(asked, seat, move, None)
