"""Each starter builds and plays in the sandbox."""

import pytest

from nightmarket.ai.bots.starters.languages import LANGUAGES
from nightmarket.tournaments.config.definition import Entrant
from tests.installing import run
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import COMMAND
from tests.tournaments.sandbox.rig import cup, play_one


@needs_sandbox
@pytest.mark.parametrize("language", [language.name for language in LANGUAGES])
def test_a_starter_plays_in_the_sandbox(tmp_path, monkeypatch, language):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    run(*COMMAND, "bot", "new", tmp_path / "夜市 bot", "--lang", language)
    seat = play_one(cup(tmp_path, Entrant("ann", bot="夜市 bot")))[0]
    assert seat.trouble is None and seat.decisions > 20
