"""Which replay adapter goes with which game."""

from collections.abc import Callable

from nightmarket.tui.games.board import Board
from nightmarket.tui.games.merchants.replay import MerchantsReplay
from nightmarket.tui.games.pawnshop.replay import PawnshopReplay
from nightmarket.tui.games.replay_adapter import ReplayAdapter

REPLAY_ADAPTERS: dict[str, Callable[[Board], ReplayAdapter]] = {
    "merchants": MerchantsReplay,
    "pawnshop": PawnshopReplay,
}
