"""Which hindsight goes with which game."""

from collections.abc import Callable

from nightmarket.tui.games.board import Board
from nightmarket.tui.games.merchants.replay import MerchantsHindsight
from nightmarket.tui.games.pawnshop.replay import PawnshopHindsight
from nightmarket.tui.games.replay_adapter import Hindsight

HINDSIGHTS: dict[str, Callable[[Board], Hindsight]] = {"merchants": MerchantsHindsight, "pawnshop": PawnshopHindsight}
