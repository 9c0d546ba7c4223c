"""Playing from here: a seat of a recorded game, taken over at the real table against bots."""

from __future__ import annotations

import asyncio
import secrets
from typing import Any

from textual.app import App

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.chance import ReplayChance, SeededChance
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.replay.timeline import ReplayTimeline, play_on_with
from nightmarket.tui.screens.table.hints import Adviser
from nightmarket.tui.screens.table.practice import TABLE, PracticeDealer
from nightmarket.tui.screens.table.prompter import Parting
from nightmarket.tui.screens.table.screen import TableScreen


def deal_from(timeline: ReplayTimeline, step: int, seat: int) -> PracticeDealer:
    """The cards are as they were, and all luck from here on is new."""
    played = timeline.moves[: timeline.steps[step].moves]
    dealer = PracticeDealer(timeline.setup, ReplayChance(timeline.match.log.outcomes), timeline.names, seat, played)
    play_on_with(dealer.match.state, SeededChance(secrets.token_hex(16)), dealer.match.log)
    return dealer


async def play(
    app: App[Any], dealer: PracticeDealer, seat: int, level: str, pace: float, preferences: Preferences
) -> Parting | None:
    """Returns once the player has left the table."""
    bots, start = HostedBots(), dealer.starts[seat]
    rivals = {other: bots.seat(level, each).answer for other, each in enumerate(dealer.starts) if other != seat}
    table = TableScreen(start, dealer.send, pace)
    table.adviser = Adviser(start, bots.thinking_pool.think)
    table.pacer.may_be_resumed = False
    table.adopt(preferences)

    async def deal() -> None:
        try:
            await dealer.run(table.receive, rivals)
        except (OSError, EOFError):  # a bot's process died or could not start
            table.receive({"type": "error", "table": TABLE, "code": "table_failed", "message": ""})
        await bots.close()  # the results may stay open for long, under other replays

    parted: asyncio.Future[Parting | None] = asyncio.get_running_loop().create_future()
    try:
        await app.push_screen(table, lambda parting: None if parted.done() else parted.set_result(parting))
        async with asyncio.TaskGroup() as tasks:
            dealing = tasks.create_task(deal())
            await parted
            dealing.cancel()
        return parted.result()
    finally:
        await bots.close()
