"""What ended each game of a player's history, and what it did to their rating."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from nightmarket.net.host.storage import waiting
from nightmarket.net.host.storage.profiles import change_of
from nightmarket.net.host.storage.queries import DamagedTable, ReadQueries
from nightmarket.net.protocol.frames import Frame


def add_endings(history: Frame, db: ReadQueries, player: int, has_rules: Callable[[str], bool], most: int) -> None:
    """Give each game its `ending`, and add the games that are over for the player but not for good."""
    for game in history["games"]:
        game["ending"] = (waiting.noted_ending(db, player, game["table"]) or "left") if game["left"] else "finished"
    for game in history["unfinished"]:
        game["ending"] = _ending_without_result(db, player, game["table"], game["left"])
    for game in (*history["games"], *history["unfinished"]):
        change = change_of(db, player, game["table"])
        if change is not None and change["unrated"] is None:
            game["rating_change"] = change["after"] - change["before"]
        elif change is not None and change["unrated"] == "daily":
            game["daily"] = True
    history["undecided"] = []
    for table, seat, has_left, stopped in waiting.games_without_result(db, player, most):
        if has_left or not has_rules(table):
            with suppress(DamagedTable):
                saved = db.saved_table(table)
                ending = _ending_without_result(db, player, table, True, is_over=False) if has_left else "no_rules"
                game = {"table": table, "game": saved.game, "variants": saved.variants, "ended": stopped, "seat": seat}
                game |= {"names": [each.name for each in saved.seats], "left": bool(has_left), "ending": ending}
                history["undecided"].append(game)


def _ending_without_result(db: ReadQueries, player: int, table: str, has_left: bool, is_over: bool = True) -> str:
    """Earlier releases noted no endings, so the saved table tells what it can."""
    if noted := waiting.noted_ending(db, player, table):
        return noted
    try:
        saved = db.saved_table(table)
    except DamagedTable:
        return "left" if has_left else "fault"
    if not has_left:
        return "fault" if waiting.has_failed(db, table) else "abandoned"
    if player in saved.barred:
        return "removed"
    has_emptied = all(seat.player is None for seat in saved.seats)
    had_company = sum(seat.left_by is not None for seat in saved.seats) > 1
    return "all_left" if is_over and has_emptied and had_company else "left"
