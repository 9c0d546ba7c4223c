from nightmarket import Bot


class Mine(Bot):
    def decide(self, view, legal):
        print("thinking")
        return self.rng.choice(legal)
