"""The example club's pack, and tables set up to play one of its cards."""

import tomllib
from pathlib import Path

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.merchants.state_data import CHALLENGE, EFFECT, VERDICT

CLUB = tomllib.loads((Path(__file__).parents[3] / "examples/packs/club-merchants.toml").read_text(encoding="utf-8"))
SETUP = make_setup("merchants", 4, [], CLUB)


def with_skill(*effects, when="any"):
    """A table whose pack has one more skill, `new`."""
    skill = {"id": "new", "count": 1, "when": when, "effects": list(effects)}
    return make_setup("merchants", 4, [], CLUB | {"skills": [*CLUB["skills"], skill]})


class Rig:
    """Seat 0 is to supply, and holds `skill`. Nobody else holds one unless `skills` says so."""

    def __init__(self, skill="", cash=(15,) * 4, convictions=(0,) * 4, skills=("",) * 4, setup=SETUP):
        self.match = Match(setup, SeededChance(1))
        self.state = state = self.match.state
        state.cash, state.convictions = list(cash), list(convictions)
        state.skills = [
            sorted(state.pack.skill_names.index(name) for name in f"{held} {'' if seat else skill}".split())
            for seat, held in enumerate(skills)
        ]
        state.hands = [self.cards(hand) for hand in ("AABb", "CCcD", "Ddee", "EEaa")]
        self.make("stinky-tofu")

    def cards(self, names):
        return sorted(self.state.pack.card_names.index(name) for name in names)

    def hand(self, seat):
        return "".join(self.state.view(seat)["hand"])

    def make(self, product):
        self.state.product = self.state.pack.product_names.index(product)

    def lay(self, cards, owners):
        for card, owner in zip(cards, owners, strict=True):
            self.state.cards += self.cards(card)
            self.state.letters.append(self.state.pack.letters.index(card.upper()))
            self.state.owners.append(owner)
            self.state.laid_by.append(owner)
            self.state.seen_by.append(1 << owner)
        return self

    def in_window(self, supplier):
        """The supplier has laid one card, and seat 0 is the last to answer."""
        self.lay("E", [supplier])
        self.state.supplier, self.state.batch, self.state.has_laid = supplier, 1, True
        self.state.open_window(CHALLENGE, [0])
        return self

    def rolled(self, die, faults, seller=0):
        self.state.supplier, self.state.faults, self.state.die = seller, [faults], die
        self.state.open_window(VERDICT, [0])
        return self

    def sold(self, product, line="ABC", die=4):
        """Seat 0's only set has passed."""
        self.make(product)
        self.lay(line, [0] * len(line)).state.turn_up(0)
        self.state.faults, self.state.passed, self.state.die = [0], [True], die
        self.state.ask(EFFECT, 0)
        return self

    def offered(self):
        return [move for move in self.state.legal(0) if move.startswith(("skill", "use"))]

    def play(self, move):
        self._before = len(self.match.log.events)
        self.match.play(0, move)
        return self.state

    def told(self, kind, seat=0):
        """The last move's events of that kind, as the seat saw them."""
        events = self.match.log.seen_by(seat, self._before)
        return [{key: event[key] for key in event.keys() - {"kind", "n"}} for event in events if event["kind"] == kind]
