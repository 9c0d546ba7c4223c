import pytest

from tests.net.conftest import venue
from tests.tui.driving import AutoTable, IdleTable

__all__ = ["venue"]


@pytest.fixture
def auto_table(monkeypatch):
    monkeypatch.setattr("nightmarket.tui.apps.host_session.HostSession.make_table", AutoTable)


@pytest.fixture
def idle_table(monkeypatch):
    monkeypatch.setattr("nightmarket.tui.apps.host_session.HostSession.make_table", IdleTable)
