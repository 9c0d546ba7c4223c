"""Which board shows which game."""

from collections.abc import Callable

from nightmarket.net.frames import Frame
from nightmarket.tui.merchants.board import MerchantsBoard
from nightmarket.tui.pawnshop.board import PawnshopBoard
from nightmarket.tui.table.board import Board

BOARDS: dict[str, Callable[[Frame], Board]] = {"merchants": MerchantsBoard, "pawnshop": PawnshopBoard}
