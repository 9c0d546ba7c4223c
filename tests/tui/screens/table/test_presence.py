"""The table among other people: clocks, chat, marks, spectators and lost connections."""

import pytest
from rich.cells import cell_len

from nightmarket.games.event_log import SPECTATOR
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.screens.table.screen import QUIET_SECONDS
from tests.tui.games.test_pawnshop import pawnshop, stocked
from tests.tui.table_keys import usual_key
from tests.tui.table_rig import NAMES, Dealer, seated, table_frame

FULL_TABLES = pytest.mark.parametrize(("game", "players"), [("merchants", 6), ("pawnshop", 5)])


def shared(dealer, ms=None):
    dealer.start["humans"], dealer.ms = [0, 1], ms
    return dealer


def play_out(dealer):
    state = dealer.match.state
    while not state.is_over():
        dealer.match.play(state.actor, dealer.rng.choice(state.legal(state.actor)))


async def test_enter_acts_on_the_results_only_after_a_rest():
    dealer = Dealer(3)
    async with seated(dealer) as table:
        play_out(dealer)
        dealer.play_on()
        await table.pilot.pause()
        for _ in range(4):
            table.time += QUIET_SECONDS / 2
            await table.press("enter")
        assert table.partings == []
        table.screen.receive({"type": "rematch", "table": "t", "name": "Mei"})
        assert "Mei wants a rematch" in table.text
        table.time += QUIET_SECONDS * 2
        await table.press("enter")
        assert table.partings == ["again"]


@FULL_TABLES
async def test_the_results_say_that_a_bot_finished_for_a_leaver(game, players):
    dealer = shared(Dealer(players, game=game))
    async with seated(dealer) as table:
        frame = table_frame(players, stand_in=[0, 1])
        frame["seated"][1]["kind"] = "built-in"
        table.screen.receive(frame)
        play_out(dealer)
        dealer.play_on()
        await table.pilot.pause()
        assert f"{table.screen.board.who(1)} left, and a bot finished" in table.text
        assert table.text.count("a bot finished") == 1


@FULL_TABLES
async def test_seats_are_marked_and_a_stand_in_gives_way(game, players):
    dealer = shared(Dealer(players, game=game))
    async with seated(dealer) as table:
        table.screen.receive({"type": "cancel", "table": "t", "ask": dealer.asks})
        table.screen.receive(table_frame(players, stand_in=[0], away=[1]))
        seats = "".join(table.text.splitlines()[1:6])
        assert [seats.count(mark) for mark in ("stand-in", "away", "bot")] == [1, 1, players - 2]
        assert "A bot is playing for you" in table.text
        await table.press("b")
        assert dealer.said == [{"type": "back", "table": "t"}]


async def test_typing_chat_plays_nothing_and_a_refused_line_is_kept():
    dealer = shared(Dealer())
    async with seated(dealer) as table:
        await table.press("/", *"q1好嗎", "left", "X")
        assert "Say: q1好X嗎" in table.text
        assert table.pilot.app.cursor_position == (len("▌Say: q1") + 3, 23)
        await table.press("enter")
        assert (dealer.said, dealer.sent) == ([{"type": "chat", "table": "t", "text": "q1好X嗎"}], [])
        table.screen.receive({"type": "error", "code": "rate_limited", "message": "Too fast."})
        assert "Too fast." in table.text
        board = table.text.splitlines()[1:]
        table.screen.receive({"type": "chat", "table": "t", "name": "Mei", "text": "[b]hi\x1b" + "夜" * 60 + "end"})
        assert table.text.startswith(" Mei: [b]hi夜")
        assert table.text.splitlines()[1:] == board
        await table.press("/", "tab")
        assert "Say: q1好X嗎" in table.text
        assert "夜end" in table.text
        assert {cell_len(line) for line in table.text.splitlines()} == {80}


async def test_a_solo_game_has_no_chat():
    async with seated(Dealer()) as table:
        await table.press("/")
        assert "Chat" not in table.text
        assert "Say:" not in table.text


async def test_the_creator_mutes_and_removes():
    dealer = shared(Dealer())
    async with seated(dealer) as table:
        table.screen.receive(table_frame(4))
        table.screen.receive({"type": "chat", "table": "t", "name": "Heckler", "text": "boo"})
        await table.press("@", "r", "y", "down", "m")
        assert "2 spectators" in table.text
        table.screen.receive({"type": "muted", "names": ["Heckler"]})
        assert "boo" not in table.text
        await table.press("r", "m")
        assert dealer.said == [
            {"type": "remove", "table": "t", "name": NAMES[1]},
            {"type": "mute", "name": "Heckler", "on": True},
            {"type": "mute", "name": "Heckler", "on": False},
        ]


async def test_the_clock_counts_down_stops_for_a_pause_and_says_when_it_ran_out():
    dealer = shared(Dealer(), 30_000)
    async with seated(dealer) as table:
        table.screen.receive(table_frame(4))
        assert " 0:30" in table.text
        table.time += 25
        await table.press("right")
        assert "Hurry! 0:05" in table.text
        table.screen.receive({"type": "error", "code": "paused", "message": "The disk is full."})
        assert "Paused. The disk is full." in table.text
        assert "0:05" not in table.text
        table.screen.receive({"type": "resumed", "table": "t"})
        assert " 0:30" in table.text
        table.time += 30
        table.screen.receive({"type": "cancel", "table": "t", "ask": dealer.asks})
        assert "Your time ran out" in table.text


async def test_a_draft_is_sent_before_the_clock_runs_out_and_one_turn_rings_once():
    dealer, rings = shared(pawnshop(prepare=stocked()), 30_000), []
    async with seated(dealer) as table:
        table.screen.pacer.ring = lambda: rings.append(dealer.asks)
        await table.press("5")
        table.time += 29
        await table.wait_for("your steps were sent")
        assert (dealer.sent, rings) == (["buy 1"], [])
        await table.press("e")
        await table.wait_for("Your turn:")
        assert rings == [dealer.asks]


@FULL_TABLES
async def test_coming_back_doubles_no_history_and_leaves_no_plan(game, players):
    dealer = shared(Dealer(players, game=game))
    async with seated(dealer) as table:
        for _press in range(6):
            await table.press(usual_key(table.screen))
        pacer = table.screen.pacer
        history, sent = [beat.text for beat in pacer.history], dealer.sent.copy()
        pacer._send = lambda frame: None
        pacer.answer(["lost", "on the way"])
        table.screen.receive({"type": "reconnecting", "message": "The host has gone quiet."})
        await table.press("enter")
        assert "Reconnecting" in table.text
        start = dealer.feed.start(NAMES[:players], 0)
        for frame in ({"type": "welcome"}, start, dealer.feed.update(), dealer.feed.ask(dealer.asks, None)):
            table.screen.receive(frame)
        assert [beat.text for beat in pacer.history] == history != []
        assert (pacer.is_asking, pacer.is_committing, dealer.sent) == (True, False, sent)
        table.screen.receive({"type": "left", "table": "t", "reason": "removed"})
        assert "creator removed you" in table.text
        await table.press("q")
        assert table.partings == ["leave"]


@FULL_TABLES
@pytest.mark.parametrize("is_over", [False, True])
async def test_a_spectator_sees_the_game_or_only_its_result(game, players, is_over):
    dealer = Dealer(players, game=game)
    feed = dealer.feed = SeatFeed(dealer.match, "t", SPECTATOR)
    dealer.start = feed.start(NAMES[:players], 0) | {"over": is_over}
    dealer.begin = lambda receive: None
    async with seated(dealer) as table:
        dealer.receive = table.screen.receive
        if is_over:
            dealer.feed = None
            play_out(dealer)
            table.screen.receive(feed.result(dealer.match.state.places()))
            assert "Game over." in table.text
            assert "Play again" not in table.text
        else:
            table.screen.receive(feed.update())
            assert "Waiting for Me" in table.text
            assert "Your hand" not in table.text
            assert "You hold" not in table.text
            assert "Your cards" not in table.text
        await table.press("q")
        assert table.partings == ["leave"]


async def test_the_smallest_pawnshop_table_teaches_and_spells_things_out():
    async with seated(pawnshop(prepare=stocked())) as table:
        assert "$1 Telephone" in table.text
    async with seated(pawnshop(prepare=stocked(held=["frame", "frame", "phone", "phone"]))) as table:
        assert "How to play" in table.text
        assert "…" not in "".join(table.text.splitlines()[2:])
        assert all(held in table.text.splitlines()[13] for held in ("Frame×2", "Telephone×2"))
        await table.press("g")
        assert "numbered △ circles" in table.text
        assert "Tab for perks" in table.text
        await table.resize(120, 40)
        assert "+1pt per other quest" in table.text
