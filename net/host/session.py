"""One client's connection to the host, with what it asked for in `hello` and how fast it may talk."""

from __future__ import annotations

from time import monotonic

from nightmarket.net.admission.control import Peer, RateLimit
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import HostFrame, WaitingGame
from nightmarket.net.protocol.parts import encode_in_parts

BYTES_PER_FRAME = 4096  # a larger frame counts as several
MOST_REFUSALS = 100


class TooManyFrames(Exception):
    """The client goes on sending after it was told to slow down."""


class Session:
    def __init__(self, connection: Connection, peer: Peer, settings: HostSettings) -> None:
        self.connection = connection
        self.peer = peer
        self.token = ""
        self.wants_updates = False
        self.has_heartbeat = False
        self.max_tables = 1
        self.lists_waiting_games = False
        self.waiting_games: list[WaitingGame] = []  # as last sent
        self.heard_at = monotonic()
        self.unanswered = 0  # asks, each of which may be answered free of the rate limit
        self.ended = False
        self.chat = RateLimit()
        self._settings = settings
        self._frames = RateLimit()
        self._refusals = 0
        self._longest_frame = 0

    def send(self, frame: HostFrame) -> None:
        self.send_encoded(encode_in_parts(frame))

    def send_encoded(self, data: bytes) -> None:
        self.connection.send_encoded(data)
        # A client that comes back is sent each of its games, and one that it watches, whole and at once.
        self._longest_frame = max(self._longest_frame, len(data))
        games_so_far = self._longest_frame * (self.max_tables + 1)
        if self.connection.queued_bytes() > self._settings.limits.queued_bytes + games_so_far:
            self.ended = True
            self.connection.abort()

    def charge(self, size: int) -> None:
        """Count a frame against the rate limit."""
        rate = self._settings.limits.frames_per_second
        cost = 1 + size // BYTES_PER_FRAME
        if self._frames.take(rate, cost):
            self._refusals = max(0, self._refusals - 1)
            return
        self._refusals += cost
        if self._refusals > MOST_REFUSALS:
            raise TooManyFrames
        raise Refusal(ErrorReason.TOO_MANY_FRAMES, rate=f"{rate:g}")

    def end(self, refusal: Refusal) -> None:
        """Close from outside the session's own task, saying why."""
        self.send(refusal.frame())
        self.ended = True
        self.connection.close()
