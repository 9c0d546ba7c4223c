from nightmarket import Bot


class Mine(Bot):
    def decide(self, view, legal):
        return self.rng.choice(legal)
