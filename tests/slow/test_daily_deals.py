"""The same moves give the same daily game, with windows and with a search in other processes."""

from itertools import cycle

from nightmarket.ai.workers.thinking import ThinkingPool
from tests.net.conftest import venue
from tests.net.host.test_daily import calendar, same_moves_give_the_same_record

__all__ = ["calendar", "venue"]


async def test_whoever_answers_a_window_first(venue, tmp_path, calendar):
    await same_moves_give_the_same_record(venue, tmp_path / "host.db", calendar, "merchants")


async def test_in_a_plug_ins_game_however_busy_the_pool_is(liars_dice, venue, tmp_path, calendar, monkeypatch):
    budgets = cycle([1, 200, 3])
    monkeypatch.setattr(ThinkingPool, "time_for_a_job", lambda pool: next(budgets))
    monkeypatch.setattr("nightmarket.ai.workers.hosted_bots.REPEATABLE_PLAYOUTS", 20)
    await same_moves_give_the_same_record(venue, tmp_path / "host.db", calendar, liars_dice)
