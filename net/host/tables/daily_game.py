"""What differs in the game at a daily table: bots that repeat themselves exactly, and a result for the leaderboard."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.games.catalogue import find_plugin
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.games.records import split_move
from nightmarket.net.host import days
from nightmarket.net.host.storage.daily_tries import finish_try
from nightmarket.net.host.tables.seats import TableSeat
from nightmarket.net.protocol.game_frames import SeatFrames
from nightmarket.net.protocol.host_frames import AskFrame, StartFrame

if TYPE_CHECKING:
    from nightmarket.net.host.tables.table import Table

PAST_ASK = 0  # no open ask has this number, so the answer to it is dropped


def anonymous_start(feed: SeatFrames, seats: list[TableSeat], seed: int) -> StartFrame:
    """A bot's `start`, with nothing in it that depends on who is playing."""
    return feed.start([seat.name if seat.player is None else "Player" for seat in seats], seed)


def past_asks(match: Match, deal: str, feed: SeatFrames, seat: int, has_answered: bool) -> list[AskFrame]:
    """Every ask that the seat has had, bar an open one that it has yet to answer. `feed` goes on after the last.

    A new bot that answers them all has the memory and the random state of the bot that first did.
    """
    replayed = Match(match.setup, SeededChance(deal))
    past_feed, asks, is_new_decision = feed.of(replayed), [], True
    for move in match.moves:
        if is_new_decision and seat in replayed.state.asked():
            asks.append(past_feed.ask(PAST_ASK, None))
        is_new_decision = replayed.answer(*split_move(move))
    if has_answered:
        asks.append(past_feed.ask(PAST_ASK, None))
    feed.go_on_from(past_feed)
    return asks


def turns_taken(match: Match, seat: int) -> int:
    """In a game that announces no turns, each move counts as one."""
    turns = [event.get("seat") for event in match.log.events if event["kind"] == "turn"]
    return (turns or [split_move(move)[0] for move in match.moves]).count(seat)


def lead_of(match: Match, seat: int) -> int | None:
    if (key := find_plugin(match.setup.game.name).score_key) is None:
        return None
    scores = [int(each[key]) for each in match.state.view(seat)["seats"]]
    return scores.pop(seat) - max(scores, default=0)


def save_daily_result(table: Table, match: Match, day: str) -> None:
    seat = next((index for index, each in enumerate(table.seats) if each.player is not None), None)
    if seat is None:  # a guest who has gone
        return
    result = match.state.places()[seat], turns_taken(match, seat), lead_of(match, seat), day < days.today()
    table.outbox.write(lambda db: finish_try(db, day, table.id, *result))
