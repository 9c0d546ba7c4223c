"""The plug-in of The Time Pawnshop."""

from nightmarket.games.pawnshop.game import Pawnshop
from nightmarket.games.plugin import GamePlugin

PLUGIN = GamePlugin(
    Pawnshop(),
    house_pack="nightmarket.games.pawnshop:house.toml",
    pack_guide="nightmarket.games.pawnshop:guide.toml",
    score_key="score",
    has_windows=False,
    bots={
        "steady": "nightmarket.ai.pawnshop.steady:Steady",
        "easy": "nightmarket.ai.pawnshop.levels:Easy",
        "normal": "nightmarket.ai.pawnshop.levels:Normal",
        "hard": "nightmarket.ai.pawnshop.levels:Hard",
    },
    bot_versions={"easy": 2, "normal": 2, "hard": 2},
    starter="nightmarket.ai.pawnshop:starter.txt",
    planner="nightmarket.ai.pawnshop.search.planner:PawnshopPlanner",
    playout="nightmarket.ai.pawnshop.search.playout:play_to_end",
    review_playouts=5_400,  # few, since each runs to the end of the game
    move_words="nightmarket.ai.pawnshop.move_words:PawnshopMoveWords",
    explainer="nightmarket.ai.pawnshop.coach.explainer:PawnshopExplainer",
    encoder="nightmarket.ai.pawnshop.encoding.encoder:PawnshopEncoder",
    network="nightmarket.ai.pawnshop:champion.npz",
    network_search="nightmarket.ai.pawnshop.network_search:SIZES",
    strengths="nightmarket.ai.pawnshop:strengths.toml",
    checks="nightmarket.builtin_games.pawnshop_checks:PawnshopChecks",
    board="nightmarket.tui.games.pawnshop.board:PawnshopBoard",
    replay="nightmarket.tui.games.pawnshop.replay:PawnshopReplay",
    card_sheet="nightmarket.tui.games.pawnshop.drawing.card_sheet:PawnshopSheet",
    tutorial="nightmarket.tui.games.pawnshop:tutorial.toml",
)
