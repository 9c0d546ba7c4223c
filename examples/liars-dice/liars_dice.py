"""Liar's Dice, as a game for Night Market. README.md has the rules."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from nightmarket import GamePlugin, Rules, places_from_scores

STARTING_DICE = 5
FACES = range(1, 7)
WILD = 1
MOST_RAISE = 2  # a bid names at most this many dice more than the last one


class Bid(NamedTuple):
    """A claim that at least `quantity` of all the dice on the table show `face`."""

    quantity: int
    face: int
    seat: int


def cup(seat: int) -> str:
    """The chance stream of a seat's dice. With one for each seat, `hidden_from` can say whose dice it means."""
    return f"cup {seat}"


class LiarsDice(Rules):
    name = "liars-dice"
    title: ClassVar = {"en": "Liar's Dice", "zh-TW": "吹牛骰"}
    summary = "Bid on everybody's hidden dice, or call the last bid a lie."
    seats = (2, 6)
    default_players = 3
    version = 1
    variants_offered: ClassVar = {"wild-ones": "Ones count as any face, and nobody bids on them."}

    dice: list[list[int]]  # by seat, sorted; empty for a seat that is out
    round: int
    bid: Bid | None
    out: list[int]  # the seats with no dice, in the order in which they lost their last

    # Playing

    def set_up(self) -> None:
        self.round = 0
        self.out = []
        self.begin_round([STARTING_DICE] * self.players, opener=0)

    def begin_round(self, dice_left: list[int], opener: int) -> None:
        self.round += 1
        self.bid = None
        self.dice = [sorted(self.roll(cup(seat)) for _ in range(left)) for seat, left in enumerate(dice_left)]
        self.announce("round", number=self.round, dice_in_play=sum(dice_left))
        for seat, dice in enumerate(self.dice):
            if dice:
                self.announce("roll", seat, secret={"dice": dice})
        self.begin_turn(opener)

    def begin_turn(self, seat: int) -> None:
        """The turn goes to this seat, or to the next one that has dice."""
        while not self.dice[seat % self.players]:
            seat += 1
        self.asked = [seat % self.players]
        self.announce("turn", self.asked[0])

    def legal_moves(self, seat: int) -> list[str]:
        in_play = sum(self.dice_left())
        faces = [face for face in FACES if not self.is_wild(face)]
        if self.bid is None:
            most = max(1, in_play // 3)
            return [f"bid {quantity} x {face}" for quantity in range(1, most + 1) for face in faces]
        most = min(in_play, self.bid.quantity + MOST_RAISE)
        raises = [
            f"bid {quantity} x {face}"
            for quantity in range(self.bid.quantity, most + 1)
            for face in faces
            if (quantity, face) > (self.bid.quantity, self.bid.face)
        ]
        return ["challenge", *raises]

    def play(self, seat: int, move: str) -> None:
        if move == "challenge":
            self.challenge(seat)
            return
        _, quantity, _, face = move.split()
        self.bid = Bid(int(quantity), int(face), seat)
        self.announce("bid", seat, quantity=self.bid.quantity, face=self.bid.face)
        self.begin_turn(seat + 1)

    def challenge(self, challenger: int) -> None:
        """All dice are shown. Whoever was wrong loses one, and opens the next round."""
        bid = self.bid
        assert bid is not None
        self.announce("challenge", challenger, quantity=bid.quantity, face=bid.face)
        for seat, dice in enumerate(self.dice):
            if dice:
                self.announce("show", seat, dice=dice)
        found = sum(die == bid.face or self.is_wild(die) for dice in self.dice for die in dice)
        self.announce("count", face=bid.face, bid=bid.quantity, found=found)

        loser = challenger if found >= bid.quantity else bid.seat
        dice_left = self.dice_left()
        dice_left[loser] -= 1
        self.announce("lose_die", loser, dice_left=dice_left[loser])
        if dice_left[loser] == 0:
            self.out.append(loser)
            self.announce("out", loser)
        if len(self.out) < self.players - 1:
            self.begin_round(dice_left, opener=loser)
        else:
            self.dice[loser], self.bid, self.asked = [], None, []

    def places(self) -> list[int]:
        """The longer a seat lasted, the better its place."""
        lasted = [self.out.index(seat) if seat in self.out else self.players for seat in range(self.players)]
        return places_from_scores(lasted)

    def dice_left(self) -> list[int]:
        return [len(dice) for dice in self.dice]

    def is_wild(self, face: int) -> bool:
        return face == WILD and "wild-ones" in self.variants

    # Who knows what

    def view(self, seat: int | None) -> dict[str, Any]:
        return {
            "round": self.round,
            "your_dice": [] if seat is None else self.dice[seat],
            "dice_in_play": sum(self.dice_left()),
            "bid": None if self.bid is None else self.bid._asdict(),
            "seats": [
                {"dice_left": len(dice), "place": self.places()[other] if other in self.out else None}
                for other, dice in enumerate(self.dice)
            ],
        }

    def sample(self, view: Mapping[str, Any], rng: Random) -> None:
        seats = view["seats"]
        self.round = view["round"]
        self.bid = None if view["bid"] is None else Bid(**view["bid"])
        out = [seat for seat in range(self.players) if seats[seat]["place"] is not None]
        self.out = sorted(out, key=lambda seat: seats[seat]["place"], reverse=True)
        self.dice = [sorted(rng.choices(FACES, k=public["dice_left"])) for public in seats]
        if view["seat"] is not None:
            self.dice[view["seat"]] = view["your_dice"]

    def hidden_from(self, seat: int | None) -> dict[str, list[int]]:
        if not self.asked:  # the last challenge showed every die
            return {}
        return {cup(other): dice for other, dice in enumerate(self.dice) if other != seat}

    # Optional: these two make `expert` quicker, and so stronger

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.dice = [dice.copy() for dice in self.dice]
        twin.out = self.out.copy()
        return twin

    def win_chances(self) -> list[float] | None:
        """Between rounds, a seat's share of the dice is a fair guess."""
        if self.bid is not None:
            return None
        dice_left = self.dice_left()
        return [left / sum(dice_left) for left in dice_left]


PLUGIN = GamePlugin(LiarsDice, has_windows=False)
