"""Writing a first bot, and a tournament file that ranks it."""

from __future__ import annotations

import re
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import tomli_w
from jinja2 import Template

from nightmarket.games.catalogue import find_plugin
from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole

CLASS_NAME = "MyBot"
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
        raise BadInput(f"{path}: a bot's file must end in .py")
    template = Template((files(__package__) / "starter.py.jinja").read_text("utf-8"), trim_blocks=True)
    methods = [_method_for(game) for game in games]
    views = [method.view for method in methods if method.view != "Any"]
    if not _create(path, template.render(methods=methods, views=views, class_name=CLASS_NAME)):
        raise BadInput(f"{path} exists, and is left as it is; give another name, as in: nightmarket bot new other.py")
    tournament, game = path.with_suffix(".toml"), find_plugin(games[0]).game
    players = min(max(3, game.min_players), game.max_players)
    bot_line = tomli_w.dumps({"bot": f"{path.name}:{CLASS_NAME}"})
    is_written = _create(tournament, TOURNAMENT.format(game=game.name, players=players, bot_line=bot_line))
    return tournament if is_written else None


def _create(path: Path, text: str) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text.encode(), replace=False)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            return False
        raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
    return True
