"""One SSH session, joined to the pty of a visitor's interface, to the listener for frames, or to a command."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import re
import socket
import termios
import tty
from collections.abc import Mapping
from typing import Protocol

import asyncssh

from nightmarket.net.protocol.frames import Refusal, encode
from nightmarket.net.protocol.ssh import SUBSYSTEM
from nightmarket.net.protocol.window_title import RESTORE_TITLE, SAVE_TITLE
from nightmarket.net.ssh.commands import Caller, CommandCall, Commands

log = logging.getLogger(__name__)

MAX_COLUMNS, MAX_ROWS = 400, 150
RETRY_SECONDS = 0.25

ENTER_SCREEN, LEAVE_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
# Mouse, focus and paste reports off, line wrap as it was, the cursor and the shell's screen back.
RESTORE = (
    b"\x1b[?2026l\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h"
    + LEAVE_SCREEN
)
_SAVE_TITLE, _RESTORE_TITLE = SAVE_TITLE.encode(), RESTORE_TITLE.encode()
_FROM_VISITOR = ("COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES")
_HARMLESS = re.compile(r"[\w.+@-]{1,64}", re.ASCII)

_CODE = re.compile(r"[A-Za-z0-9 -]{1,12}")


class SessionOwner(Protocol):
    """What a session needs of its connection."""

    async def launch(self, pty: int, environment: dict[str, str], table: str) -> None:
        """Start an interface on a pty, with those environment variables, and perhaps a table to go to."""

    async def connect_to_listener(self) -> socket.socket:
        """A socket that carries frames to the host or the tournament."""

    def caller(self) -> Caller: ...

    def forget(self, session: SshSession) -> None: ...

    def stalled_seconds(self) -> float: ...


class SshSession(asyncssh.SSHServerSession[bytes]):
    def __init__(self, owner: SessionOwner, has_interface: bool, commands: Commands | None = None) -> None:
        self._owner = owner
        self._has_interface = has_interface
        self._commands = commands
        self._call: CommandCall | None = None
        self._carries_frames = False
        self._input = bytearray()
        self._loop = asyncio.get_running_loop()
        self._fd: int | None = None
        self._starting: asyncio.Task[None] | None = None
        self._window_full = False
        self._stalled_since: float | None = None
        self._full_screen = self._has_other_title = False
        self._last_output = b""

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True  # so that the refusal can come in words

    def subsystem_requested(self, subsystem: str) -> bool:
        self._carries_frames = subsystem == SUBSYSTEM
        return self._carries_frames

    def session_started(self) -> None:
        command = self._channel.get_command() or ""
        if self._carries_frames:
            self._starting = asyncio.create_task(self._start_frames())
        elif self._commands is not None and self._is_command(command, self._commands.word):
            self._call = CommandCall(self._channel, self._owner.caller())
            self._starting = asyncio.create_task(self._run_command(self._commands, self._call))
        elif not self._has_interface:
            self.end("This port is for bots: connect with `nightmarket bot run`.", 2)
        elif command.lower().split()[:1] == ["league"]:
            self.end("This host runs no commands, since it was started without --league.", 2)
        elif command and not _CODE.fullmatch(command):
            self.end("This host runs no commands. Connect with a table's code, or with nothing.", 2)
        elif self._channel.get_terminal_type() is None:
            self.end("Night Market needs a terminal. Connect again with: ssh -t", 2)
        else:
            self._starting = asyncio.create_task(self._start(command))

    def _is_command(self, command: str, word: str) -> bool:
        """Whatever cannot be a table's code is one, so that a slip is answered with the list of commands."""
        is_code = _CODE.fullmatch(command) and self._channel.get_terminal_type() is not None
        return command.lower().split()[:1] == [word] or bool(command and not is_code)

    async def _run_command(self, commands: Commands, call: CommandCall) -> None:
        try:
            status = await commands.run(call)
        except Exception:
            log.exception("A command over SSH failed")
            call.say("Sorry, something went wrong on the host. Its log says what.", err=True)
            status = 2
        self._channel.exit(status)

    async def _start_frames(self) -> None:
        self._fd = (await self._owner.connect_to_listener()).detach()
        os.set_blocking(self._fd, False)
        self._watch_output()

    async def _start(self, table: str) -> None:
        offered = {name: self._channel.get_environment().get(name, "") for name in _FROM_VISITOR}
        offered["TERM"] = self._channel.get_terminal_type() or ""
        try:
            self._fd, theirs = os.openpty()
            try:
                tty.setraw(theirs, termios.TCSANOW)  # keys typed early must not echo, or send signals
                modes = termios.tcgetattr(theirs)
                modes[tty.OFLAG] |= termios.OPOST | termios.ONLCR
                termios.tcsetattr(theirs, termios.TCSANOW, modes)
                os.set_blocking(self._fd, False)
                self.terminal_size_changed(*self._channel.get_terminal_size())
                environment = {name: text for name, text in offered.items() if _HARMLESS.fullmatch(text)}
                await self._owner.launch(theirs, environment, table)
            finally:
                os.close(theirs)
        except OSError:
            log.exception("Could not start a visitor's interface")
            self.end("The host is too busy just now. Please try again.", 1)
        else:
            self._watch_output()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._fd is not None and not self._carries_frames:
            termios.tcsetwinsize(self._fd, (min(height or 24, MAX_ROWS), min(width or 80, MAX_COLUMNS)))

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._call is None:
            self._pass_input(data)
        else:
            self._call.feed(data)

    def _pass_input(self, data: bytes = b"") -> None:
        """Pass input on. While there is no room for it, no more is taken from the channel."""
        self._input += data
        if self._fd is not None and self._input:
            try:
                del self._input[: os.write(self._fd, self._input)]
            except BlockingIOError:
                pass
            except OSError:  # the other end has gone, which reading will tell
                self._input.clear()
        if self._input:
            self._channel.pause_reading()
            if self._fd is not None:
                self._loop.add_writer(self._fd, self._pass_input)
        elif not data and self._fd is not None:
            self._loop.remove_writer(self._fd)
            self._channel.resume_reading()

    def eof_received(self) -> bool:
        if self._call is None:
            self.end("", 0)
        else:
            self._call.feed_end()
        return True

    def pause_writing(self) -> None:
        self._window_full = True

    def resume_writing(self) -> None:
        self._window_full = False

    def _watch_output(self) -> None:
        if self._fd is not None:
            self._loop.add_reader(self._fd, self._pass_output)
            self._pass_input()

    def _pass_output(self) -> None:
        assert self._fd is not None
        if self._window_full or self._channel.get_extra_info("socket_full"):
            self._wait_for_visitor(self._fd)
            return
        self._stalled_since = None
        try:
            output = os.read(self._fd, 65536)
        except BlockingIOError:
            return
        except OSError:
            output = b""
        if not output:
            crashed = self._full_screen
            self.end("Sorry, something went wrong. Connect again to play on." if crashed else "", int(crashed))
            return
        recent = self._last_output + output
        if not self._carries_frames and (ENTER_SCREEN in recent or LEAVE_SCREEN in recent):
            self._full_screen = recent.rfind(ENTER_SCREEN) > recent.rfind(LEAVE_SCREEN)
        if not self._carries_frames and (_SAVE_TITLE in recent or _RESTORE_TITLE in recent):
            self._has_other_title = recent.rfind(_SAVE_TITLE) > recent.rfind(_RESTORE_TITLE)
        self._last_output = recent[-len(_RESTORE_TITLE) :]  # the longest sequence that is looked for
        with contextlib.suppress(BrokenPipeError):
            self._channel.write(output)

    def _wait_for_visitor(self, pty: int) -> None:
        """Leave the output in the pty, which holds the interface back, so that nothing piles up here."""
        self._loop.remove_reader(pty)
        self._stalled_since = self._stalled_since or self._loop.time()
        if self._loop.time() - self._stalled_since > self._owner.stalled_seconds():
            self._channel.get_extra_info("connection").abort()
        else:
            self._loop.call_later(RETRY_SECONDS, self._watch_output)

    def say_goodbye(self, goodbye: Refusal) -> None:
        if self._carries_frames and self._fd is not None:
            with contextlib.suppress(BrokenPipeError):
                self._channel.write(encode(goodbye.frame()))
        if self._call is None:
            self.end(str(goodbye), 0)
        else:
            self._call.say(str(goodbye), err=True)
            self.end("", 2)

    def end(self, message: str, status: int) -> None:
        """End the visit, and give the visitor their terminal back whatever state the interface left it in."""
        self._close_fd()
        with contextlib.suppress(BrokenPipeError):
            if self._has_other_title:
                self._channel.write(_RESTORE_TITLE)
                self._has_other_title = False
            if self._full_screen:
                self._channel.write(RESTORE)
                self._full_screen = False
            if message and not self._carries_frames:
                self._channel.write(message.encode() + b"\r\n")
        self._channel.exit(status)

    def connection_lost(self, exc: Exception | None) -> None:
        self._close_fd()
        self._owner.forget(self)

    def _close_fd(self) -> None:
        if self._starting is not None:
            self._starting.cancel()
        if self._fd is not None:
            self._loop.remove_reader(self._fd)
            self._loop.remove_writer(self._fd)
            os.close(self._fd)
            self._fd = None
