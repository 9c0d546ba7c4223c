"""A game as a package offers it, through the entry-point group `nightmarket.games`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from nightmarket.games.base import Game
from nightmarket.games.errors import BadInput


@dataclass(frozen=True)
class GamePlugin:
    """Only `game` is required. Each other part is named as "module:Name", and is imported when it is first used."""

    game: Game
    bots: Mapping[str, str] = field(default_factory=dict)
    """The classes of `steady`, `easy` and `normal`."""
    planner: str | None = None
    encoder: str | None = None
    board: str | None = None
    replay: str | None = None
    tutorial: str | None = None
    """As "package:file.toml"."""
    translations: str | None = None
    """The package that has a `locale` folder."""

    def load(self, part: str) -> Any:
        """Import one of the parts named above, or raise `BadInput`."""
        try:
            return resolve_name(part)
        except Exception as error:  # anything at all, since it is another package's code
            raise BadInput(f"the game {self.game.name} cannot load {part}: {error!r}") from error
