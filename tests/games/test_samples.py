"""The sample records were played by a separate implementation of the rulebooks."""

import json
from pathlib import Path

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import ReplayChance
from nightmarket.games.records import replay, split_move

SAMPLES = sorted((Path(__file__).parent.parent / "records").glob("*.json"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_sample_replays_to_its_expected_position_with_the_right_choices(path):
    record = json.loads(path.read_text())
    state = make_setup(record["game"], record["players"], record["variants"]).start(ReplayChance(record["chance"]))
    choices = []
    for entry in record["moves"]:
        seat, move = split_move(entry)
        choices.append(len(state.legal(seat)))
        state.apply(seat, move)
    assert choices == record["choices"]
    assert state.summary() == record["expect"]

    saved = replay(record).record()
    assert saved["moves"] == record["moves"]
    assert saved["chance"] == {stream: outcomes for stream, outcomes in record["chance"].items() if outcomes}
