"""The worker process that unpacks, checks and reads for members, so that the host's loop does none of it."""

from __future__ import annotations

from collections.abc import Callable
from traceback import format_exc

from nightmarket.ai.workers.worker import lower_priority, serve
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.reasons import english


def _do(job: Callable[[], object]) -> object:
    try:
        return job()
    except BadInput as error:
        return BadInput(english(str(error)))
    except Exception:
        return RuntimeError(format_exc())


if __name__ == "__main__":
    lower_priority()
    serve(lambda job, _: _do(job))
