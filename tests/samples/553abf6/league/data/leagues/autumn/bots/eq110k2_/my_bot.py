"""A first bot. Seat it with: nightmarket bot run examples/my_bot.py:Trusting --connect localhost"""

from nightmarket import Bot, MerchantsView


class Trusting(Bot):
    """Never challenges, and otherwise plays at random."""

    def decide(self, view: MerchantsView, legal: list[str]) -> str:
        return "pass" if "pass" in legal else self.rng.choice(legal)
