"""The weakest opponent, for any game."""

from nightmarket.ai.bots.bot import Bot


class RandomBot(Bot):
    def decide(self, view: object, legal: list[str]) -> str:
        return self.rng.choice(legal)
