"""Is my new bot better? The two share a table, and play each deal twice with their seats swapped."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, Final, Literal

import numpy as np

from nightmarket.ai.bots.registry import find_bot_folder, is_builtin, load_bot
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import FILL, Entrant, Score, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture, Meeting, derive, fixtures
from nightmarket.tournaments.run.in_order import play_in_order
from nightmarket.tournaments.run.pools import Pool, ThreadedPool, WorkerProcess, cores, raise_limits_for
from nightmarket.tournaments.run.referee import Referee
from nightmarket.tournaments.stats.ratings import Floats, GameArrays, Integers, pair_points, rate
from nightmarket.tournaments.stats.sprt import Sprt
from nightmarket.tournaments.storage.results import GameResult, SeatResult

NEW: Final = 0
OLD: Final = 1
ROLES: Final = {NEW: "new", OLD: "old", FILL: "field"}


@dataclass
class ComparedBot:
    bot: str
    wins: float = 0.0
    forfeits: int = 0
    late: int = 0
    illegal: int = 0
    trouble: str | None = None
    """Its first forfeit or, if it has none, its first fault."""
    output: str | None = None

    def add(self, seat: SeatResult, deal: int) -> None:
        if seat.trouble is not None and (self.trouble is None or (seat.forfeit and not self.forfeits)):
            self.trouble, self.output = f"deal {deal + 1}: {seat.trouble}", seat.output
        self.wins += seat.win
        self.forfeits += seat.forfeit
        self.late += seat.late
        self.illegal += seat.illegal


@dataclass
class Comparison:
    """Holds the result so far at every moment, so an interrupted one can still be shown."""

    tournament: Tournament
    test: Sprt
    sides: dict[int, ComparedBot] = field(init=False)
    outcomes: Counter[tuple[float, float]] = field(default_factory=Counter)
    """How many deals gave the new and the old bot these mean points."""
    places: list[list[int]] = field(default_factory=list)
    """For each game: the new bot's, then the old bot's."""
    llr: float = 0.0
    secret: str = field(default_factory=lambda: secrets.token_hex(16))

    def __post_init__(self) -> None:
        seated = (NEW, OLD, FILL)[: self.tournament.players]
        self.sides = {number: ComparedBot(self.tournament.entrant(number).bot or "") for number in seated}

    @property
    def deals(self) -> int:
        return self.outcomes.total()

    @property
    def verdict(self) -> Literal["elo1", "elo0", "undecided"]:
        """The hypothesis that the test accepts."""
        return "elo1" if self.llr >= self.test.upper else "elo0" if self.llr <= self.test.lower else "undecided"

    @property
    def stopped_by(self) -> Literal["test", "cap", "interruption"]:
        if self.verdict != "undecided":
            return "test"
        return "cap" if self.deals >= self.tournament.deals else "interruption"

    def _tallied(self) -> tuple[Floats, Integers]:
        return np.array(list(self.outcomes)).reshape(-1, 2), np.array(list(self.outcomes.values()), dtype=np.int64)

    def score(self) -> float:
        """The new bot's share of what the two have scored against each other."""
        outcomes, counts = self._tallied()
        new, old = counts @ outcomes
        return float(new / (new + old)) if new + old else 0.5

    def deals_by_score(self) -> list[int]:
        """The deals in which the new bot was behind in both games, behind, level, ahead, and ahead in both."""
        counts = [0] * 5
        for (new, old), count in self.outcomes.items():
            counts[2 + int(np.sign(new - old)) * (1 + (abs(new - old) > 0.5))] += count
        return counts

    def elo(self, score: Score | None = None) -> tuple[float, float, float]:
        """The new bot's rating less the old one's, and the ends of its 95% interval."""
        games = [_duels(self.places)] if self.deals else []
        ratings = rate(2, 2, lambda: games, score or self.tournament.scored_by)
        gap, margin = 2 * float(ratings.rating[NEW]), 2 * float(ratings.margin[NEW])
        return round(gap, 3) + 0.0, round(gap - margin, 3), round(gap + margin, 3)

    def interval_shows(self) -> Literal["better", "worse"] | None:
        """Of the new bot, if the 95% interval leaves out 0. This is not the test's verdict, and has not its risks."""
        _, low, high = self.elo()
        return "better" if low > 0 else "worse" if high < 0 else None

    def measures_disagree(self) -> bool:
        (_, wins_low, wins_high), (_, places_low, places_high) = self.elo("wins"), self.elo("places")
        return wins_low > 0 > places_high or wins_high < 0 < places_low

    def add(self, deal: list[GameResult]) -> None:
        for game in deal:
            for seat in game.seats:
                self.sides[seat.entrant].add(seat, game.key.deal)
        pair = [{seat.entrant: seat.place for seat in game.seats} for game in deal]
        self.add_places([[places[NEW], places[OLD]] for places in pair])

    def add_places(self, pair: list[list[int]]) -> None:
        """A deal, as the new and the old bot's places in its two games."""
        self.places += pair
        points = pair_points(_duels(pair), self.tournament.scored_by).mean(axis=0)
        self.outcomes[float(points[NEW, OLD]), float(points[OLD, NEW])] += 1
        self.llr = float(self.test.llr(*self._tallied()))

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "stopped_by": self.stopped_by,
            "deals": self.deals,
            "games": 2 * self.deals,
            "score": self.score(),
            **dict(zip(("elo", "low", "high"), self.elo(), strict=True)),
            "interval_shows": self.interval_shows(),
            "deals_by_score": self.deals_by_score(),
            "scored_by": self.tournament.scored_by,
            "llr": self.llr,
            "llr_lower": self.test.lower,
            "llr_upper": self.test.upper,
            **asdict(self.test),
            **{role: asdict(self.sides[n]) if n in self.sides else None for n, role in ROLES.items()},
        }


def _duels(places: list[list[int]]) -> GameArrays:
    return GameArrays(np.tile([NEW, OLD], (len(places), 1)), np.array(places), np.arange(len(places)) // 2)


def as_tournament(
    new: str,
    old: str,
    field: str,
    setup: Setup,
    *,
    max_deals: int,
    move_ms: int,
    seed: int | None,
    score: Score = "wins",
    sandbox: bool = False,
) -> Tournament:
    """The comparison as a tournament of two, in which the field is the fill. Paths start from the current folder."""
    new, old, field = new.strip(), old.strip(), field.strip()
    for number, spec in zip(ROLES, (new, old, field), strict=True):
        try:
            if is_builtin(spec):
                load_bot(spec)(setup.game.name)
            else:
                find_bot_folder(spec)  # a user's code runs only in its own process
        except BadInput as error:
            raise BadInput(f"the {ROLES[number]} bot: {error}") from None
    return Tournament(
        name="compare",
        game=setup.game.name,
        rules_version=setup.game.version,
        players=setup.players,
        variants=setup.variants,
        pack=setup.pack.content,
        entrants=(Entrant(ROLES[NEW], bot=new), Entrant(ROLES[OLD], bot=old)),
        fill=field,
        deals=max_deals,
        move_ms=move_ms,
        seed=seed,
        score=score,
        sandbox=sandbox,
    )


def run_comparison(
    comparison: Comparison, workers: int | None = None, on_deal: Callable[[Comparison], None] | None = None
) -> None:
    """Play until the test or the cap ends it. Deals count in order, so the workers never change the result."""
    raise_limits_for(comparison.tournament, workers or cores())
    with closing(Referee()) as referee:
        for number in comparison.sides:
            referee.check_starts(comparison.tournament, number)
    with closing(ThreadedPool(workers or cores(), WorkerProcess)) as pool:
        for deal in _played_deals(comparison.tournament, comparison.secret, pool):
            comparison.add(deal)
            if on_deal is not None:
                on_deal(comparison)
            if comparison.verdict != "undecided":
                return


def swapped_pair(tournament: Tournament, deal: int, secret: str) -> tuple[Fixture, Fixture]:
    """The cards, the dice and each seat's own seed are the same in both games, so only the two bots differ.

    A process that played both games would know the cards of the second.
    """
    first = next(fixtures(tournament, Meeting(0, deal, 0, (NEW, OLD)), secret))
    seats = tuple({NEW: OLD, OLD: NEW}.get(number, number) for number in first.seats)
    table = derive("swapped", first.deal_seed)[:12]
    return first, first._replace(key=GameKey(0, deal, 0, 1), seats=seats, table=table, process_set=1)


def _played_deals(tournament: Tournament, secret: str, pool: Pool) -> Iterator[list[GameResult]]:
    pair = partial(swapped_pair, tournament, secret=secret)
    for games in play_in_order(pool, tournament, range(tournament.deals), pair):
        for start in range(0, len(games), 2):
            yield games[start : start + 2]
