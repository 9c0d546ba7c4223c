"""A worker process: pickled jobs on standard input, their results on standard output."""

import gc
import pickle
import signal
import sys
from contextlib import closing, suppress

from nightmarket.tournaments.run.referee import Referee


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    gc.set_threshold(20_000)  # above what a game's events take, which are freed at its end anyway
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    with closing(Referee()) as referee, suppress(EOFError):
        while True:
            pickle.dump(referee.play(pickle.load(sys.stdin.buffer)), results)
            results.flush()


if __name__ == "__main__":
    main()
