"""Writing a first bot, and a tournament file that ranks it. Each game's method is its bots' `starter.txt`."""

from __future__ import annotations

import json
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from nightmarket.games.errors import BadInput

CLASS_NAME = "MyBot"
TOURNAMENT = """\
game = "{game}"
players = 3
deals = 50

[[entrant]]
name = "mine"
bot = {bot}

[[entrant]]
name = "steady"
bot = "steady"

[[entrant]]
name = "random"
bot = "random"
"""


def write_starter(path: Path, games: list[str]) -> Path | None:
    """Write the bot, and return the tournament file beside it, or None if a file already has that name."""
    if path.suffix.lower() != ".py":
        raise BadInput(f"{path}: a bot's file must end in .py")
    home = files("nightmarket.ai")
    template = Template((home / "bots/starter.py.jinja").read_text("utf-8"), trim_blocks=True)
    methods = [(home / game / "starter.txt").read_text("utf-8").rstrip() for game in games]
    if not _create(path, template.render(games=games, methods=methods, class_name=CLASS_NAME)):
        raise BadInput(f"{path} exists, and is left as it is; give another name, as in: nightmarket bot new other.py")
    tournament = path.with_suffix(".toml")
    bot = json.dumps(f"{path.name}:{CLASS_NAME}", ensure_ascii=False)
    return tournament if _create(tournament, TOURNAMENT.format(game=games[0], bot=bot)) else None


def _create(path: Path, text: str) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            return False
        raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
    return True
