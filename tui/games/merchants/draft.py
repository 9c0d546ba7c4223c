"""A batch being put together, before any of it is sent."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from nightmarket.games.merchants.pack import WILD_SIGNS, MerchantsPack
from nightmarket.games.merchants.rules.supply import is_to_name, slot_letters
from nightmarket.games.merchants.view import MerchantsView, SlotView


def is_fake(slot: SlotView) -> bool:
    """Whether a card is known to be a fake."""
    return slot["card"] is not None and slot["card"].upper() != slot["letter"]


def is_tainted(card: str | None) -> bool:
    return card is not None and card.islower()


def fewest_faults(line: list[SlotView]) -> int:
    """The faults left once the line is arranged, if its unseen cards are pure and as claimed."""
    wanted = Counter(slot["letter"] for slot in line)
    held = Counter((slot["card"] or slot["letter"]).upper() for slot in line)
    return (wanted - held).total() + sum(is_tainted(slot["card"]) for slot in line)


def wanted_letters(recipe: str, sets: int, line: list[SlotView]) -> list[str]:
    """Each slot's letter, or its sign in the recipe while that is still to be named."""
    first = [slot["letter"] for slot in line[: len(recipe)]]
    chosen = {sign: letter for sign, letter in zip(recipe, first, strict=False) if sign in WILD_SIGNS and sign != "?"}
    return (first + [chosen.get(sign, sign) for sign in recipe[len(first) :]]) * sets


@dataclass
class _Pick:
    position: int  # in the hand
    letter: str | None = None  # the player's own choice for a slot that is to be named


class BatchDraft:
    def __init__(self, pack: MerchantsPack, view: MerchantsView) -> None:
        self._pack = pack
        self._view = view
        self._recipe = pack.recipes[pack.product_names.index(view["product"]["id"])]
        self._picks: list[_Pick] = []

    @property
    def positions(self) -> list[int]:
        return [pick.position for pick in self._picks]

    def line(self) -> list[SlotView]:
        """The line as it will be. A slot to be named takes its card's own letter, unless the player chose another."""
        line, seat = list(self._view["line"]), self._view["supplier"]
        for pick in self._picks:
            card, options = self._view["hand"][pick.position], self._options(line)
            letter = next(letter for letter in (pick.letter, card.upper(), options[0]) if letter and letter in options)
            line.append({"letter": letter, "owner": seat, "laid_by": seat, "face_up": False, "card": card})
        return line

    def batch(self) -> list[SlotView]:
        """What a challenge would turn up: guaranteed cards too."""
        return self.line()[len(self._view["line"]) - self._view["batch"] :]

    def is_full(self) -> bool:
        return len(self.line()) == len(self._recipe) * self._view["product"]["sets"]

    def short_of_set(self) -> int:
        """How many more cards would make whole sets; 0 if stopping here is a sale."""
        return -len(self.line()) % len(self._recipe)

    def next_letters(self) -> list[str]:
        return self._options(self.line())

    def toggle(self, position: int) -> None:
        if position in self.positions:
            del self._picks[self.positions.index(position)]
        elif not self.is_full():
            self._picks.append(_Pick(position))

    def take_back(self) -> None:
        self._picks.pop()

    def can_rename(self) -> bool:
        return bool(self._picks) and is_to_name(self._recipe, len(self.line()) - 1)

    def rename(self) -> None:
        """Name the next letter for the last card's slot."""
        *before, last = self.line()
        options = self._options(before)
        self._picks[-1].letter = options[(options.index(last["letter"]) + 1) % len(options)]

    def moves(self) -> list[str]:
        first = len(self._view["line"])
        return [
            f"place {slot['card']}" + (f" as {slot['letter']}" if is_to_name(self._recipe, index) else "")
            for index, slot in enumerate(self.line()[first:], first)
        ] + ["stop"]

    def _options(self, line: list[SlotView]) -> list[str]:
        alphabet = self._pack.letters
        letters = [alphabet.index(slot["letter"]) for slot in line]
        return [alphabet[letter] for letter in slot_letters(self._recipe, letters, len(alphabet))]
