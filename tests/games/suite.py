"""The tables that the conformance suite plays, and its seeded random games.

A game joins the suite with an adapter: `printed` and `census` count its cards, `small_pack` gives a second pack,
and `Secrets` makes twin histories.
"""

from functools import cache
from itertools import combinations
from random import Random

import pytest

from nightmarket.games.base import PASS
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from tests.games import merchants_adapter, pawnshop_adapter

ADAPTERS = {"merchants": merchants_adapter, "pawnshop": pawnshop_adapter}
MOST_MOVES = 20_000


def _tables():
    for name, game in installed_games().items():
        variants = [chosen for size in range(len(game.variants) + 1) for chosen in combinations(game.variants, size)]
        for players in range(game.min_players, game.max_players + 1):
            for chosen in variants:
                yield pytest.param(make_setup(name, players, chosen), id="-".join([name, str(players), *chosen]))
        for players, chosen in ((game.min_players, variants[0]), (game.max_players, variants[-1])):
            setup = make_setup(name, players, chosen, ADAPTERS[name].small_pack())
            yield pytest.param(setup, id=f"{name}-{players}-small-pack")


every_table = pytest.mark.parametrize("setup", list(_tables()))


def choose(legal, rng, calm):
    """A random move. Calm players mostly pass, so their games are longer and hide more."""
    return PASS if calm and PASS in legal and rng.random() < 0.8 else rng.choice(legal)


def positions(setup, seed, on_event=None):
    """One match, yielded before each move of a seeded random game and at its end."""
    match, rng = Match(setup, SeededChance(seed), on_event), Random(seed)
    while not match.state.is_over():
        assert len(match.moves) < MOST_MOVES, "the game does not end"
        yield match
        match.play(match.state.actor, choose(match.state.legal(match.state.actor), rng, calm=seed % 2 == 1))
    yield match


@cache
def finished(setup, seed):
    *_, match = positions(setup, seed)
    return match
