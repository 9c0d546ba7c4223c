"""The review of one seat: getting it, and moving about in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from nightmarket.ai.coach.findings import Mistake, Review
from nightmarket.ai.workers.reviewer import Reviewer
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.timeline import ReplayTimeline

REVIEWER = Reviewer()  # one for the whole interface, which bounds what a visitor can ask of a host
ENTRY_KEY = "entry "  # and its index, as a spot's key
TRY_KEY = "t"


class ReviewEntry(NamedTuple):
    kind: Literal["mistake", "luck", "habit"]
    steps: list[int]  # the positions that it tells of


class SeatReview:
    def __init__(self, timeline: ReplayTimeline, seat: int) -> None:
        self.timeline = timeline
        self.seat = seat
        self.share = 0.0
        self.review: Review | None = None
        self.failed = False
        self.is_waiting = False  # for other visitors' reviews
        self.steps: dict[int, Mistake] = {}  # the costliest first
        self.entries: list[ReviewEntry] = []
        self.chosen = 0
        self._tries = 0  # at the chosen entry

    @property
    def is_running(self) -> bool:
        return self.review is None and not self.failed

    async def run(self, changed: Callable[[], None]) -> None:
        def advance(share: float) -> None:
            self.share = share
            changed()

        def wait(is_waiting: bool) -> None:
            self.is_waiting = is_waiting
            changed()

        try:
            self.take(await REVIEWER.review(self.timeline.record, self.seat, advance, wait))
        except WorkerDied:
            pass
        finally:
            self.failed = self.review is None
        changed()

    def take(self, review: Review) -> None:
        step_of, luck = self.timeline.step_of, review.luck
        self.review = review
        self.steps = {step_of(mistake.seen): mistake for mistake in reversed(review.mistakes)}
        self.entries = [ReviewEntry("mistake", [step_of(mistake.seen)]) for mistake in review.mistakes]
        if luck.draws is not None or luck.dice or luck.worst:
            self.entries.append(ReviewEntry("luck", [step_of(luck.worst.seen)] if luck.worst else []))
        if habit := review.worst_habit():
            self.entries.append(ReviewEntry("habit", sorted(step_of(mistake.seen) for mistake in habit)))

    def choose(self, index: int) -> None:
        if (index := index % len(self.entries)) != self.chosen:
            self.chosen, self._tries = index, 0

    def chosen_step(self) -> int | None:
        """A habit's positions come one after another, as each is tried."""
        steps = self.entries[self.chosen].steps if self.entries else []
        return steps[self._tries % len(steps)] if steps else None

    def note_try(self) -> None:
        self._tries += 1


def mistakes_on_view(seat_review: SeatReview | None, replay_board: ReplayBoard) -> list[int]:
    """The steps at which the seat on view went wrong, if it has been reviewed."""
    return (
        list(seat_review.steps) if seat_review is not None and seat_review.seat == replay_board.viewpoint.seat else []
    )
