"""The guide's unit test passes on what the guide's command prints."""

from pathlib import Path

from nightmarket.cli.commands import app
from tests.docs.manual import blocks, shell_lines
from tests.tournaments.helpers import play, write_file

PAGE = "docs/bots/debugging.md"


def test_a_move_becomes_a_unit_test(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    play(write_file(tmp_path, "deals = 3"), tmp_path / "friday.db")
    [(_, *command, _, file)] = [line.words for line in shell_lines() if line.page == PAGE and ">" in line.words]
    capsys.readouterr()
    assert not app(command, standalone_mode=False)
    Path(file).write_text(capsys.readouterr().out)
    [block] = [block for block in blocks("python") if block.page == PAGE]
    exec(block.text, names := {})
    names["test_it_does_not_challenge_at_move_12"]()
