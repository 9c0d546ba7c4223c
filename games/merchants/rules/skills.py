"""Which skills a seat can play, and playing one."""

from __future__ import annotations

from nightmarket.games.base import NOBODY
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import NO_CARD
from nightmarket.games.merchants.rules.effects import resolve
from nightmarket.games.merchants.rules.targets import can_affect, choices
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives.actions import action
from nightmarket.games.primitives.piles import remove_card


def add_skill_actions(actions: list[int], state: MerchantsStateData, seat: int, moment: str) -> None:
    """Add the skills that `seat` can play at a `moment`: "turn", "challenge" or "verdict"."""
    last = NO_CARD
    for index in state.skills[seat]:
        skill = state.pack.skills[index]
        if index != last and (skill.is_for_any_moment or skill.when == moment):
            if not skill.is_basic:
                for chosen in choices(state, seat, skill):
                    actions.append(
                        action(moves.SKILL_AT, index, chosen) if skill.has_target else action(moves.SKILL, index)
                    )
            elif not skill.has_target:  # these two give what `choices` would, and build no lists
                actions.append(action(moves.SKILL, index))
            else:
                for target in range(state.players):
                    if not state.is_out(target) and can_affect(state, seat, skill.effect, target):
                        actions.append(action(moves.SKILL_AT, index, target))
        last = index


def play_skill(state: MerchantsStateData, seat: int, index: int, target: int) -> None:
    skill = state.pack.skills[index]
    remove_card(state.skills[seat], index)
    state.skill_pile.append(index)
    # The `skill` event says all there is to say of a card that only adds a fixed amount.
    adds_to_die, adds_to_price = skill.is_basic and skill.effect == "die", skill.is_basic and skill.effect == "price"
    if adds_to_die:
        state.die_change += skill.amount
    elif adds_to_price:
        state.set_price_change += skill.amount
    if state.log is not None:
        state.log.add(
            {"kind": "skill", "seat": seat, "skill": skill.id, "target": None if target == NOBODY else target}
        )
    if not (adds_to_die or adds_to_price):
        resolve(state, seat, skill, target)
