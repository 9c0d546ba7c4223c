"""A wheel, and an install from git, each work away from the checkout."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ["games", "net", "ai", "tournaments", "tui"]
# The first deals of each shipped ladder. The intervals are wider than at its end, and must already be apart.
LADDER_DEALS = {"merchants": 35, "pawnshop": 50}


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=400, **options)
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


@pytest.mark.timeout(900)
def test_the_wheel_holds_every_file_and_its_compiled_engine_plays_by_the_rules(source, tmp_path, monkeypatch):
    wanted = {
        name if name.startswith("nightmarket/") else f"nightmarket/{name}"
        for name in run("git", "ls-files", "nightmarket", *LAYERS, cwd=source).splitlines()
    }
    monkeypatch.setenv("CFLAGS", "-g0")
    monkeypatch.setenv("MYPYC_OPT_LEVEL", "1")
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if not re.search(r"\.dist-info/|\.so$|/$", name)} == wanted
        wheel.extractall(tmp_path / "site")
    if shutil.which("cc") is None:
        pytest.skip("there is no C compiler, so only the plain engine can be tested")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert "(compiled)" in run(sys.executable, "-m", "nightmarket", "--version", cwd=tmp_path)
    shutil.copytree(source / "tests", tmp_path / "tests")
    suites = [f"tests/games/test_{name}.py" for name in ("samples", "conformance", "secrecy")]
    # A planted leak tests the suite, not the engine.
    options = ["-q", "-p", "no:asyncio", "-k", "not planted"]
    assert " passed" in run(sys.executable, "-m", "pytest", *options, *suites, cwd=tmp_path)
    for game, deals in LADDER_DEALS.items():
        shipped, path = (source / f"examples/ladder-{game}.toml").read_text(), tmp_path / f"{game}.toml"
        assert tomllib.loads(shipped)["deals"] >= deals
        path.write_text(re.sub(r"(?m)^deals = \d+", f"deals = {deals}", shipped))
        ladder = ["tournament", "run", path, "--json"]
        rows = json.loads(run(sys.executable, "-m", "nightmarket", *ladder, cwd=tmp_path))["standings"]
        assert [row["name"] for row in rows] == ["expert", "steady", "random"]
        assert all(better["low"] > worse["high"] for better, worse in pairwise(rows))


def test_an_install_from_git_runs_elsewhere_even_with_no_compiler(source, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", str(tmp_path / "no-such-compiler"))
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    run(*pip, "--target", site, f"git+{source.as_uri()}")
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = "import nightmarket.tui.apps.launch as tui; print(tui.__file__)"
    assert run(sys.executable, "-c", where, cwd=tmp_path).startswith(str(site))
    assert "(plain Python)" in run(site / "bin/nightmarket", "--version", cwd=tmp_path)
    record = ROOT / "tests/records/merchants-long.json"
    printed = run(site / "bin/nightmarket", "replay", "--json", record, cwd=tmp_path)
    assert json.loads(printed) == json.loads(record.read_text())["expect"]
