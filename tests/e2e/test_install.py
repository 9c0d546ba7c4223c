"""A wheel, and an install from git, each work away from the checkout."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ["games", "net", "ai", "tournaments", "tui"]


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=150, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The project's files as a repository of their own, without the links and builds of this checkout."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@", "commit", "-m", "."]):
        run("git", *command, cwd=folder)
    return folder


def test_the_wheel_holds_every_module_and_data_file(source, tmp_path):
    wanted = {
        name if name.startswith("nightmarket/") else f"nightmarket/{name}"
        for name in run("git", "ls-files", "nightmarket", *LAYERS, cwd=source).splitlines()
    }
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == wanted


def test_an_install_from_git_runs_elsewhere(source, tmp_path, monkeypatch):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    run(*pip, "--target", site, f"git+{source.as_uri()}")
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = "import nightmarket.tui.launch as tui; print(tui.__file__)"
    assert run(sys.executable, "-c", where, cwd=tmp_path).startswith(str(site))
    record = ROOT / "tests/records/merchants-long.json"
    printed = run(site / "bin/nightmarket", "replay", "--json", record, cwd=tmp_path)
    assert json.loads(printed) == json.loads(record.read_text())["expect"]
