"""How one game moves a rating: OpenSkill's Bradley–Terry model, on Elo's scale."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from math import log, sqrt
from typing import TYPE_CHECKING, NamedTuple

from nightmarket.net.host.storage.profiles import Standing

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

PROVISIONAL_GAMES = 10  # a rating is provisional until it has this many
BETA = 400 / log(10) / sqrt(2)  # with which 400 points are odds of 10 to 1, as in the bots' measured ratings
DRIFT = 8.0  # added to the deviation before each game, so that a rating never stops following its player
SAME_LEVEL = 50  # a bot this near a level's rating counts as that level
MOST_OWED = 200.0
MOST_CARRIED = 40.0  # of a debt, past a rated game. It is the most that a habit of hints can add to a rating.


class Opponent(NamedTuple):
    rating: float
    place: float
    deviation: float = 0.0  # a bot's rating is known
    is_regular: bool = False  # a player whose rating lasts, so neither a built-in bot nor a guest


class Outcome(NamedTuple):
    standing: Standing
    ceiling: int | None = None  # if that cut the gain short


@cache
def _model() -> BradleyTerryFull:
    from openskill.models import BradleyTerryFull  # a host starts sooner without it

    return BradleyTerryFull(beta=BETA, tau=DRIFT)


def ceiling_against(opponents: Sequence[Opponent], levels: Iterable[int]) -> int | None:
    """The rating of the next level up. Without it, a long run of wins over weak bots would climb for ever."""
    if any(each.is_regular for each in opponents):
        return None
    strongest = max(Standing().rating, *(each.rating for each in opponents))
    return min((level for level in levels if level > strongest + SAME_LEVEL), default=None)


def after_game(own: Standing, place: float, opponents: Sequence[Opponent], levels: Iterable[int]) -> Outcome:
    """A gain first pays what is owed."""
    change, deviation = _change(own, place, opponents)
    paid, ceiling = max(0.0, min(change, own.owed), own.owed - MOST_CARRIED), ceiling_against(opponents, levels)
    rating = own.rating + change - paid
    allowed = rating if ceiling is None else min(rating, max(own.rating, ceiling))
    return Outcome(Standing(allowed, deviation, own.games + 1, own.owed - paid), ceiling if allowed < rating else None)


def after_late_hint(own: Standing, place: float, opponents: Sequence[Opponent]) -> Standing:
    """The rating stays. What the game would have cost is owed, or a hint would be a way out of any loss."""
    change, _ = _change(own, place, opponents)
    return own._replace(owed=min(MOST_OWED, own.owed + max(0.0, -change)))


def _change(own: Standing, place: float, opponents: Sequence[Opponent]) -> tuple[float, float]:
    """In points, and the new deviation."""
    model, earned = _model(), own.rating - own.owed
    field = [Opponent(earned, place, own.deviation), *opponents]
    teams = [[model.rating(each.rating, each.deviation)] for each in field]
    rated = model.rate(teams, ranks=[each.place for each in field])[0][0]
    return rated.mu - earned, min(rated.sigma, Standing().deviation)
