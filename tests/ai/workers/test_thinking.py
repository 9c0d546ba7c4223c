import asyncio
import subprocess
import sys

import psutil

from nightmarket.ai.workers import thinking
from nightmarket.ai.workers.hosted_bots import HostedBots, PooledBot
from nightmarket.ai.workers.thinking import Thinker, ThinkingPool
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.net.clients import until


def has_died(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_worker_that_died_while_idle_is_replaced_and_costs_no_job():
    match, pool = Match(make_setup("merchants"), SeededChance(1)), ThinkingPool(1)
    thinker = Thinker("expert", SeatFeed(match, "1", 0).start(list("abcd"), 1))
    thinker.events += match.log.seen_by(0)
    job = (thinker, match.state.view(0))
    before = set(psutil.Process().children())
    try:
        await pool.plan(*job)
        (worker,) = set(psutil.Process().children()) - before
        worker.kill()
        await until(lambda: has_died(worker))
        assert (await pool.plan(*job))[0] in match.state.legal(0)
    finally:
        await pool.close()
    assert set(psutil.Process().children()) == before


def test_a_worker_keeps_few_bots_is_told_each_event_once_and_plays_as_a_new_one_would(monkeypatch):
    monkeypatch.setattr(thinking, "MOST_KEPT", 2)
    monkeypatch.setattr(thinking, "_kept", {})
    match, worker = Match(make_setup("merchants", 3), SeededChance(1)), thinking._PoolWorker()
    feeds = [SeatFeed(match, "1", seat) for seat in range(3)]
    thinkers, catching_up = [Thinker("master:iterations=0", feed.start(list("abc"), 1)) for feed in feeds], 0
    for _ in range(25):
        seat = match.state.actor
        thinker, ask = thinkers[seat], feeds[seat].ask(1, None)
        thinker.events += ask["events"]
        job = worker.move_job(thinker, ask["view"], 200)
        if (sent := thinking._MoveJob(*job[1])).newcomer is None:
            assert sent.events == ask["events"]
            catching_up += 1
        moves = thinking._think(job, None)
        assert len(thinking._kept) <= 2
        with monkeypatch.context() as patch:
            patch.setattr(thinking, "_kept", {})
            assert thinking._think(thinking._PoolWorker().move_job(thinker, ask["view"], 200), None) == moves
        for move in moves:
            match.play(seat, move)
    assert 0 < catching_up < 22


def test_a_host_with_masters_does_not_import_numpy():
    code = "from nightmarket.ai.workers.hosted_bots import *; HostedBots().seat('master', {})"
    code += "; import sys; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


async def test_a_pooled_bot_drops_its_plan_at_a_new_turn():
    plans = iter([["buy 1", "buy 2", "buy 3"], ["coins"]])

    class Pool:
        async def plan(self, *job):
            return next(plans)

    bot, ask = PooledBot(Pool(), "hard", {}), {"view": {}, "legal": ["buy 1", "buy 2", "buy 3", "coins"]}
    moves = [await bot.answer(ask | {"events": [{"kind": kind}]}) for kind in ("turn", "buy", "turn")]
    assert moves == ["buy 1", "buy 2", "coins"]


async def test_closing_the_bots_leaves_no_thought_running():
    bots, feed = HostedBots(), SeatFeed(Match(make_setup("pawnshop"), SeededChance(1)), "1", 0)
    before = asyncio.all_tasks()
    asking = asyncio.create_task(bots.seat("hard", feed.start(list("abc"), 1)).answer(feed.ask(1, None)))
    await asyncio.sleep(0)
    asking.cancel()
    await bots.close()
    await asyncio.wait([asking])
    assert asyncio.all_tasks() == before
