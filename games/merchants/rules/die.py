"""The inspector's die."""

from __future__ import annotations

from nightmarket.games.merchants.position import MerchantsPosition


def roll_die(state: MerchantsPosition) -> None:
    state.die = state.roll("die")
    if state.log is not None:
        index = len(state.passed)
        state.log.add(
            {"kind": "roll", "seat": state.supplier, "set": index, "die": state.die, "faults": state.faults[index]}
        )
