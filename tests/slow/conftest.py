from tests.e2e.conftest import host_process, started, terminal

__all__ = ["host_process", "started", "terminal"]
