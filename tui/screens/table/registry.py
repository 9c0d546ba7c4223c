"""Which board shows which game."""

from collections.abc import Callable

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.merchants.board import MerchantsBoard
from nightmarket.tui.games.pawnshop.board import PawnshopBoard

BOARDS: dict[str, Callable[[Frame], Board]] = {"merchants": MerchantsBoard, "pawnshop": PawnshopBoard}
