"""The Merchants state machine: which moves each phase offers, and where each one leads."""

from __future__ import annotations

from typing import Any

from nightmarket.games.base import NOBODY, View, rank
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import NO_CARD, NO_LETTER, letter_of
from nightmarket.games.merchants.rules import sale, supply
from nightmarket.games.merchants.rules.arrange import best_faults, fewest_faults
from nightmarket.games.merchants.rules.skills import add_skill_actions, play_skill
from nightmarket.games.merchants.rules.targets import choices
from nightmarket.games.merchants.state_data import ARRANGE, CHALLENGE, EFFECT, NAME, SUPPLY, VERDICT, MerchantsStateData
from nightmarket.games.merchants.view import build_view
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of
from nightmarket.games.primitives.pickling import reduced
from nightmarket.games.primitives.piles import index_of


class MerchantsState(MerchantsStateData):
    def asked(self) -> list[int]:
        return self.window[index_of(self.window, self.actor) :] if self.window else super().asked()

    def actions_of(self, seat: int) -> list[int]:
        if self.phase == SUPPLY:
            actions = self._placings(seat)
            if self.has_laid:
                actions.append(moves.STOP)
            else:
                add_skill_actions(actions, self, seat, "turn")
            return actions
        if self.phase == CHALLENGE:
            actions = [moves.PASS, moves.CHALLENGE]
            if supply.can_guarantee(self, seat):
                actions.append(moves.GUARANTEE)
            add_skill_actions(actions, self, seat, "challenge")
            return actions
        if self.phase == VERDICT:
            actions = [moves.PASS]
            add_skill_actions(actions, self, seat, "verdict")
            return actions
        if self.phase == NAME:
            return [action(moves.NAME, named) for named in range(self.players) if supply.can_name(self, seat, named)]
        if self.phase == ARRANGE:
            return self._arrangements()
        return self._uses(seat)

    def _uses(self, seat: int) -> list[int]:
        product = self.pack.products[self.product]
        if product.is_basic:
            return [moves.USE, moves.SKIP]
        uses: list[int] = []
        for chosen in choices(self, seat, product):
            uses.append(action(moves.USE_AT, chosen) if product.has_target else moves.USE)
        uses.append(moves.SKIP)
        return uses

    def _arrangements(self) -> list[int]:
        size = len(self.recipe())
        if len(self.cards) == size:
            return [action(moves.ARRANGE, 1, fewest_faults(self.cards, self.letters))]
        return [moves.arrange_action(faults) for faults in best_faults(self.cards, self.letters[:size])]

    def _placings(self, seat: int) -> list[int]:
        placings: list[int] = []
        if len(self.cards) == self.slots():
            return placings
        recipe = self.recipe()
        is_to_name = supply.is_to_name(recipe, len(self.cards))
        barred = supply.barred_letter(recipe, self.letters) if is_to_name else NO_LETTER
        last = NO_CARD
        for card in self.hands[seat]:
            if card == last:
                continue
            if is_to_name:
                for letter in range(len(self.pack.letters)):
                    if letter != barred:
                        placings.append(action(moves.PLACE_AS, card, letter))
            else:
                placings.append(action(moves.PLACE, card))
            last = card
        return placings

    def step(self, action: int) -> None:
        seat, verb = self.actor, verb_of(action)
        if verb == moves.PASS:
            self._hand_window_on()
        elif verb == moves.PLACE:
            supply.place(self, first_of(action), supply.settled_letter(self.recipe(), self.letters))
        elif verb == moves.PLACE_AS:
            supply.place(self, first_of(action), second_of(action))
        elif verb == moves.STOP:
            if supply.close_batch(self):
                sale.begin_sale(self)
            else:
                supply.open_challenge(self)
        elif verb == moves.CHALLENGE:
            supply.challenge(self, seat)
        elif verb == moves.GUARANTEE:
            supply.guarantee(self, seat)
        elif verb == moves.NAME:
            supply.name_supplier(self, seat, first_of(action))
        elif verb == moves.ARRANGE:
            sale.take_arrangement(self, moves.faults_of(action))
        elif verb == moves.USE or verb == moves.SKIP:
            sale.choose_effect(self, verb == moves.USE, NOBODY)
        elif verb == moves.USE_AT:
            sale.choose_effect(self, True, first_of(action))
        else:
            play_skill(self, seat, first_of(action), NOBODY if verb == moves.SKILL else second_of(action))
            self._go_on_after_skill()

    def _hand_window_on(self) -> None:
        if self.actor != self.window[-1]:
            self.actor = self.window[index_of(self.window, self.actor) + 1]
        elif self.phase == CHALLENGE:
            supply.accept_batch(self)
        else:
            sale.give_verdict(self)

    def _go_on_after_skill(self) -> None:
        if self.phase == VERDICT:
            sale.open_verdict(self)
        elif not self.is_over():
            supply.resume_turn(self)

    def move_text(self, action: int) -> str:
        text = self.pack.move_table.text_of(action)
        return self.pack.move_table.add(action, moves.text(self.pack, action)) if text is None else text

    def find_move(self, actions: list[int], move: str) -> int:
        found = self.pack.move_table.find(actions, move)
        return found if found >= 0 else super().find_move(actions, move)

    def default_move(self, seat: int) -> str:
        actions = self.actions_of(seat)
        if self.phase == SUPPLY:
            honest = [placing for placing in self._placings(seat) if self._is_honest(placing)]
            return self.move_text(moves.STOP if self.has_laid else (honest or actions)[0])
        product = self.pack.products[self.product]
        if self.phase == EFFECT and (product.has_cost or product.convicts):
            return self.move_text(moves.SKIP)
        return self.move_text(actions[0])

    def _is_honest(self, placing: int) -> bool:
        named = verb_of(placing) == moves.PLACE_AS
        letter = second_of(placing) if named else supply.settled_letter(self.recipe(), self.letters)
        return letter_of(first_of(placing)) == letter

    def view(self, seat: int) -> View:
        return build_view(self, seat)

    def places(self) -> list[int]:
        return rank(
            [
                (0, self.out.index(seat)) if seat in self.out else (2 if seat == self.winner else 1, self.cash[seat])
                for seat in range(self.players)
            ]
        )

    def seat_summary(self, seat: int) -> dict[str, Any]:
        return {
            "cash": self.cash[seat],
            "convictions": self.convictions[seat],
            "out": seat in self.out,
            "hand": sorted(self.names_of(self.hands[seat])),
            "skills": sorted([self.pack.skill_names[skill] for skill in self.skills[seat]]),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self.pack, self.players, self.variants, self.chance, self.log))

    def copy(self) -> MerchantsState:
        log = None if self.log is None else self.log.copy()
        clone = MerchantsState(self.pack, self.players, self.variants, self.chance.copy(), log)
        clone.actor = self.actor
        clone.phase = self.phase
        clone.turns = self.turns
        clone.supplier = self.supplier
        clone.winner = self.winner
        clone.cash = self.cash.copy()
        clone.convictions = self.convictions.copy()
        clone.hands = [hand.copy() for hand in self.hands]
        clone.skills = [held.copy() for held in self.skills]
        clone.out = self.out.copy()
        clone.out_seats = self.out_seats
        clone.ingredient_deck = self.ingredient_deck.copy()
        clone.skill_deck = self.skill_deck.copy()
        clone.product_deck = self.product_deck.copy()
        clone.ingredient_pile = self.ingredient_pile.copy()
        clone.skill_pile = self.skill_pile.copy()
        clone.product_pile = self.product_pile.copy()
        clone.ingredient_shuffle = None if self.ingredient_shuffle is None else self.ingredient_shuffle.copy()
        clone.skill_shuffle = None if self.skill_shuffle is None else self.skill_shuffle.copy()
        clone.product = self.product
        clone.price_change = self.price_change
        clone.next_price_change = self.next_price_change
        clone.cards = self.cards.copy()
        clone.letters = self.letters.copy()
        clone.owners = self.owners.copy()
        clone.laid_by = self.laid_by.copy()
        clone.seen_by = self.seen_by.copy()
        clone.batch = self.batch
        clone.has_laid = self.has_laid
        clone.guaranteed = self.guaranteed
        clone.window = self.window.copy()
        clone.faults = self.faults.copy()
        clone.passed = self.passed.copy()
        clone.die = self.die
        clone.die_change = self.die_change
        clone.set_price_change = self.set_price_change
        clone.seller_supplies_next = self.seller_supplies_next
        return clone
