"""How each rival has behaved in this game: when it challenges, and when the cards that it lays are fake or tainted."""

from __future__ import annotations

from math import exp
from typing import Any, Final

from nightmarket.ai.search.merchants.learned import CHALLENGES, FAKES, NAMINGS, TAINTS
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.position import HAND_SIZE
from nightmarket.games.merchants.supply import is_to_name

# A situation is a set of these bits. In a challenge window:
CAN_SEIZE: Final = 1  # without the batch, the seat could finish the set itself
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
SITUATIONS: Final = 16

# A habit's weights are log-odds: with no bit set, then what each bit adds. A stranger's may be off by this variance.
_DOUBTS: Final = [2.5, 0.4, 0.4, 0.7, 2.5]


class Habit:
    """A logistic model of one yes-or-no choice, which learns from each time that it is seen made."""

    def __init__(self, weights: list[float], doubt: float) -> None:
        self.seen: list[tuple[int, bool]] = []
        self._weights = weights.copy()
        self._doubts = [doubt * each for each in _DOUBTS]

    def chance(self, situation: int) -> float:
        odds = 0.0
        for index in _active(situation):
            odds += self._weights[index]
        return 1 / (1 + exp(-odds))

    def table(self) -> list[float]:
        return [self.chance(situation) for situation in range(SITUATIONS)]

    def learn(self, situation: int, happened: bool) -> None:
        self.seen.append((situation, happened))
        chance, active = self.chance(situation), _active(situation)
        curve = max(0.03, chance * (1 - chance))
        damping = 1 + max(curve, 0.25 * abs(happened - chance)) * sum([self._doubts[index] for index in active])
        for index in active:
            doubt = self._doubts[index]
            self._weights[index] += doubt * (happened - chance) / damping
            self._doubts[index] = doubt - 0.5 * curve * doubt * doubt / damping


def _active(situation: int) -> list[int]:
    return [0] + [bit + 1 for bit in range(4) if situation >> bit & 1]


def window_situation(recipe: list[int], laid: int, batch: int, hand: int, is_next: bool) -> int:
    size = len(recipe)
    situation = LONG_BATCH if batch > 1 else 0
    if size - (laid - batch) % size <= hand:
        situation |= CAN_SEIZE
    if is_next and size - laid % size <= hand:
        situation |= SELLS_NEXT
    for slot in range(laid - batch, laid):
        if not is_to_name(recipe, slot):
            return situation
    return situation | ALL_NAMED


def naming_situation(recipe: list[int], laid: int, hand: int, was_supplier: bool) -> int:
    return CAN_FINISH * (len(recipe) - laid % len(recipe) <= hand) | WAS_SUPPLIER * was_supplier


class Tendencies:
    """One seat's habits as tables by situation, for playouts."""

    def __init__(self, challenges: list[float], namings: list[float], bluffs: float) -> None:
        self.challenges = challenges
        self.namings = namings
        self.bluffs = bluffs  # how often it adds a fake to an honest batch


class Laid:
    def __init__(self, seat: int, letter: str) -> None:
        self.seat = seat
        self.letter = letter
        self.situation = 0
        self.is_seen = False


class Habits:
    def __init__(self, pack: MerchantsPack, players: int) -> None:
        self.challenges = [Habit(CHALLENGES, 1.0) for _ in range(players)]
        self.fakes = [Habit(FAKES, 0.25) for _ in range(players)]
        self.taints = [Habit(TAINTS, 0.1) for _ in range(players)]
        self.namings = [Habit(NAMINGS, 1.0) for _ in range(players)]  # of itself
        self.line: list[Laid] = []
        self._pack = pack
        self._in_game = list(range(players))
        self._recipe: list[int] = []
        self._own_cards = 0  # laid in this turn
        self._batch = 0
        self._supplier = 0
        self._guaranteed = -1

    def observe(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "product":
            self._recipe = self._pack.recipes[self._pack.product_names.index(event["product"])]
            self.line = []
            self._guaranteed = -1
        elif kind == "place":
            self.line.append(Laid(event["seat"], event["letter"]))
            self._own_cards += 1
        elif kind == "batch":
            self._close_batch(len(event["letters"]), event["sells"])
        elif kind == "accepted":
            self._note_answers(event["seat"], -1)
        elif kind == "challenge":
            self._note_answers(event["supplier"], event["seat"])
        elif kind == "turn":
            self._supplier = event["seat"]
        elif kind == "name":
            was_supplier = event["seat"] == self._supplier
            hand = HAND_SIZE - self._batch * was_supplier
            if hand > 0:
                situation = naming_situation(self._recipe, len(self.line), hand, was_supplier)
                self.namings[event["seat"]].learn(situation, event["named"] == event["seat"])
        elif kind == "guarantee":
            self._guaranteed = event["supplier"]
        elif kind == "reveal" or kind == "sale":
            self._note_cards(event.get("slot", 0), event["cards"])
            if kind == "reveal" and event["fakes"]:
                self.line = self.line[: event["slot"]]
        elif kind == "out":
            self._in_game.remove(event["seat"])

    def _close_batch(self, size: int, sells: bool) -> None:
        for slot in range(len(self.line) - self._own_cards, len(self.line)):
            situation = ALONE if self._own_cards == 1 else FOLLOWED if slot < len(self.line) - 1 and not sells else 0
            self.line[slot].situation = situation | NAMED * is_to_name(self._recipe, slot) | SOLD * sells
        self._batch, self._own_cards = size, 0

    def _note_answers(self, supplier: int, challenger: int) -> None:
        place = self._in_game.index(supplier)
        for turn, seat in enumerate(self._in_game[place + 1 :] + self._in_game[:place]):
            if seat != self._guaranteed:
                situation = window_situation(self._recipe, len(self.line), self._batch, HAND_SIZE, turn == 0)
                self.challenges[seat].learn(situation, seat == challenger)
            if seat == challenger:
                break
        self._guaranteed = -1

    def _note_cards(self, first: int, cards: list[str]) -> None:
        for offset, card in enumerate(cards):
            laid = self.line[first + offset]
            if not laid.is_seen:
                laid.is_seen = True
                self.fakes[laid.seat].learn(laid.situation, card.upper() != laid.letter)
                self.taints[laid.seat].learn(laid.situation, card.islower())
