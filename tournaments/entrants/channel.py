"""Frames over pipes or a socket, with no event loop. A peer that stops reading or writing can never block us."""

from __future__ import annotations

import os
import secrets
import select
from collections.abc import Sequence
from threading import Event
from time import monotonic

from nightmarket.games.messages import Message
from nightmarket.net.protocol.frames import PROTOCOL, BadFrame, Frame, check_hello
from nightmarket.net.protocol.framing import FRAMINGS, FramingName
from nightmarket.net.protocol.host_frames import HostFrame, WelcomeFrame

MAX_UNSENT_BYTES = 4 * 1024 * 1024
HEARTBEAT_POLL_SECONDS = 0.01
SILENT_SECONDS = 5
"""A remote entrant's connection that is silent this long counts as cut, so that an outage is not taken for thinking."""


class Channel:
    """Borrows its descriptors: their owner closes them."""

    def __init__(
        self, read_fd: int, write_fd: int, frames: FramingName = "msgpack", settings: Frame | None = None
    ) -> None:
        """`settings` are the bot's, and are added to every `start`."""
        self._settings = settings
        os.set_blocking(read_fd, False)
        os.set_blocking(write_fd, False)
        self.read_fd = read_fd
        self.write_fd = write_fd
        self.frames = frames
        self._framing = FRAMINGS[frames]
        self.frames_taken = 0
        self.why_bad: Message | None = None  # why `take` refused the start of `unread`
        self.ended = False
        self.pongs = False  # whether the peer answers `ping`
        self.heard_at: float | None = None  # kept up by the listener, for a peer that has promised a heartbeat
        self.unread = bytearray()
        self.unsent = bytearray()
        self._readable = select.poll()
        self._readable.register(read_fd, select.POLLIN)
        self._longest_frame = 0  # which may hold a whole game

    def send(self, frame: HostFrame, more_follows: bool = False) -> None:
        """With `more_follows` it goes out with the next frame, which spares the peer a wake-up."""
        if self._settings is not None and frame["type"] == "start":
            frame = {**frame, "settings": self._settings | frame.get("settings", {})}
        data = self._framing.encode(frame)
        if len(data) > self._longest_frame:
            self._longest_frame = len(data)
        self.unsent += data
        if not more_follows:
            self.flush()
        if len(self.unsent) > MAX_UNSENT_BYTES + self._longest_frame:
            self.ended = True

    def flush(self) -> None:
        try:
            del self.unsent[: os.write(self.write_fd, self.unsent)]
        except BlockingIOError:
            pass
        except OSError:  # reading tells whether the peer has gone
            self.unsent.clear()

    def fill(self) -> None:
        try:
            data = os.read(self.read_fd, 65536)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.unread += data
        if not data:
            self.ended = True

    def await_input(self, seconds: float) -> bool:
        """Read what comes in first. False if the time ran out."""
        if not self._readable.poll(seconds * 1000):
            return False
        self.fill()
        return True

    def take(self) -> Frame | None:
        """The next frame that has come in whole. Raises `BadFrame`."""
        try:
            frame = self._framing.take(self.unread)
        except BadFrame as bad:
            self.why_bad = bad.message
            raise
        self.frames_taken += frame is not None
        return frame

    def has_stalled(self, stop: Event) -> bool:
        """For when the peer's time has run out. Wait for its next heartbeat: if one comes, the peer is only slow."""
        ran_out_at = monotonic()
        while self.heard_at is not None and self.heard_at < ran_out_at:
            if self.ended or monotonic() - self.heard_at > SILENT_SECONDS or stop.wait(HEARTBEAT_POLL_SECONDS):
                return True
        return False


def exchange(channels: Sequence[Channel], seconds: float) -> bool:
    """Wait until any channel can move bytes, and move them. False if the time ran out first."""
    if seconds > 0 and len(channels) == 1 and not channels[0].unsent:  # as for nearly every move
        return channels[0].await_input(seconds)
    poll = select.poll()
    owners = {}
    for channel in channels:
        owners[channel.read_fd] = owners[channel.write_fd] = channel
        poll.register(channel.read_fd, select.POLLIN)
        if channel.unsent:
            poll.register(
                channel.write_fd, select.POLLOUT | (select.POLLIN if channel.write_fd == channel.read_fd else 0)
            )
    ready = poll.poll(max(0.0, seconds) * 1000)
    for fd, _ in ready:
        owners[fd].fill()
        if owners[fd].unsent:
            owners[fd].flush()
    return bool(ready)


def take_hello(channel: Channel, hello: Frame) -> None:
    """The first frame of a local process. Raises `Refusal`."""
    check_hello(hello)
    channel.pongs = hello.get("pongs") is True


def welcome(channel: Channel, name: str) -> None:
    channel.send(welcome_frame(name, secrets.token_hex(16)))


def welcome_frame(name: str, token: str) -> WelcomeFrame:
    return {"type": "welcome", "protocol": PROTOCOL, "name": name, "token": token}
