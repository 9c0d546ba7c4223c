from collections import Counter
from random import Random

import pytest

from nightmarket.games.catalogue import house_pack_text, make_setup
from nightmarket.tournaments.tools.balance import Balance, WinRate, describe
from tests.e2e.programs import nightmarket


def test_a_rigged_card_and_an_absent_one_are_pointed_out(tmp_path):
    text = house_pack_text("merchants").replace('"ABA", sets = 3, price = 6', '"?", sets = 1, price = 90')
    (tmp_path / "pack.toml").write_text(text.replace('"shakedown", count = 1', '"shakedown", count = 0'))
    lines = nightmarket("pack", "balance", tmp_path / "pack.toml", "--games", 150).stdout.splitlines()
    assert (
        lines[lines.index(next(line for line in lines if line.startswith("Products"))) + 1].split()[0] == "fried-dough"
    )
    assert "Never used (skills played): shakedown" in lines
    assert sum(line.startswith("  seat") for line in lines) == 4


def test_luck_alone_seldom_marks_any_row_of_a_fair_pack():
    rng, marked = Random(1), 0
    for _ in range(100):
        rates = [WinRate([(rng.random() < 0.25, 1) for _ in range(200)]) for _ in range(34)]
        cards = {"cards": {f"card{number}": rate for number, rate in enumerate(rates[4:])}}
        lines = describe(Balance(make_setup("merchants", 4), [10, 12] * 100, Counter(), rates[:4], cards))
        marked += any(line.endswith(("wins more", "wins less")) for line in lines)
    assert marked <= 10


def test_intervals_cover_the_truth():
    rng = Random(1)
    intervals = [WinRate([(rng.random() < 0.3, 1) for _ in range(200)]).interval() for _ in range(1000)]
    assert sum(low < 0.3 < high for _, low, high in intervals) / 1000 == pytest.approx(0.95, abs=0.02)
