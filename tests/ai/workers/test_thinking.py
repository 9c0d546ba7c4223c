import asyncio

import psutil

from nightmarket.ai.workers.hosted_bots import HostedBots, PooledBot
from nightmarket.ai.workers.thinking import ThinkingPool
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
    job = ("expert", SeatFeed(match, "1", 0).start(list("abcd"), 1), match.log.seen_by(0), match.state.view(0))
    before = set(psutil.Process().children())
    try:
        await pool.think(*job)
        (worker,) = set(psutil.Process().children()) - before
        worker.kill()
        await until(lambda: has_died(worker))
        assert (await pool.think(*job))["moves"][0] in match.state.legal(0)
    finally:
        await pool.close()
    assert set(psutil.Process().children()) == before


async def test_a_pooled_bot_drops_its_plan_at_a_new_turn():
    plans = iter([["buy 1", "buy 2", "buy 3"], ["coins"]])

    class Pool:
        async def think_through(self, *job):
            return {"moves": next(plans)}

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
