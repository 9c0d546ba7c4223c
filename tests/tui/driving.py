"""Driving the menu and the lobby as a player does: by what is on the screen."""

import random
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual.geometry import Region
from textual.screen import Screen

from nightmarket.net.client import Address
from nightmarket.tui.menu.app import LocalApp
from nightmarket.tui.menu.lan import Owner
from tests.net.clients import until


def screen_text(app):
    """The top screen's rows, read widget by widget."""
    rows = [[] for _ in range(app.size.height)]
    for widget in app.screen.query("*"):
        if not widget.children and widget.region.area:
            for y, strip in enumerate(widget.render_lines(Region(0, 0, *widget.region.size)), widget.region.y):
                if 0 <= y < len(rows):
                    rows[y].append((widget.region.x, strip.text))
    return rows


def find(app, text):
    for y, row in enumerate(screen_text(app)):
        for x, shown in row:
            if text in shown:
                return x + cell_len(shown[: shown.index(text)]), y
    return None


async def see(pilot, text):
    await until(lambda: find(pilot.app, text))
    await pilot.pause()


async def click(pilot, text):
    await see(pilot, text)
    await pilot.click(offset=find(pilot.app, text))


async def arrive(pilot, screen_type):
    await until(lambda: isinstance(pilot.app.screen, screen_type) and pilot.app.screen.is_mounted)
    await pilot.pause()
    return pilot.app.screen


def notices(app):
    return [toast.render().plain for toast in app.screen.query("Toast")]


@asynccontextmanager
async def in_lobby(venue, data, name="ann", size=(80, 24)):
    app = LocalApp(data, name, 0, await Owner(data, name).reach(Address("127.0.0.1", venue.port), print))
    async with app.run_test(size=size, notifications=True) as pilot:
        await see(pilot, "Welcome to Night Market")
        yield pilot


class AutoTable(Screen):
    """Stands in for the table: it answers at random and draws nothing, so that a whole game takes a moment."""

    def __init__(self, start, send, pace):
        super().__init__()
        self.opening, self.outcome = start, None
        self._answer, self._dice = send, random.Random(0)

    def receive(self, frame):
        if frame["type"] == "ask":
            move = self._dice.choice(frame["legal"])
            self._answer({"type": "move", "table": frame["table"], "ask": frame["ask"], "move": move})
        elif frame["type"] == "result":
            self.outcome = frame


async def finish(pilot):
    table = await arrive(pilot, AutoTable)
    await until(lambda: table.outcome)
    return table
