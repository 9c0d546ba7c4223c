"""How long a review takes, whom it finds fault with, and its reasons with their positions, for a reader to label."""

from __future__ import annotations

import argparse
import asyncio
import os
import resource
from collections.abc import Iterator
from itertools import count, islice
from statistics import fmean, median
from time import perf_counter
from typing import Any

from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.coach.review import review
from nightmarket.ai.workers.reviewer import Reviewer
from nightmarket.games.catalogue import make_setup
from nightmarket.tui.games.replay_adapter import Viewpoint
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.review_sheet import mistake_text
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import Canvas

TABLES = [
    ("merchants", 4, []),
    ("pawnshop", 3, []),
    ("merchants", 3, ["guarantor"]),
    ("pawnshop", 2, ["advanced"]),
    ("merchants", 5, ["ko"]),
    ("pawnshop", 4, []),
]
REASONS_A_GAME = 3


def game(number: int, bot: str) -> dict[str, Any]:
    """The bot has the first seat, among `steady`."""
    name, players, variants = TABLES[number % len(TABLES)]
    bots = [load_bot(bot), *[load_bot("steady")] * (players - 1)]
    return play(make_setup(name, players, variants), bots, f"review {number}").record()


def reasons(first: int, bots: list[str], with_board: bool) -> Iterator[str]:
    for number in count(first):
        record = game(number, bots[number // len(TABLES) % len(bots)])
        timeline = ReplayTimeline(record, 0)
        for mistake in review(record, 0).mistakes[:REASONS_A_GAME]:
            step, text = timeline.step_of(mistake.seen), mistake_text(timeline, mistake)
            board, canvas = ReplayBoard(timeline), Canvas(120, 30)
            board.show(step, Viewpoint(0))
            board.draw(canvas, canvas.region)
            title = f"{' '.join([record['game'], *record['variants']])}, game {number}, {timeline.moment(step)}"
            figures = f"cost {mistake.cost:.1%} ± {mistake.margin:.1%}, leaving {mistake.chance:.0%}"
            position = [line.rstrip() for line in canvas.lines() if line.strip()] * with_board
            why = "Why: " + " ".join(text.reasons)
            yield "\n".join(
                filter(None, [f"{title}: {figures}", *position, text.played, text.better, why, text.came_off])
            )


def time_reviews(games: int) -> None:
    """The longest of ten times as many games, each in a process of its own, as the interface does it."""
    records = [game(number, "easy") for number in range(10 * games)]
    for name in ("merchants", "pawnshop"):
        longest = sorted((each for each in records if each["game"] == name), key=lambda each: -len(each["moves"]))
        walls, cpus = [], []
        for record in longest[:games]:
            began, used = perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            asyncio.run(Reviewer().review(record, 0, lambda _: None))
            walls.append(perf_counter() - began)
            cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
        print(
            f"{name}, up to {len(longest[0]['moves'])} moves: median {median(walls):.2f} s, "
            f"worst {max(walls):.2f} s, of which {max(cpus):.2f} s of CPU"
        )


def count_mistakes(games: int, bots: list[str]) -> None:
    for bot in bots:
        records = [game(number, bot) for number in range(games)]
        for name in ("merchants", "pawnshop"):
            reviews = [review(record, 0) for record in records if record["game"] == name]
            found, judged = fmean(len(each.mistakes) for each in reviews), fmean(each.judged for each in reviews)
            print(f"{bot} in {name}: {found:.1f} mistakes in {judged:.0f} decisions a game")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line sets it for the reviewer
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["time", "mistakes", "reasons"])
    parser.add_argument("count", type=int, help="of games, or of reasons")
    parser.add_argument("--bots", nargs="+", default=["easy", "normal"], help="whose games are reviewed")
    parser.add_argument("--first", type=int, default=0, help="the first game that reasons come from")
    parser.add_argument("--no-boards", action="store_true")
    options = parser.parse_args()
    if options.what == "time":
        time_reviews(options.count)
    elif options.what == "mistakes":
        count_mistakes(options.count, options.bots)
    else:
        found = reasons(options.first, options.bots, not options.no_boards)
        for number, text in enumerate(islice(found, options.count), 1):
            print(f"{number}. {text}\n")


if __name__ == "__main__":
    main()
