"""Reading a tutorial's script, which a plug-in's author types."""

import msgspec
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tui.screens.tutorial.script import Script, read_script
from tests.test_released_formats import SAMPLES

SOURCE = (SAMPLES / "tutorials/merchants.toml").read_text(encoding="utf-8")


def test_a_released_script_reads_whole():
    assert read_script(SOURCE, "old.toml") == msgspec.toml.decode(SOURCE, type=Script)


def test_every_mistake_is_named_with_its_file_step_and_key():
    source = SOURCE.replace("format = 1", "format = 2") + '\n[[steps]]\ntitel = "End"\ntext = 3\n'
    last = len(read_script(SOURCE, "old.toml").steps) + 1
    with pytest.raises(BadInput) as refusal:
        read_script(source, "mine.toml")
    assert str(refusal.value).splitlines() == [
        "mine.toml: format: this file has format 2, and this Night Market reads format 1; upgrade it",
        f"mine.toml: step {last}: 'titel': unknown key; did you mean title?",
        f"mine.toml: step {last}: text: Expected `str`, got `int`",
    ]
