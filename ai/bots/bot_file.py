"""Loading a bot's class from its author's file."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from contextlib import chdir
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from nightmarket.ai.bots.bot import Bot, BotFactory
from nightmarket.ai.bots.bot_module import import_file, top_package
from nightmarket.ai.bots.bot_settings import class_settings, keyword_arguments
from nightmarket.ai.bots.bot_spec import BotSpec
from nightmarket.games.errors import BadInput, quoted

if TYPE_CHECKING:
    from nightmarket.ai.bots.bot_folder import BotFolder


ClassLoader = Callable[[Path, str, Path], type[Bot]]
"""`load_class`, or something that stands in for it."""


def load_file(spec: BotSpec, folder: Path, load: ClassLoader) -> BotFactory:
    path = spec.path(folder)
    return _factory(path, load(path, spec.class_name, folder), spec.settings)


def load_python_folder(home: BotFolder, load: ClassLoader) -> BotFactory:
    """Its bots work in their folder, whichever process they are in, and find their settings in `start` too."""
    assert home.bot is not None
    path = home.bot.path(home.path)
    bot_class = _call_in(home.path, load, path, home.bot.class_name, home.path)
    # Like a bot in another language, it may read its settings from `start` alone.
    only_in_start = bot_class.start is not Bot.start and not class_settings(bot_class)
    factory = _factory(path, bot_class, {} if only_in_start else home.bot.settings)
    is_elsewhere = Path.cwd() != home.path.resolve()

    def make(game: str) -> Bot:
        bot: Bot = _call_in(home.path, factory, game)
        vars(bot)["start"] = partial(_start_with, home.settings, bot.start)
        for method in ("start", "observe", "decide", "finish") if is_elsewhere else ():
            vars(bot)[method] = partial(_call_in, home.path, getattr(bot, method))
        return bot

    return make


def _call_in(folder: Path, function: Callable[..., Any], *arguments: object, **keywords: object) -> Any:
    with chdir(folder):
        return function(*arguments, **keywords)


def _start_with(settings: Mapping[str, object], start: Callable[[dict[str, Any]], None], info: dict[str, Any]) -> None:
    start(info | {"settings": dict(settings)})


def _factory(path: Path, bot_class: type[Bot], settings: Mapping[str, str]) -> BotFactory:
    try:
        arguments = keyword_arguments(bot_class, settings)
    except BadInput as mistake:
        raise BadInput(f"{path}: {mistake}") from None
    return lambda game: bot_class(**arguments)


def load_class(path: Path, class_name: str, start_folder: Path) -> type[Bot]:
    """With no `class_name`, the file's only bot."""
    module = _run(path, start_folder)
    bots = _bots_in(module)
    if not class_name and len(bots) == 1:
        class_name = bots[0]
    found = getattr(module, class_name, None)
    if found is None:
        unnamed = "name the class too" if bots else "it has no bot"
        problem = f"it has no class {quoted(class_name)}" if class_name else unnamed
        advice = " or ".join(f"{path.name}:{name}" for name in bots) or "a class that extends nightmarket.Bot"
        raise BadInput(f"{path}: {problem}; write {advice}")
    if not _is_bot(found):
        raise BadInput(f"{path}: {class_name} must be a class that extends nightmarket.Bot")
    bot_class: type[Bot] = found
    if bot_class.decide is Bot.decide:
        raise BadInput(f"{path}: {class_name} needs a decide(self, view, legal) method")
    return bot_class


def _bots_in(module: ModuleType) -> list[str]:
    """Their names. Those that it only imports, or that cannot decide, count only if it has no others."""
    names = {value: name for name, value in reversed(vars(module).items()) if _is_bot(value)}
    classes = [each for each in reversed(names) if not each.__module__.startswith("nightmarket.")]
    classes = [each for each in classes if each.__module__ == module.__name__] or classes
    classes = [each for each in classes if each.decide is not Bot.decide] or classes
    return [names[each] for each in classes]


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and value is not Bot


def _run(path: Path, start_folder: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: cannot read it: {getattr(error, 'strerror', error)}") from None
    file = path.resolve()
    try:
        return import_file(file, source, start_folder.resolve())
    except (Exception, SystemExit) as error:
        raise BadInput(_describe(error, file, top_package(file, source) or file.parent)) from None


def _describe(error: BaseException, file: Path, home: Path) -> str:
    """The error, at the last line of the author's own files that led to it."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    place = str(file)
    for step in traceback.extract_tb(error.__traceback__):
        source = Path(step.filename)
        if source.is_relative_to(home) and "site-packages" not in source.relative_to(home).parts:
            place = f"{source}, line {step.lineno}"
    return f"{place}: {type(error).__name__}: {error}"
