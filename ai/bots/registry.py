"""Turning a `BOT` argument into bots: a built-in bot, a Python file or a folder, with its settings."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from os.path import isdir, isfile
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from nightmarket.ai.bots.bot import Bot, BotFactory
from nightmarket.ai.bots.bot_file import ClassLoader, load_class, load_file, load_python_folder
from nightmarket.ai.bots.bot_folder import MANIFEST, BotFolder, folder_path, read_bot_folder
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.games.errors import BadInput, quoted

if TYPE_CHECKING:
    from nightmarket.games.plugin import GamePlugin

RANDOM_BOT = "nightmarket.ai.bots.random_bot:RandomBot"
CHAMPIONS = ("champion", "master")  # they play as expert where they have no network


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
        raise BadInput(f"{key} must be {number} from {self.least:,.12g} to {self.most:,.12g}, not {quoted(text)}")


@dataclass(frozen=True)
class BuiltinBot:
    summary: str
    class_name: str | None  # as "module:Class", imported when it is used; None where each game brings its own
    settings: Mapping[str, Setting] = field(default_factory=dict)
    stand_in: str = RANDOM_BOT  # in a game that should bring its own, and does not


_THINKING = {"ms": Setting(float, 1, 60_000), "iterations": Setting(int, 1, 10_000_000)}
_THINKING_OR_NOT = _THINKING | {"iterations": Setting(int, 0, 10_000_000)}

BUILTINS: dict[str, BuiltinBot] = {
    "random": BuiltinBot("Plays any legal move.", RANDOM_BOT),
    "steady": BuiltinBot("Plays by the game's rules of thumb.", None, {"bluff": Setting(float, 0, 1)}),
    "expert": BuiltinBot(
        "Plays its choices out on many sampled deals. It thinks for `ms` (200), or a repeatable number of playouts.",
        "nightmarket.ai.search.expert:Expert",
        _THINKING,
    ),
    "champion": BuiltinBot(
        "The strongest: a network trained by self-play, with a search. With `iterations=0` it is the network alone.",
        "nightmarket.ai.champion.champion:Champion",
        _THINKING_OR_NOT,
    ),
    "easy": BuiltinBot("For people: often makes a beginner's mistakes.", None),
    "normal": BuiltinBot("For people: beats easy about two times in three.", None),
    "hard": BuiltinBot(
        "For people: the champion, with lapses and a temper.", None, _THINKING, "nightmarket.ai.search.expert:Hard"
    ),
    "master": BuiltinBot("For people: the champion.", "nightmarket.ai.champion.champion:Master", _THINKING_OR_NOT),
}


def is_builtin(spec: str) -> bool:
    """Whether `spec` names a built-in bot. `load_bot` checks its settings."""
    return _builtin_name(spec) in BUILTINS


def plays_at_random(spec: str, game: str) -> bool:
    """Whether `spec` names a built-in bot that this game should bring and does not, so that `random` stands in."""
    name = _builtin_name(spec)
    return name in BUILTINS and BUILTINS[name].class_name is None and _class_in(game, name) == RANDOM_BOT


def builtin_version(spec: str, game: str) -> int:
    """It rises when a release changes how this built-in bot plays that game."""
    return _plugin(game).bot_versions.get(_builtin_name(spec), 1)


def load_bot(spec: str, folder: Path | None = None, load: ClassLoader = load_class) -> BotFactory:
    """The maker of the bots that `spec` names, or `BadInput`. A path is found from `folder`, and its code is run."""
    if is_builtin(spec):
        return _load_builtin(_builtin_name(spec), parse_bot(spec).settings)
    if (home := find_bot_folder(spec, folder)) is None:
        return load_file(parse_bot(spec), folder or Path(), load)
    if home.bot is not None:
        return load_python_folder(home, load)
    if sys.platform == "win32":
        raise BadInput(f"{home.path}: a bot with a command needs Linux or macOS; on Windows, run Night Market in WSL")
    from nightmarket.ai.bots.command_bot import CommandBots  # a Python bot starts sooner without it

    return CommandBots(home)


def short_name(spec: str) -> str:
    """What to call the bot where nobody has named it."""
    if is_builtin(spec):
        return _builtin_name(spec)
    bot = parse_bot(spec)
    return (bot.class_name or bot.path().stem) if bot.is_file else folder_path(bot).resolve().name


def find_bot_folder(spec: str, folder: Path | None = None) -> BotFolder | None:
    """None for a built-in bot or a Python file. Raises `BadInput` if `spec` names no bot, and runs nothing."""
    if is_builtin(spec) or (parsed := parse_bot(spec)).is_file:
        return None
    if not parsed.name or not isdir(folder_path(parsed, folder)):
        if isfile(f"{parsed.path(folder)}.py"):
            raise BadInput(f"there is no bot {quoted(parsed.name, 200)}; for the Python file, add .py to that name")
        raise BadInput(
            f"there is no bot {quoted(parsed.name, 200)}; choose from {', '.join(BUILTINS)}, "
            f"or write file.py:Class or a folder with a {MANIFEST}"
        )
    return read_bot_folder(parsed, folder)


def _builtin_name(spec: str) -> str:
    return spec.partition(":")[0].strip().lower()


def _load_builtin(name: str, written: Mapping[str, str]) -> BotFactory:
    builtin = BUILTINS[name]
    settings: dict[str, float] = {}
    for spelling, text in written.items():
        key = spelling.lower()
        if key not in builtin.settings:
            offer = f"choose from: {', '.join(builtin.settings)}" if builtin.settings else "it takes none"
            raise BadInput(f"{name} has no setting {quoted(key)}; {offer}")
        if key in settings:
            raise BadInput(f"{name} is given {key} twice")
        settings[key] = builtin.settings[key].read(key, text)

    def make(game: str) -> Bot:
        if builtin.class_name is not None:
            bot_class = resolve_name(builtin.class_name)
        else:
            bot_class = _plugin(game).load(_class_in(game, name))
        for key in settings.keys() - signature(bot_class).parameters.keys() if settings else ():
            raise BadInput(f"{name} has no setting {key} in {game}")
        bot: Bot = bot_class(**settings)
        return bot

    return make


def _class_in(game: str, name: str) -> str:
    return _plugin(game).bots.get(name, BUILTINS[name].stand_in)


def _plugin(game: str) -> GamePlugin:
    from nightmarket.games.catalogue import find_plugin  # a bot from a file starts sooner without it

    return find_plugin(game)
