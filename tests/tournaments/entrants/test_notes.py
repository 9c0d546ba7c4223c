"""Notes and printed output, tied to decisions."""

from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.ai.protocol_bot import MAX_NOTE_CHARS
from nightmarket.games.records import split_move
from nightmarket.net.protocol.client_frames import MoveRequest, parse
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.entrants.note_keeper import MAX_GAME_NOTE_CHARS, OUTPUT_CUT, NoteKeeper
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.run.referee import Job, Referee
from nightmarket.tournaments.storage.notes import notes_of_game, read_notes
from nightmarket.tournaments.storage.results import unpack_record
from tests.tournaments.entrants.test_remote import ENTER, HELLO, VISITOR, calling, frames, running
from tests.tournaments.helpers import cli, stored, write_bot, write_file

NOTING = """move = self.rng.choice(legal)
self.note(f"secret {self.asked}")
self.note(move + "\\x1b\\ud800")
print(self.asked, end="")
if view["seat"] == 2 and self.asked == 3: return "nonsense"
if view["seat"] == 2 and self.asked == 5: 1 / 0
return move"""


def test_every_decision_keeps_its_note_and_output_at_its_move(tmp_path):
    line = write_bot(tmp_path, NOTING)
    tournament = read_tournament(write_file(tmp_path, "move_ms = 30000", mine=line, house='bot = "steady"'))
    with closing(Referee()) as referee:
        games = referee.play(Job(tournament, tuple(fixtures(tournament, Meeting(0, 0, 0, (0, 1)), ""))))
    void = 0
    for game in games:
        record = unpack_record(game.record)
        [(seat, result)] = [(seat, result) for seat, result in enumerate(game.seats) if result.notes]
        notes, rest = read_notes(result, seat)
        assert "secret" not in f"{record} {result.output}" and not rest
        assert [note.text.split("\n")[0] for note in notes] == [f"secret {n + 1}" for n in range(len(notes))]
        if seat == 2:
            assert [note.fault for note in notes] == [None, None, "illegal", None, "forfeit"]
            assert notes[2].answer == "nonsense" and notes[4].output.endswith("division by zero")
            continue
        assert [note.output for note in notes] == [str(n + 1) for n in range(result.decisions)]
        for note in notes:
            mover, move = split_move(record["moves"][note.move - 1])
            assert note.text.split("\n")[1] == (note.answer if note.is_void else move) + "?"
            assert note.is_void == (mover != seat) and not (note.is_void and move == "pass")
            void += note.is_void
    assert void


def test_a_remote_entrants_late_answer_keeps_its_note(tmp_path):
    with (
        running(tmp_path, 500, visitor=VISITOR) as (port, run, _),
        calling(port, HELLO | {"pongs": True}, ENTER) as link,
    ):
        for frame in frames(link):
            if frame["type"] == "ping":
                link.send(frame | {"type": "pong"})
            elif frame["type"] == "cancel":
                link.send(frame | {"type": "move", "move": "pass", "note": "slow"})
            elif frame["type"] == "ask" and frame["ask"] > 1:
                link.send({key: frame[key] for key in ("table", "ask")} | {"type": "move", "move": "no", "note": {}})
        run.result(30)
    for game in stored(tmp_path / "cup.db"):
        first, *others = notes_of_game(game.seats)
        assert (first.fault, first.text) == ("late", "slow") and len(others) == 2
        assert all("must be a string" in note.text for note in others if note.fault == "illegal")


def test_a_remote_python_bot_keeps_its_notes_up_to_its_crash(tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.tournaments.entrants.local_process.RETURN_SECONDS", 0.5)
    write_bot(tmp_path, "self.note(self.asked)\nif self.asked == 2: 1 / 0")
    with running(tmp_path, visitor=VISITOR) as (port, run, _):
        where = ["--connect", f"127.0.0.1:{port}", "--tournament", "cup", "--name", "visitor", "--key", "k"]
        assert "ZeroDivisionError" in cli("bot", "run", tmp_path / "mine.py", *where).stderr
        run.result(30)
    notes = notes_of_game(stored(tmp_path / "cup.db")[0].seats)
    assert [(note.text, note.fault) for note in notes] == [("1", None), ("2", "forfeit")]


def test_a_host_accepts_a_note_and_drops_it():
    assert parse({"type": "move", "table": "1", "ask": 1, "move": "pass", "note": "hm"}) == MoveRequest("1", 1, "pass")


def test_the_limits_say_where_they_cut_and_spare_a_faults_note():
    keeper = NoteKeeper(0)
    for made in range(40):
        keeper.write(keeper.at(made, "stop", "illegal" if made == 39 else None), "x" * (MAX_NOTE_CHARS + 1))
    *notes, fault = keeper.close(["0 stop"] * 40)[0]
    assert [note.cut for note in notes] == ["note"] * 25 + ["game"]
    assert sum(len(note.text) for note in notes) == MAX_GAME_NOTE_CHARS
    assert (fault.move, len(fault.text)) == (40, MAX_NOTE_CHARS)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(1, 900), min_size=1, max_size=4), min_size=1, max_size=8))
def test_the_output_that_is_kept_is_the_end_and_stays_with_its_move(decisions):
    keeper, printed = NoteKeeper(0), []
    for made, widths in enumerate(decisions):
        printed += (lines := [str(made + 1) * width for width in widths])
        keeper.add_output(keeper.at(made), "\n".join(lines))
    notes, output = keeper.close(["0 stop"] * len(decisions))
    lines = output.split("\n")
    kept = [line for line in lines if line != OUTPUT_CUT]
    assert kept == printed[-len(kept) :] and len(output) <= 4096 and (lines[0] == OUTPUT_CUT) == (kept != printed)
    moves = [note.move for note in notes for _ in range(note.lines)]
    assert all(line == OUTPUT_CUT or line[0] == str(move) for line, move in zip(lines, moves, strict=True))
