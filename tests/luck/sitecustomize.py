"""Seeds what Night Market takes from `secrets`: deals, seats, bots' names and their seeds.

Python loads this file by itself in each process that a test starts, since `tests.plugin` puts it on PYTHONPATH.
"""

import os
import secrets
from random import Random

VARIABLE = "TESTS_LUCK"


def fix_luck(seed, replace):
    # A stream for each purpose, so that the order in which they are drawn on changes nothing.
    deals, seats, names, seeds = (Random(f"{seed} {stream}") for stream in range(4))
    replace(secrets, "token_hex", lambda nbytes=32: deals.randbytes(nbytes).hex())
    replace(secrets, "SystemRandom", lambda: seats)
    replace(secrets, "choice", names.choice)
    replace(secrets, "randbits", seeds.getrandbits)


if __name__ == "sitecustomize" and VARIABLE in os.environ:
    fix_luck(os.environ[VARIABLE], setattr)
