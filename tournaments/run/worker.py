"""The worker process that plays a tournament's games."""

import gc
import signal
import sys
from contextlib import closing

from nightmarket.ai.workers.worker import serve
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble, raise_limits
from nightmarket.tournaments.run.referee import Job, Referee
from nightmarket.tournaments.storage.results import GameResult


def _play(referee: Referee, job: Job) -> list[GameResult] | MachineTrouble:
    try:
        return referee.play(job)
    except MachineTrouble as trouble:
        return trouble


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    gc.set_threshold(20_000)  # above what a game's events take, which are freed at its end anyway
    raise_limits()
    with closing(Referee()) as referee:
        serve(lambda job, _: _play(referee, job))


if __name__ == "__main__":
    main()
