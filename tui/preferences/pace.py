"""How fast a table shows its moves."""

import os

from nightmarket.games.errors import BadInput, quoted
from nightmarket.tui.i18n.language import _

SLOWEST = 100


def read_pace() -> float:
    """`NIGHTMARKET_PACE`, by which every wait is multiplied."""
    text = os.environ.get("NIGHTMARKET_PACE", "").strip() or "1"
    try:
        if 0 <= (pace := float(text)) <= SLOWEST:
            return pace
    except ValueError:
        pass
    message = _("NIGHTMARKET_PACE is {value}; use a number from 0 (no waits) to {most}, where 1 is the usual pace")
    raise BadInput(message.format(value=quoted(text), most=SLOWEST))
