"""Checking and writing TOML, apart from any one kind of file."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightmarket.games.errors import BadInput
from nightmarket.games.files.checking import MAX_SHOWN, FileChecker, flag, list_of, one_of, positive, text, whole
from nightmarket.games.files.writing import with_sections, with_value

REQUIRED = {"name": text, "move_ms": whole(1, 5000)}
OPTIONAL = {
    "format": one_of(["round-robin", "zh-TW"], "format"),
    "hours": positive(9),
    "on": flag,
    "a-b": list_of(text),
}


def check(raw):
    checker = FileChecker()
    return checker.table("top", raw, REQUIRED, OPTIONAL, {"name": "add one", "seed": "move it"}), checker.mistakes


def test_case_spaces_and_hyphens_do_not_matter():
    typed = {" Name ": " cup ", "Move-MS": 5, "FORMAT": " Round_Robin", "A-B": ["x "], "on": False}
    assert check(typed) == ({"name": "cup", "move_ms": 5, "format": "round-robin", "a-b": ("x",), "on": False}, [])


def test_every_mistake_is_named_once_with_what_to_do():
    typed = {"mve_ms": 5, "seed": 1, "format": "ZH-T", "hours": float("nan"), "on": "true", "ON": True, "a-b": "x"}
    assert check(typed) == (
        {},
        [
            "top: 'mve_ms': unknown key; did you mean move_ms?",
            "top: 'seed': unknown key; move it",
            "top: format: unknown format 'ZH-T'; did you mean zh-TW?",
            "top: hours: must be a number above 0 and at most 9, not nan",
            "top: on: must be true or false, without quotes, not 'true'",
            "top: on: is given twice, once as 'ON'; keep one",
            """top: a-b: must be a list such as ["one", "two"], not 'x'""",
            "top: name: is missing; add one",
        ],
    )


def test_a_flood_of_mistakes_is_cut_short():
    assert len(check(dict.fromkeys(map(str, range(100_000))))[1]) == 1
    checker = FileChecker()
    for _ in range(MAX_SHOWN + 5):
        checker.read("", "on", flag, 1)
    with pytest.raises(BadInput) as refusal:
        checker.raise_mistakes("a.toml")
    assert str(refusal.value).splitlines()[MAX_SHOWN - 1 :] == [
        "a.toml: on: must be true or false, not 1",
        "a.toml: and 5 more",
    ]


ANY_TEXT = st.text() | st.text("\"'\\#[]=\n\x7f a")
VALUES = ANY_TEXT | st.booleans() | st.integers() | st.lists(ANY_TEXT, max_size=3)


@given(VALUES, VALUES, st.sampled_from(["\n", "\r\n"]))
def test_a_value_is_added_or_changed_and_all_else_stays(first, second, line_break):
    source = line_break.join(["# key = 1", "monkey = 2  # mine"])
    added = with_value(source, "key", first)
    assert tomllib.loads(added) == {"monkey": 2, "key": first}
    changed = with_value(f"{added.rstrip()}  # why{line_break}", "key", second)
    assert tomllib.loads(changed) == {"monkey": 2, "key": second}
    assert changed.startswith(source) and changed.endswith(f"  # why{line_break}")
    assert "\n" not in changed.replace(line_break, "")


@given(ANY_TEXT)
def test_sections_hold_any_text_and_a_user_can_add_another(name):
    written = with_sections({"name": name}, "entrant", [{"name": name}]) + '[[entrant]]\nname = "more"\n'
    assert tomllib.loads(written) == {"name": name, "entrant": [{"name": name}, {"name": "more"}]}
