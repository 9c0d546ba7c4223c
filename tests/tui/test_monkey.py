"""Random keys, clicks and resizes. `--luck WORD` gives other ones."""

import asyncio
from functools import partial
from itertools import cycle
from random import Random
from time import monotonic

import pytest
from textual import events
from textual.geometry import Size
from textual.keys import key_to_character

from nightmarket.net.client.connect import Address, connect
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.apps.visitor import VisitorFlow, visitor_app
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import WAIT, until
from tests.tui.table_keys import usual_key
from tests.tui.table_rig import Dealer

KEYS = [
    *"0123456789abcdefghijklmnoprstuvwxz夜",
    *["question_mark", "slash", "at", "plus", "minus", "left_square_bracket", "space", "backspace", "escape", "f2"],
    *["left", "right", "up", "down", "tab", "shift+tab", "home", "end", "pageup", "pagedown", "enter", "enter", "q"],
]
SIZES = [(80, 24), (80, 24), (81, 25), (100, 30), (124, 24), (140, 45), (80, 50), (79, 24), (40, 10), (1, 1)]


class Monkey:
    """It posts events as a driver would, without the pilot's waits."""

    def __init__(self, app, seed):
        self.app, self.rng = app, Random(seed)
        self.seen = set()

    async def post(self, *messages):
        for message in messages:
            self.app.post_message(message)
        for _hop in range(2):  # to the screen and back
            await self.catch_up(self.app)
            await self.catch_up(self.app.screen)
        assert self.app.is_running
        self.seen.add(type(self.app.screen).__name__)

    async def catch_up(self, node):
        done = asyncio.Event()
        node.call_later(done.set)
        async with asyncio.timeout(20):
            while not done.is_set() and (node is self.app or node in self.app.screen_stack) and node.is_running:
                await asyncio.sleep(0)

    async def press(self, key):
        await self.post(events.Key(key, key_to_character(key)))

    async def resize(self, width, height):
        await self.post(events.Resize(Size(width, height), Size(width, height)))
        await until(lambda: self.app.screen.size == (width, height) or self.app.screen.is_modal)

    async def meddle(self):
        luck, x, y = self.rng.random(), *(self.rng.randrange(side) for side in self.app.size)
        pointer = (None, x, y, 0, 0, 1, False, False, False)
        if luck < 0.02:
            await self.resize(*self.rng.choice(SIZES))
        elif luck < 0.22:
            await self.post(events.MouseDown(*pointer), events.MouseUp(*pointer))
        elif luck < 0.3:
            await self.post(self.rng.choice([events.MouseMove, events.MouseScrollDown])(*pointer))
        else:
            await self.press(self.rng.choice(KEYS))

    async def back_to(self, screen, keys=("escape",)):
        if self.app.size.width < 80 or self.app.size.height < 24:
            await self.resize(80, 24)
        deadline, presses = monotonic() + WAIT, cycle(keys)
        while self.app.screen is not screen:
            assert monotonic() < deadline, f"stuck on {self.app.screen_stack}"
            await self.press(next(presses))


@pytest.mark.parametrize(
    ("game", "players", "variants"), [("merchants", 6, ["guarantor", "ko"]), ("pawnshop", 2, ["advanced"])]
)
async def test_a_whole_game_and_its_replay_have_no_crash_and_no_dead_end(tmp_path, request, game, players, variants):
    luck = request.config.getoption("luck")
    dealer, app = Dealer(players, variants, f"monkey {luck}", game=game), local_app(tmp_path, "ann", 0)
    table, monkey = TableScreen(dealer.start, dealer.send, 0), Monkey(app, luck)
    dealer.begin(lambda frame: asyncio.get_running_loop().call_soon(table.receive, frame))
    async with app.run_test() as pilot:
        await app.push_screen(table)
        await pilot.pause()
        while not dealer.match.state.is_over():
            for _event in range(8):
                await monkey.meddle()
                if table.prompts.is_leaving:  # asking is fair, but the game must be played out
                    await monkey.back_to(table)
                    await monkey.press("escape")
                if dealer.match.state.is_over():
                    break
            # Whatever was opened or half done, Esc and then the default or suggested keys must lead on to a move.
            await monkey.back_to(table)
            await monkey.press("escape")
            moves = len(dealer.sent)
            for _press in range(20):
                if len(dealer.sent) == moves and not dealer.match.state.is_over():
                    await monkey.press("enter" if table.prompt().default else usual_key(table))
            assert len(dealer.sent) > moves or dealer.match.state.is_over(), "\n".join(table.view.canvas.lines())
        await until(lambda: table.pacer.result)
        await monkey.press("r")
        await until(lambda: isinstance(app.screen, ReplayScreen))
        for _event in range(120):
            await monkey.meddle()
            if app.screen is table:
                app.open_replay(dealer.match.record(), 0)
        await monkey.back_to(table, ("escape", "q", "y"))


async def test_a_visitor_can_always_get_back_to_the_lobby(venue, request, monkeypatch):
    monkeypatch.setattr(VisitorFlow, "quit", lambda flow: None)
    link = await HostClient.open(partial(connect, Address("127.0.0.1", venue.port)), "ann")
    app = visitor_app(link, 0)
    monkey = Monkey(app, request.config.getoption("luck"))
    async with app.run_test():
        await until(lambda: link.lobby and isinstance(app.screen, LobbyScreen))
        lobby = app.screen
        for opening in ["l", "n", "h", "1", "2", "f2", "c", "slash", "question_mark"]:
            await monkey.press(opening)
            for _event in range(20):
                await monkey.meddle()
            await monkey.back_to(lobby, ("escape", "q", "y"))
            await monkey.press("escape")
    assert len(monkey.seen) >= 5, monkey.seen
