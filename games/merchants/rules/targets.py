"""Whom an effect would reach, and by how much. Only public facts are read, so a list of moves gives nothing away."""

from __future__ import annotations

from nightmarket.games.merchants.effect import Count, Effect, EffectCard
from nightmarket.games.merchants.pack import is_tainted
from nightmarket.games.merchants.state_data import EFFECT, MerchantsStateData


def reach(state: MerchantsStateData, seat: int, effect: Effect, chosen: int, is_held: bool) -> list[tuple[int, int]]:
    """Each seat that the effect of `seat` would act on now, with the amount. One with no target acts on `seat`.

    `is_held` says that the card is a skill still in the hand, where it is not to be counted.
    """
    return reach_among(state, seat, effect, named_seats(state, seat, effect.target, chosen), is_held)


def reach_among(
    state: MerchantsStateData, seat: int, effect: Effect, named: list[int], is_held: bool
) -> list[tuple[int, int]]:
    """`reach`, where the seats that the effect's target names are already settled."""
    reached: list[tuple[int, int]] = []
    condition, per = effect.condition, effect.per
    # Seats that have gone out still own cards in the line, and a guarantor owns some that it has not seen.
    is_whole_line = effect.target == "everyone" and effect.name == "peek"
    for target in list(range(state.players)) if is_whole_line else named:
        if is_whole_line:
            if not _owns_face_down_card(state, target):
                continue
        elif state.is_out(target) or not can_affect(state, seat, effect.name, target):
            continue
        if condition is not None:
            found, most = _count(state, seat, target, condition.count, is_held), condition.at_most
            if found < condition.at_least or (most is not None and found > most):
                continue
        if per is None:
            reached.append((target, effect.amount))
        else:
            amount = effect.amount * _count(state, seat, target, per, is_held)
            if amount:
                reached.append((target, max(-effect.most, min(amount, effect.most))))
    return reached


def can_affect(state: MerchantsStateData, seat: int, effect: str | None, target: int) -> bool:
    if effect == "peek":
        return target != seat and _owns_face_down_card(state, target)
    if effect == "pardon":
        return state.convictions[target] > 0
    if effect == "take":
        return target != seat and state.cash[target] > 0
    if effect == "draw":
        return True
    if effect == "draw_skill":
        return len(state.skill_deck) > 0 or state.phase == EFFECT
    if effect == "fine":
        return state.cash[target] > 0
    if effect == "discard" or effect == "discard_hand":
        return len(state.hands[target]) > 0
    if effect == "look" or effect == "steal":
        return target != seat and len(state.hands[target]) > 0
    if effect == "steal_skill":
        return target != seat and len(state.skills[target]) > 0
    if effect == "give" or effect == "swap":
        return target != seat
    return True


def _owns_face_down_card(state: MerchantsStateData, seat: int) -> bool:
    for slot in range(len(state.cards)):  # noqa: SIM110 (compiled, a loop is quicker)
        if state.owners[slot] == seat and not state.is_face_up(slot):
            return True
    return False


def choices(state: MerchantsStateData, seat: int, card: EffectCard) -> list[int]:
    """The seats with which `seat` can play the card; just `seat` itself for a card that chooses nobody.

    It must afford the card. A skill must do something, but a product's effect may be used in vain.
    """
    is_skill = state.phase != EFFECT
    found: list[int] = []
    for chosen in range(state.players):
        is_offered = card.can_choose_self or (chosen != seat) == card.has_target
        if not is_offered or state.is_out(chosen):
            continue
        cost, does_something = 0, False
        for effect in card.effects:
            for _, amount in reach(state, seat, effect, chosen, is_skill):
                does_something = True
                if effect.name == "pay" or effect.name == "give":
                    cost += amount
        if cost <= state.cash[seat] and (does_something or not is_skill):
            found.append(chosen)
    return found


def named_seats(state: MerchantsStateData, seat: int, target: str, chosen: int) -> list[int]:
    if target == "self":
        return [seat]
    if target == "rival" or target == "anyone":
        return [chosen]
    if target == "supplier":
        return [state.supplier]
    seats = state.others(seat)
    if target == "left":
        return seats[:1]
    if target == "right":
        return seats[-1:]
    if target == "neighbours":
        return seats if len(seats) <= 2 else [seats[0], seats[-1]]
    if target == "everyone" or target == "richest" or target == "poorest":
        seats.append(seat)
    if target == "rivals" or target == "everyone":
        return seats
    sign = 1 if target == "richest" or target == "richest-rival" else -1
    best = seats[0]
    for other in seats:
        if sign * state.cash[other] > sign * state.cash[best]:
            best = other
    return [best]


def _count(state: MerchantsStateData, seat: int, target: int, count: Count, is_held: bool) -> int:
    name = count.name
    whose = seat if count.of == "self" else target if count.of == "target" else state.supplier
    if name == "cash":
        return state.cash[whose]
    if name == "convictions":
        return state.convictions[whose]
    if name == "cards":
        return len(state.hands[whose])
    if name == "skills":
        return len(state.skills[whose]) - int(is_held and whose == seat)
    if name == "roll":
        return state.die
    if name == "line":
        return len(state.cards)
    found = 0
    for slot in range(len(state.cards)):
        if state.is_face_up(slot):
            found += int(
                state.is_fake(slot) if name == "fakes" else is_tainted(state.cards[slot]) == (name == "tainted")
            )
    return found
