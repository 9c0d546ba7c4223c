"""How a run spends its games: in batches, which are the generations of the search and then a confirmation."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from msgspec import Struct

from nightmarket.tournaments.tuning.ranges import Settings

CANDIDATES = 12
"""In a generation."""
SEARCH_SHARE = 0.6
FEWEST_GENERATIONS, MOST_GENERATIONS = 10, 60


class Batch(Struct):
    """Every candidate plays the same deals, which no other batch has."""

    candidates: list[Settings]
    """A confirmation's are the best settings, and then none, for the defaults."""
    deals: int
    points: list[list[float]] | None = None
    """Where the optimiser put a generation's candidates. A confirmation has none."""

    @property
    def games(self) -> int:
        return self.deals * len(self.candidates)

    @property
    def is_confirmation(self) -> bool:
        return self.points is None


class Budget(Struct, frozen=True):
    """Counts games from the run's beginning. Those after the search go to the confirmation."""

    games: int = 0
    search_from: int = 0
    search_until: int = 0

    def changed_to(self, games: int, batches: Sequence[Batch]) -> Budget | None:
        """None if the batches that have begun leave too few games."""
        if games == self.games:
            return self
        spent = sum(batch.games for batch in batches)
        has_choice = bool(batches) and batches[-1].is_confirmation
        # A new choice needs a new confirmation, which must not be weaker than the last.
        if has_choice and games < 2 * spent:
            return Budget(games, spent, spent) if games >= spent else None
        start = spent if has_choice else self.search_from
        until = start + int(SEARCH_SHARE * (games - start))
        return Budget(games, start, until) if until >= spent else None

    def generation_deals(self, spent: int) -> int:
        """0 once the search is over. A longer search has both more generations and larger ones."""
        games = self.search_until - self.search_from
        generations = min(max(round(sqrt(games) / 4), FEWEST_GENERATIONS), MOST_GENERATIONS)
        usual, left = max(1, games // (generations * CANDIDATES)), max(0, self.search_until - spent) // CANDIDATES
        return usual if left >= 2 * usual else left
