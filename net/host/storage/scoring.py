"""How a game counts on the scoreboard. See docs/playing/club-evening.md."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

AVERAGE = 50
SPREAD = 25  # the standard deviation of one game's score, at every size of table
# Everyone starts with this many average games. With 3, luck moves the points of 2 games and of 6 about equally far.
STARTING_GAMES = 3
LONE_GAME_WEIGHT = 0.5  # or one win would beat most players' whole evening


class Finish(NamedTuple):
    """How one player's game ended. Built-in bots have none, so their strength changes nobody's points."""

    place: int
    walked_out: bool = False
    played_most: bool = True  # of the seat's moves; a bot or the clock made the others

    @property
    def is_win(self) -> bool:
        return self.place == 1 and self.played_most and not self.walked_out


def game_scores(finishes: Sequence[Finish]) -> list[float | None]:
    """None where the game says nothing of that player. The others' scores average exactly `AVERAGE`."""
    places = [inf if each.walked_out else each.place if each.played_most else None for each in finishes]
    rivals = [place for place in places if place is not None]
    if len(rivals) < 2:
        return [None] * len(finishes)
    deviation = sqrt((len(rivals) ** 2 - 1) / 3)  # of the rivals behind less those ahead, over all places
    return [
        None
        if place is None
        else AVERAGE + SPREAD * sum((place < other) - (place > other) for other in rivals) / deviation
        for place in places
    ]


def points(total_score: float, scored_games: int) -> float:
    """Rounded as they are shown, so that players who look level are level."""
    lead = (total_score - AVERAGE * scored_games) / (scored_games + STARTING_GAMES)
    return round(AVERAGE + lead * (LONE_GAME_WEIGHT if scored_games == 1 else 1), 1)
