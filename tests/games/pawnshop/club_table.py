"""A known position with the example club pack, or with cards of a test's own."""

from functools import cache
from pathlib import Path

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.packs.pack_file import load_pack

CLUB = load_pack(Path(__file__).parents[3] / "examples/packs/club-pawnshop.toml").content
CLUB_CARDS = [card["id"] for card in CLUB["spirits"] + CLUB["functions"]]
GOODS = ["lamp", "phone", "frame", "frame", "clock"]
CUSTOMERS = ["red:lamp+phone", "red:candle+clock", "yellow:candle+clock", "blue:candle+clock", "green:candle+clock"]


def pack_with(*effects):
    """The club pack, with one function card: `mine`."""
    return CLUB | {"functions": [{"id": "mine", "count": 1, "effects": list(effects)}]}


@cache
def club_setup(players=3, variants=()):
    return make_setup("pawnshop", players, variants, CLUB)


def arrange(state, held="", coins=(5, 9, 2), rivals=("candle", "clock clock"), circles=("", "", "")):
    """Three seats, with `GOODS` and `CUSTOMERS` in the rows. Every card comes out of its deck."""
    for row, names in ((state.goods, GOODS), (state.customers, CUSTOMERS)):
        row.deck += [*row.slots, row.top]
        row.slots = [row.names.index(name) for name in names]
        for card in row.slots:
            row.deck.remove(card)
    for shop, cards, purse, covered in zip(state.shops, [held, *rivals], coins, circles, strict=True):
        shop.coins, shop.circles, shop.markers = purse, state.pack.circle_set(covered.split()), len(covered.split())
        for card in map(state.pack.card_names.index, cards.split()):
            shop.add(card)
            (state.goods.deck if card < state.pack.first_function else state.function_deck).remove(card)
    for row in (state.goods, state.customers):
        row.top = row.deck.pop(row.deck.index(min(row.deck)))


class Table:
    def __init__(self, held, pack=None, **position):
        self.setup = make_setup("pawnshop", 3, (), pack) if pack else club_setup()
        self.state = Match(self.setup, SeededChance(1)).state
        arrange(self.state, held, **position)

    def play(self, *moves):
        """Returns the events, as a spectator sees them."""
        before = len(self.state.log.events)
        for move in moves:
            self.state.apply(self.state.actor, move)
        return self.state.log.events[before:]

    @property
    def view(self):
        return self.state.view(0)

    @property
    def plays(self):
        return [move for move in self.state.legal(0) if move.startswith("play")]

    def each(self, key):
        return [seat[key] for seat in self.view["seats"]]
