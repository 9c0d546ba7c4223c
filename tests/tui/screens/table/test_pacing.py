"""The pacer, on a clock that the test turns."""

from dataclasses import dataclass

from nightmarket.tui.games.merchants.board import MerchantsBoard
from nightmarket.tui.screens.table.pacing import MOST_LAG_SECONDS, THINKING_SECONDS, Pacer
from tests.tui.table_rig import Dealer, rigged


@dataclass(eq=False)
class Alarm:
    alarms: list
    seconds: float
    ring: object

    def stop(self):
        if self in self.alarms:
            self.alarms.remove(self)


class Paced:
    def __init__(self, dealer, has_others=False):
        self.alarms, self.sent = [], []
        self.time = 0
        board = MerchantsBoard(dealer.start)
        self.pacer = Pacer(board, self.sent.append, self.schedule, lambda: None, 1, has_others, lambda: self.time)
        self.pacer.resume()
        dealer.begin(self.pacer.receive)

    def schedule(self, seconds, ring):
        self.alarms.append(Alarm(self.alarms, seconds, ring))
        return self.alarms[-1]

    def tick(self):
        self.alarms.pop(0).ring()


def selling(has_others=False, ms=None):
    """Seat 0 has sold a set, and the table has all the frames up to its choice of arrangement."""
    dealer = Dealer(prepare=rigged("fried-dough", "AAB", ["rush-order"]))
    dealer.ms = ms
    paced = Paced(dealer, has_others)
    paced.pacer.answer(["place A", "place B", "place A", "stop"])
    for index in range(4):
        dealer.send(paced.sent[index])
    return dealer, paced


def test_an_ask_waits_for_the_beats_before_it_and_then_no_timer_runs():
    _, paced = selling()
    steps = []
    while paced.alarms:
        assert not paced.pacer.is_asking
        steps.append(paced.pacer.step)
        paced.tick()
    assert [step for step in steps if step is not None] == [0, 1, 2]
    assert paced.pacer.ask["legal"] == ["arrange 0"]


def test_skipping_reaches_the_ask_and_loses_no_history():
    _, paced = selling()
    paced.pacer.skip()
    assert paced.pacer.is_asking
    assert paced.alarms == []
    assert paced.pacer.history[-1].text == "You put 1 set on sale."


def test_an_ask_that_has_lapsed_is_never_shown():
    dealer, paced = selling()
    paced.pacer.receive({"type": "cancel", "table": "t", "ask": dealer.asks})
    paced.pacer.skip()
    assert paced.pacer.ask is None


def test_a_forced_pass_in_presence_takes_a_while_even_when_skipping():
    dealer, paced = selling(has_others=True)
    for seat in (1, 2, 3):
        dealer.match.state.skills[seat].clear()
    paced.pacer.skip()
    paced.pacer.answer(["arrange 0"])
    dealer.send(paced.sent[-1])
    paced.pacer.skip()
    paced.pacer.skip()
    assert paced.sent[-1]["move"] == "arrange 0"
    assert not paced.pacer.is_asking
    assert paced.alarms[0].seconds >= THINKING_SECONDS[0]
    paced.tick()
    assert paced.sent[-1]["move"] == "pass"


def test_beats_cost_a_tenth_of_the_clock_at_most_and_it_counts_from_the_asks_arrival():
    _, paced = selling(ms=10_000)
    assert not paced.pacer.is_asking
    paced.time = 1
    next(alarm for alarm in paced.alarms if alarm.seconds == 1).ring()
    assert (paced.pacer.is_asking, paced.pacer.clock.left()) == (True, 9)
    paced.pacer.answer(["arrange 0"])
    assert paced.alarms == []


def test_a_forced_pass_stays_inside_the_clock():
    dealer, paced = selling(has_others=True, ms=1000)
    paced.pacer.skip()
    paced.pacer.answer(["arrange 0"])
    dealer.send(paced.sent[-1])
    paced.pacer.skip()
    soonest = min(paced.alarms, key=lambda alarm: alarm.seconds)
    assert soonest.seconds <= 0.5
    soonest.ring()
    assert paced.sent[-1]["move"] == "pass"


def test_someone_who_only_watches_catches_up():
    _, paced = selling()
    paced.pacer.is_watching, paced.time = True, MOST_LAG_SECONDS + 1
    paced.pacer.receive({"type": "cancel", "table": "t", "ask": 0})
    while paced.pacer.step is not None:
        paced.tick()
    paced.tick()
    assert not paced.pacer.is_playing


def test_a_refused_move_asks_again():
    paced = Paced(Dealer())
    paced.pacer.answer(["nonsense", "stop"])
    paced.pacer.receive({"type": "error", "code": "illegal_move", "message": "Not legal."})
    assert (paced.pacer.is_asking, paced.pacer.is_committing, paced.pacer.error) == (True, False, "Not legal.")


def test_an_event_ends_the_open_decision_before_its_cancel_comes():
    _, paced = selling()
    paced.pacer.skip()
    ask = paced.pacer.ask
    paced.pacer.receive({"type": "update", "table": ask["table"], "view": ask["view"], "events": []})
    assert not paced.pacer.is_asking
