"""Every catalogue is whole, current and sound, and a host's refusals reach the player in their language."""

import ast
import re
import socket
import tomllib
from functools import cache
from string import Formatter

import pytest
from rich.cells import cell_len
from textual.app import App
from textual.content import Content
from textual.widgets import Static

from nightmarket.games.catalogue import house_pack_text, installed_games
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, connect
from nightmarket.net.client.connection_reasons import ConnectionReason
from nightmarket.net.host_process import HostProcess
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import HEADER_BYTES, STOPPING, Refusal, decode, encode
from nightmarket.tui.i18n.language import _, ngettext, speak
from nightmarket.tui.i18n.messages import translated, translated_error
from nightmarket.tui.i18n.prose import Prose, listed, wrap, wrapped
from tests.tui import catalogue
from tests.tui.catalogue import TRANSLATED, entries, forms

each_language = pytest.mark.parametrize("language", TRANSLATED)
stored, merged = cache(catalogue.stored), cache(catalogue.merged)
HAN = "[\u4e00-\u9fff]"

# Wherever the English has the word, the Chinese has the published term, or its usual short form.
TERMS = {
    r"ingredients?": "原料",
    r"pure": "真",
    r"tainted": "黑心",
    r"fakes?": "假|屬實",
    r"products?": "商品",
    r"skills?": "技能",
    r"convictions?": "刑責",
    r"challeng(e|ed|es)": "質疑",
    r"faults": "差異|出錯",  # a bot has faults of another kind
    r"guarant(ee|eed|ees|or)": "擔保",
    r"goods": "舊物",
    r"items?": "物品",
    r"spirits?": "物靈",
    r"customers?": "顧客",
    r"quests?": "任務",
    r"function cards?": "功能卡",
    r"clue board": "線索圖板",
    r"clues?": "線索",
}
IN_FULL = "原料卡 真原料 黑心原料 假原料 商品卡 技能卡 刑責標記 質疑 販賣 差異點數 K.O.規則 擔保規則"
IN_FULL += " 物品卡 一般物靈卡 舊物 顧客卡 任務物靈 功能卡 線索圖板 線索標記 補充 進階規則"


@pytest.fixture
def chinese():
    speak("zh-TW")
    yield
    speak("en")


def pairs(language):
    """Each translated form, with the English that it stands for."""
    return [(forms(each.id)[-1], text) for each in entries(stored(language)) for text in forms(each.string) if text]


def fields(text):
    return {(name, spec, kind) for _literal, name, spec, kind in Formatter().parse(text) if name is not None}


def words_of(text):
    return re.sub(r"\{[^}]*\}", "", text)


@each_language
def test_every_message_is_translated(language):
    assert [each.id for each in catalogue.missing(merged(language))] == [], "run `make translations`, and translate"


@each_language
def test_no_entry_is_stale(language):
    wanted = {(each.context, each.id) for each in entries(merged(language))}
    stale = [each.id for each in entries(stored(language)) if (each.context, each.id) not in wanted]
    assert stale + list(stored(language).obsolete) == [], "run `make translations`"


@each_language
def test_the_compiled_catalogue_is_the_written_one(language):
    written = catalogue.DatelessCatalog(locale=language.replace("-", "_"), fuzzy=False)
    for each in entries(stored(language)):
        written[each.id] = each
    path = catalogue.po_path(language).with_suffix(".mo")
    assert path.read_bytes() == catalogue.compiled(written), "run `make translations`"


@each_language
def test_a_translation_has_the_fields_of_its_english(language):
    for english, text in pairs(language):
        assert fields(text) == fields(english), text
        text.format(*[1] * english.count("{}"), **{name: 1 for name, _spec, _kind in fields(english)})


def test_the_chinese_is_traditional_with_full_width_punctuation():
    for _english, text in pairs("zh-TW"):
        assert [char for char in re.findall(HAN, text) if not char.encode("cp950", "ignore")] == [], text
        assert not re.search(f"{HAN}[,.;!?(]", text), text


def test_the_chinese_uses_the_published_terms():
    wrong = [
        (term, text)
        for english, text in pairs("zh-TW")
        for word, term in TERMS.items()
        if word[:4] in english.lower() and re.search(rf"\b{word}\b", words_of(english), re.I)
        if not re.search(term, text)
    ]
    assert wrong == []
    everything = " ".join(text for _english, text in pairs("zh-TW"))
    assert [term for term in IN_FULL.split() if term not in everything] == []


@pytest.mark.parametrize("game", installed_games())
def test_every_house_card_has_a_name_in_every_language(game):
    lists = [value for value in tomllib.loads(house_pack_text(game)).values() if isinstance(value, list)]
    names = [card["name"] for cards in lists for card in cards if isinstance(card, dict)]
    assert names
    for name in (installed_games()[game].title, *names):
        assert all(name.get(language) for language in ("en", *TRANSLATED)), name
        name["zh-TW"].encode("cp950")


def run_at_import(node):
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        children = [node.args, *getattr(node, "decorator_list", [])]
    else:
        children = ast.iter_child_nodes(node)
    for child in children:
        yield child
        yield from run_at_import(child)


def misuses(tree):
    """The lines that translate too early, or that translate text which no catalogue can hold."""
    early = [call for call in run_at_import(tree) if catalogue.is_marked(call) and call.func.id != "N_"]
    built = [call for call in catalogue.marked_calls(tree) if any(map(is_built, catalogue.texts_in(call)))]
    return sorted(call.lineno for call in early + built)


def is_built(text):
    is_formatted = isinstance(text, ast.Call) and getattr(text.func, "attr", "") == "format"
    is_chosen = isinstance(text, ast.IfExp) and ast.Constant in (type(text.body), type(text.orelse))
    return is_formatted or is_chosen or isinstance(text, ast.JoinedStr | ast.BinOp)


def test_words_are_translated_whole_and_when_they_are_drawn():
    wrong = 'A = _("a")\ndef f(b=_("b")):\n _(f"{b}")\n _("c" + b)\n _("{}".format(b))\n _("d" if b else "e")\n _("f")'
    assert misuses(ast.parse(wrong)) == [1, 2, 3, 4, 5, 6]
    assert [f"{path}:{line}" for path, tree in catalogue.sources().items() for line in misuses(tree)] == []


def test_no_message_is_a_piece_made_to_be_glued_to_another():
    """A space at one end gives such a piece away. Separators have a context, and a prompt ends in a colon."""
    texts = [text for entry in catalogue.stored("zh-TW") if not entry.context for text in catalogue.forms(entry.id)]
    assert [text for text in texts if text.startswith(" ") != text.endswith(" ") and not text.endswith(": ")] == []


def test_the_interface_reads_the_catalogue(chinese):
    assert _("Challenge") == "質疑"
    assert ngettext("{count} point", "{count} points", 2) == "{count}分"
    assert listed(["甲", "乙"]) == "甲、乙"


def over_the_wire(refusal):
    return decode(encode(refusal.frame())[HEADER_BYTES:])


def test_in_english_a_host_speaks_for_itself():
    assert translated_error({"code": "no_table", "message": "Gone\x1b\nfor good."}) == "Gone for good."
    assert translated_error(over_the_wire(STOPPING)) == str(STOPPING)
    assert translated_error({"type": "reconnecting"}) == ""


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (over_the_wire(STOPPING), "主機已停止。遊戲都已存檔，主機回來就能繼續。"),
        (over_the_wire(Refusal(ErrorReason.NAME_LENGTH, most=24)), "名字須為1到24個看得見的字。"),
        (over_the_wire(Refusal(ErrorReason.NO_TABLE, table="'{0}\x1b'")), "找不到牌桌 '{0}'。"),
        ({"reason": "no_table", "params": {"table": "7"}, "message": "Worded in a newer way."}, "找不到牌桌 7。"),
        ({"reason": "no_table", "params": {}, "message": "Other parameters."}, "Other parameters."),
        ({"reason": "newer", "params": {}, "message": "A newer\x07 refusal."}, "A newer refusal."),
    ],
    ids=["fixed", "limit", "braces", "reworded", "other parameters", "unknown"],
)
def test_a_refusal_in_chinese(chinese, frame, expected):
    assert translated_error(frame) == expected


async def test_a_connection_error_in_chinese(chinese):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = Address(*closed.getsockname())
        with pytest.raises(BadInput) as raised:
            await connect(address)
    assert translated(str(raised.value)).startswith(f"連不上 {address}（連線被拒）")


async def test_why_a_match_cannot_be_hosted_in_chinese(chinese, tmp_path):
    with pytest.raises(BadInput) as raised:
        await HostProcess.start(tmp_path, "match", "192.0.2.1")  # no machine has it, so binding fails
    assert str(raised.value).reason is ConnectionReason.CANNOT_LISTEN and "cannot" not in translated(str(raised.value))


def test_chinese_fills_its_lines_and_keeps_punctuation_with_its_words():
    assert wrap("Bot 2質疑你，賠了$12。（出局）", 12) == ("Bot 2質疑", "你，賠了", "$12。（出", "局）")
    assert wrap("one two three\n\n甲乙丙", 8) == ("one two", "three", "", "甲乙丙")
    assert wrap("甲abcdefg", 4) == ("甲", "abcd", "efg")
    for _english, text in [pair for pair in pairs("zh-TW") if len(pair[1]) > 40]:
        lines = wrap(text, 33)
        assert "".join("".join(lines).split()) == "".join(text.split())
        assert [line for line in lines if cell_len(line) > 33 or re.search("^[，。、；：！？）」]|[（「]$", line)] == []


def test_wrapping_keeps_styles():
    lines = wrapped(Content.assemble("甲", ("乙丙", "bold")), 4)
    assert [line.markup for line in lines] == ["甲[bold]乙[/bold]", "[bold]丙[/bold]"]


async def test_a_widget_wraps_prose():
    app, text = App(), Static(Prose.of("按 n 開一桌，好嗎？"))
    async with app.run_test(size=(11, 5)) as pilot:
        await app.mount(text)
        await pilot.pause()
        assert [text.render_line(y).text.rstrip() for y in range(text.size.height)] == ["按 n 開一", "桌，好嗎？"]
