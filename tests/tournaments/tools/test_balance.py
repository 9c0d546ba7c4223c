from collections import Counter
from random import Random

import pytest

from nightmarket import Bot
from nightmarket.ai.bots.registry import load_bot
from nightmarket.games.catalogue import house_pack_text, make_setup
from nightmarket.tournaments.tools.balance import (
    NEVER_PLAYABLE,
    PASSED_OVER,
    Balance,
    WinRate,
    describe,
    measure_balance,
)
from nightmarket.tournaments.tools.card_edges import CardUses
from tests.e2e.programs import nightmarket


class NeverClaims(Bot):
    def decide(self, view, legal):
        return self.rng.choice([move for move in legal if not move.startswith("claim")])


def marks(lines):
    return {line.split()[0]: line[-4:] for line in lines if line.endswith(("wins more", "wins less"))}


def described(cards):
    seats = [WinRate([(number % 4 == 0, 1) for number in range(cards.games)])] * 4
    return describe(Balance(make_setup("merchants", 4), [10, 12] * (cards.games // 2), Counter(), seats, cards))


def test_a_rigged_card_and_an_absent_one_are_pointed_out(tmp_path):
    text = house_pack_text("merchants").replace('"ABA", sets = 3, price = 6', '"?", sets = 1, price = 90')
    (tmp_path / "pack.toml").write_text(text.replace('"shakedown", count = 1', '"shakedown", count = 0'))
    output = nightmarket("pack", "balance", tmp_path / "pack.toml", "--games", 150, "--variant", "ko").stdout
    lines = output.splitlines()
    assert lines[0].endswith("150 games, 4 seats, bot steady.")
    assert lines[1] == "Variants: ko. Not played: guarantor."
    assert marks(lines)["fried-dough"] == "more"
    assert lines[lines.index(f"{NEVER_PLAYABLE}:") + 1] == "  shakedown"
    assert "--variant" not in output
    assert sum(line.startswith("  seat") for line in lines) == 4


def test_a_variant_is_named_only_for_the_cards_that_it_brings_in():
    setup = make_setup("pawnshop")
    unused = measure_balance(setup, load_bot("steady"), 20, 1, lambda: None).unused
    functions = [card["id"] for card in setup.pack.content["functions"]]
    assert [cards for reason, cards in unused.items() if reason.endswith("--variant advanced")] == [functions]


def test_a_card_that_the_bot_passes_over_is_not_blamed():
    balance = measure_balance(make_setup("pawnshop", 2), lambda game: NeverClaims(), 2, 1, lambda: None)
    assert "quest 1" in balance.unused[PASSED_OVER]


def test_a_rare_or_late_card_is_not_marked_because_winners_use_more_cards():
    """No card does anything here: the winner is drawn first, and then uses more of them."""
    rng, cards = Random(1), CardUses({"cards": ["common", "rare", "late"]})
    for _ in range(2000):
        winner, used, counts = rng.randrange(4), [], [0] * 4
        for seat in rng.choices(range(4), [1 + 2 * (seat == winner) for seat in range(4)], k=12):
            card = "late" if counts[seat] >= 4 and rng.random() < 0.5 else "rare" if rng.random() < 0.1 else "common"
            used.append(("cards", card, seat))
            counts[seat] += 1
        cards.add_game(used, [seat == winner for seat in range(4)])
    assert cards.edges("cards")["late"].wins > 0.8
    assert marks(described(cards)) == {}


def random_uses(rng, games, weights):
    """Each seat uses one card, and wins in proportion to its weight."""
    cards = CardUses({"cards": list(weights)})
    for _ in range(games):
        held = rng.choices(list(weights), k=4)
        [winner] = rng.choices(range(4), [weights[card] for card in held])
        cards.add_game([("cards", card, seat) for seat, card in enumerate(held)], [seat == winner for seat in range(4)])
    return cards


def test_a_strong_and_a_weak_card_are_marked():
    weights = {f"card{number}": 1 for number in range(8)} | {"strong": 1.7, "weak": 0.3}
    assert marks(described(random_uses(Random(1), 1500, weights))) == {"strong": "more", "weak": "less"}


def test_luck_alone_seldom_marks_any_row_of_a_fair_pack():
    rng, weights = Random(1), {f"card{number}": 1 for number in range(30)}
    assert sum(bool(marks(described(random_uses(rng, 600, weights)))) for _ in range(100)) <= 10


def test_intervals_cover_the_truth():
    rng = Random(1)
    intervals = [WinRate([(rng.random() < 0.3, 1) for _ in range(200)]).interval() for _ in range(1000)]
    assert sum(low < 0.3 < high for _, low, high in intervals) / 1000 == pytest.approx(0.95, abs=0.02)
