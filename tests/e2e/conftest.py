from contextlib import ExitStack, closing

import pytest

from tests.e2e.programs import HostProcess, Terminal


@pytest.fixture
def started(monkeypatch):
    """Ends whatever a test has started."""
    monkeypatch.setenv("NIGHTMARKET_PACE", "0")
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def terminal(started):
    return lambda *args, **options: started.enter_context(closing(Terminal(*args, **options)))


@pytest.fixture
def host_process(started):
    return lambda *options: started.enter_context(closing(HostProcess(*options)))
