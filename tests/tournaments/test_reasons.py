import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from string import Formatter

import pytest

from nightmarket.games.base import not_legal
from nightmarket.tournaments.entrants.entrant_seat import illegal_move
from nightmarket.tournaments.reasons import TroubleReason, public_trouble
from nightmarket.tournaments.report.files import write_report
from nightmarket.tournaments.stats.standings import read_standings
from tests.tournaments.helpers import play, stored, write_bot, write_file

SAMPLE = Path(__file__).parents[1] / "samples/759d457/tournaments/round-robin.db"
OUR_OWN_VALUES = {"mb": 2048, "count": 3, "ms": 1500, "status": 1, "signal": 9, "step": "start"}


@pytest.mark.parametrize("reason", TroubleReason)
def test_trouble_survives_storing_and_shows_no_outside_text_in_public(reason):
    fields = [part[1] for part in Formatter().parse(reason.sentence) if part[1]]
    trouble = reason(**{field: OUR_OWN_VALUES.get(field, "hunter2") for field in fields})
    read = TroubleReason.read(pickle.loads(pickle.dumps(trouble)).as_data())
    assert (read, read.reason) == (trouble, reason)
    assert "hunter2" not in public_trouble(read) and public_trouble(read) != public_trouble("unknown")


@pytest.mark.parametrize("count", [1, 12, 13])
def test_an_illegal_move_is_worded_as_the_rules_word_it(count):
    legal = [f"take {number}" for number in range(count)]
    assert illegal_move("fly", legal) == f"illegal move: {not_legal('fly', legal)}"


def test_a_reason_gets_from_a_worker_to_the_database(tmp_path):
    play(write_file(tmp_path, mine=write_bot(tmp_path, "os._exit(7)")))
    [seat] = [seat for seat in stored(tmp_path / "cup.db")[0].seats if seat.entrant == 0]
    for trouble in (seat.trouble, read_standings(tmp_path / "cup.db").troubles["mine"].what):
        assert (trouble, trouble.as_data()) == ("exited with status 7", {"reason": "exited", "params": {"status": 7}})


def test_trouble_that_759d457_stored_is_shown_as_it_is_but_not_in_public(tmp_path):
    database, said = Path(shutil.copy(SAMPLE, tmp_path)), "illegal move: 'hunter2' is not legal now"
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE seats SET illegal = 1, trouble = ? WHERE entrant = 0", [said])
    before = database.read_bytes()
    assert [trouble.what for trouble in read_standings(database).troubles.values()] == [said]
    for private in (False, True):
        page, _ = write_report(database, tmp_path, private=private)
        assert ("hunter2" in page.read_text(), "had a fault" in page.read_text()) == (private, not private)
    assert database.read_bytes() == before
