"""Writing a first bot, and a tournament file that ranks it."""

from __future__ import annotations

import re
from importlib.resources import files
from os.path import lexists
from pathlib import Path
from typing import NamedTuple

import tomli_w
from jinja2 import Template

from nightmarket.ai.bots.bot_folder import MANIFEST
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.ai.bots.starters.languages import PYTHON, Language
from nightmarket.games.catalogue import find_plugin
from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole

CLASS_NAME = "MyBot"
PYTHON_MANIFEST = f'bot = "{PYTHON.strategy}:{CLASS_NAME}"\n'
TOURNAMENT = """\
game = "{game}"
players = {players}
deals = 50

[[entrant]]
name = "mine"
{bot_line}
[[entrant]]
name = "steady"
bot = "steady"

[[entrant]]
name = "random"
bot = "random"
"""


RANDOM_METHOD = '''\
    def play_{name}(self, view: Any, legal: list[str]) -> str:
        """Play at random. To see what your seat knows, print `view`."""
        return self.rng.choice(legal)'''


class StarterMethod(NamedTuple):
    """The starter bot's method for one game."""

    game: str
    name: str
    view: str  # its view's type: `Any`, or a name that `nightmarket` exports
    source: str


def _method_for(game: str) -> StarterMethod:
    plugin = find_plugin(game)
    source = plugin.read(plugin.starter) if plugin.starter else RANDOM_METHOD.format(name=game.replace("-", "_"))
    signature = re.search(r"def (\w+)\(self, view: (\w+)", source)
    if signature is None:
        raise BadInput(f"{plugin.starter} must hold a method such as: def play(self, view: Any, legal: list[str])")
    return StarterMethod(game, signature[1], signature[2], source.rstrip())


def write_starter(path: Path, games: list[str]) -> Path | None:
    """Write the bot, and return the tournament file beside it, or None if a file already has that name."""
    if path.suffix.lower() != ".py":
        raise BadInput(f"{path}: a bot's file must end in .py; for another language, give a folder's name and --lang")
    if not _create(path, _python_source(games, in_folder=False)):
        raise BadInput(f"{path} exists, and is left as it is; give another name, as in: nightmarket bot new other.py")
    return _write_tournament(path.with_suffix(".toml"), f"{path.name}:{CLASS_NAME}", games[0])


def write_starter_folder(folder: Path, language: Language, games: list[str]) -> Path | None:
    """The same for a folder with a `bot.toml`. The folder may exist, if it has none of the starter's files."""
    if folder.suffix.lower() in (".py", ".js", ".java", ".cpp") or ":" in folder.name:  # a colon begins settings
        raise BadInput(f"{folder}: with --lang, give a folder's name, as in: nightmarket bot new my_bot --lang js")
    if language is PYTHON:
        sources = {PYTHON.strategy: _python_source(games, in_folder=True), MANIFEST: PYTHON_MANIFEST}
    else:
        sources = {file.name: file.read_text("utf-8") for file in (files(__package__) / language.name).iterdir()}
    taken = [name for name in sources if lexists(folder / name)]
    for name in taken or sorted(sources, key=MANIFEST.__eq__):  # with its `bot.toml`, the folder is a whole bot
        if taken or not _create(folder / name, sources[name]):
            raise BadInput(f"{folder / name} exists, and is left as it is; give another folder")
    if folder.name in ("", ".."):
        return _write_tournament(folder / "tournament.toml", ".", games[0])
    return _write_tournament(folder.with_name(f"{folder.name}.toml"), folder_as_bot(Path(folder.name)), games[0])


def folder_as_bot(folder: Path) -> str:
    """Its `BOT`, which must not be taken for a built-in bot's name."""
    return f"./{folder}" if is_builtin(str(folder)) else str(folder)


def _python_source(games: list[str], in_folder: bool) -> str:
    template = Template((files(__package__) / "main.py.jinja").read_text("utf-8"), trim_blocks=True)
    methods = [_method_for(game) for game in games]
    views = [method.view for method in methods if method.view != "Any"]
    source: str = template.render(methods=methods, views=views, class_name=CLASS_NAME, in_folder=in_folder)
    return source


def _write_tournament(path: Path, bot: str, game_name: str) -> Path | None:
    game = find_plugin(game_name).game
    players = min(max(3, game.min_players), game.max_players)
    text = TOURNAMENT.format(game=game.name, players=players, bot_line=tomli_w.dumps({"bot": bot}))
    return path if _create(path, text) else None


def _create(path: Path, text: str) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text.encode(), replace=False)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            return False
        raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
    return True
