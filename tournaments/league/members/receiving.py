"""Reading a member's upload, within limits of size and time. It takes no place among the checks."""

from __future__ import annotations

import asyncio

from nightmarket.games.errors import BadInput
from nightmarket.games.names import typed_form
from nightmarket.net.ssh.commands import CommandCall
from nightmarket.tournaments.league.members.archive import MB

HINT_SECONDS = 3.0
SILENCE_SECONDS = 30.0
UPLOAD_SECONDS = 600.0
_HOW = "`league submit < my_bot.py`, with the `<`"


class Uploads:
    """One at a time for each member, which bounds the memory that they take. A newer one ends the older."""

    def __init__(self, most_mb: int) -> None:
        self._most_mb = most_mb
        self._deadlines: dict[str, asyncio.Timeout] = {}

    async def receive(self, call: CommandCall, name: str) -> bytes:
        """Raises `BadInput`."""
        if call.has_terminal:  # the client would take some of the file's bytes for its own escapes
            raise BadInput(f"a file cannot be sent through a terminal; use ssh -T, and {_HOW}")
        key, deadline = typed_form(name), asyncio.timeout(UPLOAD_SECONDS)
        if (older := self._deadlines.get(key)) is not None and not older.expired():
            older.reschedule(0)
        try:
            async with deadline:
                self._deadlines[key] = deadline
                return await self._read(call)
        except TimeoutError:
            if self._deadlines.get(key) is not deadline:
                raise BadInput("you began another upload, so this one was dropped") from None
            raise BadInput(f"the upload took more than {UPLOAD_SECONDS:g} seconds") from None
        finally:
            if self._deadlines.get(key) is deadline:
                del self._deadlines[key]

    async def _read(self, call: CommandCall) -> bytes:
        content = bytearray()
        if (data := await _read_within(call, HINT_SECONDS)) is None:
            call.say(f"Waiting for your file. If none is on its way, press Ctrl-C, and use {_HOW}.", err=True)
            data = await _read_within(call, SILENCE_SECONDS)
        while data:
            content += data
            if len(content) > self._most_mb * MB:
                raise BadInput(f"an upload has {self._most_mb:,} MB at most; send only what the bot needs")
            data = await _read_within(call, SILENCE_SECONDS)
        if data is None:
            raise BadInput(f"the upload stopped for {SILENCE_SECONDS:g} seconds, so it was dropped")
        if not content or content.isspace():
            raise BadInput(f"nothing was sent; use {_HOW}")
        return bytes(content)


async def _read_within(call: CommandCall, seconds: float) -> bytes | None:
    try:
        async with asyncio.timeout(seconds):
            return await call.read()
    except TimeoutError:
        return None
