import tomllib

import pytest

from nightmarket.ai.champion.stand_ins import network_fits
from nightmarket.ai.champion.trained import trained_network
from nightmarket.ai.champion.winning_chances import TERMS, weights_path, winning_chances
from nightmarket.games.catalogue import make_setup
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.games.records import replay
from tests.tui.screens.replay.test_replay import GAMES, TESTS, load


@pytest.mark.parametrize("name", GAMES)
def test_chances_add_up_never_look_ahead_and_end_on_the_result(name):
    record = load(name)
    match = replay(record)
    *turns, result = winning_chances(match)
    assert [turn.moves for turn in turns] == sorted({turn.moves for turn in turns})
    assert all(sum(turn.chances) == pytest.approx(1) and min(turn.chances) > 0 for turn in turns)
    assert [chance > 0 for chance in result.chances] == [place == 1 for place in match.state.places()]
    half = len(turns) // 2
    cut_short = winning_chances(replay(record | {"moves": record["moves"][: turns[half].moves]}))
    assert len(cut_short) == half + 1
    for early, whole in zip(cut_short[:half], turns, strict=False):
        assert early.chances == pytest.approx(whole.chances, abs=1e-4)


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_every_term_has_a_fitted_weight(game):
    assert tomllib.loads(weights_path(game).read_text()).keys() == TERMS.keys()


def test_the_interface_knows_without_the_network_which_packs_it_reads():
    packs = [load_pack(path).content for path in sorted((TESTS / "packs").glob("*.toml"))]
    packs.append(make_setup("merchants").pack.content | {"id": "renamed"})
    setups = [make_setup(pack["game"], pack=pack) for pack in packs]
    assert [network_fits(setup) for setup in setups] == [trained_network(setup) is not None for setup in setups]
    assert set(map(network_fits, setups)) == {True, False}
