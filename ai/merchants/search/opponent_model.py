"""How each rival has behaved in this game: when it challenges, and when the cards that it lays are fake or tainted."""

from __future__ import annotations

from typing import Any, Final

from nightmarket.ai.merchants.search.choice_model import ChoiceModel, features_of, log_odds
from nightmarket.ai.merchants.search.missing_letters import MissingLetters, chance_of_none
from nightmarket.ai.merchants.search.weights import CHALLENGES, FAKES, NAMINGS, TAINTS
from nightmarket.games.base import NOBODY
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.rules.supply import is_to_name, settled_letter
from nightmarket.games.merchants.state_data import HAND_SIZE
from nightmarket.games.primitives import bitset

# A situation is a sum of these flags. In a challenge window:
SELLS_WITHOUT_BATCH: Final = 1  # without the batch, the seat could finish the set itself
SELLS_NEXT: Final = 2  # it supplies next, and could finish the set with the batch in it
LONG_BATCH: Final = 4
ALL_NAMED: Final = 8  # the supplier chose every letter, so it had no need to lie
# For a card that is laid:
ALONE: Final = 1  # the batch's only card, which had to be laid
FOLLOWED: Final = 2  # more cards came after it
NAMED: Final = 4
SOLD: Final = 8  # its batch finished a set
# When naming the next supplier:
CAN_FINISH: Final = 1
WAS_SUPPLIER: Final = 2

# How unsure each weight is at first: the constant, then each flag, then the rest of `fake_features`.
_VARIANCES: Final = [2.5, 0.4, 0.4, 0.7, 2.5]
_FAKE_VARIANCES: Final = [0.6, 0.1, 0.1, 0.2, 0.6, 0.02, 0.1, 0.2, 1.0]
_TAINT_VARIANCES: Final = [0.25, 0.04, 0.04, 0.07, 0.25]
REGARDLESS: Final = 0.05  # the share of rivals that challenge anything, and of those that always name themselves
USUAL_LACK: Final = 0.4  # the chance that a hand lacks a given letter, with nothing known


def window_situation(recipe: list[int], laid: int, batch: int, hand: int, is_next: bool) -> int:
    size = len(recipe)
    situation = LONG_BATCH if batch > 1 else 0
    if size - (laid - batch) % size <= hand:
        situation += SELLS_WITHOUT_BATCH
    if is_next and size - laid % size <= hand:
        situation += SELLS_NEXT
    for slot in range(laid - batch, laid):
        if not is_to_name(recipe, slot):
            return situation
    return situation + ALL_NAMED


def naming_situation(recipe: list[int], laid: int, hand: int, was_supplier: bool) -> int:
    return CAN_FINISH * (len(recipe) - laid % len(recipe) <= hand) + WAS_SUPPLIER * was_supplier


class Tendencies:
    """How often one seat challenges, and names itself, in each situation of a playout."""

    def __init__(self, challenges: list[float], namings: list[float]) -> None:
        self.challenges = challenges
        self.namings = namings
        self.is_own = False  # it is the searching seat, which weighs each challenge and has no use for the tables
        self.expects_challenge = False  # it expects to be challenged whatever it lays


class LaidCard:
    def __init__(self, seat: int, letter: int, lack: float, shown_lack: float) -> None:
        self.seat = seat
        self.letter = letter
        self.lack = lack  # the chance that a hand of that size had no such letter
        self.shown_lack = shown_lack  # the same, given what that hand had shown
        self.situation = 0
        self.had_to_stop = False  # another card would have finished the set, or there was none
        self.left_free_slot = False  # it could have named the next letter, and so gone on with any card
        self.is_seen = False

    def was(self, flag: int) -> bool:
        return bitset.intersection(self.situation, flag) != 0

    def is_forced(self) -> bool:
        return self.was(ALONE) and not self.was(NAMED) and not self.was(SOLD)

    def fake_features(self) -> list[float]:
        is_claim = float(not self.was(NAMED))
        return [
            *features_of(self.situation),
            float(self.is_forced()) * (log_odds(self.lack) - log_odds(USUAL_LACK)),
            is_claim * (log_odds(self.shown_lack) - log_odds(self.lack)),
            is_claim * float(self.had_to_stop),
            is_claim * float(self.left_free_slot),
        ]


class OpponentModel:
    def __init__(self, pack: MerchantsPack, players: int) -> None:
        self.challenges = [ChoiceModel(CHALLENGES, _VARIANCES, REGARDLESS) for _ in range(players)]
        self.fakes = [ChoiceModel(FAKES, _FAKE_VARIANCES) for _ in range(players)]
        self.taints = [ChoiceModel(TAINTS, _TAINT_VARIANCES) for _ in range(players)]
        self.namings = [ChoiceModel(NAMINGS, _VARIANCES, REGARDLESS) for _ in range(players)]  # to name itself
        self.hands = [MissingLetters(len(pack.letters)) for _ in range(players)]
        self.shares = [(each.pure + each.tainted) / len(pack.ingredient_deck) for each in pack.ingredients]
        self.line: list[LaidCard] = []
        self._pack = pack
        self._in_game = list(range(players))
        self._recipe: list[int] = []
        self._own_cards = 0  # laid in this turn
        self._batch = 0
        self._supplier = 0
        self._guaranteed = NOBODY

    def observe(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "product":
            self._recipe = self._pack.recipes[self._pack.product_names.index(event["product"])]
            self.line = []
            self._guaranteed = NOBODY
        elif kind == "draw":
            self.hands[event["seat"]].size += event["count"]
        elif kind == "place":
            self._note_placing(event["seat"], self._pack.letters.index(event["letter"]))
        elif kind == "batch":
            self._close_batch(len(event["letters"]), event["sells"])
        elif kind == "accepted":
            self._note_answers(event["seat"], NOBODY)
        elif kind == "challenge":
            self._note_answers(event["supplier"], event["seat"])
        elif kind == "turn":
            self._supplier = event["seat"]
        elif kind == "name":
            hand = self.hands[event["seat"]].size
            if hand > 0:
                situation = naming_situation(self._recipe, len(self.line), hand, event["seat"] == self._supplier)
                self.namings[event["seat"]].learn(features_of(situation), event["named"] == event["seat"])
        elif kind == "guarantee":
            self._guaranteed = event["supplier"]
        elif kind == "reveal" or kind == "sale":
            self._note_cards(event.get("slot", 0), event["cards"])
            if kind == "reveal":
                self._note_lacks(event["fakes"])
            if kind == "reveal" and event["fakes"]:
                self.line = self.line[: event["slot"]]
        elif kind == "out":
            self._in_game.remove(event["seat"])
            if event["seat"] == self._supplier:
                self._guaranteed = NOBODY
        elif kind == "receive" and event["deck"] == "ingredients":
            self.hands[event["seat"]].size += event["count"]
        elif kind == "discard" or (kind == "hand_over" and event["deck"] == "ingredients"):
            for _ in range(len(event["cards"]) if kind == "discard" else event["count"]):
                self.hands[event["seat"]].lay()

    def _note_placing(self, seat: int, letter: int) -> None:
        hand, share = self.hands[seat], self.shares[letter]
        shown_lack = chance_of_none(share, hand.size - hand.without[letter])
        self.line.append(LaidCard(seat, letter, chance_of_none(share, hand.size), shown_lack))
        hand.lay()
        self._own_cards += 1

    def _close_batch(self, size: int, sells: bool) -> None:
        for slot in range(len(self.line) - self._own_cards, len(self.line)):
            situation = ALONE if self._own_cards == 1 else FOLLOWED if slot < len(self.line) - 1 and not sells else 0
            self.line[slot].situation = situation + NAMED * is_to_name(self._recipe, slot) + SOLD * sells
        self._batch, self._own_cards = size, 0
        if not sells:
            last = self.line[-1]
            last.had_to_stop = (len(self.line) + 1) % len(self._recipe) == 0 or not self.hands[last.seat].size
            last.left_free_slot = not last.had_to_stop and is_to_name(self._recipe, len(self.line))

    def _note_lacks(self, fakes: list[int]) -> None:
        """A batch has just been turned up, and its supplier has not drawn since."""
        last = self.line[-1]
        hand = self.hands[last.seat]
        for slot in fakes:
            if self.line[slot].seat == last.seat:
                hand.show(self.line[slot].letter)
        if not (fakes or last.had_to_stop or last.left_free_slot):
            hand.show(settled_letter(self._recipe, [laid.letter for laid in self.line]))

    def _note_answers(self, supplier: int, challenger: int) -> None:
        place = self._in_game.index(supplier)
        for turn, seat in enumerate(self._in_game[place + 1 :] + self._in_game[:place]):
            if seat != self._guaranteed:
                situation = window_situation(self._recipe, len(self.line), self._batch, HAND_SIZE, turn == 0)
                self.challenges[seat].learn(features_of(situation), seat == challenger)
            if seat == challenger:
                break
        self._guaranteed = NOBODY

    def _note_cards(self, first: int, cards: list[str]) -> None:
        for offset, card in enumerate(cards):
            laid = self.line[first + offset]
            if not laid.is_seen:
                laid.is_seen = True
                self.fakes[laid.seat].learn(laid.fake_features(), card.upper() != self._pack.letters[laid.letter])
                self.taints[laid.seat].learn(features_of(laid.situation), card.islower())
