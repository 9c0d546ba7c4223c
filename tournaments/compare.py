"""Is my new bot better? The two share a table, and play each deal twice with their seats swapped."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import asdict, dataclass, field
from itertools import islice
from time import monotonic
from typing import Any, Final, Literal

import numpy as np

from nightmarket.ai.registry import is_builtin, load_bot
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.definition import FILL, Entrant, Tournament
from nightmarket.tournaments.pools import Lanes, Pool, WorkerProcess, cores
from nightmarket.tournaments.ratings import Games, Integers, rate
from nightmarket.tournaments.referee import Job, Referee
from nightmarket.tournaments.results import GameKey, GameResult, SeatResult
from nightmarket.tournaments.schedule import Fixture, Meeting, fixtures
from nightmarket.tournaments.sprt import SCORES, Sprt

NEW: Final = 0
OLD: Final = 1
ROLES: Final = {NEW: "new", OLD: "old", FILL: "field"}
JOB_SECONDS = 0.5
MAX_JOB_DEALS = 50


@dataclass
class Side:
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
    sides: dict[int, Side] = field(init=False)
    counts: Integers = field(default_factory=lambda: np.zeros(len(SCORES), dtype=np.int64))
    """How many deals gave the new bot each of `SCORES`."""
    llr: float = 0.0

    def __post_init__(self) -> None:
        seated = (NEW, OLD, FILL)[: self.tournament.players]
        self.sides = {number: Side(self.tournament.entrant(number).bot or "") for number in seated}

    @property
    def deals(self) -> int:
        return int(self.counts.sum())

    @property
    def verdict(self) -> Literal["elo1", "elo0", "undecided"]:
        """The hypothesis that the test accepts."""
        return "elo1" if self.llr >= self.test.upper else "elo0" if self.llr <= self.test.lower else "undecided"

    @property
    def stopped_by(self) -> Literal["test", "cap", "interruption"]:
        if self.verdict != "undecided":
            return "test"
        return "cap" if self.deals >= self.tournament.deals else "interruption"

    def score(self) -> float:
        """The share of games in which the new bot finished above the old, with a tie as half."""
        return float(self.counts @ SCORES / self.deals) if self.deals else 0.5

    def elo(self) -> tuple[float, float, float]:
        """The new bot's rating less the old one's, and the ends of its 95% interval."""
        # A game's places for each number of half points that the new bot gets from it.
        places = np.array([[2, 1], [1, 1], [1, 2]])
        quarters = np.repeat(np.arange(len(SCORES)), self.counts)
        halves = np.column_stack([quarters // 2, quarters - quarters // 2]).ravel()
        games = Games(np.tile([NEW, OLD], (len(halves), 1)), places[halves], np.arange(len(halves)) // 2)
        ratings = rate(2, 2, lambda: [games] if self.deals else [])
        gap, margin = 2 * float(ratings.rating[NEW]), 2 * float(ratings.margin[NEW])
        return round(gap, 3) + 0.0, round(gap - margin, 3), round(gap + margin, 3)

    def add(self, deal: list[GameResult]) -> None:
        quarters = 0
        for game in deal:
            place = {seat.entrant: seat.place for seat in game.seats}
            quarters += (place[NEW] < place[OLD]) + (place[NEW] <= place[OLD])
            for seat in game.seats:
                self.sides[seat.entrant].add(seat, game.key.deal)
        self.counts, llr = self.test.follow(self.counts, np.array([quarters]))
        self.llr = float(llr)

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "stopped_by": self.stopped_by,
            "deals": self.deals,
            "games": 2 * self.deals,
            "score": self.score(),
            **dict(zip(("elo", "low", "high"), self.elo(), strict=True)),
            "deals_by_score": self.counts.tolist(),
            "llr": self.llr,
            "llr_lower": self.test.lower,
            "llr_upper": self.test.upper,
            **asdict(self.test),
            **{role: asdict(self.sides[n]) if n in self.sides else None for n, role in ROLES.items()},
        }


def plan(new: str, old: str, field: str, setup: Setup, *, max_deals: int, move_ms: int, seed: int) -> Tournament:
    """The comparison as a tournament of two, in which the field is the fill. Paths start from the current folder."""
    new, old, field = new.strip(), old.strip(), field.strip()
    for number, spec in zip(ROLES, (new, old, field), strict=True):
        # A user's file runs only in its own process.
        if is_builtin(spec) or ".py" not in spec.lower():
            try:
                load_bot(spec)(setup.game.name)
            except BadInput as error:
                raise BadInput(f"the {ROLES[number]} bot: {error}") from None
    return Tournament(
        name="compare",
        game=setup.game.name,
        players=setup.players,
        variants=setup.variants,
        pack=setup.pack.content,
        entrants=(Entrant(ROLES[NEW], bot=new), Entrant(ROLES[OLD], bot=old)),
        fill=field,
        deals=max_deals,
        move_ms=move_ms,
        seed=seed,
    )


def run_comparison(
    comparison: Comparison, workers: int | None = None, on_deal: Callable[[Comparison], None] | None = None
) -> None:
    """Play until the test or the cap ends it. Deals count in order, so the workers never change the result."""
    with closing(Referee()) as referee:
        for number in comparison.sides:
            referee.check_starts(comparison.tournament, number)
    with closing(Lanes(workers or cores(), WorkerProcess)) as pool:
        for deal in _play_in_order(comparison.tournament, pool):
            comparison.add(deal)
            if on_deal is not None:
                on_deal(comparison)
            if comparison.verdict != "undecided":
                return


def swapped_pair(tournament: Tournament, deal: int) -> tuple[Fixture, Fixture]:
    """The cards, the dice and each seat's own seed are the same in both games, so only the two bots differ."""
    first = next(fixtures(tournament, Meeting(0, deal, 0, (NEW, OLD)), ""))
    seats = tuple({NEW: OLD, OLD: NEW}.get(number, number) for number in first.seats)
    return first, first._replace(key=GameKey(0, deal, 0, 1), seats=seats, table=f"{first.table}-swapped")


def _play_in_order(tournament: Tournament, pool: Pool) -> Iterator[list[GameResult]]:
    unplayed = iter(range(tournament.deals))
    handed: deque[tuple[Future[list[GameResult]], float]] = deque()
    batch = 1
    while True:
        while len(handed) < 2 * pool.size and (deals := list(islice(unplayed, batch))):
            job = Job(tournament, tuple(game for deal in deals for game in swapped_pair(tournament, deal)))
            handed.append((pool.submit(job), monotonic()))
        if not handed:
            return
        future, since = handed.popleft()
        games = future.result()
        batch = min(2 * batch, MAX_JOB_DEALS) if monotonic() - since < JOB_SECONDS else max(1, batch // 2)
        for start in range(0, len(games), 2):
            yield games[start : start + 2]
