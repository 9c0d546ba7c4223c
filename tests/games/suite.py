"""The built-in games' tables, with a small pack too, and the conformance suite's seeded games at them."""

from functools import cache

import pytest

from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.conformance.seeded_games import SeededGames, tables
from tests.games.small_packs import SMALL_PACKS


def _tables():
    for name, small_pack in SMALL_PACKS.items():
        game = installed_games()[name]
        for setup in tables(game):
            yield pytest.param(setup, id="-".join([name, str(setup.players), *setup.variants]))
        for players, chosen in ((game.min_players, ()), (game.max_players, game.variants)):
            yield pytest.param(make_setup(name, players, chosen, small_pack()), id=f"{name}-{players}-small-pack")


every_table = pytest.mark.parametrize("setup", list(_tables()))
trial_of = cache(SeededGames)


def positions(setup, seed):
    return trial_of(setup).positions(seed)


def finished(setup, seed):
    return trial_of(setup).finished(seed)
