"""The plug-in of Darkminded Merchants."""

from nightmarket.games.merchants.game import Merchants
from nightmarket.games.plugin import GamePlugin

PLUGIN = GamePlugin(
    Merchants(),
    house_pack="nightmarket.games.merchants:house.toml",
    pack_guide="nightmarket.games.merchants:guide.toml",
    bots={
        "steady": "nightmarket.ai.merchants.steady:Steady",
        "easy": "nightmarket.ai.merchants.levels:Easy",
        "normal": "nightmarket.ai.merchants.levels:Normal",
        "hard": "nightmarket.ai.merchants.hard:Hard",
    },
    bot_versions={"easy": 2, "hard": 2},
    starter="nightmarket.ai.merchants:starter.txt",
    planner="nightmarket.ai.merchants.search.planner:MerchantsPlanner",
    playout="nightmarket.ai.merchants.search.playout:play_to_end",
    review_playouts=45_000,
    move_words="nightmarket.ai.merchants.move_words:MerchantsMoveWords",
    explainer="nightmarket.ai.merchants.coach.explainer:MerchantsExplainer",
    encoder="nightmarket.ai.merchants.encoding.encoder:MerchantsEncoder",
    network="nightmarket.ai.merchants:champion.npz",
    network_search="nightmarket.ai.merchants.network_search:SIZES",
    strengths="nightmarket.ai.merchants:strengths.toml",
    checks="nightmarket.builtin_games.merchants_checks:MerchantsChecks",
    board="nightmarket.tui.games.merchants.board:MerchantsBoard",
    replay="nightmarket.tui.games.merchants.replay:MerchantsReplay",
    card_sheet="nightmarket.tui.games.merchants.drawing.card_sheet:MerchantsSheet",
    tutorial="nightmarket.tui.games.merchants:tutorial.toml",
)
