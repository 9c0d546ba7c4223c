"""How a pack plays: the length of its games, the worth of each seat, and which cards go with winning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import sqrt
from statistics import NormalDist, fmean, quantiles, stdev

from rich.cells import cell_len

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import Setup
from nightmarket.games.packs.pack_file import play_at_random
from nightmarket.tournaments.tools.card_edges import CardEdge, CardUses

Z = 1.96
FEWEST_GAMES = 30  # that a card is judged by
SMALLEST_EDGE = 0.02  # that is worth changing a card for
RANDOM_GAMES = 40
FEWEST_USES = 5  # of those games, before a variant is said to bring a card into play
PASSED_OVER = "Not measured, since this bot never used them, though they can be played"
NEVER_PLAYABLE = "Never used, even by random players; check their counts and conditions"
LEGEND = [
    "wins: how often the seat that used the card went on to win.",
    "expected: the same for any card of its kind, used by a seat that stood as well.",
    "An edge goes with winning for this bot. It does not prove that the card is why.",
]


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
    cards: CardUses
    unused: dict[str, list[str]] = field(default_factory=dict)  # the cards that no game used, by the reason


def measure_balance(setup: Setup, bot: BotFactory, games: int, seed: int, on_game: Callable[[], None]) -> Balance:
    """Every game has a deal of its own, and the same bot in every seat."""
    cards = CardUses(setup.game.usable_cards(setup.pack))
    balance = Balance(setup, [], Counter(), [WinRate() for _ in range(setup.players)], cards)
    for number in range(games):
        match = play(setup, [bot] * setup.players, f"balance/{seed}/{number}")
        events, places = match.log.with_secrets(), match.state.places()
        wins = [(place == 1) / places.count(1) for place in places]
        balance.turns.append(sum(event["kind"] == "turn" for event in events))
        balance.endings[events[-1]["reason"]] += 1
        for rate, win in zip(balance.seats, wins, strict=True):
            rate.by_game.append((win, 1))
        cards.add_game(setup.game.cards_used(events), wins)
        on_game()
    balance.unused = _why_unused(setup, cards.unused())
    return balance


def _why_unused(setup: Setup, unused: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Random players try whatever is legal, which tells a card that the bot passes over from an absent one."""
    trials = [(PASSED_OVER, setup, 1)]
    for variant in setup.game.variants:
        if variant not in setup.variants:
            other = replace(setup, variants=tuple(sorted((*setup.variants, variant))))
            trials.append(
                (f"Not measured, since they come into play only with --variant {variant}", other, FEWEST_USES)
            )
    reasons = {}
    for reason, trial, fewest in trials:
        used: Counter[tuple[str, str]] = Counter()
        for seed in range(RANDOM_GAMES):
            if all(used[card] >= fewest for card in unused):
                break
            used.update({(kind, card) for kind, card, _ in setup.game.cards_used(play_at_random(trial, seed).events)})
        reasons[reason] = [card for kind, card in unused if used[kind, card] >= fewest]
        unused = [card for card in unused if used[card] < fewest]
    reasons[NEVER_PLAYABLE] = [card for _, card in unused]
    return {reason: cards for reason, cards in reasons.items() if cards}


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
    kinds = {kind: edges for kind in balance.cards.cards if (edges := balance.cards.edges(kind))}
    rows = len(balance.seats) + sum(map(len, kinds.values()))
    strict = NormalDist().inv_cdf(1 - 0.025 / rows)  # the 5% risk of a false mark is shared among all the rows
    lines += [_seat_row(seat, rate, 1 / balance.setup.players, strict) for seat, rate in enumerate(balance.seats)]
    for kind, edges in kinds.items():
        lines += ["", f"{kind.capitalize():<27}in games   wins  expected   edge (95%)"]
        lines += [_card_row(card, edge, games, strict) for card, edge in edges.items()]
    for reason, cards in balance.unused.items():
        lines += ["", f"{reason}:", f"  {', '.join(cards)}"]
    if kinds:
        lines += ["", *LEGEND]
    return lines


def _seat_row(seat: int, rate: WinRate, fair: float, strict: float) -> str:
    wins, low, high = rate.interval()
    _, least, most = rate.interval(strict)
    verdict = "wins more" if least > fair else "wins less" if most < fair else ""
    return f"  {f'seat {seat + 1}':<33} {wins:>6.1%}  {100 * low:4.1f} to {high:5.1%} {verdict}".rstrip()


def _card_row(card: str, facts: CardEdge, games: int, strict: float) -> str:
    verdict = ""
    if facts.games < FEWEST_GAMES:
        verdict = "few games"
    elif abs(facts.edge) > max(strict * facts.error, SMALLEST_EDGE):
        verdict = "wins more" if facts.edge > 0 else "wins less"
    name = card + " " * (25 - cell_len(card))
    shares = f"{facts.games / games:>8.1%} {facts.wins:>6.1%} {facts.expected:>9.1%}"
    return f"  {name}{shares} {100 * facts.edge:>+5.1f} ± {100 * Z * facts.error:<4.1f} {verdict}".rstrip()
