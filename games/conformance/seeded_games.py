"""The tables that the suite plays, their seeded random games, and the failure that a check raises."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from random import Random
from time import monotonic
from typing import Any

from nightmarket.games.base import PASS, Game, State
from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import quoted, seat_both_ways
from nightmarket.games.match import Match
from nightmarket.games.records import split_move

MOST_MOVES = 20_000
MOST_VARIANTS_TO_COMBINE = 3


class CheckFailed(Exception):
    def __init__(self, what: str, fix: str) -> None:
        super().__init__(f"{what}\nFix: {fix}")


def tables(game: Game, pack: dict[str, Any] | None = None) -> list[Setup]:
    """Every number of seats with every choice of variants. Many variants are tried only alone and all together."""
    count = len(game.variants)
    sizes = range(count + 1) if count <= MOST_VARIANTS_TO_COMBINE else (0, 1, count)
    choices = [chosen for size in sizes for chosen in combinations(game.variants, size)]
    seats = range(game.min_players, game.max_players + 1)
    return [make_setup(game.name, players, chosen, pack) for players in seats for chosen in choices]


def random_move(legal: list[str], rng: Random, calm: bool) -> str:
    """Calm players mostly pass, so their games are longer and hide more."""
    return PASS if calm and PASS in legal and rng.random() < 0.8 else rng.choice(legal)


class SeededGames:
    """One table's seeded random games. It notes the game and move that a check has reached, for the report."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._finished: dict[int, Match] = {}
        self.reach(0, [], 0)

    def reach(self, seed: int, moves: list[str], count: int) -> None:
        """Note that the first `count` of these moves have been played."""
        self._reached = seed, count, moves[count - 1] if count else ""
        self.last_progress = monotonic()

    def where(self) -> str:
        seed, count, move = self._reached
        table = ", ".join([f"{self.setup.players} seats", *self.setup.variants])
        return f"{table}, seed {seed}, " + (f"after move {count} ({quoted(move)})" if count else "before any move")

    def positions(self, seed: int) -> Iterator[Match]:
        """One match, yielded before each move and at its end."""
        self.reach(seed, [], 0)
        match, rng = Match(self.setup, SeededChance(seed)), Random(seed)
        while not match.state.is_over():
            legal = match.state.legal(match.state.actor)
            if not legal:
                raise CheckFailed(
                    f"{seat_both_ways(match.state.actor).capitalize()} is asked, and has no legal move.",
                    "Ask only seats that can move, and ask nobody once the game is over.",
                )
            if len(match.moves) == MOST_MOVES:
                raise CheckFailed(
                    f"A game of random moves has not ended after {MOST_MOVES:,} of them.",
                    "Make every game end however it is played, if need be by a limit on turns.",
                )
            yield match
            match.play(match.state.actor, random_move(legal, rng, calm=seed % 2 == 1))
            self.reach(seed, match.moves, len(match.moves))
        yield match

    def finished(self, seed: int) -> Match:
        if seed not in self._finished:
            *_, self._finished[seed] = self.positions(seed)
        match = self._finished[seed]
        self.reach(seed, match.moves, len(match.moves))
        return match

    def states(self, seed: int, every: int = 1) -> Iterator[State]:
        """The states of the same game, without a log."""
        moves = self.finished(seed).moves
        self.reach(seed, moves, 0)
        state = self.setup.start(SeededChance(seed))
        for number, entry in enumerate(moves):
            if number % every == 0:
                yield state
            state.apply(*split_move(entry))
            self.reach(seed, moves, number + 1)
        yield state
