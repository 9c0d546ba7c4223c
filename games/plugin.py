"""A game as a package offers it, through the entry-point group `nightmarket.games`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from nightmarket.games.base import Game, RulesGame
from nightmarket.games.errors import BadInput
from nightmarket.games.rules import Rules


@dataclass(frozen=True)
class GamePlugin:
    """Only `rules` is required. Each other part is loaded when it is first used.

    A class is named as "module:Name", and a file as "package:file". The parts after `house_pack` are provisional.
    """

    rules: type[Rules] | Game
    """A subclass of `Rules`. The built-in games give the compiled engine's own `Game`."""
    _: KW_ONLY
    house_pack: str | None = None
    """The file of the cards that are played unless others are chosen. Without one, the game has no packs."""
    pack_guide: str | None = None
    """The file of the comments that `pack new` writes above a pack's keys."""
    has_windows: bool = True
    """False promises that one seat is asked at a time, which lets a host offer slow tables."""
    bots: Mapping[str, str] = field(default_factory=dict)
    """The classes of `steady`, `easy`, `normal` and `hard`."""
    bot_versions: Mapping[str, int] = field(default_factory=dict)
    """By a built-in bot's name, and otherwise 1. Raise one when its play changes, so that no rating mixes the two."""
    starter: str | None = None
    """The file of the method that `bot new` writes for this game."""
    planner: str | None = None
    playout: str | None = None
    """The function that plays `Position.playout` by rules of thumb. Without one, playouts are random."""
    review_playouts: int = 6000
    """How many playouts the review of a whole game may take, where there is no network."""
    score_key: str | None = None
    """The key of the whole-number score in each of a view's `seats`. A daily deal breaks ties by the lead in it."""
    move_words: str | None = None
    """The class that knows which moves name a seat, and what to call a kind of mistake."""
    explainer: str | None = None
    """The class that finds the facts with which a review says why a move was a mistake."""
    encoder: str | None = None
    network: str | None = None
    """The file of `champion`'s weights, as `nightmarket train` writes it. It needs `encoder` and `planner`."""
    network_search: str | None = None
    """The `SearchSizes` with which `champion` searches on top of that network. Without them, it does not search."""
    strengths: str | None = None
    """The file of the built-in bots' measured ratings. Without it, only games between players are rated."""
    checks: str | None = None
    """The class that helps `game check` with rules that are not a subclass of `Rules`."""
    board: str | None = None
    replay: str | None = None
    card_sheet: str | None = None
    """The class that draws a pack's cards for `pack show`."""
    tutorial: str | None = None
    """The file of the script."""
    translations: str | None = None
    """The package that has a `locale` folder."""

    @cached_property
    def game(self) -> Game:
        return self.rules if isinstance(self.rules, Game) else RulesGame(self.rules, self.house_pack is not None)

    def load(self, part: str) -> Any:
        """Import one of the classes named above, or raise `BadInput`."""
        try:
            return resolve_name(part)
        except Exception as error:  # anything at all, since it is another package's code
            raise BadInput(f"the game {self.game.name} cannot load {part}: {error!r}") from error

    def path(self, part: str) -> Path:
        """Where one of the files named above is."""
        from importlib.resources import files

        package, _, file = part.partition(":")
        return Path(str(files(package).joinpath(file)))

    def read(self, part: str) -> str:
        """The text of one of the files named above, or `BadInput`."""
        from importlib.resources import files  # the menu opens sooner without it

        package, _, file = part.partition(":")
        try:
            return files(package).joinpath(file).read_text(encoding="utf-8-sig")
        except Exception as error:
            raise BadInput(f"the game {self.game.name} cannot read {part}: {error!r}") from error
