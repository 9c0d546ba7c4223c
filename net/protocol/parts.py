"""Sending a frame that is over the size limit, as a very long game's are: its largest values go ahead in `part`s."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import MAX_FRAME_BYTES, BadFrame, Frame, decode, encode, encode_body, with_header

if TYPE_CHECKING:
    from nightmarket.net.protocol.host_frames import PartFrame

PART_BYTES = 64 * 1024  # small, so that a slow link is not taken for a silent one
MAX_JOINED_BYTES = 256 * 1024 * 1024


def encode_in_parts(frame: Mapping[str, object]) -> bytes:
    """The frame itself always comes, last, so a client that does not know `part` can still play."""
    body = encode_body(frame)
    if len(body) <= MAX_FRAME_BYTES:
        return with_header(body)
    ahead, kept = split_largest(frame, lambda value: len(encode_body(value)))
    data = encode_body(ahead)
    parts: list[PartFrame] = [
        {"type": "part", "data": data[at : at + PART_BYTES]} for at in range(0, len(data), PART_BYTES)
    ]
    return b"".join(map(encode, [*parts, kept]))


def split_largest(frame: Mapping[str, object], size_of: Callable[[object], int]) -> tuple[Frame, Frame]:
    """The values that must go ahead, and the frame with those left empty."""
    sizes = {key: size_of(value) for key, value in frame.items()}
    kept, ahead, size = dict(frame), {"type": frame["type"]}, size_of(frame)
    for key in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if size > MAX_FRAME_BYTES:
            ahead[key], kept[key] = frame[key], type(frame[key])()
            size -= sizes[key] - size_of(kept[key])
    return ahead, kept


class PartJoiner:
    """For a client, on one connection."""

    def __init__(self) -> None:
        self._data = bytearray()

    def take(self, frame: Frame) -> Frame | None:
        """The whole frame, or None for a `part`. Raises `BadFrame`."""
        if frame["type"] == "part":
            if not isinstance(data := frame.get("data"), bytes):
                raise BadFrame(ErrorReason.NOT_MSGPACK)
            self._data += data
            if len(self._data) > MAX_JOINED_BYTES:
                raise BadFrame(ErrorReason.FRAME_TOO_LARGE, size=len(self._data), most=MAX_JOINED_BYTES)
            return None
        # A tournament's port can slip one of these in between.
        if not self._data or frame["type"] in ("pong", "error"):
            return frame
        ahead, self._data = bytes(self._data), bytearray()
        return frame | decode(ahead)
