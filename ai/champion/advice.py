"""What a hint advises."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.champion.champion import Champion
from nightmarket.ai.champion.guided_search import best_plan, search_sizes
from nightmarket.ai.champion.lookahead import Lookahead
from nightmarket.ai.search.plan_search import Budget
from nightmarket.net.protocol.frames import Frame

POSITIONS = 1500  # a count and not a time, so that a position always gets the same hint


def advise(start: Frame, events: list[Frame], view: Any) -> Frame:
    """The champion's best `moves`. Where it has no network they are the expert's, and `is_expert` is true."""
    bot = Champion()
    BotDriver(lambda _: bot, start | {"seed": 0}).observe(events)
    if (lookahead := bot.lookahead(view)) is None:
        return {"moves": bot.weigh(view)[0][0], "is_expert": True}
    return {"moves": lookahead.move_texts(advised_plan(lookahead, start["game"])), "is_expert": False}


def advised_plan(lookahead: Lookahead, game: str) -> list[int]:
    if (sizes := search_sizes(game)) is None:
        return lookahead.own_plan()
    return best_plan(lookahead, sizes, Budget(POSITIONS, 0.0), POSITIONS, 0)
