"""The benchmarks are too slow to run here, but a rename must not leave one unable to start."""

from importlib import import_module
from pathlib import Path

import pytest

SCRIPTS = sorted(path.stem for path in (Path(__file__).parents[1] / "benchmarks").glob("[a-z]*.py"))


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_benchmark_finds_all_that_it_imports(script):
    assert import_module(f"benchmarks.{script}").__doc__
