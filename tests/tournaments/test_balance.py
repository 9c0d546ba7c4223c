from random import Random

import pytest

from nightmarket.games.catalogue import house_pack_text
from nightmarket.tournaments.balance import WinRate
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


def test_intervals_cover_the_truth():
    rng = Random(1)
    intervals = [WinRate([(rng.random() < 0.3, 1) for _ in range(200)]).interval() for _ in range(1000)]
    assert sum(low < 0.3 < high for _, low, high in intervals) / 1000 == pytest.approx(0.95, abs=0.02)
