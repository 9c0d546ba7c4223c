"""Records as people save, edit and damage them."""

import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.records import MAX_RECORD_BYTES, replay, replay_file, write_record
from tests.games.small_packs import merchants_pack as small_pack
from tests.games.suite import finished

MATCH = finished(make_setup("merchants", 3, ["guarantor"], small_pack()), 1)
RECORD = MATCH.record()

scalars = st.none() | st.booleans() | st.integers(-2, 30) | st.integers() | st.floats() | st.text(max_size=6)
near_misses = st.sampled_from(["", "P", "p", "X", "?", "Z", "PQ" * 20, "house", "0 pass", "² pass", "pair", 10**12])
values = st.recursive(
    scalars | near_misses,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


def paths(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(2, len(data))):
            yield from paths(data[key], (*path, key))


def changed(path, value):
    record = parent = deepcopy(RECORD)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return record


@settings(derandomize=True, deadline=None, max_examples=600, database=None)
@given(st.sampled_from(list(paths(RECORD))), near_misses | values)
def test_a_damaged_record_replays_or_is_bad_input(path, value):
    with suppress(BadInput):
        assert replay(changed(path, value) if path else value).state.summary()["seats"]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("format",), 2, "format 2"),
        (("players",), 9, "3 to 6 players"),
        (("moves", 1), "1 stop", r"move 2 \('1 stop'\)"),
        (("moves", 0), "stop", "SEAT MOVE"),
        (("chance", "ingredients"), [], "chance.ingredients"),
        (("chance", "die", 0), 7, "1 to 6"),
        (("pack", "products"), [], "product"),
        (("pack", "products", 0, "recipe"), "PZ", "pair.*recipe.*letter Z"),
        (("pack", "products", 0, "recipe"), "", "pair.*recipe"),
        (("pack", "products", 0, "recipe"), "PQ" * 5, "pair.*recipe"),
        (("pack", "products", 0, "sets"), 0, "sets"),
        (("pack", "products", 0), RECORD["pack"]["products"][1] | {"sets": 4}, "wild.*18"),
        (("pack", "products", 0, "id"), "wild", "wild.*id: another card has it too"),
        (("pack", "ingredients", 0, "pure"), 10**12, "pure"),
        (("pack", "ingredients", 0, "letter"), "X", "letter"),
        (("pack", "skills", 0, "when"), "any", "small-0.*verdict"),
    ],
)
def test_a_mistake_is_named(path, value, message):
    with pytest.raises(BadInput, match=message):
        replay(changed(path, value))


def test_a_record_survives_a_text_editor(tmp_path):
    path = tmp_path / "game.json"
    write_record(path, RECORD)
    assert json.loads(path.read_text(encoding="utf-8")) == RECORD
    edited = RECORD | {"game": " Merchants", "note": "夜市", "moves": [f" {move}  " for move in RECORD["moves"]]}
    text = json.dumps(edited, indent=2, ensure_ascii=False).replace("\n", "\r\n") + "\r\n\r\n"
    path.write_bytes(text.encode("utf-8-sig"))
    assert replay_file(path).record() == RECORD


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not valid JSON"),
        (b"[]", "not a game record"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (MAX_RECORD_BYTES + 1), "larger than"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
    ids=["empty", "list", "deep", "huge", "utf-16"],
)
def test_a_file_that_is_no_record_is_refused_by_name(tmp_path, data, message):
    (tmp_path / "game.json").write_bytes(data)
    with pytest.raises(BadInput, match=rf"game\.json: .*{message}"):
        replay_file(tmp_path / "game.json")


def test_case_and_spaces_in_a_record_matter_only_where_they_mean_something():
    record = finished(make_setup("pawnshop"), 1).record()
    chance = {stream: [f" {card.upper()} " for card in cards] for stream, cards in record["chance"].items()}
    moves = [move.replace("buy ", " Buy  ") for move in record["moves"]]
    assert replay(record | {"chance": chance, "moves": moves}).record() == record
