"""A tutorial as data: `tutorial.toml`, beside each game's board.

Keys are the table's own. Where a script names one, "2|3" stands for either. Moves are written as in a record.
"""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec

from nightmarket.games.catalogue import find_game


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One idea. It is shown when the player is asked, or at the next event of the kind `at`."""

    title: str
    text: str
    show: tuple[str, ...] = ()  # the parts of the table to light, by the names that the board gives them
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

    format: Literal[1]
    rivals: tuple[str, ...]
    places: tuple[str, ...]  # the parts of the table that the coach may cover, best first
    recap: tuple[str, ...]
    chance: dict[str, list[str | int]]
    steps: tuple[Step, ...]
    variants: tuple[str, ...] = ()
    wrong: dict[str, str] = {}  # for any step that has no reason of its own
    undoing: str = ""  # the reason against a key that has been pressed in this step already


@cache
def load(game: str) -> Script:
    source = files("nightmarket.tui.games").joinpath(find_game(game).name, "tutorial.toml")
    return msgspec.toml.decode(source.read_bytes(), type=Script)


def messages(game: str) -> list[str]:
    """Every translatable text of a game's script."""
    script = load(game)
    texts = [script.undoing]
    for step in script.steps:
        texts += [step.title, step.text, step.task]
        texts += [reason for reasons in (step.wrong, *step.after.values()) for reason in reasons.values()]
    return list(dict.fromkeys(filter(None, [*texts, *script.wrong.values(), *script.recap])))
