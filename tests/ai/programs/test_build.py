"""The compiler here is a shell script. tests/starters has the real ones."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from nightmarket.ai.bots.registry import find_bot_folder
from nightmarket.ai.programs import build
from nightmarket.ai.programs.build import Build, BuildFailed
from nightmarket.games.errors import BadInput

COPY = 'echo >> ../runs; cp source "$0/bot"'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/source").write_text("first")
    return tmp_path / "bot"


def built(folder, script=COPY, stop=None):
    return Path(Build(folder, ["sh", "-c", script, "{build}"], stop).ready(["{build}/bot"])[0])


def runs(folder):
    return len((folder / "../runs").read_text())


def test_workers_share_one_build_and_the_folder_is_untouched(folder):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: built(folder).read_text(), range(6))) == ["first"] * 6
    assert runs(folder) == 1
    assert [file.name for file in folder.iterdir()] == ["source"]


def test_an_edit_is_built_even_with_the_same_size_and_time(folder):
    first, before = built(folder), (folder / "source").stat()
    (folder / "source").write_text("other")
    os.utime(folder / "source", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (built(folder).read_text(), first.read_text()) == ("other", "first")


def test_a_log_or_a_database_is_no_reason_to_build(folder):
    built(folder)
    for name in ("bot.log", "cup.db", "cup.db-wal"):
        (folder / name).touch()
    built(folder)
    assert runs(folder) == 1


def test_a_failure_shows_the_first_error_as_plain_text_and_is_tried_again(folder):
    for _ in range(2):
        with pytest.raises(BuildFailed, match="'sh' exited with status 3") as failed:
            built(folder, r"echo >> ../runs; printf 'line 1: \033[2Jwrong\n' >&2; seq 5000; exit 3")
    first, *_, last = failed.value.output.splitlines()
    assert first.startswith("line 1: ") and "\x1b" not in first and last.startswith("[the rest is in ")
    assert runs(folder) == 2


def test_a_missing_compiler_is_named(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(BuildFailed, match=r"cannot run 'g\+\+': it is not installed.*apt install g\+\+"):
        Build(folder, ["g++", "{build}"]).ready(["{build}/bot"])


def test_an_endless_build_is_stopped(folder, monkeypatch):
    (stop := Event()).set()
    with pytest.raises(InterruptedError):
        built(folder, "sleep 100", stop)
    monkeypatch.setattr(build, "BUILD_SECONDS", 0)
    with pytest.raises(BuildFailed, match="took over"):
        built(folder, "sleep 100")


def test_a_cache_that_cannot_be_written_is_named(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "source"))
    with pytest.raises(BuildFailed, match="set XDG_CACHE_HOME"):
        built(folder)


def test_unused_builds_are_removed_and_a_removed_one_is_made_again(folder):
    old = built(folder)
    os.utime(old.parents[1], (0, 0))
    (folder / "source").write_text("second")
    bot = Build(folder, ["sh", "-c", COPY, "{build}"])
    new = Path(bot.ready(["{build}/bot"])[0])
    assert new.exists() and not old.exists()
    shutil.rmtree(new.parents[1])
    assert Path(bot.ready(["{build}/bot"])[0]).read_text() == "second"


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ('build = ["make"]\ncommand = ["./bot"]', "it must write to {build}"),
        ('command = ["{build}/bot"]', "it needs a build"),
        ('build = "make"\ncommand = ["./bot"]', "must list a program"),
        ('build = ["make", "{build}"]\nbot = "main.py"', "only a command has it"),
    ],
)
def test_a_build_that_cannot_work_is_refused(folder, manifest, words):
    (folder / "main.py").touch()
    (folder / "bot.toml").write_text(manifest)
    with pytest.raises(BadInput, match=words):
        find_bot_folder(str(folder))
