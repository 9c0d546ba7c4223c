"""The parts of the Merchants rules that the sample records cannot reach, and the page that documents the view."""

import json
import re
from itertools import permutations
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.merchants.arrange import best_faults
from nightmarket.games.records import replay
from tests.games.merchants_adapter import small_pack

ROOT = Path(__file__).parents[2]


def brute_force(cards, letters):
    size = len(letters)
    reachable = set()
    for order in set(permutations(cards)):
        faults = [(card // 2 != letters[slot % size]) + card % 2 for slot, card in enumerate(order)]
        reachable.add(tuple(sum(faults[first : first + size]) for first in range(0, len(cards), size)))
    return {
        one for one in reachable if not any(other != one and all(map(int.__le__, other, one)) for other in reachable)
    }


@st.composite
def lines(draw):
    size, sets = draw(st.sampled_from([(2, 2), (3, 2), (2, 3), (1, 5), (5, 1), (4, 2), (2, 4)]))
    letters = draw(st.lists(st.integers(0, 2), min_size=size, max_size=size))
    return draw(st.lists(st.integers(0, 7), min_size=size * sets, max_size=size * sets)), letters


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(lines())
def test_arrange_lists_what_brute_force_finds(line):
    assert sorted(best_faults(*line)) == sorted(brute_force(*line))


def test_the_game_ends_when_a_supplier_has_no_cards():
    # Eight cards: seats 0 and 1 are dealt four each, and seat 2 none.
    match = Match(make_setup("merchants", 3, pack=small_pack(pure=2, tainted=2)), SeededChance(0))
    while not match.state.is_over():
        match.play(match.state.actor, match.state.default_move(match.state.actor))
    end = match.log.events[-1]
    assert (end["kind"], end["reason"], end["winner"]) == ("end", "no_cards", None)
    assert match.state.turns == 2
    cash = match.state.cash
    assert match.state.places() == [1 + sum(other > own for other in cash) for own in cash]
    assert replay(match.record()).state.summary() == match.state.summary()


def keys_in(data):
    if isinstance(data, dict):
        return set(data).union(*map(keys_in, data.values()))
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


def test_every_view_key_event_and_move_is_documented():
    page = (ROOT / "docs/merchants-view.md").read_text(encoding="utf-8")
    view_keys, events, verbs = set(), {}, set()
    for path in (ROOT / "tests/records").glob("merchants-*.json"):
        match = replay(json.loads(path.read_text()))
        view = match.state.view(0)
        view_keys |= keys_in(view | {"discards": list(view["discards"])})
        verbs |= {move.split()[1] for move in match.moves}
        for event in match.log.all_told():
            events.setdefault(event["kind"], set()).update(event.keys() - {"kind", "n"})

    def documented(heading):
        section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        return dict(re.findall(r"^\| `([\w.]+)[^|]*\|(.*)", section, re.MULTILINE))

    assert view_keys == set(documented("The view"))
    assert verbs == set(documented("Moves"))
    assert keys_in(match.setup.pack.content) <= set(re.findall(r"`([\w-]+)`", page.split("\n## The pack\n")[1]))
    source = "".join(path.read_text() for path in (ROOT / "games/merchants").glob("*.py"))
    rows = documented("Events")
    assert set(rows) == set(events) == set(re.findall(r'"kind": "(\w+)"', source))
    for kind, keys in events.items():
        assert set(re.findall(r"`(\w+)`", rows[kind].split("|")[0])) == keys, kind
