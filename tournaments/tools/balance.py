"""How a pack plays: the length of its games, the worth of each seat, and which cards go with winning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist, fmean, quantiles, stdev

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import Setup

Z = 1.96


@dataclass
class WinRate:
    """Wins by seats, with a 95% interval that allows for several of the seats being in one game."""

    by_game: list[tuple[float, int]] = field(default_factory=list)  # wins, seats

    def interval(self, z: float = Z) -> tuple[float, float, float]:
        seats = sum(count for _, count in self.by_game)
        rate = sum(wins for wins, _ in self.by_game) / seats
        variance = sum((wins - rate * count) ** 2 for wins, count in self.by_game) / seats**2
        # Wilson's interval, for the number of independent seats that would give this variance.
        worth = min(seats, rate * (1 - rate) / variance) if variance > 1e-12 else len(self.by_game)
        centre = (rate + z**2 / (2 * worth)) / (1 + z**2 / worth)
        half = z * sqrt(rate * (1 - rate) / worth + z**2 / (4 * worth**2)) / (1 + z**2 / worth)
        return rate, max(0.0, centre - half), min(1.0, centre + half)


@dataclass
class Balance:
    setup: Setup
    turns: list[int]
    endings: Counter[str]
    seats: list[WinRate]
    cards: dict[str, dict[str, WinRate]]  # by what using one means, then by card


def measure_balance(setup: Setup, bot: BotFactory, games: int, seed: int, on_game: Callable[[], None]) -> Balance:
    """Every game has a deal of its own, and the same bot in every seat."""
    cards = {use: {card: WinRate() for card in names} for use, names in setup.game.usable_cards(setup.pack).items()}
    balance = Balance(setup, [], Counter(), [WinRate() for _ in range(setup.players)], cards)
    for number in range(games):
        match = play(setup, [bot] * setup.players, f"balance/{seed}/{number}")
        events, places = match.log.with_secrets(), match.state.places()
        wins = [(place == 1) / places.count(1) for place in places]
        balance.turns.append(sum(event["kind"] == "turn" for event in events))
        balance.endings[events[-1]["reason"]] += 1
        for rate, win in zip(balance.seats, wins, strict=True):
            rate.by_game.append((win, 1))
        users: dict[tuple[str, str], set[int]] = {}
        for use, card, seat in setup.game.cards_used(events):
            users.setdefault((use, card), set()).add(seat)
        for (use, card), seats in users.items():
            if card in cards[use]:
                cards[use][card].by_game.append((sum(wins[seat] for seat in seats), len(seats)))
        on_game()
    return balance


def describe(balance: Balance) -> list[str]:
    games, turns = len(balance.turns), balance.turns
    margin = Z * stdev(turns) / sqrt(games)
    short, *_, long = quantiles(turns, n=20)
    endings = ", ".join(
        f"{reason.replace('_', ' ')} {count / games:.1%}" for reason, count in balance.endings.most_common()
    )
    lines = [
        f"Length: {fmean(turns):.1f} ± {margin:.1f} turns; 90% take {short:.0f} to {long:.0f}.",
        f"Endings: {endings}.",
        "",
        f"{'Seats':<38}wins  95% interval",
    ]
    rows = len(balance.seats) + sum(bool(rate.by_game) for cards in balance.cards.values() for rate in cards.values())
    strict = NormalDist().inv_cdf(1 - 0.025 / rows)  # the 5% risk of a false mark is shared among all the rows
    fair = 1 / balance.setup.players
    lines += [_row(f"seat {seat + 1}", "", rate, fair, strict) for seat, rate in enumerate(balance.seats)]
    for use, cards in balance.cards.items():
        used = sorted((item for item in cards.items() if item[1].by_game), key=lambda item: -item[1].interval()[0])
        if used:
            usual = WinRate([game for _, rate in used for game in rate.by_game]).interval()[0]
            lines += ["", f"{use.capitalize():<27}in games   wins  95% interval  (all of these: {usual:.1%})"]
            lines += [_row(card, f"{len(rate.by_game) / games:.1%}", rate, usual, strict) for card, rate in used]
        if unused := [card for card, rate in cards.items() if not rate.by_game]:
            lines.append(f"Never used ({use}): {', '.join(unused)}")
    if balance.cards:
        lines += ["", "A card's wins are those of the seats that used it. That goes with winning; it may not cause it."]
    if off := [variant for variant in balance.setup.game.variants if variant not in balance.setup.variants]:
        lines.append(f"Some cards may need a variant that was off: try --variant {' or '.join(off)}.")
    return lines


def _row(name: str, share: str, rate: WinRate, usual: float, strict: float) -> str:
    wins, low, high = rate.interval()
    _, least, most = rate.interval(strict)
    verdict = "wins more" if least > usual else "wins less" if most < usual else ""
    return f"  {name:<25}{share:>8} {wins:>6.1%}  {100 * low:4.1f} to {high:5.1%} {verdict}".rstrip()
