"""A table screen wired straight to a match, with the frames that a host would send."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

from textual.app import App

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.theme.colours import THEME
from tests.net.clients import until

NAMES = ["Me", "[/]Bartholomew the Longer", "夜市裡最會說謊的無良商人", "Mei", "Bo\x1b[31m", "Zed"]


class Dealer:
    """Seat 0 is the player's; the others play at random. `prepare` may rig the state after the deal."""

    def __init__(self, players=4, variants=(), seed=1, pack=None, prepare=None, game="merchants"):
        self.feed, self.receive = None, None
        self.sent = []
        self.said = []  # frames other than moves
        self.ms = None
        self.asks = 0
        self.rng = Random(seed)
        self.match = Match(make_setup(game, players, variants, pack), SeededChance(seed), self._update)
        if prepare:
            prepare(self.match.state)
        self.feed = SeatFeed(self.match, "t", 0)
        self.start = self.feed.start(NAMES[:players], 0)

    def begin(self, receive):
        self.receive = receive
        receive(self.feed.update())
        self.play_on()

    def send(self, frame):
        if "move" not in frame:
            self.said.append(frame)
            return
        assert frame["ask"] == self.asks
        self.sent.append(frame["move"])
        self.match.play(0, frame["move"])
        self.play_on()

    def play_on(self):
        state = self.match.state
        while not state.is_over() and state.actor != 0:
            self.match.play(state.actor, self.rng.choice(state.legal(state.actor)))
        if state.is_over():
            self.receive(self.feed.result(state.places()) | {"record": self.match.record()})
        else:
            self.asks += 1
            self.receive(self.feed.ask(self.asks, self.ms))

    def _update(self, _match):
        if self.feed:
            self.receive(self.feed.update())


class Seated:
    def __init__(self):
        self.pilot, self.screen = None, None
        self.time = 0.0  # the screen's clock
        self.partings = []

    @property
    def text(self):
        return "\n".join(self.screen.view.canvas.lines())

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def wait_for(self, text):
        await until(lambda: text in self.text)

    async def click(self, key):
        spot = next(spot for spot in reversed(self.screen.view.canvas.spots) if spot.key == key)
        await self.pilot.click(offset=spot.region.offset)

    async def tap(self, key):
        """`press` without the pilot's waits, for whole games."""
        self.screen.press(key)
        await self._settle()

    async def tap_on(self, key):
        """Likewise for `click`."""
        canvas = self.screen.view.canvas
        x, y = next(spot for spot in reversed(canvas.spots) if spot.key == key).region.offset
        await self.tap(canvas.spot_at(x, y).key)

    async def _settle(self):
        async with asyncio.timeout(20):
            while not (self.screen.pacer.is_asking or self.screen.pacer.result):
                await asyncio.sleep(0)

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.pilot.pause()


@asynccontextmanager
async def seated(dealer, size=(80, 24), pace=0):
    app = App()
    app.register_theme(THEME)
    app.theme = THEME.name
    table = Seated()
    screen = table.screen = TableScreen(dealer.start, dealer.send, pace, lambda: table.time)
    dealer.begin(lambda frame: asyncio.get_running_loop().call_soon(screen.receive, frame))
    async with app.run_test(size=size) as pilot:
        table.pilot = pilot
        await app.push_screen(screen, table.partings.append)
        await pilot.pause()
        yield table


def table_frame(players, stand_in=(), away=()):
    """The first two seats are people's, and the first made the table."""
    seats = [
        {
            "name": name,
            "kind": "human" if seat < 2 else "built-in",
            "bot": "steady" if seat >= 2 or seat in stand_in else None,
            "away": seat in away,
            "stand_in": seat in stand_in,
        }
        for seat, name in enumerate(NAMES[:players])
    ]
    return {"type": "table", "table": "t", "seated": seats, "creator": NAMES[0], "spectators": 2, "clock": 30}


def rigged(product, hand, skills=()):
    def prepare(state):
        state.product = state.pack.product_names.index(product)
        state.hands[0] = [state.pack.card_names.index(card) for card in hand]
        state.skills[0] = [state.pack.skill_names.index(skill) for skill in skills]

    return prepare
