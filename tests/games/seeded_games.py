"""Seeded games at every table, as digests. Stored games are a seed and their answers, so these may never change."""

import json
from hashlib import sha256

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import find_game, make_setup


def digest(value):
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def tables(game):
    rules = find_game(game)
    for players in range(rules.min_players, rules.max_players + 1):
        for variants in dict.fromkeys([(), *((variant,) for variant in rules.variants), tuple(rules.variants)]):
            yield players, variants


def play_seeded(game, players, variants, bot, seed):
    match = play(make_setup(game, players, variants), [load_bot(bot)] * players, f"pinned/{seed}")
    record = {key: value for key, value in match.record().items() if key not in ("rules_version", "package")}  # newer
    return digest([record, match.state.places()])


def pinned_digests(game):
    found = {"house pack": digest(make_setup(game).pack.content)}
    for players, variants in tables(game):
        for bot in ("random", "steady"):
            found[" ".join([bot, str(players), *variants])] = play_seeded(game, players, variants, bot, 0)
    return found | {"expert 3": play_seeded(game, 3, (), "expert:iterations=20", 0)}
