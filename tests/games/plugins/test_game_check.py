"""`nightmarket game check` passes a sound plug-in, and explains each fault. tests/docs runs it on the example."""

import re

import pytest

from nightmarket.games.conformance import seeded_games
from nightmarket.games.conformance.suite import check_game
from tests.tournaments.helpers import cli

WHERE = r"With \d seats, seed \d, (before any move|after move \d+ \('\d .+'\)):"


def failures(game):
    told = []
    passed = check_game(game, told.append, patience=60)
    failed = [finding for finding in told if finding.startswith("FAIL")]
    assert passed == (not failed)
    assert all(re.search(WHERE, finding) and "Fix: " in finding for finding in failed), failed
    return "\n".join(failed)


def test_a_game_with_cards_windows_and_hidden_moves_passes(high_card):
    assert failures(high_card()) == ""


FAULTS = {
    "a leaking view": (
        "def view(self, seat): return super().view(seat) | {'sum': sum(map(sum, self.dice))}",
        r"A leak: .* view\.sum is \d+ in one and \d+ in the other",
    ),
    "a leaking event": (
        "def announce(self, kind, seat=None, secret=None, **public):\n"
        "    super().announce(kind, seat, **public, **secret or {})",
        r"A leak: .* at the event 'roll', event\.dice",
    ),
    "leaking moves": (
        "def legal_moves(self, seat):\n"
        "    moves = super().legal_moves(seat)\n"
        "    return moves[::-1] if sum(map(sum, self.dice)) % 2 else moves",
        r"A leak: .* legal\[0\]",
    ),
    "undeclared secrets": ("def hidden_from(self, seat): return {}", "Nothing is declared hidden from a spectator"),
    "secrets that were never rolled": ("def hidden_from(self, seat): return {'cup': [1]}", "not from the stream 'cup'"),
    "a sample that disagrees with its view": (
        "def sample(self, view, rng): super().sample(view | {'seat': None}, rng)",
        r"A sample disagrees with the view .* view\.your_dice",
    ),
    "a sample with luck of its own": (
        "def sample(self, view, rng): super().sample(view, random.Random())",
        "Two samples from one seed differ",
    ),
    "a copy that shares state": (
        "def copy(self):\n    twin = super().copy()\n    twin.dice = self.dice.copy()\n    return twin",
        "A copy shares state with its original, in: dice",
    ),
    "luck from elsewhere": ("def roll(self, stream): return random.randint(1, 6)", "record (replays diff|does not)"),
    "a view that cannot be sent": ("def view(self, seat): return {'out': set(self.out)}", "view cannot be sent"),
    "wrong places": ("def places(self): return list(range(self.players))", r"the places \[0, 1\]"),
    "a move in capitals": ("def legal_moves(self, seat): return ['Challenge']", "'Challenge' cannot be written"),
    "no move": ("def legal_moves(self, seat): return []", "is asked, and has no legal move"),
    "an exception": (
        "def challenge(self, seat): 1 / 0",
        r"raised ZeroDivisionError at .*changed_game.__init__\.py, line 8",
    ),
    "an exit": ("def challenge(self, seat): raise SystemExit(0)", "raised SystemExit"),
    "no end": ("def play(self, seat, move): pass", "has not ended after 500"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught(changed_dice, monkeypatch, fault):
    monkeypatch.setattr(seeded_games, "MOST_MOVES", 500)
    source, finding = FAULTS[fault]
    assert re.search(finding, failures(changed_dice(source)))


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ('secret={"card": self.laid[seat]}', "is_high=move[-1] == max(self.hands[seat])", r"leak: .* event\.is_high"),
        ('secret={"cards": hand}', "cards=hand", r"leak: .* event\.cards"),
        ('["pass", "doubt"]', '["trust", "doubt"]', "one of those seats cannot pass"),
    ],
)
def test_a_fault_with_cards_or_windows_is_caught(high_card, old, new, finding):
    assert re.search(finding, failures(high_card(old, new)))


def test_an_endless_loop_gives_status_1(changed_dice):
    done = cli("game", "check", changed_dice("def challenge(self, seat):\n    while True: pass"), "--patience", 2)
    assert (done.returncode, done.stderr) == (1, "")
    assert re.search(r"has not answered for 2 seconds at .*__init__\.py, line 9", done.stdout)


def test_a_game_that_does_not_load_gives_status_1_and_an_unknown_one_status_2(install_plugin):
    done = cli("game", "check", install_plugin("broken", "1 / 0"))
    assert (done.returncode, done.stdout, done.stderr.count("ZeroDivisionError")) == (1, "Failed.\n", 1)
    assert cli("game", "check", "chess").returncode == 2
