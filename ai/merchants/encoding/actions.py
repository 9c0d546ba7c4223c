"""Merchants' moves as few actions. A rule picks the letter of a lie, and three rules pick among arrangements."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.learning.encoder import Choices, Encoder, counted, seat_labels, steps_to
from nightmarket.ai.merchants.encoding.letters import Letters
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import MerchantsPack, is_tainted, letter_of
from nightmarket.games.merchants.rules.supply import barred_letter
from nightmarket.games.merchants.state_data import ARRANGE, SUPPLY, MerchantsStateData
from nightmarket.games.primitives.actions import first_of, second_of, verb_of
from nightmarket.games.primitives.native import i64

MOST_SEATS: Final = 6


class MerchantsActions:
    def __init__(self, encoder: Encoder, pack: MerchantsPack, letters: Letters) -> None:
        add, seats = encoder.add_actions, seat_labels(MOST_SEATS)
        cards = [f"{kind} letter {rank}" for rank in counted(1, len(pack.letters)) for kind in ("pure", "tainted")]
        self._letters = letters
        add(["pass", "challenge", "guarantee", "stop", "use", "skip"])  # numbered as their verbs are
        self._name: i64 = add([f"name {seat}" for seat in seats])
        self._place: i64 = add([f"place {card}" for card in cards])
        self._misname: i64 = add([f"place {card} as another" for card in cards])
        self._arrange: i64 = add(["arrange best set first", "arrange evenly", "arrange best set last"])
        self._skills: list[int] = []  # the number that each would have if it were aimed at its holder
        for skill in pack.skills:
            skipped = int(skill.has_target and skill.is_basic and skill.effect in ("peek", "take"))
            aims = [f" {seat}" for seat in seats[skipped:]] if skill.has_target else [""]
            self._skills.append(add([f"skill {skill.id}{aim}" for aim in aims]) - skipped)
        has_aimed_product = any(product.has_target for product in pack.products)
        self._use_at: i64 = add([f"use {seat}" for seat in seats] if has_aimed_product else [])

    def add_choices(self, state: MerchantsStateData, seat: int, choices: Choices) -> None:
        legal = state.actions_of(seat)
        if state.phase == ARRANGE:
            self._add_arrangements(legal, choices)
            return
        if state.phase == SUPPLY and legal[0] != moves.STOP:
            self._letters.read(state, seat)
        for move in legal:
            verb, first = verb_of(move), first_of(move)
            if verb < moves.PLACE:
                choices.add(verb, move)
            elif verb == moves.PLACE or (verb == moves.PLACE_AS and second_of(move) == letter_of(first)):
                choices.add(self._place + self._card_number(first), move)
            elif verb == moves.PLACE_AS:
                if second_of(move) == self._letters.false_name(first, barred_letter(state.recipe(), state.letters)):
                    choices.add(self._misname + self._card_number(first), move)
            elif verb == moves.SKILL:
                choices.add(self._skills[first], move)
            elif verb == moves.SKILL_AT:
                choices.add(self._skills[first] + steps_to(second_of(move), seat, state.players), move)
            else:
                base = self._name if verb == moves.NAME else self._use_at
                choices.add(base + steps_to(first, seat, state.players), move)

    def _card_number(self, card: i64) -> i64:
        return 2 * self._letters.tallies[letter_of(card)].rank + i64(is_tainted(card))

    def _add_arrangements(self, legal: list[int], choices: Choices) -> None:
        if len(legal) == 1:
            choices.add(self._arrange, legal[0])
            return
        lists = [moves.faults_of(move) for move in legal]
        even = [[max(faults), sum(faults), *faults] for faults in lists]
        backwards = [faults[::-1] for faults in lists]
        for rule, keys in enumerate([lists, even, backwards]):
            move = legal[keys.index(min(keys))]
            if move not in choices.moves:
                choices.add(self._arrange + rule, move)
