"""The review of one seat: getting it, and showing it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.ai.search.review import MOST_MISTAKES, Mistake, Review
from nightmarket.ai.workers.reviewer import Reviewer
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import HEAVY, Canvas, clip, wrap

REVIEWER = Reviewer()  # one for the whole interface, which bounds what a visitor can ask of a host
MISTAKE_KEY = "mistake "  # and its index, as a spot's key
_WIDEST, _INDENT = 110, 5


class MistakeText(NamedTuple):
    """A mistake, in words."""

    played: str
    better: str


class SeatReview:
    def __init__(self, timeline: ReplayTimeline, seat: int) -> None:
        self.seat = seat
        self.share = 0.0
        self.review: Review | None = None
        self.failed = False
        self.is_waiting = False  # for other visitors' reviews
        self.chosen = 0
        self.steps: dict[int, Mistake] = {}  # the costliest first
        self._timeline = timeline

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
            self.review = await REVIEWER.review(self._timeline.record, self.seat, advance, wait)
            self.steps = {self._timeline.step_of(mistake.seen): mistake for mistake in self.review.mistakes}
        except WorkerDied:
            pass
        finally:
            self.failed = self.review is None
        changed()

    def verdict(self, mistake: Mistake) -> MistakeText:
        timeline = self._timeline
        played = timeline.replay_adapter.name_moves(mistake.view, mistake.played)
        better = timeline.board.advice(mistake.view, mistake.better)
        return MistakeText(_("Played: {moves}.").format(moves=played), _("Better: {advice}").format(advice=better))

    def summary(self) -> str:
        if self.review is None:
            return _("The review stopped early. Press r to try again.") if self.failed else ""
        judged, found = self.review.judged, len(self.review.mistakes)
        if not judged:
            return _("This seat had no decision to make.")
        if not found:
            text = ngettext("No clear mistake in {count} decision.", "No clear mistake in {count} decisions.", judged)
        elif found < MOST_MISTAKES:
            text = ngettext(
                "Only {found} clear mistake. Decisions judged: {count}.",
                "Only {found} clear mistakes. Decisions judged: {count}.",
                found,
            )
        else:
            text = _("The three costliest of {count} decisions.")
        skipped = _("The game is so long that {count} more were skipped.").format(count=self.review.skipped)
        return sentences(text.format(count=judged, found=found), skipped if self.review.skipped else "")

    def draw(self, canvas: Canvas, area: Region) -> None:
        timeline, width = self._timeline, min(area.width, _WIDEST)
        entries = [self._entry(mistake, width - 4 - _INDENT) for mistake in self.steps.values()]
        height = min(area.height, sum(len(entry) + 2 for entry in entries) + 3) if entries else 9
        sheet = Region(area.x + (area.width - width) // 2, area.y + (area.height - height) // 2, width, height)
        title = _("Review: {name}").format(name=timeline.board.who(self.seat))
        title = _("Your review") if self.seat == timeline.seat else title
        inside = canvas.box(sheet, "gold on felt", HEAVY, title, "bold gold on felt").shrink((0, 1, 0, 1))
        canvas.spot(sheet)
        if self.steps:
            self._draw_mistakes(canvas, inside, entries)
        elif self.is_running and self.is_waiting:
            text = _("The host is busy with other reviews. Yours will start by itself.")
            canvas.paragraph(inside.shrink((2, 2, 0, 2)), text, "plain", centred=True)
        elif self.is_running:
            canvas.centre(inside, 2, _("The strongest bot is playing each decision out…"))
            bar = Region(inside.x + 6, inside.y + 4, inside.width - 17, 1)
            canvas.fill(bar, "outline", "─")
            canvas.text(bar.x, bar.y, "━" * int(self.share * bar.width), "gold")
            canvas.text(bar.right + 1, bar.y, f"{self.share:.0%}", "bold gold")
        else:
            canvas.paragraph(inside.shrink((2, 2, 0, 2)), self.summary(), "bold plain", centred=True)
            if self.review is not None and self.review.judged:
                text = _("Whatever it would have done instead came out too close to call.")
                canvas.paragraph(inside.shrink((4, 2, 0, 2)), text, "quiet", centred=True)

    def _entry(self, mistake: Mistake, width: int) -> list[tuple[str, str]]:
        """The rows under a heading, with their pens. Three entries always fit a board's place."""
        verdict = self.verdict(mistake)
        played = [(line, "bad") for line in _at_most(2, verdict.played, width)]
        return played + [(line, "good") for line in _at_most(5 - len(played), verdict.better, width)]

    def _draw_mistakes(self, canvas: Canvas, inside: Region, entries: list[list[tuple[str, str]]]) -> None:
        spare = inside.height - sum(len(entry) + 1 for entry in entries)
        y = inside.y + (spare > len(entries) - 1)
        for index, ((step, mistake), entry) in enumerate(zip(self.steps.items(), entries, strict=True)):
            is_chosen = index == self.chosen
            pen = "bold night on gold" if is_chosen else "bold plain on raised"
            canvas.fill(Region(inside.x, y, inside.width, 1), pen)
            text = _("Turn {turn}: the chance of winning fell from about {before}% to {after}%")
            before, after = round(100 * (mistake.chance + mistake.cost)), round(100 * mistake.chance)
            heading = text.format(turn=self._timeline.steps[step].turn, before=before, after=after)
            canvas.text(inside.x, y, f"{'▶' if is_chosen else ' '} {index + 1}  {heading}", pen, inside.width)
            noise = f"±{max(1, round(100 * mistake.margin))} "
            canvas.text(inside.right - cell_len(noise), y, noise, pen.removeprefix("bold "))
            for row, (line, ink) in enumerate(entry, y + 1):
                canvas.text(inside.x + _INDENT, row, line, ink)
            canvas.spot(Region(inside.x, y, inside.width, len(entry) + 1), f"{MISTAKE_KEY}{index}")
            y += len(entry) + 1 + (spare >= len(entries) - 1)


def mistakes_on_view(seat_review: SeatReview | None, replay_board: ReplayBoard) -> list[int]:
    """The steps at which the seat on view went wrong, if it has been reviewed."""
    return (
        list(seat_review.steps) if seat_review is not None and seat_review.seat == replay_board.viewpoint.seat else []
    )


def _at_most(rows: int, text: str, width: int) -> list[str]:
    lines = wrap(text, width)
    return [*lines[: rows - 1], clip(" ".join(lines[rows - 1 :]), width)][: len(lines)]
