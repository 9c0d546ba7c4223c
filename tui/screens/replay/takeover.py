"""Playing from here: a seat of a recorded game, taken over at the real table against bots."""

from __future__ import annotations

import asyncio
import secrets
from typing import Any

from textual.app import App

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.chance import ReplayChance, SeededChance
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.screens.table.hints import HintProvider
from nightmarket.tui.screens.table.practice_host import TABLE, PracticeHost
from nightmarket.tui.screens.table.prompts import ExitChoice
from nightmarket.tui.screens.table.screen import TableScreen


def practice_host_from(timeline: ReplayTimeline, step: int, seat: int) -> PracticeHost:
    """The cards are as they were, and all luck from here on is new."""
    played = timeline.moves[: timeline.steps[step].moves]
    practice_host = PracticeHost(
        timeline.setup, ReplayChance(timeline.match.log.outcomes), timeline.names, seat, played
    )
    practice_host.match.state.replace_chance(SeededChance(secrets.token_hex(16)))
    return practice_host


async def play(
    app: App[Any], practice_host: PracticeHost, seat: int, level: str, pace: float, preferences: Preferences
) -> ExitChoice | None:
    """Returns once the player has left the table."""
    bots, start = HostedBots(), practice_host.starts[seat]
    rivals = {other: bots.seat(level, each).answer for other, each in enumerate(practice_host.starts) if other != seat}
    table = TableScreen(start, practice_host.send, pace)
    table.hints.provider = HintProvider(start, bots.thinking_pool.hint)
    table.pacer.may_be_resumed = False
    table.apply_preferences(preferences)

    async def deal() -> None:
        try:
            await practice_host.run(table.receive, rivals)
        except (OSError, EOFError):  # a bot's process died or could not start
            table.receive(dict(Refusal(ErrorReason.TABLE_ENDED).frame({"table": TABLE})))
        await bots.close()  # the results may stay open for long, under other replays

    parted: asyncio.Future[ExitChoice | None] = asyncio.get_running_loop().create_future()
    try:
        await app.push_screen(table, lambda exit_choice: None if parted.done() else parted.set_result(exit_choice))
        async with asyncio.TaskGroup() as tasks:
            dealing = tasks.create_task(deal())
            await parted
            dealing.cancel()
        return parted.result()
    finally:
        await bots.close()
