"""Sentences that keep the reason and the parameters that made them, so that an interface can translate them."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from string import Formatter
from typing import Any, Self

MAX_NESTING = 4


class Reason(Enum):
    """A subclass lists sentences, each with a `{field}` for every part that varies.

    A member's name, in lower case, is sent and stored, so it can never change. Its sentence can.
    """

    def __init__(self, sentence: str, *_: object) -> None:
        self.sentence = sentence

    def __call__(self, **params: str | int) -> Message:
        return Message(self, params)

    @classmethod
    def read(cls, data: object, depth: int = 0) -> Message | None:
        """What `Message.as_data` wrote. None if this version does not know the reason, or the parameters do not fit."""
        if not isinstance(data, Mapping) or depth > MAX_NESTING:
            return None
        reason, given = cls.__members__.get(str(data.get("reason")).upper()), data.get("params")
        if reason is None or not isinstance(given, Mapping):
            return None
        params: dict[str, str | int] = {}
        for field in filter(None, (part[1] for part in Formatter().parse(reason.sentence))):
            value = given.get(field)
            value = value if isinstance(value, str | int) else cls.read(value, depth + 1)
            if value is None:
                return None
            params[field] = value
        try:
            return Message(reason, params)
        except ValueError:  # text where the sentence formats a number
            return None


class Message(str):
    """The sentence in English, usable wherever a string is. A parameter may be a message in its turn."""

    reason: Reason
    params: Mapping[str, str | int]

    def __new__(cls, reason: Reason, params: Mapping[str, str | int]) -> Self:
        message = super().__new__(cls, reason.sentence.format_map(params))
        message.reason, message.params = reason, params
        return message

    def __str__(self) -> str:
        """Itself, so that `str(error)` keeps the reason."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.reason, self.params)

    def as_data(self) -> dict[str, Any]:
        params = {name: value.as_data() if isinstance(value, Message) else value for name, value in self.params.items()}
        return {"reason": self.reason.name.lower(), "params": params}
