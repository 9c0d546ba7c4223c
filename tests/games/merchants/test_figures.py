"""The counts that reports and results are made of."""

from random import Random

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match


@pytest.mark.parametrize("variants", [(), ("ko",), ("guarantor",), ("guarantor", "ko")], ids=str)
def test_figures_agree_with_what_the_state_showed_during_play(variants):
    totals = dict.fromkeys(["windows", "guarantees", "fakes_guaranteed", "went_out", "loans", "bribes"], 0)
    for seed in range(30):
        match, rng = Match(make_setup("merchants", 3 + seed % 4, variants), SeededChance(seed)), Random(seed)
        state = match.state
        seen = [dict.fromkeys(["windows", "guarantees", "fakes_guaranteed", "went_out"], 0) for _ in state.cash]
        while not state.is_over():
            seat, move = state.actor, rng.choice(state.legal(state.actor))
            if move == "guarantee":
                seen[seat]["guarantees"] += 1
                seen[seat]["fakes_guaranteed"] += bool(state.fakes(len(state.cards) - state.batch))
            match.play(seat, move)
            if move == "stop" and (view := state.view(0))["phase"] == "challenge":
                for asked in view["asked"]:
                    seen[asked]["windows"] += 1
        for seat, figures in enumerate(match.figures()):
            seen[seat]["went_out"] = int(state.is_out(seat))
            assert {name: figures[name] for name in seen[seat]} == seen[seat]
            totals = {name: count + figures[name] for name, count in totals.items()}
    assert (totals["guarantees"] > totals["fakes_guaranteed"] > 0) == ("guarantor" in variants)
    assert bool(totals["loans"]) == bool(totals["bribes"]) == ("ko" not in variants)
