"""The inspector's die."""

from __future__ import annotations

from nightmarket.games.merchants.state_data import MerchantsStateData


def roll_die(state: MerchantsStateData) -> None:
    state.die = state.roll("die")
    if state.log is not None:
        index = len(state.passed)
        state.log.add(
            {"kind": "roll", "seat": state.supplier, "set": index, "die": state.die, "faults": state.faults[index]}
        )
