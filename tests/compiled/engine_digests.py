"""Prints a digest of all that the engine does in many seeded games, as JSON, so that two builds can be compared."""

import json
import pickle
import tomllib
from hashlib import sha256
from itertools import combinations
from pathlib import Path
from random import Random

from nightmarket import Bot, new_game
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import find_game, make_setup
from nightmarket.games.chance import QuickChance, SeededChance
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.match import Match
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import ingredient_card
from nightmarket.games.merchants.rules.arrange import best_faults, fewest_faults

OWN_PACKS = {"merchants": "bakery", "pawnshop": "harbour"}
SEEDS = 6  # for each game, pack, number of seats and choice of variants
LINES = 300  # of each shape
SHAPES = [(2, 2), (4, 3), (6, 2), (9, 2), (6, 3), (4, 4), (3, 5), (2, 5)]  # letters in a set, and sets
BOTS = ["easy", "normal", "steady", "expert:iterations=15", "hard:iterations=15"]


def digest(values):
    total = sha256()
    for value in values:
        total.update(json.dumps(value, sort_keys=True).encode())
    return total.hexdigest()[:16]


def widest_pawnshop_pack():
    """As many cards and circles as a pack may have, so that their sets pass 32 bits."""
    pack = make_setup("pawnshop").pack.content
    items = pack["items"] + [{"id": f"item{number}", "count": 2} for number in range(len(pack["items"]), 9)]
    spirits, functions = (
        [pack[kind][number % len(pack[kind])] | {"id": f"{kind}{number}", "count": 1} for number in range(12)]
        for kind in ("spirits", "functions")
    )
    circles = [f"{column}{row}" for column in "abcdef" for row in range(1, 7)]
    colours = [colour["id"] for colour in pack["colours"]]
    board = {colour: circles[index :: len(colours)] for index, colour in enumerate(colours)}
    quests = [quest | {"line": circles[-2 * quest["number"] :][:2]} for quest in pack["quests"]]
    return pack | {"items": items, "spirits": spirits, "functions": functions, "board": board, "quests": quests}


def packs(game):
    yield "house", None
    path = Path(__file__).parents[1] / f"packs/{OWN_PACKS[game]}.toml"
    yield path.stem, tomllib.loads(path.read_text(encoding="utf-8"))
    if game == "pawnshop":
        yield "widest", widest_pawnshop_pack()


def setups(game, pack):
    rules = find_game(game)
    for players in range(rules.min_players, rules.max_players + 1):
        for count in range(len(rules.variants) + 1):
            for variants in combinations(rules.variants, count):
                yield " ".join([str(players), *variants]), make_setup(game, players, variants, pack)


def random_game(setup, seed):
    """The legal moves and a view at each decision, a sample now and then, and at the end the events and the record."""
    match, rng = Match(setup, SeededChance(seed)), Random(seed)
    state, viewers = match.state, [SPECTATOR, *range(setup.players)]
    while not state.is_over():
        yield [[seat, state.legal(seat), state.default_move(seat)] for seat in state.asked()]
        yield state.view(rng.choice(viewers))
        if rng.random() < 0.05:
            yield setup.sample(state.view(state.actor), rng).copy().summary()
        match.play(state.actor, rng.choice(state.legal(state.actor)))
    yield [[state.view(seat), match.log.seen_by(seat)] for seat in viewers]
    yield [state.summary(), match.record(), match.figures()]


def search_game(setup, seed):
    """Through the integer actions and the quick chance that a search uses."""
    state, rng = setup.start(QuickChance(seed)), Random(seed)
    while actions := state.actions():
        action = rng.choice(actions)
        yield state.move_text(action)
        state.step(action)
    yield state.summary()


def public_game(setup):
    """Through `Position`, which is pickled and played out now and then."""
    position, rng = new_game(setup.game.name, setup.players, setup.variants, 1, setup.pack.content), Random(1)
    yield Bot().sample(position.view(0)).legal() if setup.has_house_pack() else None
    while moves := position.legal():
        yield moves
        position.apply(rng.choice(moves))
        if rng.random() < 0.02:
            position = pickle.loads(pickle.dumps(position))
            yield [position.copy().playout(), position.playout("random")]
    yield [position.view(None), position.places()]


def arrangements(size, sets, seed):
    rng = Random(seed)
    alphabet, honesty, purity = rng.randint(2, 9), rng.choice([0.5, 0.8, 1.0]), rng.choice([0.3, 0.5, 0.7])
    letters = [rng.randrange(alphabet) for _ in range(size)]
    laid = [letter if rng.random() < honesty else rng.randrange(9) for letter in letters * sets]
    cards = [ingredient_card(letter, rng.random() > purity) for letter in laid]
    yield fewest_faults(cards[:size], letters)
    yield [moves.faults_of(moves.arrange_action(faults)) for faults in best_faults(cards, letters)]


def all_digests():
    for game in OWN_PACKS:
        for pack_name, pack in packs(game):
            for table, setup in setups(game, pack):
                for seed in range(SEEDS):
                    yield f"{game} {pack_name} {table}: random game {seed}", digest(random_game(setup, seed))
                    yield f"{game} {pack_name} {table}: search game {seed}", digest(search_game(setup, seed))
                yield f"{game} {pack_name} {table}: position", digest(public_game(setup))
                bots = [load_bot(bot) for bot in Random(f"{pack_name} {table}").sample(BOTS * 2, setup.players)]
                yield f"{game} {pack_name} {table}: bots", digest([play(setup, bots, table).record()])
    for size, sets in SHAPES:
        for seed in range(LINES):
            yield f"line {seed} of {sets} sets of {size}", digest(arrangements(size, sets, seed))


if __name__ == "__main__":
    print(json.dumps(dict(all_digests()), indent=0))
