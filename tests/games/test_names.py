import unicodedata
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.names import clean_name, is_word, look_alike, look_alike_keys, typed_form, without_controls

CODER = "👩🏽\u200d💻"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Alice", "AIice"),
        ("Alice", "aIice"),
        ("Alice", "A1ice"),
        ("Alice", "ALICE"),
        ("Alice", "𝐀𝐥𝐢𝐜𝐞"),
        ("Alice", "Ałice"),
        ("Alice", "Aاice"),
        ("Bob", "B0b"),
        ("Bob", "Воb"),
        ("Sam", "Sarn"),
        ("David", "Daνid"),
        ("Вика", "вика"),
        ("ΝΙΚΗ", "νικη"),
        ("カギ", "ｶｷﾞ"),
        ("カ一", "力ー"),
        ("小明", "小\u3164明\ufe00"),
    ],
)
def test_look_alikes(one, other):
    assert look_alike(one, other)


def test_different_names_do_not_look_alike():
    names = [
        "小明",
        "小朋",
        "Ali",
        "All",
        "김민",
        "강민",
        "bot 1",
        "bot 2",
        "カギ",
        "カキ",
        "ハパ",
        "ハバ",
        "कुल",
        "कल",
        "ปู",
        "ป",
    ]
    assert [pair for pair in combinations(names, 2) if look_alike(*pair)] == []


@pytest.mark.parametrize(
    "name", [CODER, "🏳️\u200d🌈", SCOTLAND, "❤️", "1️⃣", "🫨", "खीर", "क्\u200dष", "علی\u200cرضا", "葛\U000e0100"]
)
def test_a_name_keeps_the_invisible_characters_that_spell_it(name):
    assert clean_name(name) == without_controls(name) == name


@pytest.mark.parametrize(
    "name", ["a\u200db", "a\u202eb", "a\x1bb", "a\u3164b", "a\ufe0fb", "a\ud800b", "a\U000e0067b\u2800"]
)
def test_a_name_loses_every_other(name):
    assert clean_name(name) == "ab"


def test_a_word_is_of_any_script():
    assert all(map(is_word, ["खीर", "cre\u0300me", "麵粉", "no-2_b"]))
    assert not any(map(is_word, ["", "a b", "-a", "a+b", "a:b", "a\u200db", "\u0300a"]))


@settings(derandomize=True, max_examples=300)
@given(st.text(st.sampled_from(f"aIl \n\x1b\u0301\u200d\u3164\u3099カé{CODER}") | st.characters(), max_size=8))
def test_any_name_comes_out_clean_and_is_itself_in_every_normal_form(name):
    clean = clean_name(name)
    assert without_controls(clean) == clean and "\x1b" not in clean
    decomposed = unicodedata.normalize("NFD", clean)
    assert look_alike_keys(decomposed) == look_alike_keys(clean) and typed_form(decomposed) == typed_form(clean)
