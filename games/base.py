"""The one interface that every game offers to the host, the runner and the bots.

These classes are compiled, and plain Python cannot extend a compiled class. So a plug-in extends `Rules`, and
`RulesGame` and `RulesState` adapt that to this interface.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from random import Random
from typing import Any, Final, NamedTuple

from nightmarket.games.chance import Chance, QuickChance, SeededChance, Stream
from nightmarket.games.errors import BadInput, IllegalMove, quoted, seat_both_ways
from nightmarket.games.event_log import SPECTATOR, Event, EventLog, plain_copy
from nightmarket.games.names import without_controls
from nightmarket.games.primitives.move_table import MoveTable
from nightmarket.games.primitives.pickling import reduced
from nightmarket.games.primitives.piles import take_at

View = Mapping[str, Any]
PASS: Final = "pass"
NOBODY: Final = -1


class Pack:
    """A game's cards. Packs never change, so states share them."""

    def __init__(self, content: dict[str, Any]) -> None:
        self.content = content
        self.move_table = MoveTable()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.content,)

    def warnings(self) -> list[str]:
        """What the rules can play with, but looks like a slip."""
        return []


class State:
    """A position. Search uses the integer `actions` and `step`; everything else uses move strings.

    The rules are sequential: `actor` moves next. In a window, `asked` lists every seat that may get to answer.
    `pass` hands the window on and changes nothing that anyone sees; any other answer closes it.
    """

    def __init__(self, players: int, chance: Chance, log: EventLog | None) -> None:
        self.players = players
        self.chance = chance
        self.log = log
        self.actor: int = NOBODY

    def asked(self) -> list[int]:
        """The seats still to answer, in the order in which answers count; none once the game is over."""
        return [] if self.actor == NOBODY else [self.actor]

    def actions_of(self, seat: int) -> list[int]:
        """The legal actions of a seat that is asked."""
        raise NotImplementedError

    def step(self, action: int) -> None:
        """Play one of the actor's legal actions, unchecked, and run on to the next decision."""
        raise NotImplementedError

    def move_text(self, action: int) -> str:
        raise NotImplementedError

    def default_move(self, seat: int) -> str:
        """A harmless legal move, played for a seat that gives none."""
        raise NotImplementedError

    def view(self, seat: int) -> View:
        """All that `seat` (or `SPECTATOR`) may know, freshly built."""
        raise NotImplementedError

    def places(self) -> list[int]:
        """Each seat's place from 1, once the game is over."""
        raise NotImplementedError

    def seat_summary(self, seat: int) -> dict[str, Any]:
        """A seat's entry in `summary`, secrets included."""
        raise NotImplementedError

    def copy(self) -> State:
        raise NotImplementedError

    def replace_chance(self, chance: Chance) -> None:
        self.chance = chance

    def replace_log(self, log: EventLog | None) -> None:
        self.log = log

    def is_over(self) -> bool:
        return self.actor == NOBODY

    def actions(self) -> list[int]:
        return [] if self.actor == NOBODY else self.actions_of(self.actor)

    def legal(self, seat: int) -> list[str]:
        """The seat's legal moves; none unless it is asked."""
        if seat not in self.asked():
            return []
        return self.move_texts(self.actions_of(seat))

    def move_texts(self, actions: list[int]) -> list[str]:
        return [self.move_text(action) for action in actions]

    def find_move(self, actions: list[int], move: str) -> int:
        """The move's position among these actions, or -1."""
        for position in range(len(actions)):
            if self.move_text(actions[position]) == move:
                return position
        return -1

    def step_at_random(self, chance: QuickChance) -> None:
        actions = self.actions_of(self.actor)
        self.step(actions[chance.below(len(actions))])

    def apply(self, seat: int, move: str) -> None:
        """Play a move, or raise `IllegalMove` and change nothing."""
        if self.is_over():
            raise IllegalMove("the game is over")
        if seat != self.actor:
            raise IllegalMove(f"{seat_both_ways(self.actor)} is to move, not {seat_both_ways(seat)}")
        actions = self.actions_of(seat)
        found = self.find_move(actions, move)
        if found < 0:
            raise not_legal(move, self.legal(seat))
        self.step(actions[found])

    def summary(self) -> dict[str, Any]:
        """The position as `nightmarket replay --json` prints it."""
        over = self.is_over()
        return {
            "over": over,
            "places": self.places() if over else None,
            "next": None if over else self.actor,
            "legal": sorted(self.legal(self.actor)),
            "seats": [self.seat_summary(seat) for seat in range(self.players)],
        }

    def draw(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        """Take the next card from a deck that is not empty."""
        card = take_at(deck, self.chance.pick(stream, deck, names))
        if self.log is not None:
            self.log.add_outcome(stream[1], names[card])
        return card

    def roll(self, stream: str) -> int:
        face = self.chance.roll(stream)
        if self.log is not None:
            self.log.add_outcome(stream, face)
        return face


class Rate(NamedTuple):
    """One of a game's figures, put so that bots can be compared by it."""

    label: str
    meaning: str
    numerator: str
    denominator: tuple[str, ...] = ()
    """The figures whose sum it is a share of. With none, it is a mean for each game."""


class Game:
    """What a game is called and who can play it, and the way to its states."""

    def __init__(
        self,
        name: str,
        title: dict[str, str],
        summary: str,
        seats: tuple[int, int],
        default_players: int,
        variants: dict[str, str],
        version: int,
    ) -> None:
        self.name = name
        self.version = version
        self.title = title
        self.summary = summary
        self.min_players, self.max_players = seats
        self.default_players = default_players
        self.variants = variants

    def read_pack(self, content: dict[str, Any]) -> Pack:
        """Check a pack's content and index it, or raise `BadInput`."""
        raise NotImplementedError

    def new_state(
        self, pack: Pack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> State:
        """A table with no cards dealt yet."""
        raise NotImplementedError

    def deal(self, state: State) -> None:
        """Do the set-up, and run on to the first decision."""
        raise NotImplementedError

    def sample(self, pack: Pack, view: View, rng: Random) -> State:
        """Deal a full state that agrees with a view. In a window, nobody has answered yet."""
        raise NotImplementedError

    def figures(self, players: int, events: list[Event]) -> list[dict[str, int]]:
        """Counts of how each seat played, from a game's events with their secrets."""
        return [{} for _ in range(players)]

    def rates(self) -> list[Rate]:
        """What a report makes of `figures`."""
        return []

    def usable_cards(self, pack: Pack) -> dict[str, list[str]]:
        """The cards that a seat can be said to have used, under a few words for what using them means."""
        return {}

    def cards_used(self, events: list[Event]) -> list[tuple[str, str, int]]:
        """Each use of one in a game: those words, the card and the seat."""
        return []


class RulesPack(Pack):
    def __init__(self, content: dict[str, Any], cards: Any) -> None:
        super().__init__(content)
        self.cards = cards

    def __reduce__(self) -> tuple[Any, ...]:
        return RulesPack, (self.content, self.cards)


class RulesState(State):
    """A `Rules` instance as a state. An action is the bytes of its move, read as one number."""

    def __init__(self, rules: Any, log: EventLog | None) -> None:
        super().__init__(rules.players, rules._chance, log)
        self.rules = rules  # untyped, or a compiled install alone would refuse a tuple where `Rules` says list
        rules._log = log

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self.rules, self.log))

    def replace_chance(self, chance: Chance) -> None:
        self.chance = chance
        self.rules._chance = chance

    def replace_log(self, log: EventLog | None) -> None:
        self.log = log
        self.rules._log = log

    def asked(self) -> list[int]:
        return [] if self.actor == NOBODY else list(self.rules.asked[self.rules.asked.index(self.actor) :])

    def legal(self, seat: int) -> list[str]:
        return list(self.rules.legal_moves(seat)) if seat in self.asked() else []

    def actions_of(self, seat: int) -> list[int]:
        return [int.from_bytes(move.encode(), "big") for move in self.rules.legal_moves(seat)]

    def move_text(self, action: int) -> str:
        return action.to_bytes((action.bit_length() + 7) // 8, "big").decode()

    def step(self, action: int) -> None:
        self.play(self.move_text(action))

    def step_at_random(self, chance: QuickChance) -> None:
        moves = self.rules.legal_moves(self.actor)
        self.play(moves[chance.below(len(moves))])

    def play(self, move: str) -> None:
        """Play one of the actor's legal moves, unchecked."""
        if move == PASS and self.actor != self.rules.asked[-1]:
            self.actor = self.asked()[1]
            return
        self.rules.play(self.actor, move)
        if not self.rules._announced:  # a table is sent a new view only with an event
            self.rules.announce("move", self.actor)
        self.reach_decision()

    def reach_decision(self) -> None:
        """Events are held back until now, so that the rules are never asked for a view of half a move."""
        rules = self.rules
        self.actor = rules.asked[0] if rules.asked else NOBODY
        if self.log is None:
            return
        events, rules._announced = rules._announced, []
        if self.actor == NOBODY:
            if not events or events[-1][0]["kind"] != "end":
                events.append(({"kind": "end"}, None))
            events[-1][0].setdefault("reason", "finished")
        for event, secret in events:
            self.log.add(event, SPECTATOR if secret is None else event["seat"], secret)

    def default_move(self, seat: int) -> str:
        move: str = self.rules.default_move(seat)
        return move

    def view(self, seat: int) -> View:
        rules, viewer = self.rules, None if seat == SPECTATOR else seat
        common = {"game": rules.name, "seat": viewer, "players": self.players, "variants": rules.variants}
        view: View = plain_copy({**rules.view(viewer), **common, "asked": rules.asked})
        return view

    def places(self) -> list[int]:
        return list(self.rules.places())

    def seat_summary(self, seat: int) -> dict[str, Any]:
        """What the seat sees and a spectator does not."""
        public = self.view(SPECTATOR)
        return {key: value for key, value in self.view(seat).items() if key != "seat" and value != public.get(key)}

    def copy(self) -> RulesState:
        rules = self.rules.copy()
        rules.asked, rules._chance, rules._announced = list(rules.asked), self.chance.copy(), []
        twin = RulesState(rules, None if self.log is None else self.log.copy())
        twin.actor = self.actor
        return twin


class RulesGame(Game):
    """A subclass of `Rules` as a game."""

    def __init__(self, rules: Any, has_packs: bool) -> None:
        title = {"en": rules.title} if isinstance(rules.title, str) else dict(rules.title)
        fewest, most = rules.seats
        players, variants = rules.default_players or fewest, dict(rules.variants_offered)
        super().__init__(rules.name, title, rules.summary, (fewest, most), players, variants, rules.version)
        self._rules = rules
        self._has_packs = has_packs

    def read_pack(self, content: dict[str, Any]) -> Pack:
        if not self._has_packs:
            raise no_packs(self.name)
        if content.get("game") != self.name:
            raise BadInput(f'game: at the top, write game = "{self.name}"')
        pack_id = content.get("id")
        if (
            not isinstance(pack_id, str)
            or not 0 < len(pack_id) <= 40
            or " ".join(without_controls(pack_id).split()) != pack_id
        ):
            raise BadInput('id: at the top, name the pack in 40 characters or fewer, as in id = "mine"')
        try:
            json.dumps(content)  # records and frames carry it
            return RulesPack(content, self._rules.read_pack(plain_copy(content)))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise BadInput(f"{self.name} cannot read this pack: {type(error).__name__}: {error}") from None

    def new_state(
        self, pack: Pack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> RulesState:
        return RulesState(
            self._rules(players, variants, pack.cards if isinstance(pack, RulesPack) else None, chance), log
        )

    def deal(self, state: State) -> None:
        assert isinstance(state, RulesState)
        state.rules.set_up()
        if not state.rules._announced:
            state.rules.announce("start")
        state.reach_decision()

    def sample(self, pack: Pack, view: View, rng: Random) -> State:
        state = self.new_state(pack, view["players"], tuple(view["variants"]), SeededChance(rng.getrandbits(64)), None)
        state.rules.asked = list(view["asked"])
        state.rules.sample(plain_copy(view), rng)
        state.reach_decision()
        return state


def no_packs(game: str) -> BadInput:
    return BadInput(f"{game} has no packs")


def not_legal(move: object, legal: list[str]) -> IllegalMove:
    shown = ", ".join(legal[:12]) + (", …" if len(legal) > 12 else "")
    return IllegalMove(f"{quoted(move)} is not legal now; choose from: {shown}")


def rank(standing: list[tuple[int, int]]) -> list[int]:
    """Places from 1, the highest standing first. Equals share the better place."""
    return [1 + sum(1 for other in standing if other > own) for own in standing]
