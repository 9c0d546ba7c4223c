"""The time to list the `arrange` moves, for the longest lines that a pack may have, beside the house pack's."""

from __future__ import annotations

from random import Random
from statistics import median
from time import process_time

from nightmarket.games.merchants.pack import ingredient_card
from nightmarket.games.merchants.rules import arrange

LINES = 300
SHAPES = [("house", 4, 3), ("house", 6, 2), ("limit", 9, 2), ("limit", 6, 3), ("limit", 4, 4), ("limit", 3, 5)]


def random_line(rng: Random, size: int, sets: int) -> tuple[list[int], list[int]]:
    """Lines of every kind: few letters or many, and honest or full of fakes."""
    alphabet, honesty, purity = rng.randint(2, 9), rng.choice([0.5, 0.8, 1.0]), rng.choice([0.3, 0.5, 0.7])
    letters = [rng.randrange(alphabet) for _ in range(size)]
    laid = [letter if rng.random() < honesty else rng.randrange(9) for letter in letters * sets]
    return [ingredient_card(letter, rng.random() > purity) for letter in laid], letters


def main() -> None:
    print(f"{LINES} seeded lines of each shape, with nothing cached")
    print("pack   letters x sets   median ms   worst ms   most moves")
    for pack, size, sets in SHAPES:
        rng, times, counts = Random(1), [], []
        for _ in range(LINES):
            cards, letters = random_line(rng, size, sets)
            arrange.unbeaten_faults.cache_clear()
            began = process_time()
            counts.append(len(arrange.best_faults(cards, letters)))
            times.append(1000 * (process_time() - began))
        print(f"{pack}  {size:>7} x {sets:<4} {median(times):>11.1f} {max(times):>10.1f} {max(counts):>12,}")


if __name__ == "__main__":
    main()
