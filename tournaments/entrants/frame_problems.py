"""Why a program's output is not the frame that was awaited."""

from __future__ import annotations

from nightmarket.games.errors import quoted
from nightmarket.games.messages import Message
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.framing import FRAMINGS
from nightmarket.tournaments.entrants.channel import Channel
from nightmarket.tournaments.reasons import TroubleReason, english


def not_a_frame(channel: Channel) -> Message:
    """For when `channel.take` has raised `BadFrame`."""
    start, why = bytes(channel.unread[:200]), channel.why_bad
    if not channel.frames_taken:
        for name, framing in FRAMINGS.items():
            if name != channel.frames and framing.could_begin(start):
                return TroubleReason.OTHER_FRAMING(sent=name, expected=channel.frames)
    if channel.frames == "json" and why is not None and why.reason is not ErrorReason.NOT_AN_OBJECT:
        return TroubleReason.BAD_LINE(sent=_sent(channel), refusal=english(str(why)))
    return TroubleReason.NOT_A_FRAME(sent=_sent(channel))


def unfinished_frame(channel: Channel) -> Message | None:
    """For when no more will be read: what is missing, if a frame has begun to come."""
    if not channel.unread:
        return None
    reason = TroubleReason.NO_NEWLINE if channel.frames == "json" else TroubleReason.PART_OF_A_FRAME
    return reason(sent=_sent(channel))


def no_answer(channel: Channel, ms: int) -> Message:
    has_only_said_hello = channel.frames_taken == 1 and not channel.pongs
    reason = TroubleReason.NOTHING_SINCE_HELLO if has_only_said_hello else TroubleReason.NO_ANSWER
    return unfinished_frame(channel) or reason(ms=ms)


def _sent(channel: Channel) -> str:
    start = bytes(channel.unread[:40])
    if channel.frames == "json":
        start = start.partition(b"\n")[0].rstrip()
    return quoted(start.decode(errors="replace"))
