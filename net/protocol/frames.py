"""Frames: a 4-byte big-endian length, then one msgpack map with a string `type`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import msgpack

from nightmarket.net.protocol.host_frames import ErrorFrame

PROTOCOL = 1
HEADER_BYTES = 4
MAX_FRAME_BYTES = 1024 * 1024
MAX_VALUES = 20_000  # in a frame from a client

Frame = dict[str, Any]
"""A frame as it was received, whose keys nobody has checked."""


class Refusal(Exception):
    """What an `error` frame says: a `code` for programs and a message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def frame(self, refused: Mapping[str, object] | None = None) -> ErrorFrame:
        """The `error` frame, with the keys that say which frame it refuses."""
        error = ErrorFrame(type="error", code=self.code, message=str(self))
        for key in ("table", "ask", "id"):
            value = (refused or {}).get(key)
            if isinstance(value, int) or (isinstance(value, str) and len(value) <= 256):
                error[key] = value
        return error


class BadFrame(Refusal):
    """Bytes that are no frame. The stream cannot be trusted after them."""

    def __init__(self, code: str, message: str, data: bytes = b"") -> None:
        """`data` is what was read of them."""
        super().__init__(code, message)
        self.data = data


STOPPING = Refusal("host_stopping", "The host has stopped. Games are saved, and go on when it is back.")


def encode(frame: Mapping[str, object]) -> bytes:
    return with_header(msgpack.packb(frame))


def with_header(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER_BYTES, "big") + body


def body_length(header: bytes, most: int = MAX_FRAME_BYTES) -> int:
    length = int.from_bytes(header, "big")
    if length > most:
        raise BadFrame("too_large", f"A frame of {length:,} bytes is over the limit of {most:,}.", header)
    return length


def decode(body: bytes) -> Frame:
    try:
        frame = msgpack.unpackb(body)
    except (ValueError, TypeError, OverflowError):
        why = "A frame must hold exactly one msgpack value, with string keys."
        raise BadFrame("malformed", why, with_header(body)) from None
    if not isinstance(frame, dict) or not isinstance(frame.get("type"), str):
        raise BadFrame("malformed", "A frame must be a msgpack map with a string `type`.", with_header(body))
    return frame


def check_nesting(frame: Frame, most: int) -> None:
    """Refuse a frame with more than `most` levels of maps and lists, itself included, or with too many values."""
    level: list[Any] = [frame]
    values = 0
    for _ in range(most):
        values += sum(map(len, level))
        if values > MAX_VALUES:
            raise BadFrame("too_large", f"A frame may hold {MAX_VALUES:,} values at most.")
        inside = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        level = [value for value in inside if isinstance(value, dict | list)]
        if not level:
            return
    raise BadFrame("too_deep", f"A frame may be nested {most} deep at most.")
