"""Whether the replay's chances of winning come true: `python -m benchmarks.calibration [--games 2000]`.

Every seat's figure at every turn is sorted into a tenth, and each tenth's mean is set beside the share that won. The
result itself, on which the chart ends, is left out. The games are seeded, and cover every number of seats and variant.
The status is 1 if a tenth is more than 5 points out. After a change of network, run it with `--fit` first.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.champion.trained import shares, trained_network
from nightmarket.ai.champion.winning_chances import TERMS, turn_terms, weights_path, winning_chances
from nightmarket.ai.learning.encoded_games import EncodedGame
from nightmarket.ai.learning.encoder import Encoder
from nightmarket.ai.learning.network import TEMPERATURE
from nightmarket.games.catalogue import Setup, find_game, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.files.writing import write_whole
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed

CHAMPION = "the bare champion"
TABLES = {"champions": [CHAMPION], "mixed": ["easy", "normal", "steady", CHAMPION]}  # each seat is drawn from these
AT_ONCE = 20  # games with the same seats and variants, whose champions decide in one batch
MOST_GAP = 0.05
GAMES = ["merchants", "pawnshop"]
FITTING_SEED, CHECKING_SEED = 1, 2
NEWTON_STEPS = 8


class Table:
    def __init__(self, setup: Setup, bots: list[str], rng: Random, encoder: Encoder) -> None:
        self.match = Match(setup, SeededChance(rng.getrandbits(48)))
        self.game = EncodedGame(encoder, self.match.state, 0)
        self._others = {}
        for seat in range(setup.players):
            if (bot := rng.choice(bots)) != CHAMPION:
                feed = SeatFeed(self.match, "1", seat)
                start = feed.start([str(each) for each in range(setup.players)], rng.getrandbits(32))
                self._others[seat] = BotDriver(load_bot(bot), start), feed

    def play(self, action: int) -> None:
        state = self.match.state
        self.match.moves.append(f"{state.actor} {state.move_text(action)}")
        self.game.play(action)

    def reach_champion(self) -> bool:
        """Play until a champion has a choice. False once the game is over."""
        state = self.match.state
        while not state.is_over():
            if state.actor in self._others:
                driver, feed = self._others[state.actor]
                move, actions = driver.answer(feed.ask(len(self.match.moves), None)), state.actions()
                self.play(actions[state.find_move(actions, move)])
            elif self.game.is_forced():
                self.play(self.game.choices.moves[0])
            else:
                return True
        return False


def played_games(name: str, bots: list[str], games: int, seed: int) -> Iterator[Table]:
    game, rng, luck = find_game(name), Random(seed), np.random.default_rng(seed)
    seats = range(game.min_players, game.max_players + 1)
    for number, first in enumerate(range(0, games, AT_ONCE)):
        setup = make_setup(name, seats[number % len(seats)], [each for each in game.variants if rng.random() < 0.5])
        trained = trained_network(setup)
        assert trained is not None
        going = tables = [Table(setup, bots, rng, trained.encoder) for _ in range(min(AT_ONCE, games - first))]
        while going := [table for table in going if table.reach_champion()]:
            logits = trained.opinions([table.game for table in going]).logits
            numbers = (logits / TEMPERATURE + luck.gumbel(size=logits.shape)).argmax(1).tolist()
            for table, chosen in zip(going, numbers, strict=True):
                table.play(table.game.choices.moves[table.game.place_of(chosen)])
        yield from tables


def check(name: str, table: str, games: int) -> bool:
    """Prints the tenths. True if each is near enough."""
    said, won, numbers, steps = [], [], [], []
    for number, played in enumerate(played_games(name, TABLES[table], games, CHECKING_SEED)):
        *turns, result = winning_chances(played.match) or ()
        figures = np.array([turn.chances for turn in turns])
        said.append(figures.ravel())
        won.append(np.tile(result.chances, len(turns)))
        numbers.append(np.full(figures.size, number))
        steps.append(np.diff(figures, axis=0))
    chances, wins, game_numbers = map(np.concatenate, (said, won, numbers))
    tenths, gaps = np.minimum((chances * 10).astype(int), 9), []
    print(f"\n{name}, {games:,} games, {table}\ntenth     figures   games   said    won    gap    95%")
    for tenth in np.unique(tenths):
        rows = tenths == tenth
        errors, count = wins[rows] - chances[rows], int(rows.sum())
        gaps.append(gap := errors.mean())
        by_game = np.bincount(game_numbers[rows], errors - gap)  # a game's figures are not independent
        noise = 1.96 * np.linalg.norm(by_game) / count
        counts = f"{10 * tenth:>2}-{10 * tenth + 10:<3}% {count:>9,} {len(np.unique(game_numbers[rows])):>7,}"
        print(
            f"{counts} {chances[rows].mean():>6.1%} {wins[rows].mean():>6.1%} {100 * gap:>+6.1f}   ±{100 * noise:.1f}"
        )
    pairs = [np.concatenate([each[part].ravel() for each in steps]) for part in (slice(1, None), slice(-1))]
    worst = max(map(abs, gaps))
    echo = np.corrcoef(*pairs)[0, 1]
    print(f"worst gap {100 * worst:.1f} points; a step's correlation with the last {echo:+.2f} (below 0 is jitter)")
    return bool(worst <= MOST_GAP)


def fit(name: str, games: int) -> None:
    """Writes the weights that make the winners likeliest, on other games than those of the check."""
    trained = trained_network(make_setup(name))
    assert trained is not None
    by_seats: dict[int, list[tuple[NDArray[Any], NDArray[Any]]]] = {}
    for bots in TABLES.values():
        for played in played_games(name, bots, games, FITTING_SEED):
            terms = turn_terms(played.match, trained)[1]
            by_seats.setdefault(terms.shape[1], []).append((terms, np.tile(played.game.rewards(), (len(terms), 1))))
    groups = [tuple(map(np.concatenate, zip(*each, strict=True))) for each in by_seats.values()]
    weights = np.array([float(term == "value") for term in TERMS])
    for _ in range(NEWTON_STEPS):
        slope, curve = np.zeros(len(TERMS)), np.zeros((len(TERMS), len(TERMS)))
        for terms, wins in groups:
            chances = shares(terms @ weights)
            centred = terms - (chances[..., None] * terms).sum(1, keepdims=True)
            slope += np.einsum("ts,tsk->k", wins - chances, terms)
            curve += np.einsum("ts,tsk,tsl->kl", chances, centred, centred)
        weights += np.linalg.solve(curve, slope)
    lines = [f"{term} = {weight:.3f}\n" for term, weight in zip(TERMS, weights, strict=True)]
    heading = (
        "# For the replay's chart, and for this network only. Written by `python -m benchmarks.calibration --fit`.\n"
    )
    write_whole(weights_path(name), "".join([heading, *lines]).encode())
    print(f"wrote {weights_path(name)}:", ", ".join(map(str.strip, lines)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAMES)
    parser.add_argument("--games", type=int, default=2000, help="of each game, at each kind of table")
    parser.add_argument("--fit", action="store_true", help="write the weights of the chart's terms, and check nothing")
    options = parser.parse_args()
    names = [options.game] if options.game else GAMES
    if options.fit:
        for name in names:
            fit(name, options.games)
    else:
        passed = [check(name, table, options.games) for name in names for table in TABLES]
        raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
