"""Translating English that arrives whole, from a host or a database, by recognising the sentence that made it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache

from nightmarket.tui.i18n.language import _

LONGEST_KNOWN = 600  # so that nobody's text can make the matching slow


def recognised(said: str, sentences: Iterable[str], tell_reason: Callable[[str], str]) -> str | None:
    """`sentences` have a field for each part that varies. One called `reason` is a sentence in its turn."""
    for known in sentences if len(said) <= LONGEST_KNOWN else ():
        if said == _(known):  # the interface has put it into words already
            return said
        if found := _pattern(known).fullmatch(said):
            fields = found.groupdict()
            if "reason" in fields:
                fields["reason"] = tell_reason(fields["reason"])
            return _(known).format(**fields)
    return None


@cache
def _pattern(known: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(known)))
