"""What the suite must be told about one game."""

from __future__ import annotations

from collections import Counter
from typing import Any

from nightmarket.games.base import State
from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.games.conformance.twins import DeclaredTwins, Twins
from nightmarket.games.match import Match


class GameChecks:
    """These defaults suit a subclass of `Rules`. A plug-in names a subclass of this one as its `checks`."""

    def printed_cards(self, pack: dict[str, Any]) -> Counter[str]:
        """The cards that a game with this pack has, by name."""
        return Counter()

    def cards_in(self, state: State) -> Counter[str]:
        """The cards that are anywhere in a state, which must always be the printed ones."""
        return Counter()

    def twins(self, played: Match, viewer: int) -> Twins:
        return DeclaredTwins(played, viewer)


def checks_for(setup: Setup) -> GameChecks:
    plugin = find_plugin(setup.game.name)
    checks: GameChecks = GameChecks() if plugin.checks is None else plugin.load(plugin.checks)()
    return checks
