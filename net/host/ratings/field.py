"""Who took part in a game that has ended, and where each counts as having finished."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from nightmarket.net.host.ratings.strengths import strengths_of
from nightmarket.net.host.storage.profiles import Rival
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.host.storage.saved import SavedTable
from nightmarket.net.host.storage.scoreboard import played_most, tenure
from nightmarket.net.protocol.rating_frames import UnratedReason


class Entry(NamedTuple):
    rival: Rival
    seat: int
    place: int
    player: int | None = None  # none for a bot, and for a guest who has gone
    bot_rating: int | None = None
    is_last: bool = False  # for leaving, whatever became of the seat
    has_won: bool = False
    played_alone: bool = False  # so the seat's figures are this player's
    unrated: Literal["removed", "latecomer"] | None = None


def bot_rating(game: str, has_house_pack: bool, bot: str) -> int | None:
    """The bots were measured with the house cards, and other cards change their strength."""
    return strengths_of(game).ratings.get(bot) if has_house_pack else None


def why_no_rivals(saved: SavedTable) -> UnratedReason:
    if any(seat.league_bot for seat in saved.seats):
        return "league"
    if not strengths_of(saved.game).ratings:
        return "game"
    return "no_rivals" if saved.pack is None else "pack"


def field_of(reads: ReadQueries, table: str, saved: SavedTable, places: Sequence[int] | None) -> list[Entry]:
    """With no `places`, everybody has left the game, and the bots are ahead of them."""
    answers, last, entries = reads.answers(table), len(saved.seats) + 1, []
    for index, seat in enumerate(saved.seats):
        place = 1 if places is None else places[index]
        holders = [*(takeover.left_by for takeover in seat.takeovers), seat.left_by, seat.player]
        if holders[0] is None and (seat.takeovers or seat.player is None):  # a bot began the game here
            bot = seat.bot or saved.bot
            if seat.league_bot is not None:
                entries.append(Entry(Rival("league", seat.league_bot.name), index, place))
            else:
                rating = bot_rating(saved.game, saved.pack is None, bot)
                unrated: Literal["removed"] | None = "removed" if seat.takeovers else None
                entries.append(Entry(Rival("built-in", bot), index, place, bot_rating=rating, unrated=unrated))
        for number in filter(None, holders):
            name, held = tenure(seat, number)
            row = reads.find_player("id", number)
            rival = Rival("player", player=number) if row and not row.guest else Rival("guest", name)
            has_stayed = places is not None and number == seat.player
            is_own = has_stayed and played_most(answers, index, held)
            entry = Entry(rival, index, place, row.id if row else None, has_won=has_stayed and place == 1)
            if number in saved.barred:  # or a table's creator could put any rival last
                entries.append(entry._replace(unrated="removed"))
            elif seat.takeovers and number != seat.takeovers[0].left_by:
                entries.append(entry._replace(unrated="latecomer"))
            elif is_own:
                entries.append(entry._replace(played_alone=True))
            else:
                entries.append(entry._replace(place=last, is_last=True))
    return entries
