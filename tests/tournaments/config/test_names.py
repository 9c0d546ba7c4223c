import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import Tournament
from tests.tournaments.helpers import cli, play, write_file


def cup(folder, names, deals=1):
    return write_file(folder, f"deals = {deals}", **dict.fromkeys(names, 'bot = "random"'))


@pytest.mark.parametrize("names", [("José", "Jose\u0301"), ("Alice", "AIice")])
def test_entrants_whose_names_look_alike_are_refused_unless_they_have_played(tmp_path, monkeypatch, names):
    with pytest.raises(BadInput, match=r"cup\.toml: entrant 2 .* looks like that of entrant 1"):
        play(cup(tmp_path, names))
    with monkeypatch.context() as as_in_the_first_release:
        as_in_the_first_release.setattr(Tournament, "refuse_look_alikes", lambda _: None)
        play(cup(tmp_path, names))
    assert {name: row.games for name, row in play(cup(tmp_path, names, deals=2)).items()} == dict.fromkeys(names, 6)


def test_a_run_that_stored_an_emoji_without_its_joiner_resumes(tmp_path):
    play(cup(tmp_path, ["👩💻", "b"]))
    assert play(cup(tmp_path, ["👩\u200d💻", "b"], deals=2))["👩\u200d💻"].games == 6


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_the_command_refuses_look_alikes_before_it_stores_anything(tmp_path, options):
    done = cli("tournament", "run", cup(tmp_path, ["Alice", "AIice"]), *options)
    assert done.returncode == 2 and "looks like" in done.stderr and not list(tmp_path.rglob("*.db*"))
