"""Loading a bot's class from its author's file."""

from __future__ import annotations

import inspect
import traceback
from pathlib import Path
from types import ModuleType

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.bots.bot_module import import_file, top_package
from nightmarket.games.errors import BadInput, quoted


def load_class(path: Path, class_name: str, start_folder: Path) -> type[Bot]:
    module = _run(path, start_folder)
    found = getattr(module, class_name, None)
    if found is None:
        bots = [name for name, value in vars(module).items() if _is_bot(value)]
        problem = f"it has no class {quoted(class_name)}" if class_name else "name the class too"
        advice = " or ".join(f"{path.name}:{name}" for name in bots) or "a class that extends nightmarket.Bot"
        raise BadInput(f"{path}: {problem}; write {advice}")
    if not _is_bot(found):
        raise BadInput(f"{path}: {class_name} must be a class that extends nightmarket.Bot")
    bot_class: type[Bot] = found
    if bot_class.decide is Bot.decide:
        raise BadInput(f"{path}: {class_name} needs a decide(self, view, legal) method")
    try:
        inspect.signature(bot_class).bind()
    except TypeError as error:
        raise BadInput(f"{path}: {class_name}() is called with no arguments, but is {error}") from None
    return bot_class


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
