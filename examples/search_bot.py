"""A search bot for any game. Try it with: nightmarket tournament compare examples/search_bot.py steady"""

from math import sqrt
from typing import Any

from nightmarket import Bot


class Searcher(Bot):
    """Plays each move out on many deals, and overrules `steady` only for a move that does clearly better."""

    def __init__(self, deals: int = 60, caution: float = 1.5) -> None:
        """`caution` is the lead that a move needs over `steady`'s, in standard errors."""
        self.deals = deals
        self.caution = caution

    def decide(self, view: Any, legal: list[str]) -> str:
        usual = self.builtin("steady").decide(view, legal)
        # A sample takes most face-down cards for fakes, so a search would challenge far too often.
        if len(legal) == 1 or view.get("phase") == "challenge":
            return usual
        gains: dict[str, list[float]] = {move: [] for move in legal}
        for _ in range(self.deals):
            worth = self.try_moves(view, legal)
            for move in legal:
                gains[move].append(worth[move] - worth[usual])
        leads = {move: self.sure_lead(gains[move]) for move in legal}
        best = max(legal, key=lambda move: (leads[move], move == usual))
        if best != usual:
            self.note(f"{best} beats steady's {usual} by {leads[best]:.2f}")
        return best

    def try_moves(self, view: Any, legal: list[str]) -> dict[str, float]:
        """What each move is worth on one deal: 1 for a win, 1/2 for second place, and so on."""
        deal = self.sample(view)
        # Copies that are made together get the same luck in their playouts, so only the move differs.
        positions = {move: deal.copy() for move in legal}
        for move, position in positions.items():
            position.apply(move)
        return {move: 1 / position.playout()[view["seat"]] for move, position in positions.items()}

    def sure_lead(self, gains: list[float]) -> float:
        """The mean gain, less an allowance for luck."""
        mean = sum(gains) / len(gains)
        error = sqrt(sum((gain - mean) ** 2 for gain in gains)) / len(gains)
        return mean - self.caution * error
