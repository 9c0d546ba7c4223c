"""Grouping judged decisions into habits. It knows nothing of how they were judged."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import hypot, sqrt
from statistics import stdev
from typing import NamedTuple

from nightmarket.tournaments.formats.game_key import GameKey

EXAMPLES = 3
CLEAR_GAP = 3.5  # standard errors: many kinds are tried, and each error is itself an estimate
FEWEST_TIMES = 3
LEAST_COST = 0.005  # wins a game


class Finding(NamedTuple):
    """A decision at which another plan seemed better. Its costs are those of a `Verdict`."""

    kind: str
    game: GameKey
    seat: int
    names: list[str]
    move: int
    played: list[str]
    better: list[str]
    rough_cost: float
    cost: float
    error: float


class JudgedGame(NamedTuple):
    win: float
    had_faults: bool
    decisions: int
    chances: Counter[str]
    """For each kind of mistake, the decisions at which the bot chose that way and the other way was open."""
    findings: list[Finding]


class Habit(NamedTuple):
    kind: str
    times: int
    chances: int
    cost: float
    """In wins a game."""
    margin: float
    """Half its 95% interval."""
    examples: list[Finding]


def find_habits(games: Sequence[JudgedGame]) -> list[Habit]:
    """The kinds of mistake that the judge's own noise cannot explain, the costliest first."""
    by_kind = defaultdict[str, list[Finding]](list)
    chances = Counter[str]()
    for game in games:
        chances.update(game.chances)
        for finding in game.findings:
            by_kind[finding.kind].append(finding)
    habits = []
    for kind, findings in by_kind.items():
        # Findings that fresh deals turned down still count towards the cost, or noise would only ever add to it.
        cost = sum(finding.cost for finding in findings) / len(games)
        noise = hypot(*(finding.error for finding in findings)) / len(games)
        upheld = [finding for finding in findings if finding.cost > 0]
        if len(upheld) >= FEWEST_TIMES and cost >= max(LEAST_COST, CLEAR_GAP * noise):
            each_game = [sum(finding.cost for finding in game.findings if finding.kind == kind) for game in games]
            error = max(noise, stdev(each_game) / sqrt(len(games))) if len(games) > 1 else cost
            habits.append(Habit(kind, len(upheld), chances[kind], cost, 1.96 * error, _examples(upheld)))
    return sorted(habits, key=lambda habit: -habit.cost)


def _examples(findings: list[Finding]) -> list[Finding]:
    """From different games. They are chosen by `rough_cost`, so the cost that they show is not a lucky one."""
    costliest: dict[GameKey, Finding] = {}
    for finding in sorted(findings, key=lambda finding: -finding.rough_cost):
        costliest.setdefault(finding.game, finding)
    return list(costliest.values())[:EXAMPLES]
