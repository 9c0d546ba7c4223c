"""A wheel, and an install from git, each work away from the checkout. tests/compiled has the compiled install."""

import json
import re
import sys
import zipfile

import pytest

from tests.installing import ROOT, copy_source, run
from tests.requirements import BUILD, DEPENDENCIES, PINS, lowest

LAYERS = ["games", "net", "ai", "tournaments", "tui"]


@pytest.fixture
def source(tmp_path):
    return copy_source(tmp_path / "source")


def test_only_the_compiler_that_is_tested_can_build():
    assert [str(each) for each in BUILD if each.name == "mypy"] == [f"mypy=={PINS['mypy']}"]


@pytest.mark.parametrize("requirement", DEPENDENCIES, ids=str)
def test_each_dependency_has_a_lowest_version_and_a_pin_that_it_allows(requirement):
    assert lowest(requirement) in requirement.specifier
    assert PINS[requirement.name] in requirement.specifier


def test_the_wheel_holds_every_file_and_none_that_an_earlier_build_left(source, tmp_path, monkeypatch):
    wanted = {
        name if name.startswith("nightmarket/") else f"nightmarket/{name}"
        for name in run("git", "ls-files", "nightmarket", *LAYERS, cwd=source).splitlines()
    }
    (source / "build/lib/nightmarket").mkdir(parents=True)
    (source / "build/lib/nightmarket/removed.py").touch()
    monkeypatch.setenv("NIGHTMARKET_COMPILE", "0")
    for folder, options in (("from-sdist", []), ("in-place", ["--wheel"])):
        run(sys.executable, "-m", "build", "--no-isolation", *options, "--outdir", tmp_path / folder, source)
        with zipfile.ZipFile(next((tmp_path / folder).glob("*.whl"))) as wheel:
            assert {name for name in wheel.namelist() if not re.search(r"\.dist-info/|/$", name)} == wanted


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
