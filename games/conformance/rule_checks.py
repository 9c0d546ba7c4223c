"""What every game must do, at every table. Each check raises `CheckFailed`."""

from __future__ import annotations

import json
from itertools import islice
from random import Random
from typing import Any

import msgpack

from nightmarket.games.base import PASS, State, View
from nightmarket.games.chance import SeededChance
from nightmarket.games.conformance.contents import contents, first_difference
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.conformance.seeded_games import MOST_MOVES, CheckFailed, SeededGames, random_move
from nightmarket.games.errors import BadInput, IllegalMove, quoted, seat_both_ways
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.match import Match
from nightmarket.games.records import replay, split_move

NONSENSE = ["", " ", "PASS", "pass ", "pass 1", "0", "\0"]
MOST_MOVE_LENGTH = 200
USE_CHANCE = "Take all luck from `roll` and `draw`, and keep nothing in the class or the module between games."
COPY_ALL = "In `copy`, copy every list, dict and object that can change, at every depth. Or leave `copy` out."


def _same(found: Any, wanted: Any, name: str, what: str, fix: str) -> None:
    if found != wanted:
        raise CheckFailed(f"{what}: {first_difference(found, wanted, name)}.", fix)


def _views(state: State) -> list[View]:
    return [state.view(seat) for seat in (SPECTATOR, *range(state.players))]


def check_endings(games: SeededGames) -> None:
    for seed in range(6):
        state = games.finished(seed).state
        places = state.places()
        is_ranking = all(place == 1 + sum(other < place for other in places) for place in places)
        if state.asked() or len(places) != state.players or not is_ranking:
            raise CheckFailed(
                f"The game ends with the places {quoted(places)}.",
                "Give each seat a place from 1; equals share the better one, as in 1, 1, 3. See `places_from_scores`.",
            )


def check_move_texts(games: SeededGames) -> None:
    for seed in range(2):
        for match in games.positions(seed):
            for move in (move for seat in match.state.asked() for move in match.state.legal(seat)):
                is_text = isinstance(move, str) and move.isprintable() and 0 < len(move.strip()) <= MOST_MOVE_LENGTH
                if not is_text or split_move(f"0 {move}") != (0, move):
                    raise CheckFailed(
                        f"The move {quoted(move)} cannot be written in a record.",
                        f"A move is a string of up to {MOST_MOVE_LENGTH} characters: words with one space between, "
                        "and the first in lower case.",
                    )


def check_frames(games: SeededGames) -> None:
    """Views and events come through a frame and a JSON file unchanged."""
    for seed in range(2):
        for match in islice(games.positions(seed), 0, None, 7):
            for view in _views(match.state):
                _check_is_plain(view, "view")
        events = games.finished(seed).log.with_secrets()
        for event in events:
            _check_is_plain(event, f"event {event['kind']}")
        numbers = [event["n"] for event in events]
        _same(numbers, list(range(1, len(events) + 1)), "n", "Events are misnumbered", "Leave the key `n` alone.")


def _check_is_plain(data: Any, name: str) -> None:
    fix = "Use only dicts with string keys, lists, strings, numbers, booleans and None."
    try:
        carried = json.loads(json.dumps(msgpack.unpackb(msgpack.packb(data))))
    except (TypeError, ValueError, OverflowError) as error:
        raise CheckFailed(f"The {name} cannot be sent: {error}.", fix) from None
    _same(carried, data, name, "Sending changes it", fix)


def check_records(games: SeededGames) -> None:
    for seed in range(4):
        match = games.finished(seed)
        try:
            again = replay(json.loads(json.dumps(match.record())))
        except BadInput as error:
            raise CheckFailed(f"The game's record does not replay: {error}.", USE_CHANCE) from None
        what = "The game's record replays differently"
        _same(again.log.with_secrets(), match.log.with_secrets(), "events", what, USE_CHANCE)
        _same(again.state.summary(), match.state.summary(), "summary", what, USE_CHANCE)
        _same(again.record(), match.record(), "record", what, USE_CHANCE)


def check_cards_are_kept(games: SeededGames) -> None:
    for seed in range(6):
        for state in games.states(seed):
            _check_cards(games, state, "The game")


def _check_cards(games: SeededGames, state: State, holder: str) -> None:
    checks = checks_for(games.setup)
    found, printed = checks.cards_in(state), checks.printed_cards(games.setup.pack.content)
    _same(found, printed, "cards", f"{holder} has other cards than its pack", "Keep each card in exactly one place.")


def check_copies_share_nothing(games: SeededGames) -> None:
    def check(state: State) -> None:
        ours: dict[int, str] = {}
        theirs: dict[int, str] = {}
        copy = state.copy()
        _same(contents(copy, theirs), contents(state, ours), "state", "A copy differs from its original", COPY_ALL)
        if shared := sorted({name for part, name in ours.items() if part in theirs}):
            raise CheckFailed(f"A copy shares state with its original, in: {', '.join(shared)}.", COPY_ALL)

    for state in games.states(1, every=3):
        check(state)
    check(games.finished(1).state)  # this one has a log


def check_copies_play_on(games: SeededGames) -> None:
    match = games.finished(1)
    middle = len(match.moves) // 2
    original = next(islice(games.states(1), middle, None))
    before, copy = contents(original), original.copy()
    for entry in match.moves[middle:]:
        copy.apply(*split_move(entry))
    _same(copy.summary(), match.state.summary(), "summary", "A copy made here ends differently", COPY_ALL)
    _same(contents(original), before, "state", "Playing on in a copy changes the original", COPY_ALL)


def check_legal_moves(games: SeededGames) -> None:
    for seed in range(2):
        for state in games.states(seed):
            for seat in range(state.players):
                legal = state.legal(seat)
                if bool(legal) != (seat in state.asked()) or len(set(legal)) != len(legal):
                    raise CheckFailed(
                        f"{seat_both_ways(seat).capitalize()} has the moves {quoted(legal, 200)}, "
                        f"and `asked` is {state.asked()}.",
                        "Give each seat that is asked at least one move, and list no move twice.",
                    )
                if legal and state.default_move(seat) not in legal:
                    default = quoted(state.default_move(seat))
                    what = f"For {seat_both_ways(seat)}, the default move, {default}, is not legal."
                    raise CheckFailed(what, "Return one of the seat's legal moves from `default_move`.")
            for move in state.legal(state.actor):
                state.copy().apply(state.actor, move)


def check_illegal_moves(games: SeededGames) -> None:
    rng = Random(0)
    known = sorted({move for seed in range(2) for state in games.states(seed) for move in state.legal(state.actor)})
    fix = "Change nothing in `legal_moves`, and list the same moves each time."
    for state in games.states(1, every=3):
        before, legal = contents(state), state.legal(state.actor)
        tries = [(state.actor, move) for move in NONSENSE + rng.sample(known, min(25, len(known))) if move not in legal]
        tries += [(seat, move) for seat in range(-1, state.players + 1) if seat != state.actor for move in legal[:2]]
        for seat, move in tries:
            try:
                state.apply(seat, move)
            except IllegalMove:
                continue
            raise CheckFailed(f"For {seat_both_ways(seat)}, the illegal move {quoted(move)} is accepted.", fix)
        _same(contents(state), before, "state", "A refused move changes the game", fix)


def check_views_are_fresh(games: SeededGames) -> None:
    def spoil(data: Any) -> None:
        if isinstance(data, dict | list):
            for part in data.values() if isinstance(data, dict) else data:
                spoil(part)
            data.clear()

    for state in games.states(1, every=7):
        before = contents(state)
        spoil(_views(state))
        _same(contents(state), before, "state", "Taking a view changes the game", "Change nothing in `view`.")


def check_samples(games: SeededGames) -> None:
    rng, setup = Random(0), games.setup
    fix = "In `sample`, take from the view all that it shows, and deal only the rest."
    for number, state in enumerate(games.states(1)):
        for seat in {state.actor, rng.randrange(SPECTATOR, setup.players)}:
            view = state.view(seat)
            sample = setup.sample(view, rng)
            _same(sample.view(seat), view, "view", "A sample disagrees with the view that it was dealt from", fix)
            _check_cards(games, sample, "A sample")
            if seat in state.asked():
                _same(
                    sample.legal(seat),
                    state.legal(seat),
                    "legal",
                    f"A sample gives {seat_both_ways(seat)} other moves",
                    fix,
                )
            if not sample.is_over():
                sample.step(rng.choice(sample.actions()))
        if number % 10 == 0:
            first, second = (contents(setup.sample(view, Random(number))) for _ in range(2))
            _same(first, second, "state", "Two samples from one seed differ", "In `sample`, take all luck from `rng`.")


def check_windows_hide_answers(games: SeededGames) -> None:
    fix = "Give `pass` to each seat in a window, and let a pass change nothing that anybody sees."

    def seen(match: Match, waiting: list[int]) -> dict[str, Any]:
        legal = [match.state.legal(seat) for seat in waiting]
        return {"views": _views(match.state), "events": len(match.log.events), "legal": legal}

    waiting: list[int] = []
    before = None
    for match in games.positions(1):
        asked = match.state.asked()
        if waiting and split_move(match.moves[-1])[1] == PASS:
            _same(asked, waiting, "asked", "A pass changes who is asked", fix)
            _same(seen(match, waiting), before, "table", "A pass in a window shows", fix)
        if waiting := asked[1:]:
            if len(set(asked)) < len(asked) or any(PASS not in match.state.legal(seat) for seat in asked):
                raise CheckFailed(f"`asked` is {asked}, but one of those seats cannot pass or is asked twice.", fix)
            before = seen(match, waiting)


def check_order_of_answers(games: SeededGames) -> None:
    rng = Random(0)
    failure = CheckFailed("The order in which a window's answers arrive changes the game.", USE_CHANCE)
    in_order, shuffled = Match(games.setup, SeededChance(0)), Match(games.setup, SeededChance(0))
    while not in_order.state.is_over() and len(in_order.moves) < MOST_MOVES:
        games.reach(0, in_order.moves, len(in_order.moves))
        answers = [(seat, random_move(in_order.state.legal(seat), rng, calm=True)) for seat in in_order.state.asked()]
        for seat, move in answers:
            in_order.play(seat, move)
            if move != PASS:
                break
        played = len(shuffled.moves)
        for seat, move in rng.sample(answers, len(answers)):
            if len(shuffled.moves) != played:
                raise failure
            if shuffled.answer(seat, move):
                break
            try:
                shuffled.answer(seat, move)
            except IllegalMove:
                continue
            raise failure
        if shuffled.moves != in_order.moves:
            raise failure
    if shuffled.log.with_secrets() != in_order.log.with_secrets():
        raise failure
