import os
import signal

import pytest
from hypothesis import settings

from nightmarket.tui.i18n.language import speak

pytest_plugins = ["tests.plugin", "tests.plugins"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _private_machine(tmp_path, monkeypatch):
    """No test sees the user's data or settings, or listens beyond loopback."""
    for name in list(os.environ):
        if name.startswith(("NIGHTMARKET_", "TEXTUAL", "LC_", "LANG")) or name in (
            "NO_COLOR",
            "FORCE_COLOR",
            "COLORTERM",
            "SSH_AUTH_SOCK",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NIGHTMARKET_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("NIGHTMARKET_BIND", "127.0.0.1")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    speak("en")


@pytest.fixture(autouse=True, scope="session")
def interrupts_reach_children():
    """A script's background job ignores these, and so would every program that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
