"""A tutorial as data: the TOML file that a game's plug-in names.

Keys to press are those of the table screen. Where a script names one, "2|3" stands for either.
Moves are written as in a record.
"""

from __future__ import annotations

from functools import cache, partial
from typing import Any

import msgspec

from nightmarket.games.catalogue import find_plugin
from nightmarket.games.errors import BadInput
from nightmarket.games.files.checking import BadValue, FileChecker, Reader, known_version, sections
from nightmarket.games.files.reading import parse_toml

FORMAT = 1


class TutorialStep(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One idea. It is shown when the player is asked, or at the next event of the kind `at`."""

    title: str
    text: str
    show: tuple[str, ...] = ()  # the parts of the table to highlight, by the names that the board gives them
    at: str = ""
    task: str = ""
    press: tuple[str, ...] = ()  # with none, the step is only read
    choices: int = 0  # how many of those keys the player must find unaided
    wrong: dict[str, str] = {}  # why not, by key
    after: dict[int, dict[str, str]] = {}  # reasons that come first, once exactly so many keys have been pressed
    then: tuple[str, ...] = ()  # the moves that follow; rivals pass without being told
    skips: bool = False  # whether those moves, the player's among them, go by unseen


class Script(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The player has seat 0, and wins with the last step."""

    format: int
    rivals: tuple[str, ...]
    places: tuple[str, ...]  # the parts of the table that the coach may cover, best first
    recap: tuple[str, ...]
    chance: dict[str, list[str | int]]
    steps: tuple[TutorialStep, ...]
    variants: tuple[str, ...] = ()
    wrong: dict[str, str] = {}  # for any step that has no reason of its own
    undoing: str = ""  # the reason against a key that has been pressed in this step already


@cache
def load(game: str) -> Script:
    """The script that a game's plug-in names, or `BadInput`."""
    plugin = find_plugin(game)
    if plugin.tutorial is None:
        raise BadInput(f"the game {plugin.game.name} has no tutorial")
    return read_script(plugin.read(plugin.tutorial), plugin.tutorial)


def read_script(source: str, file: str) -> Script:
    checker = FileChecker()
    required, optional = _readers(Script)
    required |= {"format": known_version(FORMAT, "format"), "steps": sections("steps", "step")}
    script = checker.table("", parse_toml(source, file), required, optional)
    steps = [
        checker.table(f"step {n}", raw, *_readers(TutorialStep)) for n, raw in enumerate(script.pop("steps", ()), 1)
    ]
    checker.raise_mistakes(file)
    return Script(**script, steps=tuple(TutorialStep(**step) for step in steps))


def _readers(struct: type[msgspec.Struct]) -> tuple[dict[str, Reader], dict[str, Reader]]:
    """For its required fields, and for its optional ones."""
    required: dict[str, Reader] = {}
    optional: dict[str, Reader] = {}
    for field in msgspec.structs.fields(struct):
        (required if field.required else optional)[field.name] = partial(_converted, field.type)
    return required, optional


def _converted(kind: Any, value: Any) -> Any:
    try:
        return msgspec.convert(value, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise BadValue(str(error)) from None


def messages(game: str) -> list[str]:
    """Every translatable text of a game's script."""
    script = load(game)
    texts = [script.undoing]
    for step in script.steps:
        texts += [step.title, step.text, step.task]
        texts += [reason for reasons in (step.wrong, *step.after.values()) for reason in reasons.values()]
    return list(dict.fromkeys(filter(None, [*texts, *script.wrong.values(), *script.recap])))
