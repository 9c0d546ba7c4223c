"""`python -m nightmarket.ai.stdio BOT` serves a bot by frames on standard input and output."""

from __future__ import annotations

import os
import sys
from typing import BinaryIO

from nightmarket.ai.bots.game_settings import AdjustableBot
from nightmarket.ai.protocol_bot import ProtocolBot, authors_traceback
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import HEADER_BYTES, PROTOCOL, BadFrame, Frame, body_length, decode, encode


def serve(player: ProtocolBot, source: BinaryIO, sink: BinaryIO) -> None:
    reply: Frame | None = {"type": "hello", "protocol": PROTOCOL, "name": "bot", "kind": "bot", "pongs": True}
    while reply is None or _send(sink, reply):
        frame = _receive(source)
        if frame is None or frame["type"] == "done":
            return
        if frame["type"] == "error":
            print(f"refused: {frame.get('message')}", file=sys.stderr)
        try:
            reply = player.reply(frame)
        except Exception as error:
            if (note := player.crash_note()) is not None:
                _send(sink, note)
            if (crash := authors_traceback(error)) is not None:  # even a `BadInput`, as from `Position.apply`
                sys.exit(crash.rstrip())
            raise


def _send(sink: BinaryIO, frame: Frame) -> bool:
    try:
        sink.write(encode(frame))
    except BrokenPipeError:
        return False
    return True


def _receive(source: BinaryIO) -> Frame | None:
    header = source.read(HEADER_BYTES)
    if len(header) < HEADER_BYTES:
        return None
    length = body_length(header)
    body = source.read(length)
    return decode(body, is_trusted=True) if len(body) == length else None


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the real streams for frames: whatever the bot prints goes to standard error, and it reads nothing."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return source, sink


def main(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("usage: python -m nightmarket.ai.stdio BOT", file=sys.stderr)
        return 2
    source, sink = _take_streams()
    del sys.argv[1:]  # the bot may parse them
    try:
        bot = AdjustableBot(arguments[0])
        serve(ProtocolBot(bot.factory, bot.factory_with), source, sink)
    except (BadInput, BadFrame) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
