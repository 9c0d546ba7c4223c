"""The worker process that plays a tournament's games."""

import gc
import signal
import sys
from contextlib import closing

from nightmarket.ai.workers.worker import serve
from nightmarket.tournaments.run.referee import Referee


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    gc.set_threshold(20_000)  # above what a game's events take, which are freed at its end anyway
    with closing(Referee()) as referee:
        serve(lambda job, _: referee.play(job))


if __name__ == "__main__":
    main()
