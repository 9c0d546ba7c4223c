"""Plays the search guide's `Sampler` through a whole game in every game and variant, and prints each table."""

import pickle
import re
from itertools import combinations
from pathlib import Path

from nightmarket import new_game
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import installed_games, make_setup

GUIDE = Path(__file__).parents[2] / "docs/bots/search.md"

if __name__ == "__main__":
    names = {}
    exec(re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1], names)
    for name, game in installed_games().items():
        for variants in (chosen for count in range(3) for chosen in combinations(game.variants, count)):
            setup = make_setup(name, game.min_players, variants)
            bots = [lambda _: names["Sampler"](), *[load_bot("steady")] * (setup.players - 1)]
            assert play(setup, bots, "1").state.is_over()
            position = new_game(name, variants=variants, seed=1)
            assert pickle.loads(pickle.dumps(position)).playout() == position.playout()
            print(name, *variants)
