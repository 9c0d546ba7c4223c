"""Which hindsight goes with which game."""

from collections.abc import Callable

from nightmarket.tui.merchants.hindsight import MerchantsHindsight
from nightmarket.tui.pawnshop.hindsight import PawnshopHindsight
from nightmarket.tui.replay.hindsight import Hindsight
from nightmarket.tui.table.board import Board

HINDSIGHTS: dict[str, Callable[[Board], Hindsight]] = {"merchants": MerchantsHindsight, "pawnshop": PawnshopHindsight}
