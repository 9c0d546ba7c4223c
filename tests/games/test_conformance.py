"""The built-in games pass the conformance suite, with every number of seats and every choice of variants."""

import pytest

from nightmarket.games.conformance.suite import CHECKS
from tests.games.suite import every_table, trial_of


@every_table
@pytest.mark.parametrize("check", CHECKS.values(), ids=lambda check: check.__name__)
def test_conformance(setup, check):
    trial = trial_of(setup)
    try:
        check(trial)
    except Exception as error:
        error.add_note(f"With {trial.where()}")
        raise
