"""Which skills a seat can play, and what they do."""

from __future__ import annotations

from nightmarket.games.base import NOBODY
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import NO_CARD
from nightmarket.games.merchants.position import MerchantsPosition
from nightmarket.games.merchants.rules.decks import draw_ingredients
from nightmarket.games.merchants.rules.money import pardon, pay
from nightmarket.games.merchants.rules.sale import roll_die
from nightmarket.games.primitives.actions import action
from nightmarket.games.primitives.piles import remove_card


def add_skill_actions(actions: list[int], state: MerchantsPosition, seat: int, moment: str) -> None:
    """Add the skills that `seat` can play at a `moment`: "turn", "challenge" or "verdict"."""
    last = NO_CARD
    for index in state.skills[seat]:
        skill = state.pack.skills[index]
        if index != last and (skill.is_for_any_moment or skill.when == moment):
            if not skill.has_target:
                actions.append(action(moves.SKILL, index))
            for target in range(state.players if skill.has_target else 0):
                if not state.is_out(target) and _can_aim(state, seat, skill.effect, target):
                    actions.append(action(moves.SKILL_AT, index, target))
        last = index


def _can_aim(state: MerchantsPosition, seat: int, effect: str, target: int) -> bool:
    if effect == "peek":
        for slot in range(len(state.cards)):
            if state.owners[slot] == target and not state.is_face_up(slot):
                return target != seat
        return False
    if effect == "pardon":
        return state.convictions[target] > 0
    if effect == "take":
        return target != seat and state.cash[target] > 0
    return True


def play_skill(state: MerchantsPosition, seat: int, index: int, target: int) -> None:
    skill = state.pack.skills[index]
    remove_card(state.skills[seat], index)
    state.skill_pile.append(index)
    if skill.effect == "die":
        state.die_change += skill.amount
    elif skill.effect == "price":
        state.set_price_change += skill.amount
    if state.log is not None:
        state.log.add(
            {"kind": "skill", "seat": seat, "skill": skill.id, "target": None if target == NOBODY else target}
        )
    if skill.effect == "reroll":
        roll_die(state)
    elif skill.effect == "peek":
        _peek(state, seat, target)
    elif skill.effect == "draw":
        draw_ingredients(state, target, skill.amount)
    elif skill.effect == "pardon":
        pardon(state, target)
    elif skill.effect == "take":
        pay(state, target, seat, min(skill.amount, state.cash[target]), "skill")


def _peek(state: MerchantsPosition, seat: int, target: int) -> None:
    slots = [slot for slot in range(len(state.cards)) if state.owners[slot] == target]
    for slot in slots:
        state.show_to(seat, slot)
    if state.log is not None:
        cards = state.names_of([state.cards[slot] for slot in slots])
        state.log.add({"kind": "peek", "seat": seat, "target": target, "slots": slots}, seat, {"cards": cards})
