"""A full disk leaves whole files or none."""

import os
import resource
import shutil
import signal
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest

from nightmarket.ai.bots.starters.writing import write_starter
from nightmarket.cli import pack
from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole
from nightmarket.tournaments.report import export, files
from nightmarket.tui.preferences.file import write_settings
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.menu.record_files import save_record
from nightmarket.tui.screens.tournaments.files import write_file

SAMPLES = Path(__file__).parents[2] / "samples/759d457"


@contextmanager
def full_disk(room=20):
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


WRITERS = {
    "pack new": lambda folder: pack.new("merchants", folder / "mine.toml"),
    "bot new": lambda folder: write_starter(folder / "mine.py", ["merchants"]),
    "record": lambda folder: save_record(folder, "merchants", {"moves": ["0 pass"] * 9}, datetime.now()),
    "settings": lambda folder: write_settings(folder, Preferences()),
    "tournament form": lambda folder: write_file(
        folder, {"name": "cup", "game": "merchants"}, [{"name": name, "bot": "random"} for name in "abc"]
    ),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_nothing_is_left_and_the_next_try_works(tmp_path, write):
    (folder := tmp_path / "own").mkdir()
    with pytest.raises((BadInput, OSError), match="File too large"), full_disk():
        write(folder)
    assert os.listdir(folder) == []
    write(folder)
    assert min(path.stat().st_size for path in folder.iterdir()) > 20


@pytest.fixture
def database(tmp_path):
    (tmp_path / "out").mkdir()
    return Path(shutil.copy(min((SAMPLES / "tournaments").glob("*.db")), tmp_path))


def fill_disk_after(monkeypatch, module, name):
    """SQLite needs room even to read, so the disk fills once that call has returned."""
    real = getattr(module, name)

    def fill(*arguments):
        result = real(*arguments)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
        return result

    monkeypatch.setattr(module, name, fill)


@pytest.mark.parametrize("last_step", ["render_page", "standings_csv"])
def test_an_earlier_report_stays_whole(database, tmp_path, monkeypatch, last_step):
    out = tmp_path / "out"
    _, sheet = files.write_report(database, out, out)
    before = sorted(out.iterdir()), sheet.read_bytes()
    fill_disk_after(monkeypatch, files, last_step)
    with pytest.raises(BadInput, match="File too large"), full_disk(room=10**9):
        files.write_report(database, out, out)
    assert (sorted(out.iterdir()), sheet.read_bytes()) == before
    assert sheet.with_suffix(".html").read_text().rstrip().endswith("</html>")


def test_an_export_leaves_no_part_of_a_record(database, tmp_path, monkeypatch):
    fill_disk_after(monkeypatch, export, "lexists")
    with pytest.raises(BadInput, match="File too large"), full_disk(room=10**9):
        export.export_records(database, tmp_path / "out")
    assert os.listdir(tmp_path / "out") == []


def test_a_link_a_mode_and_a_taken_name_are_kept(tmp_path):
    file, link = tmp_path / ("n" * 255), tmp_path / "link"
    file.touch(0o640)
    link.symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o640)
    with pytest.raises(FileExistsError):
        write_whole(link, b"newer", replace=False)
    assert file.read_bytes() == b"new" and len(os.listdir(tmp_path)) == 2
    write_whole(file, b"secret", private=True)
    assert file.stat().st_mode & 0o777 == 0o600
