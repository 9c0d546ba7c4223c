"""Which skills a seat can play, and what they do."""

from __future__ import annotations

from nightmarket.games.actions import action
from nightmarket.games.base import NOBODY
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.decks import draw_ingredients
from nightmarket.games.merchants.money import pardon, pay
from nightmarket.games.merchants.position import FACE_UP, Position
from nightmarket.games.merchants.sale import roll_die


def skill_actions(state: Position, seat: int, moment: str) -> list[int]:
    """The skills that `seat` can play at a `moment`: "turn", "challenge" or "verdict"."""
    actions: list[int] = []
    for index in sorted(set(state.skills[seat])):
        skill = state.pack.skills[index]
        if skill.when != "any" and skill.when != moment:
            continue
        if skill.effect in ("die", "reroll", "price"):
            actions.append(action(moves.SKILL, index))
        else:
            for target in _targets(state, seat, skill.effect):
                actions.append(action(moves.SKILL_AT, index, target))
    return actions


def _targets(state: Position, seat: int, effect: str) -> list[int]:
    if effect == "peek":
        hiding = [state.owners[slot] for slot in range(len(state.cards)) if state.known[slot] != FACE_UP]
        return [other for other in state.in_game() if other != seat and other in hiding]
    if effect == "pardon":
        return [other for other in state.in_game() if state.convictions[other]]
    if effect == "take":
        return [other for other in state.in_game() if other != seat and state.cash[other]]
    return state.in_game()


def play_skill(state: Position, seat: int, index: int, target: int) -> None:
    skill = state.pack.skills[index]
    state.skills[seat].remove(index)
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


def _peek(state: Position, seat: int, target: int) -> None:
    slots = [slot for slot in range(len(state.cards)) if state.owners[slot] == target]
    for slot in slots:
        state.known[slot] |= 1 << seat
    if state.log is not None:
        cards = state.names_of([state.cards[slot] for slot in slots])
        state.log.add({"kind": "peek", "seat": seat, "target": target, "slots": slots}, seat, {"cards": cards})
