"""Each seat's chance of winning through a recorded game, for the replay's chart.

The network's value is not shown as it is. It judges for the seat to move alone, it learnt from play that was full of
experiments, and it takes every seat for a champion. So a turn's figure is a softmax of a few `TERMS`, none of which
looks past that turn. `python -m benchmarks.calibration --fit` finds their weights, and each new network needs its own.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.champion.trained import TrainedNetwork, shares, trained_network
from nightmarket.ai.learning.encoded_games import EncodedGame
from nightmarket.ai.learning.network import TEMPERATURE
from nightmarket.games.catalogue import find_plugin
from nightmarket.games.chance import ReplayChance, SeededChance
from nightmarket.games.match import Match
from nightmarket.games.records import split_move

TERMS = {
    "value": "the log of the seat's chance, as the mean opinion of those who decide in this turn",
    "earlier": "the same for the turns before, of which each counts half as much as the next",
    "sure": "the value again, times the favourite's chance",
    "to_move": "1 for the seat whose turn it is",
    "straying": "how far the seat's moves so far have been from the network's, times what the favourite's chance lacks",
    "weak_table": "the value again, times the seats' mean straying: a lead lasts longer among weaker players",
    "seats": "the value again, divided by the number of seats",
}
BATCH = 256  # positions, so that a long game takes little memory
PRIOR_MOVES = 8  # as if each seat had begun with so many of the network's own
LEAST_CHANCE = 1e-4


class TurnChances(NamedTuple):
    moves: int
    """How many had been made when the turn began."""
    chances: tuple[float, ...]


class _Decision(NamedTuple):
    turn_start: int
    game: EncodedGame
    number: int  # of the action played; -1 if the network has none for it


def winning_chances(match: Match) -> list[TurnChances] | None:
    """One for each turn, and then the result of a finished game. None where there is no network."""
    if (trained := trained_network(match.setup)) is None:
        return None
    starts, terms = turn_terms(match, trained)
    figures = shares(terms @ term_weights(match.setup.game.name))
    turns = [TurnChances(start, tuple(row)) for start, row in zip(starts, figures.tolist(), strict=True)]
    if match.state.is_over():
        places = match.state.places()
        turns.append(TurnChances(len(match.moves), tuple((place == 1) / places.count(1) for place in places)))
    return turns


def weights_path(game: str) -> Path:
    plugin = find_plugin(game)
    assert plugin.network is not None
    return plugin.path(plugin.network).with_name("chances.toml")


def term_weights(game: str) -> NDArray[Any]:
    """A plug-in's network that has none is taken at its word."""
    path = weights_path(game)
    weights = tomllib.loads(path.read_text("utf-8")) if path.exists() else {"value": 1.0}
    return np.array([weights.get(term, 0.0) for term in TERMS])


def turn_terms(match: Match, trained: TrainedNetwork) -> tuple[list[int], NDArray[Any]]:
    """The moves made before each turn, and the terms by turn and seat."""
    players = match.setup.players
    opinions: dict[int, dict[int, NDArray[Any]]] = {}  # by the turn's start: each seat's first, in the order given
    strayings: dict[int, NDArray[Any]] = {}
    strayed, decided = np.zeros(players), np.full(players, PRIOR_MOVES)
    decisions = _decisions(match, trained)
    while batch := list(islice(decisions, BATCH)):
        logits, chances = trained.opinions([each.game for each in batch])
        for (start, game, number), policy, row in zip(batch, shares(logits / TEMPERATURE), chances, strict=True):
            seat = game.state.actor
            if start not in opinions:
                opinions[start], strayings[start] = {}, strayed / decided
            opinions[start].setdefault(seat, row)
            strayed[seat] += policy @ policy - (policy[number] if number >= 0 else 0)  # 0 on average for the network
            decided[seat] += 1
    terms, earlier = np.empty((len(opinions), players, len(TERMS))), None
    for turn, (start, by_seat) in enumerate(opinions.items()):
        mean = sum(by_seat.values(), np.zeros(players)) / len(by_seat)
        value, best = np.log(np.maximum(mean, LEAST_CHANCE)), mean.max()
        earlier = value if earlier is None else earlier
        to_move = np.arange(players) == next(iter(by_seat))
        straying, weak_table = strayings[start] * (1 - best), value * strayings[start].mean()
        terms[turn] = np.array([value, earlier, value * best, to_move, straying, weak_table, value / players]).T
        earlier = (earlier + value) / 2
    return list(opinions), terms


def _decisions(played: Match, trained: TrainedNetwork) -> Iterator[_Decision]:
    """Those with a real choice, and any that an unfinished record ends on."""
    match = Match(played.setup, ReplayChance(played.log.outcomes))
    state, events, history = match.state, match.log.events, trained.encoder.new_history(played.setup.players)
    has_turns = any(event["kind"] == "turn" for event in played.log.events)
    told = start = 0
    for made, (seat, move) in enumerate([*map(split_move, played.moves), (-1, "")]):
        for event in events[told:]:
            history.note_event(event)
        if not has_turns or any(event["kind"] == "turn" for event in events[told:]):
            start = made
        told = len(events)
        log, chance = state.log, state.chance
        state.log, state.chance = None, SeededChance(0)  # they grow with the game, and would be copied too
        game = EncodedGame(trained.encoder, state.copy(), 0, history.copy())
        state.log, state.chance = log, chance
        if len(game.choices.moves) > 1:
            place = state.find_move(game.choices.moves, move)
            yield _Decision(start, game, game.choices.numbers[place] if place >= 0 else -1)
        if move:
            match.play(seat, move)
