"""Tying an entrant's notes and printed output to its decisions, within their limits."""

from __future__ import annotations

from collections import deque

from nightmarket.ai.protocol_bot import MAX_NOTE_CHARS
from nightmarket.games.base import PASS
from nightmarket.games.records import split_move
from nightmarket.net.protocol.plain_text import shown_lines
from nightmarket.tournaments.entrants.child_process import KEPT_OUTPUT_BYTES
from nightmarket.tournaments.storage.notes import Fault, Note

MAX_GAME_NOTE_CHARS = 50_000
MAX_ANSWER_CHARS = 200
OUTPUT_CUT = "[the lines printed before this were not kept]"


def settling_move(moves: list[str], made: int, seat: int) -> tuple[int, bool]:
    """For a seat asked after `made` moves: its move's number or, with True, that of the move that made it void."""
    for number in range(made + 1, len(moves) + 1):
        mover, move = split_move(moves[number - 1])
        if mover == seat or move != PASS:
            return number, mover != seat
    raise ValueError(f"seat {seat} has no answer after {made} moves")


class NoteKeeper:
    """For one seat in one game. `made` is always how many moves had been made when the seat was asked."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._notes: dict[int | None, Note] = {}
        self._room: int | None = MAX_GAME_NOTE_CHARS  # None once a note has not fitted
        self._printed: deque[tuple[Note | None, str]] = deque()
        self._printed_chars = 0
        self._has_dropped_output = False

    def at(self, made: int | None, answer: str | None = None, fault: Fault | None = None) -> Note:
        """That decision's note or, for None, the start's."""
        note = self._notes.setdefault(made, Note(0))
        note.answer = note.answer if answer is None else "".join(shown_lines(answer[:MAX_ANSWER_CHARS]))
        note.fault = note.fault or fault
        return note

    def write(self, note: Note, text: object) -> None:
        """`text` is a frame's `note`, which may be anything. A decision keeps its first."""
        if text is None or note.text or note.cut or (self._room is None and note.fault is None):
            return
        if not isinstance(text, str):
            text = f"[a note must be a string, and this was a {type(text).__name__}]"
        shown = "\n".join(shown_lines(text[:MAX_NOTE_CHARS]))
        note.text = shown[:MAX_NOTE_CHARS]
        note.cut = "note" if max(len(text), len(shown)) > MAX_NOTE_CHARS else None
        if self._room is None or note.fault is not None:  # a game has few faults
            return
        if len(note.text) > self._room:
            note.text, note.cut, self._room = note.text[: self._room], "game", None
        else:
            self._room -= len(note.text)

    def add_output(self, note: Note | None, output: str) -> None:
        """Only the game's last output is kept, since that is where a traceback is."""
        if not output:
            return
        self._printed.append((note, output))
        self._printed_chars += len(output) + 1
        while self._printed_chars > KEPT_OUTPUT_BYTES and len(self._printed) > 1:
            first, text = self._printed.popleft()
            cut_at = text.find("\n", self._printed_chars - KEPT_OUTPUT_BYTES - 1) + 1 or len(text) + 1
            if text[cut_at:]:
                self._printed.appendleft((first, text[cut_at:]))
            self._printed_chars -= cut_at
            self._has_dropped_output = True

    def close(self, moves: list[str]) -> tuple[list[Note], str]:
        """The notes, numbered by the finished game's moves, and all the output that is kept."""
        pieces = [text for _, text in self._printed]
        if self._has_dropped_output:
            pieces[0] = f"{OUTPUT_CUT}\n{pieces[0]}"
        for (note, _), text in zip(self._printed, pieces, strict=True):
            if note is not None:
                note.lines += text.count("\n") + 1
        kept = {made: note for made, note in self._notes.items() if note.text or note.lines or note.fault or note.cut}
        for made, note in kept.items():
            if made is not None:
                note.move, note.is_void = settling_move(moves, made, self._seat)
            if not note.is_void and note.fault is None:
                note.answer = None
        return list(kept.values()), "\n".join(pieces)
