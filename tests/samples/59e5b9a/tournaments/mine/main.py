from nightmarket import Bot


class Mine(Bot):
    def __init__(self, greed: float = 0.5):
        self.greed = greed

    def decide(self, view, legal):
        self.note(f"{len(legal)} moves, greed {self.greed}")
        return legal[-1] if self.rng.random() < self.greed else self.builtin("steady").decide(view, legal)
