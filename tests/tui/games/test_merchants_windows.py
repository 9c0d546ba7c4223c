"""Whom a Merchants table says that it is waiting for, and what it says of an answer that did not count."""

from random import Random

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.merchants.board import MerchantsBoard
from nightmarket.tui.screens.table.pacing import Pacer

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
VARIANTS = [(), ("ko",), ("guarantor",), ("guarantor", "ko")]


class People:
    """Every seat and a spectator, each with the frames that a host sends: an update an event, then the asks."""

    def __init__(self, players=4, variants=("guarantor",), seed=1, skills=None):
        self.feeds, self.pacers, self.sent = {}, {}, []
        self.match = Match(make_setup("merchants", players, variants), SeededChance(seed), self._update)
        state = self.state = self.match.state
        if skills is not None:
            state.product = state.pack.product_names.index("mooncake")
            for seat in range(players):
                state.skills[seat] = [state.pack.skill_names.index(name) for name in skills.get(seat, ())]
        for seat in (*range(players), SPECTATOR):
            self.feeds[seat] = SeatFeed(self.match, "t", seat)
            board = MerchantsBoard(self.feeds[seat].start(NAMES[:players], 0))
            self.pacers[seat] = Pacer(board, self.sent.append, None, lambda: None, 0, False)
            self.pacers[seat].resume()
        self._update(self.match)

    def _update(self, _match):
        for seat, feed in self.feeds.items():
            self.pacers[seat].receive(feed.update())

    def lay(self):
        """The supplier lays one card, and the window's asks go out."""
        self.match.play(self.state.actor, self.state.default_move(self.state.actor))
        self.match.play(self.state.actor, "stop")
        self.ask()

    def ask(self):
        for seat in self.state.asked():
            self.pacers[seat].receive(self.feeds[seat].ask(len(self.match.moves), None))

    def answer(self, seat, move):
        self.pacers[seat].answer([move])
        self.match.answer(seat, self.sent[-1]["move"])

    def waiting(self, seat):
        return self.pacers[seat].board.waiting_for()

    def told(self, words):
        return {seat for seat, pacer in self.pacers.items() if any(words in line.text for line in pacer.history)}


@pytest.mark.parametrize("variants", VARIANTS, ids=str)
@pytest.mark.parametrize("players", [3, 6])
def test_updates_alone_tell_who_is_asked_at_every_decision(players, variants):
    phases = set()
    for seed in range(4):
        people, rng = People(players, variants, seed), Random(seed)
        state, is_new = people.state, True
        people.feeds = {SPECTATOR: people.feeds[SPECTATOR]}
        while not state.is_over():
            view, waiting = state.view(SPECTATOR), people.pacers[SPECTATOR].board.waiting
            assert (waiting.phase, waiting.asked) == (view["phase"], view["asked"])
            if is_new:
                assert [seat for seat in range(players) if NAMES[seat] in people.waiting(SPECTATOR)] == sorted(
                    state.asked()
                )
            phases.add(view["phase"])
            move = rng.choice(state.legal(state.actor))
            is_new = move != "pass"
            people.match.play(state.actor, move)
    assert phases >= {"supply", "challenge", "name", "arrange", "verdict"}


def test_a_guaranteed_seat_is_told_who_is_asked_and_why_it_is_not():
    people = People(3, skills={})
    people.lay()
    people.answer(1, "guarantee")
    people.lay()
    assert people.waiting(0) == "You were guaranteed, so cannot challenge. Waiting for Cy…"
    assert people.waiting(1) == people.waiting(SPECTATOR) == "Waiting for Cy…"


def test_long_names_never_overflow_the_row():
    people = People(6, skills={})
    people.pacers[SPECTATOR].board.names = ["Bartholomew the Longer"] * 6
    assert people.waiting(SPECTATOR) == "Waiting for Bartholomew t…"
    people.lay()
    assert people.waiting(SPECTATOR) == "Waiting for the table to answer…"


def test_an_answer_changes_only_its_own_screen():
    people = People(skills={})
    people.lay()
    before = {seat: people.waiting(seat) for seat in (0, 1, 3, SPECTATOR)}
    people.answer(2, "challenge")
    assert people.waiting(2) == "Sent. Earlier seats count first. Waiting for Bo…"
    assert before[0] == "Waiting for one or more of Bo, Cy, Di…"
    assert {seat: people.waiting(seat) for seat in before} == before


@pytest.mark.parametrize("first", ["guarantee", "challenge", "skill shakedown 0"])
@pytest.mark.parametrize(
    ("void", "words"), [("challenge", "your challenge did not count"), ("skill private-lab 0", "skill was not played")]
)
def test_only_its_giver_hears_of_a_void_answer(first, void, words):
    people = People(skills={1: ["shakedown"], 2: ["private-lab"]})
    people.lay()
    people.answer(2, void)
    people.answer(1, first)
    is_reopened = first.startswith("skill")
    assert people.told(words) == {2}
    assert people.told("asked again") == ({2, 3} if is_reopened else set())
    assert people.told("you need not answer") == (set() if is_reopened else {3})
    people.pacers[2].translate_again()
    assert people.told(words) == {2}


def test_an_answer_that_counts_and_a_pass_are_not_called_void():
    people = People(skills={})
    people.lay()
    for seat, move in [(3, "pass"), (2, "challenge"), (1, "pass")]:
        people.answer(seat, move)
    assert people.told("challenged") and not people.told("comes first")


def test_a_void_answer_is_told_after_a_lost_connection_too():
    people = People(skills={})
    people.lay()
    people.answer(2, "challenge")
    feed = people.feeds.pop(2)
    people.answer(1, "guarantee")
    feed.start(NAMES[:4], 0)
    people.pacers[2].restart()
    people.pacers[2].receive(feed.update())
    assert people.told("your challenge did not count") == {2}


def test_a_batch_that_the_clock_beat_is_told_and_the_rest_of_it_is_not_sent():
    people = People(skills={})
    people.ask()
    pacer, (first, second, *_) = people.pacers[0], people.state.legal(0)
    pacer.answer([first, second, "stop"])
    pacer.receive({"type": "cancel", "table": "t", "ask": people.sent[0]["ask"]})
    people.match.play(0, first)
    people.ask()
    assert people.told("came too late") == {0}
    assert len(people.sent) == 1 and pacer.is_asking


def test_a_cancel_that_follows_an_earlier_seats_answer_is_not_blamed_on_the_clock():
    people = People(skills={})
    people.lay()
    people.pacers[2].answer(["challenge"])
    late = people.sent[-1]
    people.answer(1, "guarantee")
    people.pacers[2].receive({"type": "cancel", "table": "t", "ask": late["ask"]})
    assert people.told("your challenge did not count") == {2}
    assert not people.told("too late")
