"""Colours, ASCII and small windows."""

import ast
import re
import unicodedata
from itertools import product
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.color import Color
from textual.geometry import Region
from textual.screen import ModalScreen, Screen
from textual.widgets import Input, Static

from nightmarket.tui.apps.app import NightMarketApp
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.apps.settings_stores import SettingsFile
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.theme.ascii import STAND_INS, is_chinese, to_ascii, to_narrow
from nightmarket.tui.theme.colours import INKS, LIGHT_INKS
from nightmarket.tui.theme.ink_styles import TABLE, pen_style, pixels
from nightmarket.tui.theme.palettes import among_256, contrast, rgb
from nightmarket.tui.theme.terminal import Look, choose_look
from nightmarket.tui.widgets.canvas import DASHED, HEAVY, ROUND, CanvasView
from nightmarket.tui.widgets.small_window import SmallWindowNotice
from tests.net.clients import until
from tests.tui.table_keys import next_key
from tests.tui.table_rig import Dealer, seated

TUI = Path(__file__).parents[3] / "tui"
COLOURED = [Look(colours, is_light) for colours, is_light in product(("256", "16"), (False, True))]


@pytest.fixture(scope="module")
def strings():
    sources = [path.read_text() for path in TUI.rglob("*.py") if path.name != "ascii.py"]
    trees = [ast.parse(source) for source in sources if not source.isascii() or " on " in source]
    nodes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return {node.value for node in nodes if isinstance(node.value, str)}


@pytest.mark.parametrize(
    ("environment", "colours", "is_ascii"),
    [
        ("TERM=xterm-256color", "256", False),
        ("TERM=xterm-256color COLORTERM=truecolor", "true", False),
        ("TERM=xterm-kitty", "true", False),
        ("TERM=xterm LANG=C", "16", False),
        ("TERM=linux LANG=zh_TW.utf8", "16", False),
        ("TERM=xterm-256color NO_COLOR=", "256", False),
        ("TERM=xterm-256color COLORTERM=24bit NO_COLOR=0", "none", False),
        ("TERM=vt100 LANG=en_US.UTF-8", "none", True),
        ("TERM=dumb", "none", True),
        ("TERM=xterm LANG=de_DE.ISO-8859-15@euro LC_CTYPE=C.UTF-8", "16", True),
        ("TERM=xterm LANG=de_DE.ISO-8859-1 LC_CTYPE=UTF-8", "16", False),
        ("TERM=xterm LANG=en_US.UTF-8 LC_ALL=zh_TW.Big5", "16", True),
    ],
)
def test_auto_follows_the_environment_and_a_choice_overrules_it(environment, colours, is_ascii):
    variables = dict(each.split("=") for each in environment.split())
    look = choose_look(Preferences(), variables)
    assert (look.colours, look.is_ascii) == (colours, is_ascii)
    look = choose_look(Preferences(colours="true", symbols="unicode"), variables)
    assert (look.colours, look.is_ascii) == ("true", False)


def test_every_sign_in_the_interface_has_a_chosen_stand_in(strings):
    signs = {sign for text in strings for sign in text if not sign.isascii() and not is_chinese(sign)}
    assert "╭" in signs
    assert sorted(signs - STAND_INS.keys()) == [], "add these to tui/theme/ascii.py"


@pytest.mark.parametrize("signs", ["♥♠▮★✗✓▲▼·", "▲●■◆★▼△○□◇☆▽✦✓✗·", "←→↑↓", "█▀▄·", *zip(ROUND, HEAVY, strict=True)])
def test_signs_that_meet_stay_different(signs):
    assert len({to_ascii(sign) for sign in signs}) == len({to_narrow(sign) for sign in signs}) == len(signs)


def test_borders_stay_different():
    assert len({to_ascii(edges[4:]) for edges in (ROUND, HEAVY, DASHED)}) == 3


@pytest.mark.parametrize(
    "text", ["Zoë é", "阿明：好！", "👩‍👩‍👧 ❤️ 🇹🇼", "ﬁ ½ Ａ ｶ", "╬▞⣿", "\u0301x\u200b", "無良商人 中文", "مرحبا"]
)
def test_any_text_keeps_its_width_in_ascii(text):
    assert to_ascii(text).isascii()
    assert len(to_ascii(text)) == cell_len(to_ascii(text, keep_chinese=True)) == cell_len(text)
    assert cell_len(to_narrow(text)) == cell_len(text)


def test_ascii_keeps_what_it_can():
    assert to_ascii("│Zoë 好") == "|Zoe ??"
    assert to_ascii("│♥ 純淨，無良商人🙂", keep_chinese=True) == "|+ 純淨，無良商人**"


def test_every_ambiguous_character_has_a_narrow_stand_in():
    for character in map(chr, range(0x20000)):
        if unicodedata.east_asian_width(character) == "A" and cell_len(character):
            stand_in = to_narrow(character)
            assert cell_len(stand_in) == cell_len(character)
            assert "A" not in map(unicodedata.east_asian_width, stand_in)


def test_narrow_keeps_all_other_text():
    assert to_narrow("│阿明…·—“好”×2 Zoé ㄏㄠˇ") == '|阿明⋯∙-"好"x2 Zoe ㄏㄠv'
    assert to_narrow("無良商人，「カギ」한글 ไทย ñ 🙂") == "無良商人，「カギ」한글 ไทย ñ 🙂"


def test_both_themes_lie_on_the_256_colours():
    for value in {*INKS.values(), *LIGHT_INKS.values()}:
        assert shade(Color.from_ansi(among_256(rgb(value)))) == rgb(value)


def shade(colour):
    return rgb(colour.number) if colour.number < 16 else tuple(colour.get_truecolor())


def unreadable(pens):
    """Words need 4 to 1, or 3 when bold or among 16 colours. Lines, and words greyed out, need only show."""
    faults = []
    for look, (ink, ground) in product(COLOURED, sorted(pens)):
        name = ink.removeprefix("bold ")
        style = pen_style(look, name, ground)
        ratio = contrast(shade(style.color), shade(style.bgcolor))
        least = 1.5 if name in ("outline", "paper-edge") else 3 if name != ink or look.colours == "16" else 4
        if ratio < least:
            faults.append(f"{ink} on {ground}: {ratio:.1f} in {look}")
    return faults


def test_every_pen_in_the_sources_can_be_read(strings):
    pens = {found.groups() for text in strings if (found := re.fullmatch(r"((?:bold )?[\w-]+) on ([\w-]+)", text))}
    pens = {(ink, ground) for ink, ground in pens if ground in INKS and ink.removeprefix("bold ") in INKS}
    assert ("bold night", "gold") in pens
    coloured = [ink for ink in INKS if ink.startswith(("seat-", "clue-"))] + ["gold", "good", "bad"]
    pens |= {(ink, ground) for ink in (*coloured, "plain", "quiet", "skill-ink") for ground in TABLE[:2]}
    pens |= {(f"bold {ink}", "raised") for ink in coloured} | {("night", ink) for ink in coloured}
    assert unreadable(pens - {("back-ink", "back")}) == []  # that one is the pattern on a card's back


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
async def test_every_word_on_a_table_can_be_read(game):
    pens = set()
    async with seated(Dealer(game=game), size=(140, 45)) as table:
        for _ in range(12):
            await until(lambda: table.screen.pacer.is_asking and next_key(table.text))
            for row in table.screen.view.canvas.rows:
                pens |= {(ink, ground) for sign, ink, ground in zip(*row, strict=True) if sign.isalnum()}
            table.screen.press(next_key(table.text) or "tab")
    assert len(pens) > 15
    assert unreadable(pens) == []


def test_with_no_colour_the_focus_buttons_and_header_differ():
    pens = [("night", "gold"), ("gold", "outline"), ("paper", "lantern"), ("plain", "night"), ("outline", "night")]
    styles = [pen_style(Look("none"), *pen) for pen in pens]
    assert len(set(map(str, styles))) == len(pens)
    assert not any(style.color or style.bgcolor for style in styles)
    halves = product(("outline", "clue-red"), repeat=2)
    assert [pixels(Look("none"), "▀", *pair).text for pair in halves] == ["·", "▄", "▀", "█"]


def drawn(app):
    """Every segment of the top screen, as it would be sent."""
    widgets = [widget for widget in (app.screen, *app.screen.query("*")) if widget.region.area]
    return [
        piece for each in widgets for strip in each.render_lines(Region(0, 0, *each.region.size)) for piece in strip
    ]


def numbers(app):
    return {c.number for piece in drawn(app) if piece.style for c in (piece.style.color, piece.style.bgcolor) if c}


async def test_the_menu_changes_its_look_at_once(tmp_path):
    app = local_app(tmp_path, "ann", 0)
    async with app.run_test(notifications=True) as pilot:
        app.notify("Zoë ♥ 好", markup=False)
        await until(lambda: app.screen.query("Toast"))
        app.appearance.apply(Preferences(colours="16", theme="light", symbols="ascii"))
        await pilot.pause()
        assert {0, 15} <= numbers(app) <= set(range(16))
        text = "".join(piece.text for piece in drawn(app))
        assert text.isascii()
        assert "Zoe + ??" in text
        app.appearance.apply(Preferences(colours="none"))
        await pilot.pause()
        assert numbers(app) == set()
        assert [piece for piece in drawn(app) if piece.style and piece.style.reverse and piece.text.strip()]


class Form(ModalScreen):
    def compose(self):
        yield Static("A question")
        yield Input()


class Drawn(Screen):
    def compose(self):
        yield CanvasView(lambda canvas: canvas.text(0, 0, "my own words"))


def notice(app):
    return next(
        (each for each in app.screen.query(SmallWindowNotice) if each.display and each.region.size == app.size), None
    )


async def test_a_small_window_asks_for_room_and_loses_nothing(tmp_path):
    app = NightMarketApp(SettingsFile(tmp_path))
    async with app.run_test() as pilot:
        await app.push_screen(Form())
        await pilot.press("a")
        field = app.focused
        for size in ((79, 24), (1, 1), (0, 0), (80, 23)):
            await pilot.resize_terminal(*size)
            await pilot.press("x")
        await until(lambda: notice(app))
        assert "needs 80×24 and has 80×23" in " ".join(notice(app).render().plain.split())
        assert app.get_widget_at(3, 0)[0] is notice(app)
        await pilot.resize_terminal(80, 24)
        await until(lambda: not app.screen.query(SmallWindowNotice))
        await pilot.press("b")
        assert (app.focused, field.value) == (field, "ab")


async def test_the_notice_follows_the_screens_but_leaves_a_canvas_and_quitting_alone(tmp_path):
    app = NightMarketApp(SettingsFile(tmp_path))
    async with app.run_test(size=(40, 10)) as pilot:
        await app.push_screen(Form())
        await until(lambda: notice(app))
        await app.screen.recompose()
        await until(lambda: notice(app))
        await app.push_screen(Drawn())
        await until(lambda: not any(screen.query(SmallWindowNotice) for screen in app.screen_stack))
        await app.pop_screen()
        await until(lambda: notice(app))
        await pilot.press("ctrl+q")
        assert app.return_code == 0


async def test_reduced_motion_stills_scrolling_and_the_cursor(tmp_path):
    app = NightMarketApp(SettingsFile(tmp_path))
    app.appearance.apply(Preferences(motion="reduced"))
    async with app.run_test():
        await app.push_screen(Form())
        await until(lambda: app.focused and not app.focused.cursor_blink)
        assert app.animation_level == "none"
        app.appearance.apply(Preferences())
        assert app.animation_level == "full"
