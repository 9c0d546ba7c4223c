"""When a rule-of-thumb player spends a skill."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.merchants.search.card_worth import best_choice
from nightmarket.games.base import NOBODY
from nightmarket.games.chance import DIE_FACES
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import Skill
from nightmarket.games.merchants.state_data import CHALLENGE, SUPPLY, MerchantsStateData
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of

NO_SKILL: Final = -1


def plays_skill(move: int) -> bool:
    return verb_of(move) == moves.SKILL or verb_of(move) == moves.SKILL_AT


def useful_skill(state: MerchantsStateData, seat: int, actions: list[int]) -> int:
    """One of `actions` that plays a skill worth playing now, or else `NO_SKILL`. Basic skills come first."""
    for move in actions:
        if plays_skill(move) and _is_useful_basic_skill(state, seat, move):
            return move
    judged = NO_SKILL
    for move in actions:
        if plays_skill(move) and first_of(move) != judged:
            judged = first_of(move)
            skill = state.pack.skills[judged]
            if not skill.is_basic and (chosen := best_choice(state, seat, skill)) != NOBODY:
                return action(moves.SKILL_AT, judged, chosen) if skill.has_target else action(moves.SKILL, judged)
    return NO_SKILL


def _is_useful_basic_skill(state: MerchantsStateData, seat: int, move: int) -> bool:
    skill = state.pack.skills[first_of(move)]
    if not skill.is_basic:
        return False
    if verb_of(move) == moves.SKILL_AT:
        return second_of(move) == _target(state, seat, skill)
    return len(state.faults) > 0 and _sways_sale(state, seat, skill)


def _target(state: MerchantsStateData, seat: int, skill: Skill) -> int:
    if skill.effect == "pardon":
        return seat
    if skill.effect == "take":
        return _richest_rival(state, seat)
    if skill.effect == "draw" and state.phase == SUPPLY:
        return seat
    if skill.effect == "peek" and state.phase == CHALLENGE and not state.has_seen(seat, len(state.letters) - 1):
        return state.supplier
    return NOBODY


def _richest_rival(state: MerchantsStateData, seat: int) -> int:
    richest = NOBODY
    for rival in range(state.players):
        if rival != seat and not state.is_out(rival) and (richest == NOBODY or state.cash[rival] > state.cash[richest]):
            richest = rival
    return richest


def _sways_sale(state: MerchantsStateData, seat: int, skill: Skill) -> bool:
    """Whether the skill helps the seat's own set, or spoils that of a rival who would get ahead of it."""
    selling = state.supplier == seat
    if not selling and state.cash[state.supplier] + state.price() <= state.cash[seat]:
        return False
    needed = state.faults[len(state.passed)] + 1 - state.die_change
    passing = state.die >= needed
    if skill.effect == "price":
        return passing and (skill.amount > 0 if selling else skill.amount < 0 < state.price())
    if passing == selling:
        return False
    if skill.effect == "die":
        return (state.die + skill.amount >= needed) == selling
    return needed < DIE_FACES if selling else needed > DIE_FACES // 2
