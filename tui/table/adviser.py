"""Hints in a solo game: the expert bot weighs the player's own view, in a process of its own."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from random import Random
from typing import Any

from nightmarket.games.log import Event
from nightmarket.net.frames import Frame
from nightmarket.tui.language import _
from nightmarket.tui.table.board import Board

HINT_KEY = "i"

Think = Callable[[str, Frame, list[Any], Any], Awaitable[Frame]]


class Adviser:
    def __init__(self, start: Frame, think: Think) -> None:
        self._start = start
        self._think = think
        self._events: dict[int, Event] = {}

    def receive(self, frame: Frame) -> None:
        self._events |= {event["n"]: event for event in frame.get("events", ())}

    async def advise(self, board: Board, ask: Frame) -> str:
        view = ask["view"]
        if drafted := board.drafted():  # a draft draws no card, so any sample leads to the same view
            state = board.setup.sample(view, Random(0))
            for move in drafted:
                state.apply(ask["seat"], move)
            view = state.view(ask["seat"])
        try:
            thought = await self._think("expert", self._start, list(self._events.values()), view)
        except (OSError, EOFError):
            return _("No hint came. Please try again.")
        return _("Hint: {advice}").format(advice=board.advice(view, thought["moves"]))
