"""Frames: a 4-byte big-endian length, then one msgpack map with a string `type`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgpack
import msgspec

from nightmarket.games.errors import quoted
from nightmarket.net.protocol.error_reasons import ErrorReason

if TYPE_CHECKING:  # every bot's process loads this module, and starts sooner without the engine
    from nightmarket.net.protocol.host_frames import ErrorFrame

PROTOCOL = 1
HEADER_BYTES = 4
MAX_FRAME_BYTES = 1024 * 1024
MAX_VALUES = 20_000  # in a frame from a client

Frame = dict[str, Any]
"""A frame as it was received, whose keys nobody has checked."""


class Refusal(Exception):
    """What an `error` frame will say: a `code` and a `reason` for programs, and a message for people."""

    def __init__(self, reason: ErrorReason, /, **params: str | int) -> None:
        self.code = reason.code
        self.message = reason(**params)
        super().__init__(self.message)

    def frame(self, refused: Mapping[str, object] | None = None) -> ErrorFrame:
        """The `error` frame, with the keys that say which frame it refuses."""
        data = self.message.as_data()
        error: ErrorFrame = {
            "type": "error",
            "code": self.code,
            "message": self.message,
            "reason": data["reason"],
            "params": data["params"],
        }
        for key in ("table", "ask", "id"):
            value = (refused or {}).get(key)
            if isinstance(value, int) or (isinstance(value, str) and len(value) <= 256):
                error[key] = value
        return error


class BadFrame(Refusal):
    """Bytes that are no frame. The stream cannot be trusted after them."""

    def __init__(self, reason: ErrorReason, data: bytes = b"", /, **params: str | int) -> None:
        """`data` is what was read of them."""
        super().__init__(reason, **params)
        self.data = data


class ReceivedRefusal(Exception):
    """An `error` frame, as a client raises it."""

    def __init__(self, error: Frame) -> None:
        super().__init__(message_in(error))
        self.code = str(error.get("code"))


def message_in(error: Mapping[str, object]) -> str:
    """A `Message` if this version knows the frame's `reason`, and otherwise the sender's own English."""
    return ErrorReason.read(error) or str(error.get("message") or "")


STOPPING = Refusal(ErrorReason.HOST_STOPPING)


# msgspec writes the same bytes as msgpack in a third of the time, but takes no subclass, such as a `Message`.
encode_body = msgspec.msgpack.Encoder(enc_hook=lambda value: msgspec.Raw(msgpack.packb(value))).encode


def encode(frame: Mapping[str, object]) -> bytes:
    return with_header(encode_body(frame))


def with_header(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER_BYTES, "big") + body


def body_length(header: bytes, most: int = MAX_FRAME_BYTES) -> int:
    length = int.from_bytes(header, "big")
    if length > most:
        raise BadFrame(ErrorReason.FRAME_TOO_LARGE, header, size=length, most=most)
    return length


def decode(body: bytes, is_trusted: bool = False) -> Frame:
    """A body from our own runner `is_trusted`, and is read more quickly, with no check on its keys' types."""
    try:
        frame = msgspec.msgpack.decode(body) if is_trusted else msgpack.unpackb(body)
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError):
        raise BadFrame(ErrorReason.NOT_MSGPACK, with_header(body)) from None
    if not isinstance(frame, dict) or not isinstance(frame.get("type"), str):
        raise BadFrame(ErrorReason.NOT_A_MAP, with_header(body))
    return frame


def check_hello(first: Frame) -> None:
    if first["type"] != "hello":
        raise Refusal(ErrorReason.HELLO_FIRST)
    if first.get("protocol") != PROTOCOL:
        raise Refusal(ErrorReason.OTHER_PROTOCOL, spoken=PROTOCOL, asked=quoted(first.get("protocol")))


def check_nesting(frame: Frame, most: int) -> None:
    """Refuse a frame with more than `most` levels of maps and lists, itself included, or with too many values."""
    level: list[Any] = [frame]
    values = 0
    for _ in range(most):
        values += sum(map(len, level))
        if values > MAX_VALUES:
            raise BadFrame(ErrorReason.TOO_MANY_VALUES, most=MAX_VALUES)
        inside = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        level = [value for value in inside if isinstance(value, dict | list)]
        if not level:
            return
    raise BadFrame(ErrorReason.TOO_DEEP, most=most)
