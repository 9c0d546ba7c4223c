"""Any number of streams, and dice of any size, from each kind of chance."""

import pytest

from nightmarket.games.chance import UNNUMBERED, QuickChance, ReplayChance, SeededChance
from nightmarket.games.errors import BadInput

each_kind = pytest.mark.parametrize("kind", [SeededChance, QuickChance])


def draws(chance, stream):
    return [(chance.roll(stream, 20), chance.pick((UNNUMBERED, f"{stream} deck"), [0] * 50, ())) for _ in range(20)]


@each_kind
def test_streams_leave_one_another_alone_and_a_copy_has_the_same_luck(kind):
    chance, names = kind(1), [f"stream {number}" for number in range(10)]
    found = [draws(chance, name) for name in names]
    assert found == [draws(kind(1), name) for name in names] and len(set(map(tuple, found))) == len(names)
    copy = chance.copy()
    assert draws(copy, names[0]) == draws(chance, names[0]) != found[0]


@each_kind
@pytest.mark.parametrize("stream", ["die", "other"])
def test_a_die_shows_all_of_its_faces_and_no_others(kind, stream):
    chance = kind(1)
    for sides in (1, 2, 6, 20):
        assert {chance.roll(stream, sides) for _ in range(400)} == set(range(1, sides + 1))
    assert 2**61 < max(chance.roll(stream, 2**62) for _ in range(40)) <= 2**62


def test_a_replayed_face_must_fit_its_die():
    chance = ReplayChance({"d20": [20, 21]})
    assert chance.roll("d20", 20) == 20
    with pytest.raises(BadInput, match="rolls 21; a die shows 1 to 20"):
        chance.roll("d20", 20)
