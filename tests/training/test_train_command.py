import csv
import json
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import torch

from nightmarket import make_vector_env
from nightmarket.ai.learning.network import read_network
from nightmarket.ai.learning.table_encoding import TableEncoding, make_encoding
from nightmarket.ai.training.games import TrainingGames, tables_to_train
from nightmarket.ai.training.model import Model, model_of
from nightmarket.ai.training.ppo import learn
from nightmarket.ai.training.self_play import ONLY_STEADY, SelfPlay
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


def test_a_frozen_rival_is_the_network_that_was_saved():
    encoding = make_encoding("pawnshop", 3, (), None)
    model = Model(encoding, 16, 2)
    assert all(map(torch.equal, model.parameters(), model_of(model.network(), encoding).parameters()))


@pytest.mark.timeout(400)
def test_a_learner_drops_a_losing_habit():
    """Challenging every batch loses to `steady`, so a learner among them soon challenges less."""
    torch.manual_seed(0)
    setup = make_setup("merchants", 3)
    encoding = TableEncoding(setup)
    model, challenge = Model(encoding, 32, 1), encoding.action_names.index("challenge")
    model.policy.bias.data[challenge] = 2
    optimiser, rates = torch.optim.Adam(model.parameters(), 0.003), []
    with closing(TrainingGames(encoding, [setup], 1, 64, "a")) as games:
        self_play = SelfPlay(games, ONLY_STEADY, 64, torch.device("cpu"), 0)
        while len(rates) < 150 and min(rates, default=1) >= 0.5:  # how soon depends on the processor's rounding
            with torch.no_grad():
                played = self_play.play(model, model, 0)
            learn(model, optimiser, played, 0)
            weights = played.weight[played.mask[:, challenge]]
            rates.append(float(played.weight[played.action == challenge].sum() / weights.sum()))
    assert rates[0] > 0.8 and rates[-1] < 0.5


def test_it_trains_against_one_rival_and_keeps_to_it(tmp_path):
    run = ["train", "merchants", tmp_path / "mine", "--players", 3, "--minutes", 0.01, *SMALL]
    assert "among champion it wins" in cli(*run, "--against", "champion").stderr
    assert "another rival" in cli(*run, "--against", "steady").stderr
    assert "give steady, champion or a weights.npz" in cli(*run, "--against", "expert").stderr
    assert "another game" in cli("train", "pawnshop", tmp_path, "--against", tmp_path / "mine/weights.npz").stderr


def test_a_run_of_the_third_release_goes_on_from_its_network(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "samples/59e5b9a/trained", tmp_path / "mine")
    before, curve = read_network(folder / "weights.npz"), (folder / "curve.csv").read_text()
    minutes = float(curve.splitlines()[-1].partition(",")[0]) + 0.01
    done = cli("train", "pawnshop", folder, "--players", 2, "--width", 8, "--games", 32, "--minutes", minutes)
    assert done.returncode == 0 and (folder / "curve.csv").read_text().removeprefix(curve).strip()
    old, new = before.layers[0][0].ravel(), read_network(folder / "weights.npz").layers[0][0].ravel()
    assert np.corrcoef(old, new)[0, 1] > 0.5 and (folder / "curve.csv").read_text().startswith(curve)


def test_it_trains_on_every_table_unless_one_is_chosen():
    setup = make_setup("merchants", 5, ["ko"])
    every = [(table.players, table.variants) for table in tables_to_train(setup, False, False)]
    assert len(set(every)) == 16 and every.count((4, ())) == 3 * every.count((6, ())) == 9 * every.count((4, ("ko",)))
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
