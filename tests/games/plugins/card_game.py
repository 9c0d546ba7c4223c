"""A plug-in with what Liar's Dice lacks: cards, a pack, a move made face down, a window, and a large die."""

from typing import ClassVar

from nightmarket import BadInput, GamePlugin, Rules, places_from_scores

HOUSE = 'game = "high-card"\nid = "house"\ncards = ["a", "a", "b", "b", "c", "c", "d", "d", "e", "e", "f", "f"]\n'


class HighCard(Rules):
    """In turn each seat lays one of its two cards face down. Anybody may doubt that it is the higher one."""

    name = "high-card"
    title = "High Card"
    seats = (2, 4)
    version = 2
    variants_offered: ClassVar = {}

    @classmethod
    def read_pack(cls, content):
        if len(content["cards"]) < 8:
            raise BadInput("cards: there must be at least 8")
        return content["cards"]

    def set_up(self):
        deck = list(self.pack)
        self.hands = [sorted(self.draw(f"hand {seat}", deck) for _ in range(2)) for seat in range(self.players)]
        self.scores = [0] * self.players
        self.laid = [None] * self.players
        self.shown = set()
        self.turn, self.asked = 0, [0]
        for seat, hand in enumerate(self.hands):
            self.announce("deal", seat, secret={"cards": hand})

    def legal_moves(self, seat):
        return sorted({f"lay {card}" for card in self.hands[seat]}) if seat == self.turn else ["pass", "doubt"]

    def play(self, seat, move):
        if seat == self.turn:
            self.laid[seat] = move.split()[1]
            self.asked = [(seat + step) % self.players for step in range(1, self.players)]
            self.announce("lay", seat, secret={"card": self.laid[seat]})
            return
        winner = self.turn
        if move == "doubt":
            self.shown.add(self.turn)
            self.announce("show", self.turn, cards=self.hands[self.turn], laid=self.laid[self.turn])
            winner = self.turn if self.laid[self.turn] == max(self.hands[self.turn]) else seat
        self.scores[winner] += self.roll("prize", 1000)
        self.turn += 1
        self.asked = [self.turn] if self.turn < self.players else []

    def places(self):
        return places_from_scores(self.scores)

    def view(self, seat):
        known = [other == seat or other in self.shown for other in range(self.players)]
        return {
            "turn": self.turn,
            "scores": self.scores,
            "shown": sorted(self.shown),
            "has_laid": [card is not None for card in self.laid],
            "hands": [hand if is_known else None for hand, is_known in zip(self.hands, known, strict=True)],
            "laid": [card if is_known else None for card, is_known in zip(self.laid, known, strict=True)],
        }

    def sample(self, view, rng):
        self.turn, self.scores, self.shown = view["turn"], view["scores"], set(view["shown"])
        deck = rng.sample(self.pack, len(self.pack))
        for card in (card for hand in view["hands"] for card in hand or ()):
            deck.remove(card)
        self.hands = [hand or sorted([deck.pop(), deck.pop()]) for hand in view["hands"]]
        self.laid = [
            card or (rng.choice(hand) if has_laid else None)
            for card, hand, has_laid in zip(view["laid"], self.hands, view["has_laid"], strict=True)
        ]

    def unknown_to(self, seat):
        return [other for other in range(self.players) if other != seat and other not in self.shown]

    def hidden_from(self, seat):
        return {f"hand {other}": self.hands[other] for other in self.unknown_to(seat)}

    def moves_hidden_from(self, seat):
        return [(other, f"lay {self.laid[other]}") for other in self.unknown_to(seat) if self.laid[other]]


PLUGIN = GamePlugin(HighCard, house_pack="high_card_game:house.toml")
