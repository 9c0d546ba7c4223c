"""A review, in words and on the screen: the mistakes, then the luck, then the habit that cost most."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.ai.coach.findings import Luck, Mistake, Review
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import listed, sentences
from nightmarket.tui.screens.replay.review import ENTRY_KEY, SeatReview
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import HEAVY, Canvas, clip, wrap

EVEN_LUCK = 3  # points of the chance of winning
_WIDEST, _INDENT = 110, 3


class MistakeText(NamedTuple):
    played: str
    better: str
    reasons: list[str]
    came_off: str


class _Section(NamedTuple):
    heading: str
    note: str  # at the heading's right
    paragraphs: list[tuple[str, str]]  # with their pens

    @property
    def has_text(self) -> bool:
        return any(text for text, _pen in self.paragraphs)


def mistake_text(timeline: ReplayTimeline, mistake: Mistake) -> MistakeText:
    adapter, text = timeline.replay_adapter, timeline.replay_adapter.review_text()
    played, better = (adapter.name_moves(mistake.view, moves) for moves in (mistake.played, mistake.better))
    came_off = text.sentence(mistake.came_off) if mistake.came_off else ""
    return MistakeText(
        _("Played: {moves}.").format(moves=played),
        _("Better: {moves}.").format(moves=better),
        list(filter(None, map(text.sentence, mistake.reasons))),
        came_off and sentences(_("You got away with it."), came_off),
    )


def summary(seat_review: SeatReview) -> str:
    review = seat_review.review
    if review is None:
        return _("The review stopped early. Press r to try again.") if seat_review.failed else ""
    judged, found = review.judged, len(review.mistakes)
    if not judged:
        return _("This seat had no decision to make.")
    if found:
        text = ngettext(
            "{found} clear mistake. Decisions judged: {count}.",
            "The {found} costliest mistakes. Decisions judged: {count}.",
            found,
        )
    else:
        text = ngettext("No clear mistake in {count} decision.", "No clear mistake in {count} decisions.", judged)
    skipped = _("{count} more were skipped.").format(count=review.skipped)
    return sentences(text.format(count=judged, found=found), skipped if review.skipped else "")


class ReviewSheet:
    def __init__(self, seat_review: SeatReview) -> None:
        self._seat_review = seat_review
        self._timeline = seat_review.timeline
        self._text = self._timeline.replay_adapter.review_text()

    def draw(self, canvas: Canvas, area: Region) -> None:
        seat_review, width = self._seat_review, min(area.width, _WIDEST)
        review = seat_review.review
        sections = self._sections(review) if review else []
        bodies = self._bodies(sections, width - 4 - _INDENT, area.height - 2 - len(sections))
        lead = [summary(seat_review), ""] if sections and not seat_review.steps else []
        rows = len(lead) + len(sections) + sum(map(len, bodies))
        gap = int(rows + len(sections) - 1 <= area.height - 2)
        height = min(area.height, rows + gap * (len(sections) - 1) + 2) if sections else 9
        if any(section.has_text and not body for section, body in zip(sections, bodies, strict=True)):
            height, gap = area.height, 0  # so that it keeps still while its entries open and close
        sheet = Region(area.x + (area.width - width) // 2, area.y + (area.height - height) // 2, width, height)
        title = _("Review: {name}").format(name=self._timeline.board.who(seat_review.seat))
        title = _("Your review") if seat_review.seat == self._timeline.seat else title
        inside = canvas.box(sheet, "gold on felt", HEAVY, title, "bold gold on felt").shrink((0, 1, 0, 1))
        canvas.spot(sheet)
        if not sections:
            self._draw_notice(canvas, inside)
            return
        for row, line in enumerate(lead):
            canvas.centre(inside, row, line, "bold good")
        y = inside.y + len(lead)
        for index, (section, body) in enumerate(zip(sections, bodies, strict=True)):
            self._draw_section(canvas, Region(inside.x, y, inside.width, len(body) + 1), index, section, body)
            y += len(body) + 1 + gap

    def _draw_notice(self, canvas: Canvas, inside: Region) -> None:
        seat_review = self._seat_review
        if not seat_review.is_running:
            canvas.paragraph(inside.shrink((2, 2, 0, 2)), summary(seat_review), "bold plain", centred=True)
        elif seat_review.is_waiting:
            text = _("The host is busy with other reviews. Yours will start by itself.")
            canvas.paragraph(inside.shrink((2, 2, 0, 2)), text, "plain", centred=True)
        else:
            canvas.centre(inside, 2, _("The strongest bot is playing each decision out…"))
            bar = Region(inside.x + 6, inside.y + 4, inside.width - 17, 1)
            canvas.fill(bar, "outline", "─")
            canvas.text(bar.x, bar.y, "━" * int(seat_review.share * bar.width), "gold")
            canvas.text(bar.right + 1, bar.y, f"{seat_review.share:.0%}", "bold gold")

    def _draw_section(
        self, canvas: Canvas, area: Region, index: int, section: _Section, body: list[tuple[str, str]]
    ) -> None:
        is_chosen = index == self._seat_review.chosen
        pen = "bold night on gold" if is_chosen else "bold plain on raised"
        canvas.fill(Region(area.x, area.y, area.width, 1), pen)
        room = area.width - cell_len(section.note) - 2
        canvas.text(area.x, area.y, f"{'▶' if is_chosen else ' '} {index + 1} {section.heading}", pen, room)
        canvas.text(area.x + room + 1, area.y, section.note, pen.removeprefix("bold "))
        for y, (line, ink) in enumerate(body, area.y + 1):
            canvas.text(area.x + _INDENT, y, line, ink)
        canvas.spot(area, f"{ENTRY_KEY}{index}")

    def _bodies(self, sections: list[_Section], width: int, room: int) -> list[list[tuple[str, str]]]:
        """The chosen entry is always open. Then come those that fit, the habit and the luck first."""
        bodies: list[list[tuple[str, str]]] = [[] for _section in sections]
        chosen, entries = self._seat_review.chosen, self._seat_review.entries
        last_first = [index for index, entry in enumerate(entries) if entry.kind != "mistake"][::-1]
        for index in dict.fromkeys([chosen, *last_first, *range(len(sections))] if sections else []):
            rows = [(line, pen) for text, pen in sections[index].paragraphs if text for line in wrap(text, width)]
            if index == chosen and len(rows) > room:
                rows[room - 1 :] = [(clip(f"{rows[room - 1][0]} {rows[room][0]}", width), rows[room - 1][1])]
            if len(rows) > room:
                break
            bodies[index], room = rows, room - len(rows)
        return bodies

    def _sections(self, review: Review) -> list[_Section]:
        others = [
            self._luck(review.luck) if entry.kind == "luck" else self._habit(review.worst_habit(), entry.steps)
            for entry in self._seat_review.entries[len(review.mistakes) :]
        ]
        return [*map(self._mistake, review.mistakes), *others]

    def _moment(self, seen: int) -> str:
        return self._timeline.moment(self._timeline.step_of(seen))

    def _mistake(self, mistake: Mistake) -> _Section:
        text = mistake_text(self._timeline, mistake)
        heading = _("{moment}: the chance of winning fell from about {before}% to {after}%").format(
            moment=self._moment(mistake.seen),
            before=round(100 * (mistake.chance + mistake.cost)),
            after=round(100 * mistake.chance),
        )
        why = reduce(sentences, text.reasons, "")
        paragraphs = [(text.played, "bad"), (text.better, "good"), (why, "plain"), (text.came_off, "quiet")]
        return _Section(heading, f"±{max(1, round(100 * mistake.margin))}", paragraphs)

    def _luck(self, luck: Luck) -> _Section:
        heading, worst, points = _("Luck"), "", round(100 * (luck.draws or 0))
        if points >= EVEN_LUCK:
            heading = _("Luck: in all, the draws added about {points}% to the chance of winning")
        elif points <= -EVEN_LUCK:
            heading = _("Luck: in all, the draws took about {points}% off the chance of winning")
        elif luck.draws is not None:
            heading = _("Luck: the draws were about as good as usual")
        if luck.worst is not None:
            moves = self._timeline.replay_adapter.name_moves(luck.worst.view, luck.worst.played)
            worst = _("{moment} turned out badly, but your play was sound: {moves}.")
            worst = worst.format(moment=self._moment(luck.worst.seen), moves=moves)
            worst = sentences(worst, self._text.sentence(luck.worst.outcome))
        dice = self._text.sentence(luck.dice) if luck.dice else ""
        return _Section(heading.format(points=abs(points)), "", [(dice, "plain"), (worst, "plain")])

    def _habit(self, mistakes: list[Mistake], steps: list[int]) -> _Section:
        advice = self._text.habit(mistakes[0].habit) or mistake_text(self._timeline, mistakes[0]).played
        heading = _("The habit that cost most")
        moments = listed(dict.fromkeys(map(self._timeline.moment, steps)))
        return _Section(
            heading, "", [(advice, "bold gold"), (_("To try again: {moments}.").format(moments=moments), "plain")]
        )
