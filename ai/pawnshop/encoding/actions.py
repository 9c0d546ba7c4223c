"""Pawnshop's moves as actions, named much as the moves are. Cards that do just the same share their actions."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.learning.encoder import Choices, Encoder, counted, seat_labels, steps_to
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.pack import Card, PawnshopPack
from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.state_data import PawnshopStateData
from nightmarket.games.primitives.actions import first_of, second_of, verb_of
from nightmarket.games.primitives.native import i64

MOST_SEATS: Final = 5


class PawnshopActions:
    def __init__(self, encoder: Encoder, pack: PawnshopPack) -> None:
        add, slots = encoder.add_actions, counted(1, SLOTS)
        add(["coins", "end", "clue spare"])  # numbered as their verbs are
        self._buy: i64 = add([f"buy {slot}" for slot in slots])
        self._serve: i64 = add([f"serve {slot}" for slot in slots])
        self._claim: i64 = add([f"claim {quest.number}" for quest in pack.quests])
        self._clue: i64 = add([f"clue {circle}" for circle in pack.circles])
        self._first_action = [0] * len(pack.cards)
        self._picks = [len(_picks(pack, card)) for card in pack.cards]
        for index in pack.any_colour_cards:
            card = pack.cards[index]
            own = [f"clue {circle} with {card.id}" for circle in pack.circles]
            self._first_action[index] = add(own) if card.is_compound() else self._clue
        shared: dict[str, int] = {}
        for index in pack.playable:
            card = pack.cards[index]
            name = f"play {card.id}" if card.is_compound() else f"{card.sole_effect} {card.amount or ''}".strip()
            rivals = [f" {seat}" for seat in seat_labels(MOST_SEATS)[1:]] if card.picks_rival else [""]
            if name not in shared:
                shared[name] = add([f"{name}{rival}{pick}" for rival in rivals for pick in _picks(pack, card)])
            self._first_action[index] = shared[name]

    def add_choices(self, state: PawnshopStateData, seat: int, choices: Choices) -> None:
        for move in state.actions_of(seat):
            verb, first = verb_of(move), first_of(move)
            if verb < moves.BUY:
                choices.add(verb, move)
            elif verb == moves.BUY:
                choices.add(self._buy + first, move)
            elif verb == moves.SERVE:
                choices.add(self._serve + first, move)
            elif verb == moves.CLAIM:
                choices.add(self._claim + first, move)
            elif verb == moves.CLUE:
                choices.add(self._clue + first, move)
            elif choices.find(number := self._card_action(state, seat, move)) < 0:  # the first in the pack is spent
                choices.add(number, move)

    def _card_action(self, state: PawnshopStateData, seat: int, move: int) -> int:
        if verb_of(move) == moves.CLUE_WITH:
            return self._first_action[second_of(move)] + first_of(move)
        card, chosen = first_of(move), second_of(move)
        rival = steps_to(moves.rival_of(chosen), seat, state.players) - 1 if state.pack.cards[card].picks_rival else 0
        return self._first_action[card] + int(rival) * self._picks[card] + moves.pick_of(chosen)


def _picks(pack: PawnshopPack, card: Card) -> list[str]:
    if card.picker is None:
        return [""]
    items = list(pack.card_names[: pack.first_spirit])
    return [f" {pick}" for pick in {"free_buy": counted(1, SLOTS), "clue": pack.circles}.get(card.picker.name, items)]
