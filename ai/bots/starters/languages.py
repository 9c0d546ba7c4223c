"""The languages that have a starter. Each but Python has its files in the folder of its name."""

from __future__ import annotations

from typing import NamedTuple

from nightmarket.games.errors import BadInput, quoted


class Language(NamedTuple):
    name: str
    strategy: str
    """The file to edit."""
    tools: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()


PYTHON = Language("python", "main.py", other_names=("py",))
LANGUAGES = (
    PYTHON,
    Language("js", "bot.js", ("node",), ("javascript", "node")),
    Language("java", "Bot.java", ("javac", "java")),
    Language("cpp", "bot.cpp", ("g++",), ("c++",)),
)


def find_language(written: str) -> Language:
    for language in LANGUAGES:
        if written.strip().lower() in (language.name, *language.other_names):
            return language
    names = ", ".join(language.name for language in LANGUAGES)
    raise BadInput(f"there is no starter for {quoted(written)}; choose from: {names}")
