"""Hints in a game against bots: the expert bot weighs the player's own view, in a process of its own."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from random import Random
from typing import Any

from nightmarket.ai.workers.thinking import ThinkingPool
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.event_log import Event
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.ssh.worker_slots import OnWait
from nightmarket.tui.games.board import Board
from nightmarket.tui.i18n.language import _

HINT_KEY = "i"

Think = Callable[[str, Frame, list[Any], Any, OnWait], Awaitable[Frame]]


async def think_in_new_process(bot: str, start: Frame, events: list[Any], view: Any, on_wait: OnWait) -> Frame:
    """In a process that lasts for this one thought, so that a visitor between hints costs the host nothing."""
    pool = ThinkingPool(1)
    try:
        return await pool.think(bot, start, events, view, on_wait)
    finally:
        await pool.close()


class HintProvider:
    def __init__(self, start: Frame, think: Think = think_in_new_process) -> None:
        self._start = start
        self._think = think
        self._events: dict[int, Event] = {}
        self._one_at_a_time = asyncio.Lock()
        self._latest: tuple[Any, Frame] | None = None  # a view, and the thought about it
        self._is_waiting = False
        self._on_wait: OnWait = lambda _: None  # of the latest request, which may be queued behind an earlier one

    def receive(self, frame: Frame) -> None:
        self._events |= {event["n"]: event for event in frame.get("events", ())}

    async def advise(self, board: Board, ask: Frame, on_wait: OnWait = lambda _: None) -> str:
        self._on_wait = on_wait
        if self._is_waiting:
            on_wait(True)
        view = ask["view"]
        if drafted := board.drafted():  # a draft draws no card, so any sample leads to the same view
            state = board.setup.sample(view, Random(0))
            for move in drafted:
                state.apply(ask["seat"], move)
            view = state.view(ask["seat"])
        try:
            thought = await self._thought_about(view)
        except WorkerDied:
            return _("No hint came. Please try again.")
        return _("Hint: {advice}").format(advice=board.advice(view, thought["moves"]))

    def _note_wait(self, is_waiting: bool) -> None:
        self._is_waiting = is_waiting
        self._on_wait(is_waiting)

    async def _thought_about(self, view: Any) -> Frame:
        """A held key gets the same answer again, and starts no more thinking."""
        async with self._one_at_a_time:
            if self._latest is None or self._latest[0] != view:
                events = list(self._events.values())
                try:
                    self._latest = view, await self._think("expert", self._start, events, view, self._note_wait)
                finally:
                    self._is_waiting = False
            return self._latest[1]
