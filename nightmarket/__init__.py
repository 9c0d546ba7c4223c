"""Night Market. What this module exports is the whole public Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nightmarket.ai.bots.bot import Bot, start_bot
    from nightmarket.ai.learning.env import make_env
    from nightmarket.ai.learning.gym_env import make_gym_env
    from nightmarket.ai.learning.network_bot import NetworkBot
    from nightmarket.ai.learning.policy import PolicyBot
    from nightmarket.ai.learning.vector_env import make_vector_env
    from nightmarket.games.errors import BadInput, IllegalMove
    from nightmarket.games.merchants.view import MerchantsView
    from nightmarket.games.new_game import new_game
    from nightmarket.games.pawnshop.view import PawnshopView
    from nightmarket.games.plugin import GamePlugin
    from nightmarket.games.position import Position
    from nightmarket.games.rules import Rules, places_from_scores

__version__ = "0.1.0"
__all__ = [
    "BadInput",
    "Bot",
    "GamePlugin",
    "IllegalMove",
    "MerchantsView",
    "NetworkBot",
    "PawnshopView",
    "PolicyBot",
    "Position",
    "Rules",
    "__version__",
    "make_env",
    "make_gym_env",
    "make_vector_env",
    "new_game",
    "places_from_scores",
    "start_bot",
]

# Every subpackage loads this module, so each export is imported on first use.
_HOMES = {
    "Bot": "nightmarket.ai.bots.bot",
    "start_bot": "nightmarket.ai.bots.bot",
    "Position": "nightmarket.games.position",
    "new_game": "nightmarket.games.new_game",
    "NetworkBot": "nightmarket.ai.learning.network_bot",
    "PolicyBot": "nightmarket.ai.learning.policy",
    "make_env": "nightmarket.ai.learning.env",
    "make_gym_env": "nightmarket.ai.learning.gym_env",
    "make_vector_env": "nightmarket.ai.learning.vector_env",
    "MerchantsView": "nightmarket.games.merchants.view",
    "PawnshopView": "nightmarket.games.pawnshop.view",
    "GamePlugin": "nightmarket.games.plugin",
    "Rules": "nightmarket.games.rules",
    "places_from_scores": "nightmarket.games.rules",
    "BadInput": "nightmarket.games.errors",
    "IllegalMove": "nightmarket.games.errors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
