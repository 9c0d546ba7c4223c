"""Drawing an entrant's games at random, and having them judged on every core."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from time import monotonic

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.run.pools import ThreadedPool, cores
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.logs import find_entrant
from nightmarket.tournaments.tools.review.habits import JudgedGame
from nightmarket.tournaments.tools.review.worker import ReviewJob, ReviewProcess

DEFAULT_GAMES = 100
DEFAULT_SECONDS = 30


class ReviewSample:
    """Games are drawn whatever their result, and judged in that order, so the first few are a fair sample too."""

    def __init__(self, database: Path, entrant: str, games: int | None = None) -> None:
        """Without `games`, the clock also limits it."""
        self._seconds = DEFAULT_SECONDS if games is None else None
        self.judged: list[JudgedGame] = []
        self.played = self.forfeited = self.damaged = 0
        self.ran_out_of_time = False
        rng, found = Random(0), []
        with open_to_read(database) as store:
            tournament = store.tournament()
            number = find_entrant(tournament, entrant)
            self.name, self.setup = tournament.entrant(number).name, tournament.setup()
            for key, seats in store.outcomes():
                if own := [index for index, seat in enumerate(seats) if seat.entrant == number]:
                    self.played += 1
                    if seats[seat := rng.choice(own)].forfeit:  # the fill bot may have several seats
                        self.forfeited += 1
                    else:
                        found.append((key, seat))
            self.damaged = store.damaged
        if not self.played:
            raise BadInput(f"{self.name} has played no game yet, so there is nothing to review")
        if not found:
            raise BadInput(
                f"{self.name} forfeited every game that it played, so there is nothing to review; "
                "`nightmarket tournament logs` says why"
            )
        rng.shuffle(found)
        self.jobs = [ReviewJob(database.absolute(), *each) for each in found[: games or DEFAULT_GAMES]]

    def judge(self, workers: int | None, on_game: Callable[[], None]) -> None:
        """Raises `WorkerDied`. After that or an interruption, `judged` has the games so far."""
        began, jobs = monotonic(), iter(self.jobs)
        with closing(ThreadedPool(workers or cores(), ReviewProcess)) as pool:
            # Enough are queued that one long game keeps no core waiting.
            waiting = deque(map(pool.submit, islice(jobs, 8 * pool.size)))
            while waiting:
                left = None if self._seconds is None or not self.judged else began + self._seconds - monotonic()
                try:
                    game = waiting.popleft().result(left)
                except TimeoutError:
                    self.ran_out_of_time = True
                    return
                waiting.extend(map(pool.submit, islice(jobs, 1)))
                if game is None:
                    self.damaged += 1
                else:
                    self.judged.append(game)
                on_game()
