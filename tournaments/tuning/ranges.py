"""What `--range` says: the values that a setting may take, and where each lies in the optimiser's unit cube."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import floor, log10
from typing import Any

from msgspec import Struct

from nightmarket.ai.bots.bot_settings import SettingValue, untyped_value
from nightmarket.games.errors import BadInput, quoted

MAX_DIMENSIONS = 40
MAX_RANGE_CHARS = 1000
LARGEST = 1e15
_FORMS = "write greed=0..1 for numbers, or style=bold,shy for choices"

Settings = dict[str, SettingValue]


class NumberRange(Struct, frozen=True, tag="numbers"):
    key: str
    low: int | float
    high: int | float
    is_whole: bool = False

    @property
    def dimensions(self) -> int:
        return 1

    def value_at(self, place: Sequence[float]) -> SettingValue:
        share, width = min(max(float(place[0]), 0.0), 1.0), self.high - self.low
        if self.is_whole:
            return min(int(self.low) + floor(share * (width + 1)), int(self.high))
        # To a thousandth of the range or finer, so that what is printed is what was played.
        return float(min(max(round(self.low + share * width, 3 - floor(log10(width))), self.low), self.high))

    def place_of(self, value: Any) -> list[float]:
        return [(value - self.low + self.is_whole / 2) / (self.high - self.low + self.is_whole)]

    def samples(self) -> Sequence[SettingValue]:
        """If the bot takes these, it takes all."""
        return [self.value_at([0]), self.value_at([1])]

    def __str__(self) -> str:
        return f"{self.key} from {self.low} to {self.high}" + " in whole numbers" * self.is_whole


class ChoiceRange(Struct, frozen=True, tag="choices"):
    """Choices have no order, so each has a dimension, and the highest wins."""

    key: str
    choices: tuple[SettingValue, ...]

    @property
    def dimensions(self) -> int:
        return len(self.choices)

    def value_at(self, place: Sequence[float]) -> SettingValue:
        return self.choices[max(range(len(place)), key=place.__getitem__)]

    def place_of(self, value: Any) -> list[float]:
        return [0.5 * (choice == value) for choice in self.choices]

    def samples(self) -> Sequence[SettingValue]:
        return self.choices

    def __str__(self) -> str:
        return f"{self.key} among {', '.join(map(str, self.choices))}"


Range = NumberRange | ChoiceRange


def read_ranges(written: Iterable[str]) -> tuple[Range, ...]:
    """Sorted by key, since their order must not make another run. Only the bot knows which are whole numbers."""
    ranges: dict[str, Range] = {}
    for text in written:
        try:
            found = _read_range(text)
        except BadInput as error:
            raise BadInput(f"--range {quoted(text, 80)}: {error}") from None
        if ranges.setdefault(found.key.lower(), found) is not found:
            raise BadInput(f"--range: {found.key} is given twice; give each setting one range")
    if not ranges:
        raise BadInput(f"give a --range for each setting to tune; {_FORMS}")
    if sum(each.dimensions for each in ranges.values()) > MAX_DIMENSIONS:
        raise BadInput(f"--range: at most {MAX_DIMENSIONS} numbers and choices can be tuned at once")
    return tuple(ranges[key] for key in sorted(ranges))


def _read_range(text: str) -> Range:
    if len(text) > MAX_RANGE_CHARS:
        raise BadInput(f"a range has {MAX_RANGE_CHARS:,} characters at most")
    key, _, values = (part.strip() for part in text.partition("="))
    if not re.fullmatch(r"\w[\w.-]*", key) or "=" in values:
        raise BadInput(f"give each setting a --range of its own; {_FORMS}")
    if ".." not in values:
        choices = tuple(dict.fromkeys(untyped_value(word.strip()) for word in values.split(",") if word.strip()))
        if len(choices) < 2:
            raise BadInput(f"this is not a range; {_FORMS}")
        return ChoiceRange(key, choices)
    low, high = (untyped_value(end.strip()) for end in values.split("..", 1))
    if isinstance(low, str | bool) or isinstance(high, str | bool) or "..." in values:
        raise BadInput(f"its ends must be two numbers, with two dots between; {_FORMS}")
    if not low < high:
        raise BadInput("its first number must be lower than its second")
    if max(-low, high) > LARGEST:
        raise BadInput(f"its ends must lie between {-LARGEST:g} and {LARGEST:g}")
    return NumberRange(key, low, high)


def settings_at(ranges: Sequence[Range], point: Sequence[float]) -> Settings:
    settings, start = {}, 0
    for each in ranges:
        settings[each.key] = each.value_at(point[start : start + each.dimensions])
        start += each.dimensions
    return settings


def point_of(ranges: Sequence[Range], settings: Settings) -> list[float]:
    """The same for all the points that round to these settings."""
    return [place for each in ranges for place in each.place_of(settings[each.key])]
