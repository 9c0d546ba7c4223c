"""The review of one seat: getting it, and showing it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.ai.review import MISTAKES, Mistake, Review
from nightmarket.ai.reviewer import Reviewer, ReviewFailed
from nightmarket.tui.canvas import HEAVY, Canvas, wrap
from nightmarket.tui.language import _, ngettext
from nightmarket.tui.replay.reel import Reel

REVIEWER = Reviewer()  # one for the whole interface, which bounds what a visitor can ask of a host
MISTAKE_KEY = "mistake "  # and its index, as a spot's key
_WIDEST = 110


class Verdict(NamedTuple):
    """A mistake, in words."""

    cost: str
    played: str
    better: str


class Critique:
    def __init__(self, reel: Reel, seat: int) -> None:
        self.seat = seat
        self.share = 0.0
        self.review: Review | None = None
        self.failed = False
        self.chosen = 0
        self.steps: dict[int, Mistake] = {}  # the costliest first
        self._reel = reel

    @property
    def is_running(self) -> bool:
        return self.review is None and not self.failed

    async def run(self, changed: Callable[[], None]) -> None:
        def advance(share: float) -> None:
            self.share = share
            changed()

        try:
            self.review = await REVIEWER.review(self._reel.record, self.seat, advance)
            self.steps = {self._reel.step_of(mistake.seen): mistake for mistake in self.review.mistakes}
        except ReviewFailed:
            pass
        finally:
            self.failed = self.review is None
        changed()

    def verdict(self, mistake: Mistake) -> Verdict:
        reel = self._reel
        before, after = round(100 * (mistake.chance + mistake.cost)), round(100 * mistake.chance)
        cost = _("the chance of winning fell from about {before}% to {after}%").format(before=before, after=after)
        played = reel.hindsight.name_moves(mistake.view, mistake.played)
        better = reel.board.advice(mistake.view, mistake.better)
        return Verdict(cost, _("Played: {moves}.").format(moves=played), _("Better: {advice}").format(advice=better))

    def summary(self) -> str:
        if self.review is None:
            return _("The review stopped early. Press r to try again.") if self.failed else ""
        judged, found = self.review.judged, len(self.review.mistakes)
        if not judged:
            return _("This seat had no decision to make.")
        if not found:
            text = ngettext("No clear mistake in {count} decision.", "No clear mistake in {count} decisions.", judged)
        elif found < MISTAKES:
            text = ngettext(
                "Only {found} clear mistake. Decisions judged: {count}.",
                "Only {found} clear mistakes. Decisions judged: {count}.",
                found,
            )
        else:
            text = _("The three costliest of {count} decisions.")
        skipped = _("The game is so long that {count} more were skipped.").format(count=self.review.skipped)
        return text.format(count=judged, found=found) + f" {skipped}" * bool(self.review.skipped)

    def draw(self, canvas: Canvas, area: Region) -> None:
        reel, width = self._reel, min(area.width, _WIDEST)
        height = min(area.height, 6 * len(self.steps) + 3) if self.steps else 9
        sheet = Region(area.x + (area.width - width) // 2, area.y + (area.height - height) // 2, width, height)
        title = _("Review: {name}").format(name=reel.board.who(self.seat))
        inside = canvas.box(sheet, "gold on felt", HEAVY, title, "bold gold on felt").shrink((0, 1, 0, 1))
        canvas.spot(sheet)
        if self.steps:
            self._draw_mistakes(canvas, inside)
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

    def _draw_mistakes(self, canvas: Canvas, inside: Region) -> None:
        each = min(6, inside.height // len(self.steps))
        top = inside.y + (inside.height > each * len(self.steps))
        for index, (step, mistake) in enumerate(self.steps.items()):
            at, verdict = Region(inside.x, top + index * each, inside.width, each), self.verdict(mistake)
            is_chosen = index == self.chosen
            pen = "bold night on gold" if is_chosen else "bold plain on raised"
            canvas.fill(Region(at.x, at.y, at.width, 1), pen)
            heading = _("Turn {turn}: {cost}").format(turn=self._reel.steps[step].turn, cost=verdict.cost)
            canvas.text(at.x, at.y, f"{'▶' if is_chosen else ' '} {index + 1}  {heading}", pen, at.width)
            noise = f"±{max(1, round(100 * mistake.margin))} "
            canvas.text(at.right - cell_len(noise), at.y, noise, pen.removeprefix("bold "))
            body = at.shrink((1, 0, 0, 5))
            rows = min(2, len(wrap(verdict.played, body.width)))
            canvas.paragraph(Region(body.x, body.y, body.width, rows), verdict.played, "bad")
            canvas.paragraph(body.shrink((rows, 0, 0, 0)), verdict.better, "good")
            canvas.spot(at, f"{MISTAKE_KEY}{index}")
