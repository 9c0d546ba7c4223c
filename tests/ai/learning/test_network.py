import io
from pathlib import Path

import numpy as np
import pytest

from nightmarket import BadInput, NetworkBot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.learning.network import Network, read_network
from nightmarket.ai.learning.table_encoding import make_encoding
from nightmarket.games.catalogue import make_setup
from tests.tournaments.helpers import EXAMPLES


def network_that_likes(action):
    encoding, rng = make_encoding("merchants", None, (), None), np.random.default_rng(0)
    shapes = [(8, len(encoding.feature_names)), (8, 8), (8, 8), (len(encoding.action_names), 8), (6, 8)]
    layers = [(rng.normal(size=shape) / 10, np.zeros(shape[0])) for shape in shapes]
    layers[-2][1][encoding.action_names.index(action)] = 30
    return Network(encoding.name, encoding.feature_names, encoding.action_names, layers)


@pytest.fixture
def challenger(tmp_path):
    class Challenger(NetworkBot):
        weights = tmp_path / "weights.npz"

    Challenger.weights.write_bytes(network_that_likes("challenge").to_bytes())
    return lambda game: Challenger()


@pytest.mark.parametrize("players", [3, 6])
def test_a_bot_plays_its_file_at_any_table_and_repeats_itself(challenger, players):
    first, second = (play(make_setup("merchants", players, ["ko"]), [challenger] * players, "a") for _ in range(2))
    kinds = [event["kind"] for event in first.log.events]
    assert first.moves == second.moves and "challenge" in kinds and "accepted" not in kinds


@pytest.mark.parametrize(("game", "pack"), [("merchants", EXAMPLES / "packs/club-merchants.toml"), ("pawnshop", None)])
def test_it_refuses_other_cards_and_another_game(challenger, game, pack):
    with pytest.raises(BadInput, match="give the pack that it was trained on"):
        play(make_encoding(game, 3, (), pack).setup, [challenger] * 3, "a")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_bad_network_file_is_named_and_runs_nothing(tmp_path):
    good, path = network_that_likes("pass").to_bytes(), tmp_path / "weights.npz"

    def changed(**arrays):
        np.savez(file := io.BytesIO(), **(dict(np.load(io.BytesIO(good))) | arrays))
        return file.getvalue()

    with pytest.raises(BadInput, match="cannot read it"):
        read_network(path)
    for data, told in [
        (b"", "damaged"),
        (good[: len(good) // 2], "damaged"),
        (changed(bias1=np.zeros(3)), "damaged"),
        (changed(encoding=np.array([Trap(tmp_path / "ran")])), "damaged"),
        (changed(format=2), "format 2"),
    ]:
        path.write_bytes(data)
        with pytest.raises(BadInput, match=told):
            read_network(path)
    assert not (tmp_path / "ran").exists()
