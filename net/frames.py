"""Frames: a 4-byte big-endian length, then one msgpack map with a string `type`."""

from __future__ import annotations

from typing import Any

import msgpack

PROTOCOL = 1
HEADER_BYTES = 4
MAX_FRAME_BYTES = 1024 * 1024

Frame = dict[str, Any]


class Refusal(Exception):
    """What an `error` frame says: a `code` for programs and a message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def frame(self, refused: Frame | None = None) -> Frame:
        """The `error` frame, with the keys that say which frame it refuses."""
        error: Frame = {"type": "error", "code": self.code, "message": str(self)}
        for key in ("table", "ask", "id"):
            value = (refused or {}).get(key)
            if isinstance(value, int) or (isinstance(value, str) and len(value) <= 256):
                error[key] = value
        return error


class BadFrame(Refusal):
    """Bytes that are no frame. The stream cannot be trusted after them."""


def encode(frame: Frame) -> bytes:
    body: bytes = msgpack.packb(frame)
    return len(body).to_bytes(HEADER_BYTES, "big") + body


def body_length(header: bytes, most: int = MAX_FRAME_BYTES) -> int:
    length = int.from_bytes(header, "big")
    if length > most:
        raise BadFrame("too_large", f"A frame of {length:,} bytes is over the limit of {most:,}.")
    return length


def decode(body: bytes) -> Frame:
    try:
        frame = msgpack.unpackb(body)
    except (ValueError, TypeError, OverflowError):
        raise BadFrame("malformed", "A frame must hold exactly one msgpack value, with string keys.") from None
    if not isinstance(frame, dict) or not isinstance(frame.get("type"), str):
        raise BadFrame("malformed", "A frame must be a msgpack map with a string `type`.")
    return frame
