"""What the conformance suite needs to know of Merchants. Who sees what comes from the rulebook, never from a view."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Any

from nightmarket.games.base import State
from nightmarket.games.conformance.game_checks import GameChecks
from nightmarket.games.conformance.leaks import events_by_move, watch
from nightmarket.games.conformance.twins import RecordData, Twins
from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.games.match import Match
from nightmarket.games.merchants.state import MerchantsState


class MerchantsChecks(GameChecks):
    def printed_cards(self, pack: dict[str, Any]) -> Counter[str]:
        cards = Counter(product["id"] for product in pack["products"])
        cards.update({skill["id"]: skill["count"] for skill in pack["skills"]})
        for entry in pack["ingredients"]:
            cards.update({entry["letter"]: entry["pure"], entry["letter"].lower(): entry["tainted"]})
        return cards

    def cards_in(self, state: State) -> Counter[str]:
        assert isinstance(state, MerchantsState)
        pack = state.pack
        places = [
            (pack.card_names, [state.ingredient_deck, state.ingredient_pile, state.cards, *state.hands]),
            (pack.skill_names, [state.skill_deck, state.skill_pile, *state.skills]),
            (pack.product_names, [state.product_deck, state.product_pile, [state.product]]),
        ]
        return Counter(names[card] for names, piles in places for pile in piles for card in pile)

    def twins(self, played: Match, viewer: int) -> Twins:
        return MerchantsTwins(played, viewer)


@dataclass(eq=False)
class TrackedCard:
    """One card, from the shuffle that put it in a deck until the next."""

    name: str
    seen_at: int | None = None  # the number of moves played when the viewer first may know it


@dataclass
class Deck:
    shuffles: list[list[TrackedCard]]
    drawn: list[TrackedCard] = field(default_factory=list)
    pile: list[TrackedCard] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left = self.shuffles[0].copy()
        self.next_left: list[TrackedCard] = []

    def reshuffle(self) -> None:
        # The event comes before that of a draw which takes the old deck's last cards too.
        self.shuffles.append([TrackedCard(card.name) for card in self.pile])
        self.next_left, self.pile = self.shuffles[-1].copy(), []

    def draw(self, name: str) -> TrackedCard:
        if not self.left:
            self.left = self.next_left
        self.drawn.append(_take(self.left, name))
        return self.drawn[-1]


def _take(cards: list[TrackedCard], name: str) -> TrackedCard:
    card = next(card for card in cards if card.name == name)
    cards.remove(card)
    return card


class MerchantsTwins:
    """Follows each card through a finished game, and notes when one viewer is first entitled to see it."""

    def __init__(self, played: Match, viewer: int) -> None:
        record, content = played.record(), played.setup.pack.content
        self._record, self._viewer = record, viewer
        names = list(MerchantsChecks().printed_cards(content).elements())
        skills = {skill["id"] for skill in content["skills"]}
        self._decks = {
            "ingredients": Deck([[TrackedCard(name) for name in names if len(name) == 1]]),
            "skills": Deck([[TrackedCard(name) for name in names if name in skills]]),
        }
        self._hands: list[list[TrackedCard]] = [[] for _ in range(record["players"])]
        self._skills: list[list[TrackedCard]] = [[] for _ in range(record["players"])]
        self._line: list[TrackedCard] = []
        self._owners: list[int] = []
        self._batch = 0
        self._passing: dict[int, list[TrackedCard]] = {}  # between two hands, by the seat that gets them
        self._picked: dict[str, list[TrackedCard]] = {"ingredients": [], "skills": []}  # from a hand, at random
        # No event marks the moment when a sold line is discarded, and a reshuffle may come before it or after.
        lengths = watch(played.setup, record, lambda match, _: len(match.state.view(SPECTATOR)["line"]))
        self._line_lengths = [length for move in lengths for length in move[:-1]]
        self._laid: dict[int, TrackedCard] = {}  # by the index of the move
        self._reveals: set[int] = set()
        self._now = 0  # the number of moves played
        for events in events_by_move(played):
            for event in events:
                self._follow(event)
            self._now += 1

    def _show(self, cards: list[TrackedCard], to: int | None = None) -> None:
        for card in cards:
            if to in (None, self._viewer) and card.seen_at is None:
                card.seen_at = self._now
                self._reveals.add(self._now)

    def _discard(self, deck: str, cards: list[TrackedCard]) -> None:
        self._show(cards)
        self._decks[deck].pile += cards

    def _discard_line(self, first: int) -> None:
        self._discard("ingredients", self._line[first:])
        del self._line[first:], self._owners[first:]

    def _held(self, deck: str, seat: int) -> list[TrackedCard]:
        return self._skills[seat] if deck == "skills" else self._hands[seat]

    def _take_held(self, deck: str, seat: int, names: list[str]) -> list[TrackedCard]:
        held = self._held(deck, seat)
        cards = [_take(held, name) for name in names]
        if held:
            self._picked[deck] += cards
        return cards

    def _follow(self, event: Event) -> None:
        seat: Any = event.get("seat")
        match event["kind"]:
            case "reshuffle" if event["deck"] in self._decks:
                if not self._line_lengths[event["n"] - 1]:
                    self._discard_line(0)
                self._decks[event["deck"]].reshuffle()
            case "draw":
                self._hands[seat] += [self._decks["ingredients"].draw(name) for name in event["cards"]]
                self._show(self._hands[seat], to=seat)
            case "draw_skill":
                self._skills[seat].append(self._decks["skills"].draw(event["skill"]))
                self._show(self._skills[seat], to=seat)
            case "place":
                self._laid[self._now - 1] = card = _take(self._hands[seat], event["card"])
                self._line.append(card)
                self._owners.append(seat)
                self._batch += 1
            case "guarantee":
                self._owners[-self._batch :] = [seat] * self._batch
            case "accepted":
                self._batch = 0
            case "challenge":
                self._show(self._line[-self._batch :])
            case "reveal":
                if event["fakes"]:
                    self._discard_line(len(self._line) - self._batch)
                self._batch = 0
            case "sale":
                self._show(self._line)
            case "product":
                self._discard_line(0)
                self._batch = 0
            case "skill":
                self._discard("skills", [_take(self._skills[seat], event["skill"])])
            case "peek":
                owned = [card for card, owner in zip(self._line, self._owners, strict=True) if owner == event["target"]]
                self._show(owned, to=seat)
            case "look":
                self._show(self._hands[event["target"]], to=seat)
            case "discard":
                self._discard("ingredients", self._take_held("ingredients", seat, event["cards"]))
            case "hand_over":
                self._passing[event["to"]] = self._take_held(event["deck"], seat, event["cards"])
            case "receive":
                self._show(self._passing[seat], to=seat)
                self._held(event["deck"], seat).extend(self._passing.pop(seat))
            case "out":
                if self._owners[-1:] == [seat]:  # a batch ends with its supplier
                    self._batch = 0
                self._discard("ingredients", self._hands[seat])
                self._discard("skills", self._skills[seat])
                self._hands[seat], self._skills[seat] = [], []

    def cuts(self) -> list[int]:
        """The numbers of moves just before the viewer learns a card: each card's whole hidden life ends at one."""
        return sorted({moves - 1 for moves in self._reveals if moves} | {len(self._record["moves"])})

    def twin(self, moves: int, rng: Random) -> RecordData:
        """A record of the first `moves` moves, with the cards that the viewer has not yet seen swapped about."""
        names: dict[TrackedCard, str] = {}
        for deck in self._decks.values():
            for cards in deck.shuffles:
                hidden = [card for card in cards if card.seen_at is None or card.seen_at > moves]
                names |= zip(hidden, rng.sample([card.name for card in hidden], len(hidden)), strict=True)
        rewritten = self._record["moves"][:moves]
        for index, card in self._laid.items():
            if index < moves and card in names:
                seat, verb, _, *naming = rewritten[index].split()
                rewritten[index] = " ".join([seat, verb, names[card], *naming])
        draws = {stream: [names.get(card, card.name) for card in deck.drawn] for stream, deck in self._decks.items()}
        for deck_name, cards in self._picked.items():
            if cards:
                draws[f"held_{deck_name}"] = [names.get(card, card.name) for card in cards]
        return self._record | {"moves": rewritten, "chance": self._record["chance"] | draws}
