"""Uniformly random playouts from plain Python, beside OpenSpiel's C++ hearts as a yardstick (`pip install open-spiel`).

Each figure is the best of several interleaved runs, in CPU time. Dealing counts as time, and not as decisions.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from itertools import count
from random import Random
from time import process_time

from nightmarket import new_game
from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.chance import QuickChance
from nightmarket.games.compiled import ENGINE

RUNS = 5
SEEDS = count(1)  # no game is played twice, or a later run would find its arrangements cached


def playouts(setup: Setup, seconds: float) -> float:
    random, decisions = Random(1).random, 0
    began = process_time()
    while process_time() - began < seconds:
        for _ in range(50):
            state = setup.start(QuickChance(next(SEEDS)))
            legal, apply = state.actions, state.step
            while actions := legal():
                apply(actions[int(random() * len(actions))])
                decisions += 1
    return decisions / (process_time() - began)


def with_move_strings(game: str, seconds: float) -> float:
    """The same loop through the public `Position`, which checks each move."""
    random, decisions = Random(1).random, 0
    began = process_time()
    while process_time() - began < seconds:
        for _ in range(50):
            position = new_game(game, players=4, seed=next(SEEDS))
            legal, apply = position.legal, position.apply
            while moves := legal():
                apply(moves[int(random() * len(moves))])
                decisions += 1
    return decisions / (process_time() - began)


def whole_playouts(game: str, policy: str | None, seconds: float) -> float:
    """Calls of `Position.playout` a second, from opening positions."""
    played, began = 0, process_time()
    while process_time() - began < seconds:
        position = new_game(game, players=4, seed=next(SEEDS))
        for _ in range(50):
            position.playout(policy)
        played += 50
    return played / (process_time() - began)


def hearts(seconds: float, count_deals: bool) -> float:
    """The same loop. There each card is dealt by a call from Python, so the rate is given with and without those."""
    import pyspiel

    game, random, steps = pyspiel.load_game("hearts"), Random(1).random, 0
    games, began = 0, process_time()
    while process_time() - began < seconds:
        for _ in range(50):
            games += 1
            state = game.new_initial_state()
            legal, apply = state.legal_actions, state.apply_action
            while actions := legal():
                apply(actions[int(random() * len(actions))])
                steps += 1
    chance_steps = 53  # the direction of the pass, and the cards
    return (steps - (0 if count_deals else games * chance_steps)) / (process_time() - began)


def microseconds(call: Callable[[], object]) -> float:
    def once() -> float:
        began = process_time()
        for _ in range(2000):
            call()
        return (process_time() - began) / 2000 * 1e6

    return min(once() for _ in range(RUNS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each run")
    seconds = parser.parse_args().seconds
    setups = {name: make_setup(name, 4) for name in ("merchants", "pawnshop")}
    rows: dict[str, Callable[[], float]] = {
        "hearts": partial(hearts, seconds, False),
        "hearts, counting its deals": partial(hearts, seconds, True),
        **{f"{name}, integer actions": partial(playouts, setup, seconds) for name, setup in setups.items()},
        **{f"{name}, move strings": partial(with_move_strings, name, seconds) for name in setups},
    }
    runs = [{name: measure() for name, measure in rows.items()} for _ in range(RUNS)]
    best = {name: max(run[name] for run in runs) for name in rows}
    print(f"The engine is {ENGINE}. Decisions a CPU second, at four seats:")
    for name, rate in best.items():
        print(f"  {name:<28}{rate:>12,.0f}  {rate / best['hearts']:.2f} times hearts")
    for name in setups:
        usual, at_random = (max(whole_playouts(name, how, seconds) for _ in range(RUNS)) for how in (None, "random"))
        print(f"{name}, whole playouts a CPU second: {usual:,.0f} by rules of thumb, {at_random:,.0f} at random")
    for name, setup in setups.items():
        rng, state = Random(1), setup.start(QuickChance(1))
        for _ in range(30):
            state.step(rng.choice(state.actions()))
        calls = {
            "copy": state.copy,
            "view": partial(state.view, 0),
            "sample": partial(setup.sample, state.view(0), rng),
        }
        print(f"{name}, 30 moves in:", ", ".join(f"{what} {microseconds(call):.1f} µs" for what, call in calls.items()))


if __name__ == "__main__":
    main()
