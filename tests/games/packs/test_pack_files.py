import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.catalogue import house_pack, house_pack_text, installed_games, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.packs.pack_file import load_pack, starter_pack
from tests.games.suite import positions

PACKS = Path(__file__).parents[2] / "packs"


def edited(tmp_path, game, *changes):
    text = house_pack_text(game)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    path = tmp_path / "pack.toml"
    path.write_text(text, encoding="utf-8")
    return path


def complaints(path):
    with pytest.raises(BadInput) as refusal:
        load_pack(path)
    heading, *lines = str(refusal.value).split("\n  ")
    assert str(path) in heading
    return lines or [heading]


@pytest.mark.parametrize("game", installed_games())
def test_a_starter_is_the_house_pack_with_a_guide(game):
    starter = starter_pack(installed_games()[game], "mine")
    assert tomllib.loads(starter) == tomllib.loads(house_pack_text(game)) | {"id": "mine"}
    assert house_pack(game).content == tomllib.loads(house_pack_text(game))
    guide = " ".join(line for line in starter.splitlines() if line.startswith("#"))
    pages = [PACKS.parents[1] / "docs/playing" / page for page in ("packs.md", f"{game}-cards.md")]
    manual = "".join(page.read_text(encoding="utf-8") for page in pages if page.exists())
    for cards in house_pack(game).content.values():
        for card in cards if isinstance(cards, list) and isinstance(cards[0], dict) else []:
            for word in filter(None, map(card.get, ["effect", "ability", "bonus"])):
                assert word in guide
                assert f"`{word}`" in manual
            assert all(f"`{key}`" in manual for key in card)


def test_every_merchants_mistake_is_reported_at_once_with_its_card_and_key(tmp_path):
    path = edited(
        tmp_path,
        "merchants",
        ('"ABA", sets = 3, price', '"ABA", sets = 3, prise'),
        ('"BEE", sets = 3, price = 6, effect = "draw_skill"', '"BEE", sets = 3, price = 6, effect = "draw_skil"'),
        ('"DC?"', '"DQ?"'),
        ('"DABCDE", sets = 2', '"DABCDE", sets = 4'),
        ('effect = "take", amount = 2', 'effect = "take"'),
        ('count = 2, when = "verdict", effect = "reroll"', 'count = "2", when = "any", effect = "reroll"'),
    )
    assert sorted(complaints(path)) == [
        "products, id 'chilli-oil': effect: unknown effect 'draw_skil'; did you mean draw_skill?",
        "products, id 'fried-dough': 'prise': unknown key; did you mean price?",
        "products, id 'mooncake': sets: the line would have 24 slots, over the limit of 18",
        "products, id 'pudding': recipe: no ingredient has the letter Q; use A, B, C, D, E, ?, X or Y",
        "skills, id 'retest': count: must be a whole number from 0 to 500, without quotes, not '2'",
        "skills, id 'retest': when: must be \"verdict\": the effect reroll works on a set being inspected",
        "skills, id 'shakedown': amount: is missing; the effect take needs it",
    ]


def test_every_pawnshop_mistake_is_reported_at_once_with_its_card_and_key(tmp_path):
    path = edited(
        tmp_path,
        "pawnshop",
        ('"red:lamp+phone"', '"red:lamb+fone"'),
        ('"blue:lamp+frame"', '"blue lamp frame"'),
        ('["d3", "d4"], ability', '["d2", "d3"], ability'),
        ('ability = "tip"', 'ability = "tips"'),
        ('id = "coupon"', 'id = "Mimic"'),
    )
    found = complaints(path)
    assert len(found) == 5
    for start in [
        "customers: 'red:lamb+fone': unknown item 'lamb'; did you mean lamp? / "
        "unknown item 'fone'; did you mean phone?",
        "customers: 'blue lamp frame': must be written colour:item+item",
        "quests, number 2: line: d2 is off the board",
        "quests, number 3: ability: unknown ability 'tips'; did you mean tip?",
        "functions, id 'Mimic': id: an item or a spirit has it too",
    ]:
        assert any(line.startswith(start) for line in found), start


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ([("pure = 8, tainted = 8", "pure = 2, tainted = 2")] * 5, "too few cards to deal: there are 20"),
        ([("pure = 8", "pure = 1000000000")], "from 0 to 500"),
        ([("pure = 8", "pure = 499")], "over the limit of 500"),
        ([('"ABA"', '"ABABABABAB"')], "the limit is 1 to 9"),
        ([('"ABA", sets = 3', '"AB", sets = 6')], "from 1 to 5"),
        ([('"Flour"', f'"{"F" * 41}"')], "over the limit of 40"),
        ([('"Flour"', '"\\u001b[2J"')], "control"),
        ([("format = 1", "format = 2")], "reads format 1"),
        ([('"merchants"', '"merchant"')], "did you mean merchants?"),
        ([('"Flour"', '"Flour')], "line 8"),
        ([('"Flour"', "“Flour”")], 'plain " in place'),
        ([("} },", "} }")], "A comma"),
        ([("format = 1", "#" * 300_000)], "256 KiB"),
        ([("format = 1", "deep = " + "[" * 5000)], "nested too deeply"),
    ],
)
def test_a_pack_past_a_limit_is_refused_for_that_one_cause(tmp_path, changes, told):
    (complaint,) = complaints(edited(tmp_path, "merchants", *changes))
    assert told in complaint


@pytest.mark.parametrize("game", installed_games())
def test_a_pack_saved_on_windows_and_typed_loosely_is_the_same_pack(tmp_path, game):
    text = house_pack_text(game).replace('"ABA"', '" a b a "').replace("effect =", "Effect =").replace("zh-TW", "zh_tw")
    text = text.replace('"wild"', '"Wild "').replace('"red:lamp+phone"', '"Red: Lamp + phone"').replace('"a1"', '"A1"')
    path = tmp_path / "pack.toml"
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode())
    assert load_pack(path).content == house_pack(game).content
    assert make_setup(game, pack=load_pack(path).content).has_house_pack()


def test_a_missing_name_or_translation_is_fine():
    content = load_pack(PACKS / "bakery.toml").content
    assert [card["name"] for card in content["ingredients"][:2]] == [{"en": "Malt [/]"}, {"zh-TW": "黑麥"}]
    assert content["products"][0]["name"] == {"en": "roll"}


def test_a_pack_for_the_other_game_is_named_as_such():
    with pytest.raises(BadInput, match="is for merchants, not pawnshop"):
        load_pack(PACKS / "bakery.toml", "pawnshop")


@pytest.mark.parametrize("game", installed_games())
def test_a_null_in_place_of_any_part_is_refused_or_taken_as_absent(game):
    content, refused = house_pack(game).content, []
    for key in content:
        try:
            make_setup(game, pack=content | {key: None})
        except BadInput:
            refused.append(key)
    assert {"format", "game", "board" if game == "pawnshop" else "products"} <= set(refused)


def paths_in(data):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from paths_in(data[key])


WORDS = st.sampled_from(["", "X", "?", "a1", "wild", "die", "any", "rope", "sea:rope+rope", "XY", "draw", "quests"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 12) | st.floats() | st.text(max_size=3) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "en", "x"]), inner, max_size=2),
    max_leaves=3,
)


@pytest.mark.parametrize("name", ["bakery", "harbour"])
@settings(max_examples=250)
@given(st.data())
def test_any_edit_is_refused_in_words_or_gives_a_pack_that_plays(name, data):
    content = tomllib.loads((PACKS / f"{name}.toml").read_text(encoding="utf-8"))
    game = content["game"]
    places = list(paths_in(content))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    if data.draw(st.booleans()):
        holder[key] = data.draw(VALUES)
    else:
        del holder[key]
    try:
        setup = make_setup(game, pack=content)
    except BadInput:
        return
    assert setup.game.read_pack(setup.pack.content).content == setup.pack.content
    for _, match in zip(range(60), positions(setup, 1), strict=False):
        assert match.state.is_over() or match.state.actions()


def test_what_plays_but_looks_like_a_slip_is_doubted():
    content = tomllib.loads(house_pack_text("pawnshop"))
    assert house_pack("pawnshop").warnings() == []
    item, quest = content["items"][0], content["quests"][0]
    item["count"], quest["line"] = 0, house_pack("pawnshop").circles[::3]
    assert installed_games()["pawnshop"].read_pack(content).warnings() == [
        f"customers want {item['id']}, but its count is 0.",
        f"the line of quest {quest['number']} is not straight.",
    ]


@pytest.mark.parametrize(("written", "kept"), [("खीर", "खीर"), ("cre\u0300me", "crème")])
def test_an_id_is_a_word_of_any_script_in_any_normal_form(tmp_path, written, kept):
    text = (
        house_pack_text("pawnshop")
        .replace('"lamp"', f'"{written}"')
        .replace("lamp", kept)
        .replace("red:", "re\u0301d:")
    )
    path = tmp_path / "pack.toml"
    path.write_text(text.replace('"red"', '"réd"').replace("\nred =", '\n"re\u0301d" ='), encoding="utf-8")
    content = load_pack(path).content
    assert content["items"][0]["id"] == kept and f"réd:{kept}+phone" in content["customers"] and content["board"]["réd"]


@pytest.mark.parametrize("name", ["🫨 Jelly", "👩\u200d🍳 Chef"])
def test_a_cards_name_may_hold_any_emoji(tmp_path, name):
    content = load_pack(edited(tmp_path, "merchants", ("Fried Dough", name))).content
    assert content["products"][0]["name"]["en"] == name
