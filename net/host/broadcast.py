"""Keeping many clients up to date with one changing frame, such as the lobby or a table's description."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from nightmarket.net.host.session import Session
from nightmarket.net.protocol.host_frames import HostFrame
from nightmarket.net.protocol.parts import encode_in_parts

ROUND_SECONDS = 0.1
BYTES_PER_SECOND = 12_000_000  # to all followers together
BYTES_PER_SECOND_EACH = 10_000
LEAST_COST = 10_000  # a smaller frame takes hardly less work to send and to draw
SAVED_SECONDS = 2  # of a follower's unused allowance, so that a few changes in a row all go at once
MOST_UNDELIVERED = 8192


@dataclass
class _Follower:
    version: int
    due: float = 0.0


class Broadcast:
    """Followers are sent the latest frame, and miss those that it has replaced.

    A change goes out at once while that is cheap. With constant changes, a large frame or a large audience, each
    gets it less often, in turn. A slow link gets nothing until it has delivered what it was given.
    """

    def __init__(self) -> None:
        self._followers: dict[Session, _Follower] = {}  # the next to be served first
        self._frame: HostFrame | None = None
        self._version = 0
        self._timer: asyncio.TimerHandle | None = None
        self._next_round = 0.0
        self._closed = False

    def publish(self, frame: HostFrame) -> None:
        if frame != self._frame:
            self._frame = frame
            self._version += 1
            self._plan_round()

    def add(self, session: Session) -> None:
        """A follower that has been sent the latest frame."""
        self._followers[session] = _Follower(self._version)

    def discard(self, session: Session) -> None:
        self._followers.pop(session, None)

    def restart(self, sessions: Iterable[Session]) -> None:
        """These are now the followers, and all have been sent the latest frame."""
        self._followers = {session: _Follower(self._version) for session in sessions}

    def close(self) -> None:
        self._closed = True
        if self._timer is not None:
            self._timer.cancel()

    def _plan_round(self) -> None:
        if self._timer is None and self._followers and not self._closed:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_at(max(loop.time(), self._next_round), self._send_round)

    def _send_round(self) -> None:
        assert self._frame is not None
        now, self._timer = asyncio.get_running_loop().time(), None
        self._next_round = now + ROUND_SECONDS
        waiting = [session for session, follower in self._followers.items() if follower.version != self._version]
        if not waiting:
            return
        data, budget = encode_in_parts(self._frame), BYTES_PER_SECOND * ROUND_SECONDS
        cost = max(len(data), LEAST_COST)
        for session in waiting:
            if budget <= 0:
                break
            if self._followers[session].due <= now and session.connection.undelivered_bytes() <= MOST_UNDELIVERED:
                session.send_encoded(data)
                budget -= cost
                due = max(self._followers.pop(session).due, now - SAVED_SECONDS) + cost / BYTES_PER_SECOND_EACH
                self._followers[session] = _Follower(self._version, due)
        self._plan_round()
