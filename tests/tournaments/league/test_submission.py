import os
from zipfile import ZipFile

import asyncssh
import pytest

from nightmarket.cli.commands import app
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.league_file import read_league
from nightmarket.tournaments.league.bot_copy import plan_copy
from nightmarket.tournaments.league.roster_changes import go_back, remove_entrant
from nightmarket.tournaments.league.submission import submit
from tests.tournaments.league.leagues import bot_source, make_home, playing, versions


def write(folder, **files):
    for name, text in files.items():
        (path := folder / name.replace("__", "/").replace("_", ".")).parent.mkdir(exist_ok=True)
        path.write_text(text)


def test_a_bot_is_copied_with_its_imports_and_a_failure_leaves_the_last_good_one_playing(tmp_path):
    home = make_home(tmp_path)
    write(tmp_path, ann_py=bot_source("return pick(legal)", "from aid import pick"), aid_py="pick = min", other_py="")
    first = submit(home, "Ann", "ann.py", tmp_path)
    assert first.version.number == 1 and "Copied aid.py, ann.py." in first.report

    write(tmp_path, aid_py="def pick(legal):\n    return 1 / 0")
    second = submit(home, " ANN ", "ann.py", tmp_path)
    assert second.version is None and "ZeroDivisionError" in second.report and "aid.py, line 2" in second.report
    assert "Version 1 of Ann plays on" in second.report and str(home.folder) not in second.report
    (copy,) = (home.folder / "bots").iterdir()
    assert (copy / "aid.py").read_text() == "pick = min" and playing(home) == ["steady", "Ann v1"]


def test_a_missing_data_file_is_explained(tmp_path):
    write(tmp_path, ann_py=bot_source(top="open('weights.txt')"), weights_txt="1")
    assert "Not copied: weights.txt" in submit(make_home(tmp_path), "ann", "ann.py", tmp_path).report


def test_a_copy_leaves_out_other_entrants_and_finds_a_settings_file(tmp_path):
    write(tmp_path, all__ann_py="import bob, aid", all__bob_py="", all__aid_py="", all__w_npz="")
    copy = plan_copy("all/ann.py:Mine:weights=all/w.npz,depth=2", tmp_path, [tmp_path / "all/bob.py"])
    assert copy.names() == ["aid.py", "ann.py", "w.npz"]
    assert b'"ann.py:Mine:weights=w.npz,depth=2"' in copy.manifest


@pytest.mark.parametrize(
    ("entry", "limits", "said"),
    [
        ("../bob.py", "", "leaves the bot's folder"),
        ("/no/such.py", "", "leaves the bot's folder"),
        ("link.py", "", "is a link"),
        ("gone.py", "", "there is no file"),
        ("main.py", "files = 2", "limit is 2"),
        ("main.py", "unpacked_mb = 1", "limit is 1"),
    ],
)
def test_a_folder_that_cannot_be_copied_is_refused_unrun(tmp_path, entry, limits, said):
    write(tmp_path, bob_py="", ann__bot_toml=f'bot = "{entry}"', ann__main_py="", ann__big_bin="x" * 2**20)
    if entry == "link.py":
        os.symlink(tmp_path / "bob.py", tmp_path / "ann/link.py")
    home = make_home(tmp_path, f"[limits]\n{limits}")
    verdict = submit(home, "ann", "ann", tmp_path)
    assert verdict.version is None and said in verdict.report and not list((home.folder / "bots").iterdir())


@pytest.mark.parametrize(
    ("name", "bot", "said"),
    [
        ("Steady", "random", "anchor"),
        ("\u0430nn", "random", "looks like"),
        (" ", "random", "name"),
        ("x", "x.py", "no file"),
    ],
)
def test_what_is_not_the_bots_fault_is_an_error(tmp_path, name, bot, said):
    home = make_home(tmp_path)
    submit(home, "ann", "random")
    with pytest.raises(BadInput, match=said):
        submit(home, name, bot, tmp_path)
    assert playing(home) == ["steady", "ann v1"]


def test_the_organiser_goes_back_removes_and_restores(tmp_path):
    home = make_home(tmp_path)
    for bot in ("random", "steady"):
        submit(home, "ann", bot)
    assert go_back(home, "ANN", None).number == 1 and playing(home) == ["steady", "ann v1"]
    for number, said in ((None, "none to go back to"), (3, "no version 3")):
        with pytest.raises(BadInput, match=said):
            go_back(home, "ann", number)
    assert submit(home, "ann", "random").version.number == 3
    remove_entrant(home, "ann")
    assert playing(home) == ["steady"]
    with pytest.raises(BadInput, match="has removed"):
        submit(home, "ann", "random", by_member=True)
    assert go_back(home, "ann", None).number == 3
    for name, said in (("steady", "is an anchor"), ("bob", "choose from: ann")):
        with pytest.raises(BadInput, match=said):
            remove_entrant(home, name)


def test_anchors_follow_the_file_but_not_a_hosts_old_reading_of_it(tmp_path):
    write(tmp_path, ref_py=bot_source())
    at_host = make_home(tmp_path, anchors='["steady", "ref.py"]')

    def follow(anchors):
        with make_home(tmp_path, anchors=anchors).write(follow_file=True):
            return playing(at_host)

    assert follow('["steady", "ref.py"]') == follow('["steady", "ref.py"]') == ["steady", "ref"]
    write(tmp_path, ref_py=bot_source("return legal[-1]"))
    assert follow('["ref.py", "random"]') == ["ref v2", "random"]
    submit(at_host, "ann", "random", by_member=True)
    assert playing(at_host) == ["ref v2", "random", "ann v1"]
    assert follow('"steady"') == ["steady", "ann v1"] and len(versions(at_host)) == 5


def test_a_builtin_that_a_release_changes_gets_a_new_version(tmp_path, monkeypatch):
    home = make_home(tmp_path)
    submit(home, "ann", "random")
    monkeypatch.setattr("nightmarket.tournaments.league.home.builtin_version", lambda bot, _: 1 + (bot == "random"))
    with home.write(follow_file=True):
        assert playing(home) == ["steady", "ann v2"]


def test_a_sweep_spares_a_submission_under_way(tmp_path):
    home = make_home(tmp_path)
    write(tmp_path, ann_py="")
    with home.write(), home.copied(plan_copy("ann.py", tmp_path)) as copied:
        home.sweep_copies()
        assert (home.folder / copied / "ann.py").exists()
    home.sweep_copies()
    assert not (home.folder / copied).exists()


def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path):
    file = tmp_path / "autumn.toml"
    file.write_text('game = "merchants"\nanchors = ["steady"]\n')
    clean = read_league(file)
    assert (clean.tournament.sandbox, clean.tournament.score, clean.tournament.name) == (True, "wins", "autumn")
    file.write_bytes(b'\xef\xbb\xbf\r\nGame = " Merchants "\r\n\r\nANCHORS = "Steady"\r\n')
    assert read_league(file) == clean
    file.write_text('game = "merchants"\nname = "cafe\\u0301"')
    assert read_league(file).tournament.name == "caf\u00e9"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("seed = 1", "always fresh"),
        ("anchors = []", "must list"),
        ("files = 3", r"under \[limits"),
        ("[[entrant]]", "tournament's"),
    ],
)
def test_a_mistake_in_the_file_says_what_to_do(tmp_path, line, said):
    (tmp_path / "autumn.toml").write_text(f'game = "merchants"\n{line}')
    with pytest.raises(BadInput, match=said):
        read_league(tmp_path / "autumn.toml")


def league(*words):
    app(["league", *map(str, words)], standalone_mode=False)


def test_a_second_class_cannot_take_the_first_ones_league_but_a_file_may_move(tmp_path, capsys):
    first, second = tmp_path / "autumn.toml", tmp_path / "b/autumn.toml"
    second.parent.mkdir()
    league("new", first, "--game", "pawnshop")
    with pytest.raises(BadInput, match="belongs to"):
        league("new", second, "--game", "pawnshop")
    league("submit", first, "ann", "random")
    second.write_text(first.read_text())
    with pytest.raises(BadInput, match="belongs to"):
        league("submit", second, "ann", "random")
    first.unlink()
    with pytest.raises(BadInput, match="already"):
        league("new", first, "--game", "pawnshop")
    assert not first.exists() and "new league" not in capsys.readouterr().err
    league("submit", second, "ann", "random")
    assert "same as version 1" in capsys.readouterr().out
    second.write_text(second.read_text().replace('"autumn"', '"Autumn contest"'))
    league("results", second)
    assert "This is a new league" in capsys.readouterr().err


def test_the_organiser_enters_a_zip_renames_it_and_sees_who_is_missing(tmp_path, capsys):
    home = make_home(tmp_path, 'members = "members.keys"')
    keys = [asyncssh.generate_private_key("ssh-ed25519", name).export_public_key() for name in ("fay", "gus")]
    (tmp_path / "members.keys").write_bytes(b"".join(keys))
    with ZipFile(tmp_path / "fay.zip", "w") as archive:
        archive.writestr("mine/main.py", bot_source(top="open('w.txt')"))
        archive.writestr("mine/w.txt", "")
    for name, bot in (("fay@laptop", tmp_path / "fay.zip"), ("fay@laptop", "random"), ("ann", "random")):
        league("submit", home.league.file, name, bot)
    with pytest.raises(BadInput, match="entered already"):
        league("rename", home.league.file, "fay@laptop", "Ann")
    league("rename", home.league.file, "fay@laptop", "fay")
    league("rollback", home.league.file, "fay", "v1")
    league("results", home.league.file)
    assert playing(home) == ["steady", "fay v1", "ann v1"] and "no bot yet: gus\n" in capsys.readouterr().out
