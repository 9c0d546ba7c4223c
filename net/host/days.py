"""The host's days, which begin at midnight in its own time zone. A day is written as 2026-12-29."""

from __future__ import annotations

from collections.abc import Collection
from datetime import date, datetime, timedelta
from time import time

from nightmarket.net.protocol.host_frames import GameRecord


def today() -> str:
    return datetime.fromtimestamp(time()).date().isoformat()


def day_before(day: str) -> str:
    return (date.fromisoformat(day) - timedelta(days=1)).isoformat()


def seconds_left(day: str) -> float:
    return max(0.0, (datetime.fromisoformat(day) + timedelta(days=1)).timestamp() - time())


def zone() -> str:
    """As an offset, since names such as CST mean several zones."""
    offset = datetime.fromtimestamp(time()).astimezone().strftime("%z")
    return "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"


def is_withheld(record: GameRecord) -> bool:
    """A record shows every card, so that of a daily deal stays at the host until its day is over."""
    return bool(record.get("daily", "") >= today())


def streaks(days: Collection[str], day: str) -> tuple[int, int]:
    """The run of days that reaches `day` or the one before, and the longest run."""
    runs: dict[str, int] = {}
    for each in sorted(days):
        runs[each] = runs.get(day_before(each), 0) + 1
    return runs.get(day) or runs.get(day_before(day), 0), max(runs.values(), default=0)
