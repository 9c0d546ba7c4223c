import pytest

from nightmarket.tournaments.sandbox.availability import sandbox_problem

_PROBLEM = sandbox_problem()
needs_sandbox = pytest.mark.skipif(_PROBLEM is not None, reason=f"no sandbox: {_PROBLEM}")
