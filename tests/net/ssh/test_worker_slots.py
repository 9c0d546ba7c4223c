import os
import signal
from pathlib import Path

import pytest

from nightmarket.ai.workers.reviewer import Reviewer
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.net.admission.settings import Limits
from nightmarket.net.ssh.server import SshServer
from nightmarket.net.ssh.worker_slots import FOLDER_VARIABLE, slot_counts, worker_slot
from nightmarket.tui.screens.table.screen import TableScreen
from tests.ai.coach.test_review import opening
from tests.net.clients import until
from tests.net.ssh.test_server import dial, read_until, visit
from tests.tui.driving import arrive, in_lobby
from tests.tui.screens.replay.test_replay import shown, watching


@pytest.fixture
def as_visitor(tmp_path, monkeypatch):
    environment = {FOLDER_VARIABLE: str(tmp_path / "slots"), **slot_counts(Limits(reviews=1, hints=1))}
    for name, text in environment.items():
        monkeypatch.setenv(name, text)


async def test_visitors_share_the_slots_and_one_who_dies_frees_theirs(venue, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    venue.host.settings.limits = Limits(reviews=2)
    front = SshServer(venue.host, tmp_path, "slot_visitor:visit")
    front.port = await front.listen("127.0.0.1", 0)
    async with dial(front) as connection:
        visitors = []
        for expected in (b"running;", b"running;", b"waiting;"):
            visitors.append(await visit(connection))
            assert await read_until(visitors[-1], b";") == expected
        os.kill(visitors[0].pid, signal.SIGKILL)
        assert await read_until(visitors[2], b";") == b"running;"
    await front.close()


async def test_a_review_says_that_it_waits_and_then_starts_by_itself(as_visitor, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.tui.screens.replay.review.REVIEWER", Reviewer(50))
    async with watching(opening("place A", "stop"), tmp_path) as (_, screen):
        async with worker_slot("reviews", print):
            for key in ("end", "r", "1"):
                screen.press(key)
            await until(lambda: "busy with other reviews" in shown(screen))
        await until(lambda: screen.seat_review.review is not None)
        assert "busy" not in shown(screen)


async def test_a_hint_waits_for_other_hints_but_not_for_reviews(as_visitor, venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot, worker_slot("reviews", print):
        await pilot.press("2")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        async with worker_slot("hints", print):
            for _ in range(2):
                table.press("i")
                await until(lambda: "busy with other hints" in table.hints.text())
        await until(lambda: table.hints.text().startswith("Hint: "))


async def test_nothing_runs_where_slots_cannot_be_counted(as_visitor, tmp_path):
    (tmp_path / "slots").touch()
    with pytest.raises(WorkerDied, match="no slot"):
        await Reviewer(50).review(opening("place A", "stop"), 0, print)
