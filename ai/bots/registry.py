"""Turning a `BOT` argument into bots: a built-in name with settings, or `path/to/file.py:Class`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

from nightmarket.ai.bots.bot import Bot, BotFactory
from nightmarket.ai.bots.bot_file import load_class
from nightmarket.games.errors import BadInput, quoted

ANY_GAME = "*"


@dataclass(frozen=True)
class Setting:
    """The range of a number that a built-in bot takes as a keyword argument."""

    kind: type[int] | type[float]
    least: float
    most: float

    def read(self, key: str, text: str) -> float:
        try:
            value = self.kind(text)
            if self.least <= value <= self.most:
                return value
        except ValueError:
            pass
        number = "a whole number" if self.kind is int else "a number"
        raise BadInput(f"{key} must be {number} from {self.least:g} to {self.most:g}, not {quoted(text)}")


@dataclass(frozen=True)
class Builtin:
    summary: str
    classes: Mapping[str, str]  # by game, as "module:Class", so that only the bots in use are imported
    settings: Mapping[str, Setting] = field(default_factory=dict)


def _by_game(home: str) -> dict[str, str]:
    return {game: f"nightmarket.ai.{game}.{home}" for game in ("merchants", "pawnshop")}


_THINKING = {"ms": Setting(float, 1, 60_000), "iterations": Setting(int, 1, 10_000_000)}

BUILTINS: dict[str, Builtin] = {
    "random": Builtin("Plays any legal move.", {ANY_GAME: "nightmarket.ai.bots.random_bot:RandomBot"}),
    "steady": Builtin(
        "Plays by rules of thumb. In Merchants it bluffs and counts cards; in Pawnshop it buys towards customers.",
        _by_game("steady:Steady"),
        {"bluff": Setting(float, 0, 1)},
    ),
    "expert": Builtin(
        "Plays its choices out on many sampled deals. It thinks for `ms` (200), or a repeatable number of playouts.",
        {ANY_GAME: "nightmarket.ai.search.expert:Expert"},
        _THINKING,
    ),
    "easy": Builtin("For people: makes a beginner's mistakes.", _by_game("levels:Easy")),
    "normal": Builtin("For people: steady, with a temper.", _by_game("levels:Normal")),
    "hard": Builtin("For people: expert, with a temper.", {ANY_GAME: "nightmarket.ai.search.expert:Hard"}, _THINKING),
}


def is_builtin(spec: str) -> bool:
    """Whether `spec` names a built-in bot. `load_bot` checks its settings."""
    return _builtin_name(spec) in BUILTINS


def load_bot(spec: str, folder: Path | None = None) -> BotFactory:
    """The maker of the bots that `spec` names, or `BadInput`. A file is found from `folder`, and is run."""
    if is_builtin(spec):
        return _load_builtin(_builtin_name(spec), spec.partition(":")[2])
    file, _, class_name = (part.strip() for part in spec.rpartition(":"))
    if not file.lower().endswith(".py"):
        file, class_name = spec.strip(), ""
    if not file.lower().endswith(".py"):
        raise BadInput(f"there is no bot {quoted(spec)}; choose from {', '.join(BUILTINS)}, or write file.py:Class")
    bot_class = load_class((folder or Path()) / Path(file).expanduser(), class_name)
    return lambda game: bot_class()


def _builtin_name(spec: str) -> str:
    return spec.partition(":")[0].strip().lower()


def _load_builtin(name: str, written: str) -> BotFactory:
    builtin = BUILTINS[name]
    settings: dict[str, float] = {}
    for entry in filter(str.strip, written.split(",")):
        key, _, text = (part.strip().lower() for part in entry.partition("="))
        if key not in builtin.settings:
            offer = f"choose from: {', '.join(builtin.settings)}" if builtin.settings else "it takes none"
            raise BadInput(f"{name} has no setting {quoted(key)}; {offer}")
        if key in settings:
            raise BadInput(f"{name} is given {key} twice")
        settings[key] = builtin.settings[key].read(key, text)

    def make(game: str) -> Bot:
        home = builtin.classes.get(game) or builtin.classes.get(ANY_GAME)
        if home is None:
            raise BadInput(f"{name} does not play {quoted(game)}; it plays {', '.join(builtin.classes)}")
        bot_class = resolve_name(home)
        for key in settings.keys() - signature(bot_class).parameters.keys() if settings else ():
            raise BadInput(f"{name} has no setting {key} in {game}")
        bot: Bot = bot_class(**settings)
        return bot

    return make
