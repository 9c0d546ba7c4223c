"""The two ways to put frames in a stream of bytes: a length and msgpack, or one JSON object a line."""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Final, Literal, Protocol

import msgspec

from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import HEADER_BYTES, MAX_FRAME_BYTES, BadFrame, Frame, body_length, decode
from nightmarket.net.protocol.parts import PART_BYTES, encode_in_parts, split_largest

FramingName = Literal["msgpack", "json"]

_BEFORE_LINE = re.compile(rb"(?:\s|\xef\xbb\xbf)*+")  # blank lines and byte-order marks
_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)  # the group is half of a pair
MAX_EXACT_INTEGER = 2**53  # in a JavaScript number


class Framing(Protocol):
    def encode(self, frame: Mapping[str, object]) -> bytes:
        """A frame that is over the size limit comes with its `part`s."""

    def take(self, unread: bytearray) -> Frame | None:
        """Remove the first frame if it has come whole. Raises `BadFrame`, and leaves the bad bytes at the start."""

    def could_begin(self, data: bytes) -> bool:
        """Whether these bytes look like the start of a frame."""


class LengthAndMsgpack:
    def encode(self, frame: Mapping[str, object]) -> bytes:
        return encode_in_parts(frame)

    def take(self, unread: bytearray) -> Frame | None:
        if len(unread) < HEADER_BYTES:
            return None
        end = HEADER_BYTES + body_length(bytes(unread[:HEADER_BYTES]))
        if len(unread) < end:
            return None
        frame = decode(bytes(unread[HEADER_BYTES:end]))
        del unread[:end]
        return frame

    def could_begin(self, data: bytes) -> bool:
        return re.match(rb"\0...[\x81-\x8f\xde\xdf]", data, re.DOTALL) is not None


def _number(text: str) -> int | float:
    """A language with one kind of number may write 5 as 5.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= MAX_EXACT_INTEGER else number


class JsonLines:
    """Writes only ASCII, which a program reads alike in every locale, and reads UTF-8."""

    _text = json.JSONEncoder(separators=(",", ":")).encode
    _decoder = msgspec.json.Decoder(float_hook=_number)

    def encode(self, frame: Mapping[str, object]) -> bytes:
        line = self._text(frame)
        if len(line) > MAX_FRAME_BYTES:
            ahead, kept = split_largest(frame, lambda value: len(self._text(value)))
            data = self._text(ahead)
            parts = [{"type": "part", "data": data[at : at + PART_BYTES]} for at in range(0, len(data), PART_BYTES)]
            line = "\n".join(map(self._text, [*parts, kept]))
        return f"{line}\n".encode()

    def take(self, unread: bytearray) -> Frame | None:
        if blank := _BEFORE_LINE.match(unread):
            del unread[: blank.end()]
        if not unread.startswith(b"{"):
            if BOM_UTF8.startswith(unread):
                return None
            raise BadFrame(ErrorReason.NOT_AN_OBJECT)
        end = unread.find(b"\n")
        line = (unread if end < 0 else unread[:end]).removesuffix(b"\r")
        if len(line) > MAX_FRAME_BYTES:
            raise BadFrame(ErrorReason.LINE_TOO_LONG, most=MAX_FRAME_BYTES)
        if end < 0:
            return None
        frame = self._decode(line)
        del unread[: end + 1]
        return frame

    def _decode(self, line: bytearray) -> Frame:
        # JavaScript cuts text in the middle of an emoji, and a note must not cost a game.
        mended = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], line)
        try:
            frame: Frame = self._decoder.decode(mended)
        except UnicodeDecodeError:
            raise BadFrame(ErrorReason.NOT_UTF8) from None
        except RecursionError:
            raise BadFrame(ErrorReason.LINE_TOO_DEEP) from None
        except msgspec.DecodeError as error:
            raise BadFrame(ErrorReason.NOT_JSON, detail=str(error)) from None
        if not isinstance(frame.get("type"), str):
            raise BadFrame(ErrorReason.NOT_AN_OBJECT)
        return frame

    def could_begin(self, data: bytes) -> bool:
        return re.match(_BEFORE_LINE.pattern + rb'\{\s*"', data) is not None


FRAMINGS: Final[Mapping[FramingName, Framing]] = {"msgpack": LengthAndMsgpack(), "json": JsonLines()}
