import pytest
from rich.cells import cell_len

from nightmarket.tui.i18n.language import speak
from nightmarket.tui.preferences.values import LEVELS, choices
from nightmarket.tui.widgets.labels import bot_label, bot_note
from nightmarket.tui.widgets.setup_form import NOTE_WIDTH


def test_every_level_can_be_remembered():
    assert choices("bots") == ("auto", *LEVELS)


def test_a_level_claims_its_place_on_the_ladder_only_where_it_has_the_network():
    assert bot_note("master", "pawnshop") == "beats Hard 2 games in 3"
    assert bot_note("master", "pawnshop", False) == bot_note("champion", "pawnshop", False) == "plays as Expert here"
    assert bot_note("master", "pawnshop", None) == "may play as Expert here"
    assert not any("2 games in 3" in bot_note(level, "pawnshop", False) for level in LEVELS)


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_the_levels_and_any_note_fit_the_forms_row(language):
    speak(language)
    try:
        options = sum(cell_len(bot_label(level)) + 3 for level in LEVELS) + 1
        notes = [bot_note(level, "pawnshop", has_network) for level in LEVELS for has_network in (True, False, None)]
    finally:
        speak("en")
    assert options + max(map(cell_len, notes)) <= NOTE_WIDTH
