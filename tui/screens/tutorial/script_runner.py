"""Running a script: the deal, the rivals' moves, and holding the table still while a step is read."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable

from nightmarket.games.base import PASS
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import ReplayChance
from nightmarket.games.event_log import Event
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.screens.table.practice_host import PracticeHost
from nightmarket.tui.screens.tutorial.script import Script, TutorialStep

SEAT = 0


def matches(keys: str, key: str) -> bool:
    return key in keys.split("|")


class ScriptRunner:
    """It passes the practice host's frames on to `show`, as far as the moment that the present step is about."""

    def __init__(self, game: str, script: Script, name: str) -> None:
        self.script = script
        setup = make_setup(game, 1 + len(script.rivals), script.variants)
        self.practice_host = PracticeHost(setup, ReplayChance(script.chance), [name, *script.rivals], SEAT)
        self.index = 0
        self.pressed: list[str] = []  # in this step
        self.is_holding = False  # at the event that the step names
        self._show: Callable[[Frame], None] = lambda frame: None
        self._backlog: deque[Frame] = deque()
        self._cues: deque[tuple[int, str]] = deque()
        self._cued = asyncio.Event()
        self._unseen: list[Event] | None = None  # while skipping ahead

    @property
    def step(self) -> TutorialStep | None:
        """None after the last."""
        return self.script.steps[self.index] if self.index < len(self.script.steps) else None

    @property
    def is_choice(self) -> bool:
        """Whether the next key is for the player to find."""
        return self.step is not None and len(self.pressed) < self.step.choices

    @property
    def can_go_back(self) -> bool:
        """Only over steps at which the table stood still."""
        if self.step is None or not self.index or self.pressed:
            return False
        before = self.script.steps[self.index - 1]
        return not (before.press or before.at or before.then or self.step.at)

    def right_keys(self) -> list[str]:
        """Where there are alternatives, each counts once in a step, since a second press may undo the first."""
        if self.step is None or not self.step.press:
            return []
        keys = self.step.press[len(self.pressed)].split("|")
        return [key for key in keys if key not in self.pressed] if len(keys) > 1 else keys

    def objection(self, key: str) -> str:
        """The script's reason against a key, in English, or else empty."""
        if key in self.pressed and self.script.undoing:
            return self.script.undoing
        own = [self.step.after.get(len(self.pressed), {}), self.step.wrong] if self.step else []
        reasons = [entry for table in (*own, self.script.wrong) for entry in table.items()]
        return next((reason for keys, reason in reasons if matches(keys, key)), "")

    def accept(self, key: str) -> None:
        """Note a right key, before the table acts on it."""
        self.pressed.append(key)
        if self.step is not None and len(self.pressed) == len(self.step.press):
            self.advance()

    def advance(self) -> None:
        assert self.step is not None
        self._cues += [(int(seat), move) for seat, move in (entry.split(" ", 1) for entry in self.step.then)]
        self._unseen = [] if self.step.skips else None
        self._cued.set()
        self.index, self.pressed, self.is_holding = self.index + 1, [], False
        self._release()

    def go_back(self) -> None:
        self.index -= 1

    async def run(self, show: Callable[[Frame], None]) -> None:
        self._show = show
        await self.practice_host.run(self._post, dict.fromkeys(range(1, 1 + len(self.script.rivals)), self._rival))

    async def _rival(self, ask: Frame) -> str:
        while (move := self._cue_for(ask)) is None:
            if PASS in ask["legal"]:
                return PASS
            self._cued.clear()
            await self._cued.wait()
        return move

    def _cue_for(self, ask: Frame) -> str | None:
        if self._cues and self._cues[0][0] == ask["seat"] and self._cues[0][1] in ask["legal"]:
            return self._cues.popleft()[1]
        return None

    def _post(self, frame: Frame) -> None:
        # The player's own draft may still be on its way to the host; the skip begins with the first cue.
        if self._unseen is not None and self._is_skipping():
            self._unseen += frame["events"]
            if frame["type"] != "ask":
                return
            if (move := self._cue_for(frame)) is not None:
                self.practice_host.send({"type": "move", "ask": frame["ask"], "move": move})
                return
            frame, self._unseen = frame | {"events": self._unseen}, None
        self._backlog.append(frame)
        self._release()

    def _is_skipping(self) -> bool:
        return len(self._cues) < len(self.script.steps[self.index - 1].then)

    def _release(self) -> None:
        while self._backlog and not self.is_holding:
            frame = self._backlog.popleft()
            wanted = self.step.at if self.step else ""
            self.is_holding = any(event["kind"] == wanted for event in frame.get("events", ()))
            self._show(frame)
