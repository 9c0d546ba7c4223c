"""Programs that speak JSON lines with no library, and the mistakes that their authors make."""

from contextlib import closing

import pytest

from nightmarket.ai.bots.registry import find_bot_folder
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run.referee import Referee
from tests.tournaments.helpers import play, stored, write_file

HELLO = '{"type": "hello", "protocol": 1}'
BOT = f"""\
import json, sys
print({HELLO!r}, flush=True)
for line in sys.stdin:
    frame = json.loads(line)
    if frame["type"] == "ask":
        move = json.dumps(dict(frame, type="move", move=frame["legal"][0], view=None, events=None))
        ANSWER
"""


def entrant(folder, source, frames="json"):
    (folder / "bot.py").write_text(source, encoding="utf-8")
    return f'command = ["{{python}}", "-I", "-S", "bot.py"]\nframes = "{frames}"'


def test_a_program_with_no_library_plays(tmp_path):
    line = entrant(tmp_path, BOT.replace("ANSWER", r"print('\r\n' + move, end='\r\n', flush=True)"))
    row = play(write_file(tmp_path, "deals = 1\nmove_ms = 20000", mine=line, dice='bot = "random"'))["mine"]
    assert (row.games, row.forfeits, row.illegal) == (3, 0, 0)


@pytest.mark.parametrize(
    ("source", "frames", "words"),
    [
        ("print('loading')", "json", "sent 'loading', which is not a frame .print to standard error"),
        ("print({'type': 'hello'})", "json", "one whole JSON object"),
        (f"print({HELLO!r})", "msgpack", 'set frames = "json"'),
        (r"import os; os.write(1, b'\0\0\0\x0c\x81\xa4type\xa5hello')", "json", 'set frames = "msgpack"'),
        (f"print({HELLO!r}, end='')", "json", "no newline"),
        (f"import os; print({HELLO!r}); os.read(0, 1)", "json", "flush its output"),
    ],
)
def test_a_mistake_before_the_first_game_is_named(tmp_path, source, frames, words):
    settings = "start_ms = 300" if "flush" in words else ""
    tournament = read_tournament(write_file(tmp_path, settings, mine=entrant(tmp_path, source, frames)))
    with closing(Referee()) as referee, pytest.raises(BadInput, match=words):
        referee.check_starts(tournament, 0)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("print('thinking'); print(move, flush=True)", "sent 'thinking', which is not a frame"),
        ("print(move, end='', flush=True)", "no newline"),
        ("pass", "flush"),
    ],
)
def test_a_mistake_in_a_move_is_named(tmp_path, answer, words):
    line = entrant(tmp_path, BOT.replace("ANSWER", answer))
    clock = "move_ms = 20000" if "thinking" in answer else "move_ms = 30\nbank_ms = 0"
    path = write_file(tmp_path, f"deals = 1\n{clock}", mine=line, dice='bot = "random"')
    play(path)
    troubles = [seat.trouble for game in stored(path.with_suffix(".db")) for seat in game.seats if seat.entrant == 0]
    assert any(words in str(trouble) for trouble in troubles), troubles


def test_only_a_command_has_frames(tmp_path):
    with pytest.raises(BadInput, match="frames: only an entrant with a command"):
        read_tournament(write_file(tmp_path, mine='bot = "steady"\nframes = "json"'))


def test_a_setting_that_javascript_would_round_comes_as_text(tmp_path):
    (tmp_path / "bot.toml").write_text('command = ["node", "bot.js"]\nframes = "json"')
    assert find_bot_folder(f"{tmp_path}:a={2**53},b={2**53 + 1}").settings == {"a": 2**53, "b": str(2**53 + 1)}
