import csv
import json
import signal
import subprocess

import numpy as np
import pytest
import torch

from nightmarket import make_vector_env
from nightmarket.ai.learning.network import read_network
from nightmarket.ai.learning.table_encoding import make_encoding
from nightmarket.ai.training.games import tables_to_train
from nightmarket.ai.training.model import Model
from nightmarket.games.catalogue import make_setup
from tests.tournaments.helpers import COMMAND, EXAMPLES, cli, wait_until

PACK = EXAMPLES / "packs/club-pawnshop.toml"
SMALL = ["--games", 32, "--width", 16]


def test_the_saved_network_scores_as_the_trained_one_does(tmp_path):
    encoding = make_encoding("merchants", 6, (), None)
    model, batch = Model(encoding, 32, 2), make_vector_env("merchants", games=1, players=6, seed=1).reset()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    (tmp_path / "weights.npz").write_bytes(model.network().to_bytes())
    counts = torch.tensor(batch.observation * encoding.most)
    trained = model(counts, torch.ones(batch.action_mask.shape, dtype=bool), torch.ones((1, 6), dtype=bool))
    for saved, expected in zip(
        read_network(tmp_path / "weights.npz").scores(batch.observation[0]), trained, strict=True
    ):
        assert saved - np.logaddexp.reduce(saved) == pytest.approx(expected[0].detach().numpy(), abs=0.01)


def test_it_trains_on_every_table_unless_one_is_chosen():
    setup = make_setup("merchants", 5, ["ko"])
    every = [(table.players, table.variants) for table in tables_to_train(setup, False, False)]
    assert len(set(every)) == 16 and 2 * sum(not variants for _, variants in every) == len(every)
    assert tables_to_train(setup, True, True) == [setup]


def test_an_owner_trains_for_a_pack_goes_on_and_enters_the_bot(tmp_path):
    run = ["train", "pawnshop", tmp_path / "mine", "--pack", PACK, "--workers", 2, *SMALL]
    assert cli(*run, "--minutes", 0.01).returncode == 0
    first = (tmp_path / "mine/weights.npz").read_bytes()
    (before,) = csv.DictReader((tmp_path / "mine/curve.csv").read_text().splitlines())
    assert cli(*run, "--minutes", float(before["minutes"]) + 0.02).returncode == 0
    curve = list(csv.DictReader((tmp_path / "mine/curve.csv").read_text().splitlines()))
    assert curve[0] == before and int(curve[-1]["steps"]) > int(before["steps"])
    assert (tmp_path / "mine/weights.npz").read_bytes() != first

    assert "another pack" in cli("train", "pawnshop", tmp_path / "mine", *SMALL).stderr
    assert "has other files in it" in cli("train", "pawnshop", tmp_path, *SMALL).stderr
    (tmp_path / "t.toml").write_text(
        f'game = "pawnshop"\nplayers = 2\ndeals = 1\nmove_ms = 10000\npack = "{PACK}"\n'
        'entrant = [{ name = "mine", bot = "mine/bot.py" }, { name = "steady", bot = "steady" }]'
    )
    standings = json.loads(cli("tournament", "run", tmp_path / "t.toml", "--json").stdout)["standings"]
    assert [(row["games"], row["forfeits"], row["illegal"]) for row in standings] == [(2, 0, 0)] * 2

    (tmp_path / "mine/checkpoint.pt").write_bytes(b"cut")
    damaged = cli(*run)
    assert damaged.returncode == 2 and "checkpoint.pt: it is damaged" in damaged.stderr


def test_a_second_run_is_refused_and_ctrl_c_stops_the_first_cleanly(tmp_path):
    command = [*COMMAND, *map(str, ["train", "merchants", tmp_path / "mine", *SMALL])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        try:
            wait_until((tmp_path / "mine/checkpoint.pt.lock").exists, 120)
            assert "another run is training" in cli(*command[len(COMMAND) :]).stderr
            first.send_signal(signal.SIGINT)
            said = first.communicate(timeout=60)[1]
        finally:
            first.kill()
    assert "Stopped." in said and "Traceback" not in said
