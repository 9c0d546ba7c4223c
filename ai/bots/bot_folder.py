"""A bot that is a folder, and its `bot.toml`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from os.path import isfile
from pathlib import Path
from typing import Any

from nightmarket.ai.bots.bot_settings import SettingValue, untyped_value
from nightmarket.ai.bots.bot_spec import MAX_SPEC_CHARS, BotSpec, parse_bot
from nightmarket.ai.programs.folder_files import BUILD_FOLDER
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import BadValue, FileChecker, Reader, known_version, one_of, text, value_of
from nightmarket.games.files.reading import read_toml
from nightmarket.net.protocol.framing import FRAMINGS, MAX_EXACT_INTEGER, FramingName

MANIFEST = "bot.toml"
MANIFEST_FORMAT = 1
PYTHON_LINE = 'bot = "main.py"'
MAX_MANIFEST_BYTES = 64 * 1024
HASH_SEED = "0"  # so that a set of strings has the same order in every process


@dataclass(frozen=True)
class BotFolder:
    """Has exactly one of `bot` and `command`."""

    path: Path
    """Absolute. The bot runs here."""
    bot: BotSpec | None
    """Its Python file, with the settings of both `bot.toml` and the `BOT`."""
    command: tuple[str, ...] | None
    frames: FramingName
    settings: dict[str, SettingValue]
    """As they arrive in `start`."""
    build: tuple[str, ...] = ()
    """Makes what `command` runs."""


def folder_path(spec: BotSpec, folder: Path | None = None) -> Path:
    """The `BOT` may name the folder, or its `bot.toml`."""
    path = spec.path(folder).absolute()
    return path.parent if path.name == MANIFEST else path


def read_bot_folder(spec: BotSpec, folder: Path | None = None) -> BotFolder:
    """Nothing of the bot is run."""
    path = folder_path(spec, folder)
    file, checker = path / MANIFEST, FileChecker()
    if not isfile(file):
        raise BadInput(f"{path} has no {MANIFEST}; add one with a line such as {PYTHON_LINE}, or name a file.py in it")
    content = read_toml(file, MAX_MANIFEST_BYTES)
    if value_of(content, "entrant") is not None:
        raise BadInput(f"{file} is a tournament's file, and does not describe a bot; name the bot's file.py")
    optional: dict[str, Reader] = {
        "format": known_version(MANIFEST_FORMAT, "format"),
        "bot": lambda value: _python_bot(path, value),
        "command": read_command,
        "build": read_command,
        "frames": one_of(FRAMINGS, "framing"),
    }
    values = checker.table("", content, {}, optional)
    if not checker.mistakes and ("bot" in values) == ("command" in values):
        checker.report("", "", 'needs exactly one of bot = "main.py:Mine" and command = ["node", "bot.js"]')
    elif "bot" in values and "frames" in values:
        checker.report("", "frames", "only a command has it")
    elif not checker.mistakes:
        _check_build(checker, values.get("build", ()), values.get("command", ()))
    checker.raise_mistakes(file)
    bot = values["bot"].with_settings(spec.settings) if "bot" in values else None
    settings = {key: untyped_value(written) for key, written in (bot or spec).settings.items()}
    frames = values.get("frames", "msgpack")
    if frames == "json":  # JavaScript would round these
        settings |= {key: str(n) for key, n in settings.items() if isinstance(n, int) and abs(n) > MAX_EXACT_INTEGER}
    return BotFolder(path, bot, values.get("command"), frames, settings, values.get("build", ()))


def _check_build(checker: FileChecker, build: tuple[str, ...], command: tuple[str, ...]) -> None:
    if build and not command:
        checker.report("", "build", "only a command has it")
    elif build and not any(BUILD_FOLDER in word for word in build):
        checker.report(
            "", "build", f'it must write to {BUILD_FOLDER}, as in ["cc", "-o", "{BUILD_FOLDER}/bot", "bot.c"]'
        )
    elif not build and any(BUILD_FOLDER in word for word in command):
        checker.report("", "command", f"it names {BUILD_FOLDER}, so it needs a build")


def read_command(value: Any) -> tuple[str, ...]:
    is_words = isinstance(value, list) and all(isinstance(word, str) and "\0" not in word for word in value)
    if not is_words or not value or not value[0].strip():
        raise BadValue(f'must list a program and its arguments, such as ["./bot", "--fast"], not {quoted(value)}')
    return (value[0].strip(), *value[1:])


def with_python(command: Iterable[str]) -> list[str]:
    return [sys.executable if word == "{python}" else word for word in command]


def _python_bot(path: Path, value: Any) -> BotSpec:
    spec = parse_bot(text(value, MAX_SPEC_CHARS))
    if not spec.is_file:
        raise BadValue(f'must be a Python file such as "main.py:Mine", not {quoted(value)}; other bots need command')
    if not isfile(spec.path(path)):
        raise BadValue(f"there is no file {quoted(spec.name, 200)}; paths start from the bot's folder")
    return spec
