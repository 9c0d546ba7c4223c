"""Driving the menu and the lobby as a player does: by what is on the screen."""

import random
from contextlib import asynccontextmanager
from functools import partial
from types import SimpleNamespace

from rich.cells import cell_len
from textual.geometry import Region
from textual.screen import Screen

from nightmarket.net.client.connect import Address, connect
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.preferences.file import write_settings
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.table.presence import TablePresence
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


async def until_drawn(pilot, condition):
    try:
        await until(condition)
    except TimeoutError as error:
        error.add_note("\n".join("".join(text for _, text in sorted(row)) for row in screen_text(pilot.app)))
        raise
    await pilot.pause()


async def see(pilot, text):
    await until_drawn(pilot, lambda: find(pilot.app, text))


async def click(pilot, text):
    await see(pilot, text)
    await pilot.click(offset=find(pilot.app, text))


async def arrive(pilot, screen_type):
    await until_drawn(pilot, lambda: isinstance(pilot.app.screen, screen_type) and pilot.app.screen.is_mounted)
    return pilot.app.screen


def notices(app):
    return [toast.render().plain for toast in app.screen.query("Toast")]


@asynccontextmanager
async def in_lobby(
    venue, data, name="ann", size=(80, 24), pace=0, patience=0, kept=None, shows="Welcome to", is_new=False
):
    """`venue` is a host's, or a proxy before it."""
    write_settings(data, Preferences(welcomed=not is_new))
    address = Address("127.0.0.1", venue.port)
    app = local_app(
        data, name, pace, await HostClient.open(partial(connect, address), name, str(address), kept, patience)
    )
    async with app.run_test(size=size, notifications=True) as pilot:
        await until(lambda: app.session.client.lobby)
        if shows:
            await see(pilot, shows)
        yield pilot


class AutoTable(Screen):
    """Stands in for the table: it answers at random and draws nothing, so that a whole game takes a moment."""

    answers = True

    def __init__(self, start, send, pace):
        super().__init__()
        self.opening, self.outcome, self.frames = start, None, []
        self.presence = TablePresence(start)
        self.hints = SimpleNamespace()
        self._answer, self._dice = send, random.Random(0)

    def apply_preferences(self, preferences):
        pass

    def show_scoreboard(self, scoreboard):
        pass

    def receive(self, frame):
        self.frames.append(frame)
        if frame["type"] == "ask" and self.answers:
            move = self._dice.choice(frame["legal"])
            self._answer({"type": "move", "table": frame["table"], "ask": frame["ask"], "move": move})
        elif frame["type"] == "result":
            self.outcome = frame


class IdleTable(AutoTable):
    """Never moves, so that its game stays open."""

    answers = False

    def heard(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind]


async def finish(pilot):
    table = await arrive(pilot, AutoTable)
    await until(lambda: table.outcome)
    return table
