"""A remote entrant as its games see it: connected, away, or back on a new connection."""

from __future__ import annotations

import socket
from contextlib import suppress
from threading import Event, Lock
from time import monotonic
from typing import NamedTuple

from nightmarket.games.messages import Message
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import BadFrame, Refusal
from nightmarket.net.protocol.host_frames import HostFrame
from nightmarket.tournaments.entrants import local_process
from nightmarket.tournaments.entrants.channel import SILENT_SECONDS, Channel, exchange
from nightmarket.tournaments.entrants.clock import Stopwatch
from nightmarket.tournaments.entrants.local_process import EntrantUnavailable, RunStopped, frames_within
from nightmarket.tournaments.reasons import TroubleReason

TICK_SECONDS = 0.1
FLUSH_SECONDS = 0.5
REPLACED = Refusal(ErrorReason.ENTRANT_REPLACED)


class EntrantSocket(NamedTuple):
    """The games' end of one connection, which the listener relays."""

    sock: socket.socket
    channel: Channel
    is_ssh: bool
    token: str

    def is_open(self) -> bool:
        try:
            return not self.channel.ended and self.sock.recv(1, socket.MSG_PEEK) != b""
        except OSError as error:
            return isinstance(error, BlockingIOError)

    def hang_up(self, last_word: HostFrame | None = None) -> None:
        channel, deadline = self.channel, monotonic() + FLUSH_SECONDS
        with self.sock:
            if last_word is not None:
                channel.send(last_word)
            while channel.unsent and not channel.ended and monotonic() < deadline:
                exchange([channel], deadline - monotonic())


class RemoteEntrant:
    """The listener offers connections from its thread; the one game in play takes them up."""

    is_local = False

    def __init__(self, stop: Event, start_ms: int) -> None:
        self._stop = stop
        self._start_ms = start_ms
        self._lock = Lock()
        self._playing: EntrantSocket | None = None
        self._arrived: EntrantSocket | None = None
        self._token: str | None = None
        self._is_token_ssh = False
        self._is_silent = False
        self._return_seconds = 0.0  # how much longer the game in play waits for it
        self._game_began_at = 0.0
        self.seconds_waited = 0.0

    def is_present(self) -> bool:
        connection = self._arrived or self._playing
        return connection is not None and connection.is_open()

    def is_away(self) -> bool:
        return self._is_silent or not self.is_present()

    def has_token(self, token: object, is_ssh: bool) -> bool:
        """A token that was given over SSH never works over plain TCP."""
        return self._token is not None and self._token == token and (is_ssh or not self._is_token_ssh)

    def offer(self, connection: EntrantSocket) -> None:
        with self._lock:
            if self.is_present() and not self.has_token(connection.token, connection.is_ssh):
                raise Refusal(ErrorReason.ENTRANT_CONNECTED)
            earlier, self._arrived, self._token = self._arrived, connection, connection.token
            self._is_token_ssh = connection.is_ssh
            if self._playing is not None:
                self._playing.channel.ended = True  # a cut connection can look open for a long time
        if earlier is not None:
            earlier.hang_up(REPLACED.frame())

    def is_ready(self) -> bool:
        if self._playing is not None and not self._playing.is_open():
            self.drop()
        with self._lock:
            if self._playing is None:
                self._playing, self._arrived = self._arrived, None
        if self._playing is not None and self._playing.channel.pongs and not self._answers_ping(self._playing.channel):
            self.drop()
        return self._playing is not None

    def _answers_ping(self, channel: Channel) -> bool:
        """A cut connection can look open. So can an entrant that is stuck, and it counts as away after a while."""
        channel.send({"type": "ping", "id": "ready"})
        try:
            for seconds in (min(SILENT_SECONDS, self._start_ms / 1000), self._start_ms / 1000):
                with suppress(TimeoutError):
                    frames = frames_within(channel, seconds, Stopwatch(), self._stop)
                    return any(frame["type"] == "pong" and frame.get("id") == "ready" for frame in frames)
                self._is_silent = True
        except (BadFrame, EOFError):
            pass
        finally:
            self._is_silent = False
        return False

    def open(self) -> Channel:
        self._return_seconds, self._game_began_at = local_process.RETURN_SECONDS, monotonic()
        return self._await_connection(TroubleReason.NOT_CONNECTED())

    def recover(self, has_played: bool) -> Channel:
        self._return_seconds -= TICK_SECONDS  # so that no game goes on for ever, however quick the returns
        if self._playing is not None and (heard_at := self._playing.channel.heard_at) is not None:
            self._count_away(monotonic() - max(heard_at, self._game_began_at))  # silence is time away too
        return self._await_connection(self.drop())

    def _count_away(self, seconds: float) -> None:
        self._return_seconds -= seconds
        self.seconds_waited += seconds

    def _await_connection(self, otherwise: Message) -> Channel:
        while self._playing is None:
            if self._return_seconds < 0:
                raise EntrantUnavailable(otherwise)
            with self._lock:
                self._playing, self._arrived = self._arrived, None
            if self._playing is None:
                self._count_away(TICK_SECONDS)
                if self._stop.wait(TICK_SECONDS):
                    raise RunStopped
        return self._playing.channel

    def pause(self) -> None:
        """It runs on a machine of its own."""

    def stopwatch(self) -> Stopwatch:
        return Stopwatch()

    def reset(self) -> bool:
        """It keeps its connection, and may do better in the next game."""
        return False

    def drop(self) -> Message:
        connection, self._playing = self._playing, None
        if connection is not None:
            connection.hang_up(None if self._arrived is None else REPLACED.frame())
        return TroubleReason.DISCONNECTED()

    def take_output(self) -> str:
        return ""

    def close(self, last_word: HostFrame) -> None:
        for connection in (self._playing, self._arrived):
            if connection is not None:
                connection.hang_up(last_word)
