"""What a sandbox would show, for bots that name or link to more than is theirs. No process starts."""

import os
import shutil
from pathlib import Path

import pytest

import nightmarket.ai
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.cluster.bundle import files_to_send, pack_files, unpack_files
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.config.launch import launch_of
from nightmarket.tournaments.sandbox import own_files
from nightmarket.tournaments.sandbox.own_files import bot_view
from tests.tournaments.sandbox.rig import cup, manifest, write

ANN, BOB = Entrant("ann", bot="ann.py"), Entrant("bob", bot="bob.py")


def view_of(folder, *entrants, **keys):
    return bot_view(cup(folder, *entrants, **keys), entrants[0], launch_of(entrants[0], str(folder)))


def seen(folder, *entrants, root=None, **keys):
    view, root = view_of(folder, *entrants, **keys), root or folder
    files = (Path(above, name) for above, _, names in os.walk(root) for name in names)
    return {str(file.relative_to(root)) for file in files if view.has(file)}


def test_a_file_has_its_modules_and_data_and_nothing_of_the_others(tmp_path, monkeypatch):
    monkeypatch.setenv("NIGHTMARKET_DATA", str(tmp_path / "data"))
    source = """
        import helper, bob, team.plans
        NAMES = "weights.npz", "tables", "bob.py", "cat", "gone", "team", "league.toml", "data", "../outside"
    """
    others = "bob.py", "cat/main.py", "gone/bot.toml", "gone/main.py", "team/dan.py", "team/plans.py"
    rest = "helper.py", "weights.npz", "tables/one", "league.toml", "data/key", "unnamed.txt", "cat/bot.toml"
    write(tmp_path, dict.fromkeys((*others, *rest), "") | {"ann.py": source})
    entrants = ANN, BOB, Entrant("cat", bot="cat"), Entrant("dan", bot="team/dan.py")
    assert seen(tmp_path, *entrants, file="league.toml") == {"ann.py", "helper.py", "weights.npz", "tables/one"}


def test_a_gathered_bot_gets_no_classmates_folder_or_archive(tmp_path):
    eve = 'import dee.main, common; NAMES = "dee/notes.txt", "zed.zip", "_table.csv", "common/table.csv"'
    shared = {"all/eve.py": eve, "all/_table.csv": "", "all/common/__init__.py": "", "all/common/table.csv": ""}
    write(tmp_path, shared | {"all/dee/main.py": "def decide(): ...", "all/dee/notes.txt": "", "all/zed.zip": ""})
    write(tmp_path, {"cup.toml": 'game = "merchants"\nentrants = "all/*"\nskip_broken = true'})
    tournament = read_tournament(tmp_path / "cup.toml")
    assert seen(tmp_path, *tournament.entrants[::-1], passed_over=tournament.passed_over) == set(shared)


def test_two_entrants_may_share_a_file_and_a_module(tmp_path):
    write(tmp_path, {"ann.py": "import common", "bob.py": "import common", "common.py": ""})
    assert seen(tmp_path, ANN, Entrant("twin", bot="ann.py:greed=1"), BOB) == {"ann.py", "common.py"}


def test_a_link_beside_a_file_brings_in_nothing_from_elsewhere(tmp_path):
    folder = tmp_path / "cup"
    write(tmp_path, {"diary": "", "papers/exam": "", "cup/bob.py": "", "cup/v2.npz": "", "cup/.env": ""})
    write(folder, {"ann.py": "import helper, rival\n'weights', 'latest.npz', 'settings'"})
    links = {"helper.py": "../diary", "rival.py": "bob.py", "weights": "../papers", "latest.npz": "v2.npz"}
    for name, target in (links | {"settings": ".env"}).items():
        (folder / name).symlink_to(target)
    assert seen(folder, ANN, BOB, root=tmp_path) == {"cup/ann.py", "cup/latest.npz", "cup/v2.npz"}


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_link_does_not_reach_a_cluster_as_a_copy_of_its_target(tmp_path, sandbox):
    folder = tmp_path / "cup"
    write(tmp_path, {"diary": "secret", "cup/bob.py": "secret", "cup/ann.py": "import rival"})
    write(folder, {"cat/bot.toml": manifest(["sh"]), "cat/v2": "mine"})
    for name, target in {"rival.py": "bob.py", "cat/diary": "../../diary", "cat/latest": "v2"}.items():
        (folder / name).symlink_to(target)
    tournament = cup(folder, ANN, BOB, Entrant("cat", bot="cat"), sandbox=sandbox)
    bundle = pack_files(tournament, frozenset().union(*(files_to_send(tournament, e) for e in tournament.entrants)))
    there = Path(unpack_files(bundle, tmp_path / "worker"))
    assert (there / "cat/latest").read_text() == "mine"
    assert [(there / name).exists() for name in ("rival.py", "cat/diary")] == [not sandbox] * 2


def test_a_file_in_the_home_folder_gets_no_folder_by_naming_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, {"ann.py": "'Documents', '.ssh/key'", "Documents/exam": "", ".ssh/key": ""})
    assert seen(tmp_path, ANN) == {"ann.py"}


def test_a_bot_toml_brings_in_nothing_by_its_command(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    command = [f"{tmp_path}/tools/bin/x", "../diary", f"{tmp_path}/diary", "backup"]
    write(tmp_path, {"ann/bot.toml": manifest(command), "diary": "", "tools/bin/x": "#!", "bin/backup": "#!/bin/sh"})
    assert seen(tmp_path, Entrant("ann", bot="ann")) == {"ann/bot.toml"}


def test_a_runtime_on_the_path_comes_without_the_rest_of_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}/lang/bin:{tmp_path}/unused/bin:{os.environ['PATH']}")
    runtime = {"lang/bin/lang": "#!/bin/sh", "lang/lib/core": ""}
    bot = {"ann/bot.toml": manifest(["./run"]), "ann/run": "#!/usr/bin/env lang\n"}
    write(tmp_path, runtime | bot | {"lang/credentials.toml": "", "unused/bin/other": "#!/bin/sh"})
    assert seen(tmp_path, Entrant("ann", bot="ann")) == {*runtime, *bot}


def test_a_checkout_shows_its_code_only(tmp_path):
    write(tmp_path, {"ann.py": ""})
    view, checkout = view_of(tmp_path, ANN), Path(__file__).parents[3]
    assert view.has(nightmarket.ai.__file__) and view.has(shutil.which("sh"))
    assert not any(map(view.has, (__file__, checkout / "README.md", checkout / "tournaments/cup.toml", "/etc/shadow")))


def test_a_big_folder_is_one_mount_unless_it_holds_what_is_not_the_bots(tmp_path, monkeypatch):
    monkeypatch.setattr(own_files, "MAX_MOUNTS", 55)
    write(tmp_path / "ann", {"bot.toml": manifest(["sh"])} | {f"file{n}": "" for n in range(60)})
    assert tmp_path / "ann" in view_of(tmp_path, Entrant("ann", bot="ann")).shown
    write(tmp_path / "ann", {".git/config": ""})
    with pytest.raises(BadInput, match="over 55 loose files"):
        view_of(tmp_path, Entrant("ann", bot="ann"))


def test_other_entrants_are_looked_at_once_and_their_folders_never(tmp_path, monkeypatch):
    names = [f"bot{n}" for n in range(20)]
    write(tmp_path, {f"{name}/bot.toml": manifest(["sh"]) for name in names})
    entrants, listed, named = [Entrant(name, bot=name) for name in names], [], []
    view_of(tmp_path, *entrants)
    scandir, named_paths = os.scandir, own_files.named_paths
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    monkeypatch.setattr(own_files, "named_paths", lambda *given: named.append(given[1]) or named_paths(*given))
    view_of(tmp_path, *reversed(entrants))
    assert [folder for folder in listed if tmp_path in Path(folder).parents] == [tmp_path / "bot19"]
    assert named == [entrants[19]]
