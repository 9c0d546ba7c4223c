import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.i18n.language import _, from_environment, spoken
from nightmarket.tui.preferences.file import read_settings, write_settings
from nightmarket.tui.preferences.values import Preferences, kept_at_host
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.tui.driving import arrive, click, find, in_lobby, notices, see

CHOSEN = Preferences(
    language="zh-TW", theme="light", colours="16", mouse=False, learnt=("pawnshop",), game="pawnshop", seats=2
)


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({}, "en"),
        ({"LANG": "zh_TW.UTF-8"}, "zh-TW"),
        ({"LANG": "zh-Hant"}, "zh-TW"),
        ({"LANG": "zh_HK"}, "zh-TW"),
        ({"LANG": "zha_CN"}, "en"),
        ({"LANG": "fr_FR", "LC_MESSAGES": "ZH_tw.Big5"}, "zh-TW"),
        ({"LANG": "zh_TW", "LC_MESSAGES": "zh_TW", "LC_ALL": "C"}, "en"),
        ({"LANG": "zh_TW", "LC_ALL": ""}, "zh-TW"),
    ],
)
def test_the_first_locale_variable_that_is_set_names_the_language(environment, language):
    assert from_environment(environment) == language


def test_settings_are_read_back_as_written_or_as_typed(tmp_path):
    write_settings(tmp_path, CHOSEN)
    assert read_settings(tmp_path) == CHOSEN
    typed = '\ufeff\r\n Language = " ZH_tw"\r\n\r\ntheme = "Light" \r\ncolours = 16\r\nmouse = "False"\r\n'
    (tmp_path / "settings.toml").write_bytes(
        (typed + 'learnt = ["Pawnshop"]\nformat = "1"\ngame = "Pawnshop "\nseats = "2"').encode()
    )
    assert read_settings(tmp_path) == CHOSEN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('theme = "pink"', "theme: unknown value 'pink'; choose from: dark, light"),
        ("colour = 16", "'colour': unknown key; did you mean colours?"),
        ("format = 2", "format 2"),
        ("learnt = 3", "learnt"),
        ("mouse = 3\nseats = true", "seats: must be a whole number"),
        ("theme = light", "line 1"),
        ('theme = "dark"\nTheme = "light"', "twice"),
    ],
)
def test_a_bad_setting_is_named_and_the_file_is_left_alone(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(BadInput, match=r"settings\.toml") as raised:
        local_app(tmp_path, "ann")
    assert cause in str(raised.value)
    assert (tmp_path / "settings.toml").read_text() == text


def test_a_change_keeps_the_comments_the_link_and_what_was_set_meanwhile(tmp_path):
    (tmp_path / "settings.toml").symlink_to(kept := tmp_path / "dotfile.toml")
    app = local_app(tmp_path, "ann")
    kept.write_bytes(
        b"# mine\r\nTheme = 'dark'  # at night\r\nlearnt = [\r\n  'pawnshop',  # [sic]\r\n]\r\nmouse=false"
    )
    app.set_preferences(Preferences(theme="light"))
    assert read_settings(tmp_path) == Preferences(theme="light", learnt=("pawnshop",), mouse=False)
    assert kept.read_bytes().startswith(b'# mine\r\nTheme = "light"  # at night\r\n')
    assert b"# [sic]" in kept.read_bytes()


def test_a_file_that_is_broken_while_the_interface_runs_is_left_to_be_mended(tmp_path, monkeypatch):
    app, warnings = local_app(tmp_path, "ann"), []
    monkeypatch.setattr(app, "warn", warnings.append)
    (path := tmp_path / "settings.toml").write_text("theme = light")
    app.set_preferences(Preferences(mouse=False))
    assert path.read_text() == "theme = light"
    assert "not saved" in warnings[0]
    path.write_text('theme = "light"')
    app.set_preferences(Preferences(mouse=False, seats=4))
    assert read_settings(tmp_path) == Preferences(theme="light", mouse=False, seats=4)


@given(st.dictionaries(st.sampled_from(["language", "mouse", "learnt", "new"]), st.integers() | st.text("xyz")))
def test_nonsense_kept_at_a_host_costs_only_its_own_key(nonsense):
    assert kept_at_host(nonsense | {"theme": "light"}) == Preferences(theme="light")


async def test_a_chosen_language_shows_at_once_and_outlasts_the_environments(tmp_path, monkeypatch):
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("p", "f2")
        await click(pilot, "繁體中文")
        await see(pilot, _("Theme"))
        await pilot.press("f2")
        await see(pilot, _("Seats"))
        assert not find(pilot.app, "Deal")
        await pilot.press("escape")
        await see(pilot, _("Host a match"))
        assert not find(pilot.app, "Quit")
    monkeypatch.setenv("LC_ALL", "en_GB")
    local_app(tmp_path, "ann")
    assert spoken() == "zh-TW"


async def test_a_table_tells_its_history_again_in_the_new_language(tmp_path):
    async with local_app(tmp_path, "ann", 0, make_setup("merchants")).run_test() as pilot:
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        english = [beat.text for beat in table.pacer.history]
        await pilot.press("f2", "left", "enter")
        chinese = [beat.text for beat in table.pacer.history]
        assert len(chinese) == len(english) > 0
        assert not any(text.isascii() for text in chinese)
        assert "無良商人" in table.view.canvas.lines()[0]


async def test_the_waiting_room_and_the_lobby_under_it_change_language_and_keep_a_half_typed_line(tmp_path, venue):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "enter")
        room = await arrive(pilot, WaitingRoom)
        await pilot.press("t", "h", "i", "f2", "left", "enter")
        await see(pilot, _("Fill with bots and start"))
        assert room.chat.typed == "hi"
        await pilot.press("escape", "escape", "y")
        await see(pilot, _("Join by code"))
        assert not any(find(pilot.app, word) for word in ("Welcome", "Play now", "tables", "People", "Mute", "Chat"))


async def test_settings_that_cannot_be_saved_still_hold(tmp_path):
    (tmp_path / "data").write_text("in the way")
    async with local_app(tmp_path / "data", "ann").run_test(notifications=True) as pilot:
        await pilot.press("f2", "down", "right")
        await until(lambda: any("were not saved" in notice for notice in notices(pilot.app)))
        assert pilot.app.preferences.theme == "light"
