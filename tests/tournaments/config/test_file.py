import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.file import check_tournament, read_tournament
from tests.tournaments.helpers import EXAMPLES, write_file


def test_a_file_saved_on_windows_and_typed_loosely_reads_the_same(tmp_path):
    path = write_file(tmp_path, 'variants = ["ko"]\nformat = "round-robin"\nscore = "places"', house='bot = "steady"')
    clean = read_tournament(path)
    loose = 'version = 1\nGame = " Merchants "\n\n PLAYERS = 3\nvariants = ["KO "]\nformat = "Round Robin"\n'
    loose += 'Seed = 1\nSCORE = " Places"\n[[Entrant]]\nName = " house"\nbot = "Steady "\n'
    path.write_bytes(loose.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_tournament(path) == clean
    assert (clean.name, clean.variants, clean.deals) == ("cup", ("ko",), 50)


def test_every_mistake_is_reported_with_file_and_key(tmp_path):
    path = write_file(
        tmp_path,
        'version = 2\ndeal = 3\nmove_ms = "9"\nvariants = ["x"]\nformat = "ladder"\nfill = "steady:x=1"',
        a='bot = "lost.py:Bot"',
        A='command = "./bot"',
        b='bot = "steady"\nremote = true',
    )
    with pytest.raises(BadInput) as error:
        read_tournament(path)
    lines = str(error.value).splitlines()
    expected = ["version", "did you mean deals", "move_ms", "ladder", "fill", "variants", "lost.py", "command"]
    expected += ["entrant 1 has it too", "exactly one"]
    for line, words in zip(lines, expected, strict=True):
        assert line.startswith(f"{path}: ") and words in line


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "game: is missing; add a line"), ("a = \n", "line 1"), ("a = " + "[" * 5000, "nested too deeply")],
)
def test_broken_files_are_explained(tmp_path, text, words):
    (tmp_path / "t.toml").write_text(text)
    with pytest.raises(BadInput, match=words):
        read_tournament(tmp_path / "t.toml")


VALUES = st.recursive(st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)
KEYS = "name game players variants format deals seed fill entrant bot command remote key".split()  # noqa: SIM905


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2), st.booleans())
def test_any_value_is_taken_or_refused_cleanly(changes, in_entrant):
    entrant = {"name": "a", "bot": "random"} | (changes if in_entrant else {})
    content = {"game": "merchants", "entrant": [entrant]} | ({} if in_entrant else changes)
    try:
        assert check_tournament(content, EXAMPLES / "t.toml").setup().players in range(3, 7)
    except BadInput as error:
        assert "t.toml: " in str(error)
