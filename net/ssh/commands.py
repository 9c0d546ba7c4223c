"""Commands that a host takes over SSH. What they do is handed in from outside, as the bots are."""

from __future__ import annotations

import asyncio
import contextlib
from typing import NamedTuple, Protocol

import asyncssh

from nightmarket.games.names import without_controls

MEMBER_LOGIN = "member"  # refuses the keys that are not a member's, so that the client goes on to its next
MAX_UNREAD_BYTES = 256 * 1024


class Caller(NamedTuple):
    address: str
    key: asyncssh.SSHKey | None


class CommandCall:
    """One command on its channel. The caller's key is one that has signed."""

    def __init__(self, channel: asyncssh.SSHServerChannel[bytes], caller: Caller) -> None:
        self.caller = caller
        self.line = channel.get_command() or ""
        self.has_terminal = channel.get_terminal_type() is not None
        self._channel = channel
        self._unread = bytearray()
        self._has_ended = False
        self._changed = asyncio.Event()

    def feed(self, data: bytes) -> None:
        self._unread += data
        if len(self._unread) > MAX_UNREAD_BYTES:
            self._channel.pause_reading()
        self._changed.set()

    def feed_end(self) -> None:
        self._has_ended = True
        self._changed.set()

    async def read(self) -> bytes:
        """Some input, or none at its end. A hang-up is no end: it cancels the command."""
        while not self._unread and not self._has_ended:
            self._changed.clear()
            await self._changed.wait()
        data, self._unread = bytes(self._unread), bytearray()
        self._channel.resume_reading()
        return data

    def say(self, text: str, err: bool = False) -> None:
        """Nothing that a terminal would obey gets through."""
        lines = f"{without_controls(text)}\n".replace("\n", "\r\n" if self.has_terminal else "\n")
        with contextlib.suppress(BrokenPipeError):
            self._channel.write(lines.encode(), asyncssh.EXTENDED_DATA_STDERR if err else None)


class Commands(Protocol):
    """None of these may keep the event loop waiting."""

    word: str
    """What each of the commands begins with."""

    async def open(self) -> None:
        """Called once this host has the data folder to itself."""

    async def close(self) -> None: ...

    def greeting(self, ssh_line: str) -> list[str]:
        """For the organiser, as the host starts. `ssh_line` connects to it, and is empty if SSH is off."""

    async def is_member(self, caller: Caller) -> bool: ...

    async def run(self, call: CommandCall) -> int:
        """The exit status."""
