"""A host inside the interface, for games that count for nothing: a tutorial, or one taken over from a replay."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from nightmarket.games.base import not_legal
from nightmarket.games.catalogue import Setup
from nightmarket.games.chance import Chance
from nightmarket.games.match import Match
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Frame, Refusal
from nightmarket.net.protocol.game_frames import SeatFeed

TABLE = "practice"

AnswerAsk = Callable[[Frame], Awaitable[str]]
"""Answers an `ask`."""


class PracticeHost:
    """It sends one seat the frames that a host would, so the real table plays it."""

    def __init__(
        self, setup: Setup, chance: Chance, names: list[str], seat: int, played: Sequence[tuple[int, str]] = ()
    ) -> None:
        """`played` are the moves made before the player sits down."""
        self._post: Callable[[Frame], None] | None = None
        self._seat = seat
        self._moves: asyncio.Queue[Frame] = asyncio.Queue()
        self._asks = 0
        self.match = Match(setup, chance, self._tell)
        for mover, move in played:
            self.match.play(mover, move)
        self._feeds = [SeatFeed(self.match, TABLE, number) for number in range(setup.players)]
        self.starts = [feed.start(names, number) for number, feed in enumerate(self._feeds)]

    def send(self, frame: Frame) -> None:
        """Take a frame from the table."""
        if frame["type"] == "move":
            self._moves.put_nowait(frame)

    async def run(self, post: Callable[[Frame], None], rivals: Mapping[int, AnswerAsk]) -> None:
        """Play to the end, or until cancelled. Seats are asked one by one, in the rulebook's order."""
        self._post, state = post, self.match.state
        post(self._feeds[self._seat].update())
        while not state.is_over():
            self._asks += 1
            seat = state.actor
            ask = self._feeds[seat].ask(self._asks, None)
            self.match.play(seat, await (self._ask_player(post, ask) if seat == self._seat else rivals[seat](ask)))
        record = self.match.record() | {"names": self.starts[0]["names"], "places": state.places()}
        post(self._feeds[self._seat].result(state.places()) | {"record": record})

    async def _ask_player(self, post: Callable[[Frame], None], ask: Frame) -> str:
        post(ask)
        while (answer := await self._moves.get())["ask"] != ask["ask"] or answer["move"] not in ask["legal"]:
            if answer["ask"] == ask["ask"]:
                detail = str(not_legal(answer["move"], ask["legal"]))
                post(dict(Refusal(ErrorReason.ILLEGAL_MOVE, detail=detail).frame({"table": TABLE})))
        return str(answer["move"])

    def _tell(self, _match: Match) -> None:
        if self._post is not None:
            self._post(self._feeds[self._seat].update())
