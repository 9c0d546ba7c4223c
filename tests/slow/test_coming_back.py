"""Two people at a host of the last release, through the real `ssh`: they meet, play the daily deal, and a slow game."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncssh
import pytest

from tests.e2e.programs import play_to_the_end

RELEASED_DATABASE = Path(__file__).parents[1] / "samples/59e5b9a/host.db"
F4, UP, RIGHT, ESCAPE = "\x1bOS", "\x1b[A", "\x1b[C", "\x1b[27u"
NAMES = ("vera", "finn")


def stored_games(database):
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        return set(db.execute("SELECT * FROM games"))


def press(person, keys, then):
    person.type(keys)
    return person.wait_for(then)


def go_to_lobby(person):
    press(person, "q", "Welcome to Night Market")


def go_away(person):
    person.process.kill()
    person.wait_for_exit()


def meet_and_play(visit):
    vera = visit("vera")
    press(vera, "f", "Looking for company")
    press(vera, "2", "Top score wins")
    finn = visit("finn")
    vera.wait_for("with finn\\? This game is kept")
    press(vera, F4, "Waiting for finn")
    finn.wait_for("vera is ready")
    press(finn, F4, "Goal: sell")
    vera.wait_for("Goal: sell")
    play_to_the_end(vera, finn)
    for person in (vera, finn):
        person.wait_for(r"Your rating: 1000 → \d+\?")
        go_to_lobby(person)
    vera.wait_for("You have 1 game waiting")
    press(vera, "y", "put aside")
    press(vera, "\r", "Top score wins")
    play_to_the_end(vera)
    go_to_lobby(vera)
    return vera, finn


def play_daily_deal(people):
    for count, person in enumerate(people, 1):
        press(person, "d", "one try")
        press(person, RIGHT, r"\[ The Time Pawnshop")
        press(person, "\r", "Top score wins")
        play_to_the_end(person)
        press(person, "d", rf"You rank \d of {count} so far")
        person.wait_for("1-day streak")
        press(person, ESCAPE, "Welcome to Night Market")


def take_turn(person):
    person.wait_for("Your turn: ")
    press(person, "t", "They have 23 h")


def go_to_own_turn(person):
    person.wait_for("Your turn at 1 table")
    if press(person, "y", "Since your last turn|Your turn: ")[0] == "Since your last turn":
        person.type(ESCAPE)


def open_slow_game(vera, finn):
    """Both go, and it is vera's turn."""
    press(vera, "n", "Open the table")
    press(vera, f"{RIGHT}2{UP * 3}{RIGHT}\r", "you need not stay")
    go_away(vera)
    finn.wait_for("slow: 1 day a turn")
    if press(finn, "j", "Your turn: |They have 23 h")[0] == "Your turn: ":
        take_turn(finn)
    go_away(finn)


@pytest.mark.timeout(600)
def test_two_people_meet_and_come_back(terminal, host_process, tmp_path):
    (tmp_path / "data").mkdir()
    database = Path(shutil.copy(RELEASED_DATABASE, tmp_path / "data"))
    earlier_games = stored_games(database)
    for name in NAMES:
        (tmp_path / name).touch(0o600)
        asyncssh.generate_private_key("ssh-ed25519").write_private_key(tmp_path / name)
    host = host_process("--no-announce")

    def visit(name):
        person = terminal(host.ssh_command("-i", tmp_path / name, login=name))
        person.wait_for(f"Welcome to Night Market, {name}")
        return person

    people = meet_and_play(visit)
    play_daily_deal(people)
    open_slow_game(*people)
    for number, name in enumerate(NAMES * 2):
        go_to_own_turn(person := visit(name))
        take_turn(person)
        if number == 1:
            host.close()
            host = host_process("--no-announce")
        go_away(person)

    vera, finn = map(visit, NAMES)
    go_to_own_turn(vera)
    press(finn, "y", "vera's turn")
    if press(finn, "\r", "Since your last turn|They have")[0] == "Since your last turn":
        finn.type(ESCAPE)
    play_to_the_end(vera, finn)
    go_to_lobby(vera)
    press(vera, "h", "4 games")
    assert earlier_games and earlier_games < stored_games(database)
