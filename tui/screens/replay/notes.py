"""What a tournament's bots noted and printed, each shown at the position from which it decided."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rich.cells import cell_len
from textual.content import Content
from textual.geometry import Region

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.storage.notes import Note
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.replay.controls import Control, controls_width, draw_keys
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.table.pages import StyledSections
from nightmarket.tui.widgets.canvas import Canvas, clip, wrap

READ_KEY, PREVIOUS_KEY, NEXT_KEY = "m", "[", "]"
MOST_ROWS = 4
_NAME_WIDTH = 12


class ReplayNotes:
    """A note tells of hidden cards, so it shows only from its own seat, or with all cards up."""

    def __init__(self, replay_board: ReplayBoard, notes: Sequence[Note]) -> None:
        self._board = replay_board
        self._timeline = replay_board.timeline
        self.all = [note for note in notes if note.move <= len(self._timeline.moves)]
        self._at_step: dict[int, list[Note]] = defaultdict(list)
        for note in self.all:
            self._at_step[self._timeline.step_before(note.move)].append(note)
        self._chosen: Note | None = None

    def _is_on_view(self, note: Note) -> bool:
        return self._board.viewpoint.all_up or self._board.viewpoint.seat == note.seat

    def here(self) -> list[Note]:
        """A window's void answers share the step of the move that settled it, so it may have several."""
        return [note for note in self._at_step.get(self._board.step, ()) if self._is_on_view(note)]

    def current(self) -> Note | None:
        here = self.here()
        return next((note for note in here if note is self._chosen), here[0] if here else None)

    def choose_move(self, move: int) -> None:
        self._chosen = next((note for note in self.here() if note.move == move), None)

    def choose_next(self, way: int) -> int | None:
        """Returns its step. Past the last one, it comes round to the first."""
        notes, current = [note for note in self.all if self._is_on_view(note)][::way], self.current()
        if not notes:
            return None
        if current is None:
            later = [note for note in notes if (self._timeline.step_before(note.move) - self._board.step) * way > 0]
        else:
            later = notes[notes.index(current) + 1 :]
        self._chosen = (later or notes)[0]
        return self._timeline.step_before(self._chosen.move)

    def draw(self, canvas: Canvas, area: Region) -> None:
        canvas.fill(area, "plain on raised")
        area, note = area.shrink((0, 1, 0, 1)), self.current()
        controls: list[Control] = [({PREVIOUS_KEY: PREVIOUS_KEY, NEXT_KEY: NEXT_KEY}, _("Notes"))]
        if note is not None:
            others = len(self.here()) - 1
            controls.insert(0, ({READ_KEY: READ_KEY}, _("Read") + f" +{others}" * bool(others)))
        area, keys = area.split_vertical(area.width - controls_width(controls, 2))
        draw_keys(canvas, keys.shrink((0, 0, 0, 2)), controls)
        if note is None:
            return
        x = canvas.text(area.x, area.y, self._heading(note, _NAME_WIDTH), "bold gold", area.width) + 1
        remarks = self._remarks(note)
        parts = [
            *remarks[: note.fault is not None],
            " | ".join(filter(str.strip, (note.text or note.output).splitlines())),
        ]
        text, width = plain(" ".join(parts)) or " ".join(remarks), area.right - x
        rows = list(wrap(text, width))
        if len(rows) > area.height:
            rows[area.height - 1 :] = [clip(" ".join(rows[area.height - 1 :]), width)]
        for y, row in enumerate(rows, area.y):
            canvas.text(x, y, row, "bad" if note.fault else "quiet" if note.is_void else "plain", width)
        canvas.spot(Region(area.x, area.y, min(area.width, x + cell_len(text)), area.height), READ_KEY)

    def sections(self) -> StyledSections:
        """This step's notes, whole."""
        sections: list[tuple[str, str | Content]] = []
        for note in self.here():
            parts = [Content.styled(remark, "$ink-quiet") for remark in self._remarks(note)]
            parts += [Content(note.text)] if note.text else []
            if note.output:
                label = _("Printed, perhaps for the late decision before:") if note.follows_late else _("Printed:")
                parts += [Content.styled(label, "$ink-quiet"), Content(note.output)]
            sections.append((self._heading(note, 40), Content("\n").join(parts)))
        return sections

    def _heading(self, note: Note, name_width: int) -> str:
        name = clip(self._timeline.names[note.seat], name_width)
        return (_("Move {move}, {name}:") if note.move else _("Start, {name}:")).format(move=note.move, name=name)

    def _remarks(self, note: Note) -> list[str]:
        """The fault comes first."""
        faults = {
            "late": _("It ran out of time."),
            "illegal": _("Its answer, {answer}, was not legal.").format(answer=repr(note.answer)),
            "forfeit": _("It forfeited here."),
        }
        cuts = {
            "note": _("The note was too long, and its end was cut."),
            "game": _("The game's notes reached their limit here, and later ones were not kept."),
        }
        remarks = [faults[note.fault]] if note.fault else []
        if note.is_void and note.fault is None:
            text = _("Its answer, {answer}, came to nothing: an earlier seat's settled the matter.")
            remarks.append(text.format(answer=repr(note.answer)))
        return [*remarks, cuts[note.cut]] if note.cut else remarks
