"""Hints in a game against bots: the champion weighs the player's own view, in a process of its own."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine
from random import Random
from typing import Any

from nightmarket.ai.workers.thinking import ThinkingPool
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.base import View
from nightmarket.games.event_log import Event
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.ssh.worker_slots import OnWait
from nightmarket.tui.games.board import Action
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.screens.table.pacing import Pacer

HINT_KEY = "i"

Think = Callable[[Frame, list[Any], Any, OnWait], Awaitable[Frame]]


async def think_in_new_process(start: Frame, events: list[Any], view: Any, on_wait: OnWait) -> Frame:
    """In a process that lasts for this one thought, so that a visitor between hints costs the host nothing."""
    pool = ThinkingPool(1)
    try:
        return await pool.hint(start, events, view, on_wait)
    finally:
        await pool.close()


class HintProvider:
    def __init__(self, start: Frame, think: Think = think_in_new_process, suggests_unasked: bool = False) -> None:
        """`suggests_unasked` is for the player's own machine. In a rated game it waits for their first hint."""
        self.suggests_unasked = suggests_unasked and not start.get("rated")
        self._suggests_later = suggests_unasked
        self._start = start
        self._think = think
        self._events: dict[int, Event] = {}

    def receive(self, frame: Frame) -> None:
        self._events |= {event["n"]: event for event in frame.get("events", ())}

    def note_hint(self) -> None:
        self.suggests_unasked = self._suggests_later

    async def thought_about(self, view: View, on_wait: OnWait) -> Frame:
        """It has the plan's `moves`. Raises `WorkerDied`."""
        return await self._think(self._start, list(self._events.values()), view, on_wait)


class TableHints:
    """The hint for the open decision. The board suggests steps from the same plan, so the two cannot differ."""

    def __init__(
        self, pacer: Pacer, run: Callable[[Coroutine[Any, Any, None]], object], changed: Callable[[], None]
    ) -> None:
        self.provider: HintProvider | None = None
        self.is_awaited = False  # the player has asked, and it has not come
        self._pacer = pacer
        self._board = pacer.board
        self._run = run
        self._changed = changed
        self._ask: Frame | None = None
        self._drafted: tuple[str, ...] = ()
        self._thoughts: dict[tuple[str, ...], Frame | None] = {}  # in this decision, by the steps drafted; None failed
        self._shown: Frame | None = None
        self._leads = False  # the cursor is on the plan's next key
        self._rest: list[str] = []  # of a plan that goes on in the next decision
        self._is_fetching = self._is_queued = self._has_failed = False

    def ask(self) -> None:
        self.dismiss()
        self.is_awaited = True
        if self.provider is not None:
            self.provider.note_hint()
        if self._thoughts.get(self._drafted) is None:
            self._thoughts.pop(self._drafted, None)

    def dismiss(self) -> None:
        self.is_awaited = self._leads = self._has_failed = False
        self._shown = None

    def is_on_show(self) -> bool:
        return self.is_awaited or self._leads

    def key(self) -> str:
        """Where the cursor belongs, if anywhere."""
        return self._board.planned_key() if self._leads and self._pacer.is_asking else ""

    def text(self) -> str:
        if self.is_awaited:
            return _("The host is busy with other hints. Yours is waiting…") if self._is_queued else _("Thinking…")
        if self._shown is None:
            return _("No hint came. Please try again.") if self._has_failed else ""
        text = _("Hint: {advice}").format(advice=self._board.advice(self._view(), self._shown["moves"]))
        return sentences(text, _("(From the expert bot.)") if self._shown.get("is_expert") else "")

    def note_action(self, action: Action) -> None:
        """Call it before the action is taken. Any but the plan's next ends the hint."""
        if action.key != self.key():
            self.dismiss()
        elif action.moves and list(action.moves) == (plan := self._board.planned_moves())[: len(action.moves)]:
            self._rest = plan[len(action.moves) :]

    def update(self) -> None:
        """Catch up with the table, and begin any thinking that is wanted."""
        board, provider = self._board, self.provider
        if board.suggests != "never":
            board.suggests = "by rule" if provider is None else "unasked" if provider.suggests_unasked else "when asked"
        if self._pacer.ask is not self._ask:
            self._open(self._pacer.ask)
        if provider is None or self._ask is None:
            self.dismiss()
            return
        if (drafted := tuple(board.drafted())) != self._drafted:
            self._drafted, self._shown, self._has_failed = drafted, None, False
        if self.is_awaited:
            self._answer()
        is_wanted = self.is_awaited or (provider.suggests_unasked and board.lacks_suggestion())
        if is_wanted and drafted not in self._thoughts and not self._is_fetching:
            self._is_fetching = True
            self._run(self._fetch(provider, self._ask, drafted, self._view()))

    def _open(self, ask: Frame | None) -> None:
        self.dismiss()
        self._ask, self._drafted, self._thoughts = ask, (), {}
        if ask is not None:
            rest, self._rest = self._rest, []
            self._leads = bool(rest) and rest[0] in ask["legal"]
            self._board.take_plan(rest if self._leads else [])
            if self._leads:
                self._board.show_plan()

    def _answer(self) -> None:
        thought = self._thoughts.get(self._drafted)
        if thought is None and (moves := self._board.planned_moves()):
            thought = {"moves": moves}  # the rest of a plan
        if thought is not None:
            self.is_awaited, self._leads, self._shown = False, True, thought
            self._board.show_plan()
        elif self._drafted in self._thoughts:
            self.is_awaited, self._has_failed = False, True

    async def _fetch(self, provider: HintProvider, ask: Frame, drafted: tuple[str, ...], view: View) -> None:
        try:
            thought = await provider.thought_about(view, self._note_wait)
        except WorkerDied:
            thought = None
        finally:
            self._is_fetching = self._is_queued = False
        if provider is self.provider and ask is self._pacer.ask and drafted == self._drafted:
            self._thoughts[drafted] = thought
            if thought is not None:
                self._board.take_plan(thought["moves"])
        self._changed()

    def _note_wait(self, is_queued: bool) -> None:
        self._is_queued = is_queued
        self._changed()

    def _view(self) -> View:
        """After the steps drafted. They draw no card, so any sample leads to the same view."""
        assert self._ask is not None
        view, seat = self._ask["view"], self._ask["seat"]
        if not self._drafted:
            return dict(view)
        state = self._board.setup.sample(view, Random(0))
        for move in self._drafted:
            state.apply(seat, move)
        return state.view(seat)
