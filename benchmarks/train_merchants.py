"""Fits what `expert` expects of a new rival in Merchants, and how it judges a position, from games among `steady` bots.

python -m benchmarks.train_merchants     # about a minute on one core; it rewrites ai/merchants/search/weights.toml
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any, cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.merchants.search.evaluation import seat_features
from nightmarket.ai.merchants.search.opponent_model import OpponentModel
from nightmarket.games.catalogue import make_setup
from nightmarket.games.match import Match
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.records import replay

WEIGHTS_FILE = Path(__file__).parents[1] / "ai/merchants/search/weights.toml"
PLAYERS = 4
SHRINK = 0.002  # keeps a thing that `steady` never does from being thought impossible of others


def fit_choice(options: Any, chosen: Any, shrink: float) -> list[float]:
    """Conditional logit: `options` has each case's alternatives with their features."""
    picked = options[np.arange(len(chosen)), chosen]

    def loss(weights: Any) -> tuple[float, Any]:
        scores = options @ weights
        totals = logsumexp(scores, axis=1)
        expected = np.einsum("co,cof->f", np.exp(scores - totals[:, None]), options)
        slope = (expected - picked.sum(axis=0)) / len(chosen) + shrink * weights
        return (totals - picked @ weights).mean() + shrink / 2 * weights @ weights, slope

    return [round(float(weight), 3) for weight in minimize(loss, np.zeros(options.shape[2]), jac=True).x]


def fit_yes_or_no(seen: list[tuple[list[float], bool]]) -> list[float]:
    options = np.zeros((len(seen), 2, len(seen[0][0])))
    options[:, 1] = [features for features, _ in seen]
    return fit_choice(options, np.array([int(happened) for _, happened in seen]), SHRINK)


def between_products(game: Match) -> list[list[list[float]]]:
    positions = []

    def note(match: Match) -> None:
        state = cast(MerchantsStateData, match.state)
        if [event["kind"] for event in match.log.events[-2:]] == ["product", "turn"] and not state.out:
            positions.append([seat_features(state, seat) for seat in range(PLAYERS)])

    replay(game.record(), note)
    return positions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3000)
    setup, bots = make_setup("merchants", PLAYERS), [load_bot("steady")] * PLAYERS
    seen: dict[str, list[tuple[list[float], bool]]] = {"challenges": [], "fakes": [], "taints": [], "namings": []}
    positions, winners = [], []
    for seed in range(parser.parse_args().games):
        game, opponent_model = play(setup, bots, f"training/{seed}"), OpponentModel(cast(Any, setup.pack), PLAYERS)
        for event in game.log.events:
            opponent_model.observe(event)
        for name, cases in seen.items():
            cases += [case for model in getattr(opponent_model, name) for case in model.seen]
        positions += between_products(game)
        winners += [game.state.places().index(1)] * (len(positions) - len(winners))
    weights = {name: fit_yes_or_no(cases) for name, cases in seen.items()}
    weights["evaluation"] = fit_choice(np.array(positions), np.array(winners), 0.0)
    lines = ["# Written by benchmarks/train_merchants.py.", *(f"{name} = {value}" for name, value in weights.items())]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n")
    print(*lines[1:], sep="\n")


if __name__ == "__main__":
    main()
