"""What a hint advises."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.champion.champion import Champion
from nightmarket.ai.champion.trained import trained_network
from nightmarket.ai.search.expert import Expert
from nightmarket.games.catalogue import make_setup
from nightmarket.net.protocol.frames import Frame

POSITIONS = 1500  # that the network judges; a count and not a time, so that a position always gets the same hint


def advise(start: Frame, events: list[Frame], view: Any) -> Frame:
    """The champion's best `moves`. Where it has no network they are the expert's, and `is_expert` is true."""
    setup = make_setup(start["game"], len(start["names"]), start["variants"], start["pack"])
    is_expert = trained_network(setup) is None
    bot = Expert() if is_expert else _Adviser(iterations=POSITIONS)
    BotDriver(lambda _: bot, start | {"seed": 0}).observe(events)
    return {"moves": bot.weigh(view)[0][0], "is_expert": is_expert}


class _Adviser(Champion):
    draws_moves = False
