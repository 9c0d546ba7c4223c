"""The plug-in of The Time Pawnshop."""

from nightmarket.games.pawnshop.game import Pawnshop
from nightmarket.games.plugin import GamePlugin

PLUGIN = GamePlugin(
    Pawnshop(),
    bots={
        "steady": "nightmarket.ai.pawnshop.steady:Steady",
        "easy": "nightmarket.ai.pawnshop.levels:Easy",
        "normal": "nightmarket.ai.pawnshop.levels:Normal",
    },
    planner="nightmarket.ai.pawnshop.search.planner:PawnshopPlanner",
    encoder="nightmarket.ai.pawnshop.encoder:PawnshopEncoder",
    board="nightmarket.tui.games.pawnshop.board:PawnshopBoard",
    replay="nightmarket.tui.games.pawnshop.replay:PawnshopReplay",
    tutorial="nightmarket.tui.games.pawnshop:tutorial.toml",
)
