"""Makes a run repeatable and short: each test gets the same deals every time, and the longest test starts first."""

import gc
import os
from pathlib import Path

import pytest

from tests.luck import sitecustomize as luck

LONGEST = "tests/e2e/test_install.py"


def pytest_addoption(parser):
    parser.addoption("--luck", default="", help="any word; each gives the hosts in the tests other deals and seats")


def pytest_configure():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin in each process that imports NumPy


@pytest.fixture(autouse=True)
def _fixed_luck(request, monkeypatch):
    seed = f"{request.config.getoption('luck')} {request.node.nodeid:.200}"
    luck.fix_luck(seed, monkeypatch.setattr)
    monkeypatch.setenv(luck.VARIABLE, seed)
    monkeypatch.setenv("PYTHONPATH", str(Path(luck.__file__).parent), prepend=os.pathsep)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all the imported modules, and stall a test's clocks
