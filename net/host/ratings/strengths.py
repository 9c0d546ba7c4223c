"""What was measured beforehand of a game's built-in bots, by `python -m benchmarks.bot_ratings`."""

from __future__ import annotations

import logging
import tomllib
from functools import cache
from typing import Literal

import msgspec

from nightmarket.games.catalogue import find_plugin, installed_plugins
from nightmarket.games.errors import BadInput

log = logging.getLogger(__name__)


class Strengths(msgspec.Struct, frozen=True):
    format: Literal[1] = 1
    ratings: dict[str, int] = {}
    ladder: list[str] = []  # the levels, weakest first
    bot_versions: dict[str, int] = {}  # of the bots that were measured
    champion_figures: dict[str, int] = {}
    champion_games: int = 0

    def levels(self) -> dict[str, int]:
        return {name: self.ratings[name] for name in self.ladder if name in self.ratings}


@cache
def strengths_of(game: str) -> Strengths:
    """Empty if the game has none."""
    if game not in installed_plugins() or (file := (plugin := find_plugin(game)).strengths) is None:
        return Strengths()
    try:
        return msgspec.convert(tomllib.loads(plugin.read(file)), Strengths)
    except (BadInput, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        log.warning("Games of %s against bots are unrated, since %s cannot be read: %s", game, file, error)
        return Strengths()
