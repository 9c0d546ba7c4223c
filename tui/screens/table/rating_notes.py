"""What the table says of ratings: what a hint does to the game, and what the game did to the player."""

from __future__ import annotations

from collections.abc import Callable

import msgspec

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.i18n.language import _

PROFILE_KEY = "u"


class _Change(msgspec.Struct):
    before: int
    after: int
    provisional: bool
    unrated: str | None
    last: bool
    rivals_last: int
    ceiling: int | None
    owed: int


class HintReport:
    """Tells the host that the player took a hint, until it has heard, and the player what that means."""

    def __init__(self, start: Frame, send: Callable[[Frame], None]) -> None:
        self.is_rated = bool(start.get("rated"))
        self.is_hinted = False
        self._frame = {"type": "hinted", "table": start["table"]}
        self._send = send
        self._answer: Frame | None = None
        self._is_read = False
        self._free_moves: int | None = start.get("free_hint_moves")
        self._asks = 0  # each is for one move at most, so the warning is never too late
        self._warned_at = 0

    def warning(self) -> str:
        """Of a hint that could cost points. Asking again in the same decision gets none."""
        is_free = self.is_hinted or self._free_moves is None or self._asks - 1 <= self._free_moves
        if is_free or self._warned_at == self._asks:
            return ""
        self._warned_at = self._asks
        return _("With a hint, a win earns nothing and a loss may cost points. Press i again.")

    def hint_taken(self) -> None:
        if self.is_rated and not self.is_hinted:
            self.is_hinted = True
            self._send(self._frame)

    def receive(self, frame: Frame) -> None:
        if frame["type"] == "start" and self.is_hinted and self._answer is None:  # on a new connection
            self._send(self._frame)
        elif frame["type"] == "hinted":
            self._answer = frame
        elif frame["type"] == "ask":
            self._asks += 1

    def move_made(self) -> None:
        self._is_read = self._answer is not None

    def line(self) -> str:
        """From the first hint until the player's next move."""
        if self._answer is None or self._is_read:
            return ""
        if self._answer.get("late"):
            return _("Now unrated. If you lose, your next games pay for it.")
        return _("With a hint this game is unrated. Take as many as you like.")


def rating_label(rating: int, is_provisional: bool) -> str:
    return f"{rating}?" if is_provisional else str(rating)


def rating_notes(result: Frame) -> list[str]:
    """For the results, the most important first."""
    try:
        change = msgspec.convert(result.get("rating"), _Change)
    except msgspec.ValidationError:  # a spectator, or an older host
        return []
    if change.unrated is not None:
        owed = _("This loss leaves {count} points to pay in your next rated games.").format(count=change.owed)
        return [_why_unrated(change.unrated), *[owed] * (change.owed > 0)]
    after = rating_label(change.after, change.provisional)
    figures = f"{change.before} → {after} ({change.after - change.before:+})"
    notes = [_("Your rating: {change} · {key} shows your profile").format(change=figures, key=PROFILE_KEY)]
    if change.last:
        notes.append(_("It counts as last place, since you made less than half of your moves."))
    elif change.rivals_last:
        notes.append(_("Whoever left, or let a bot make most of their moves, counts as last."))
    elif change.ceiling is not None:
        notes.append(
            _("These rivals take you no higher than {rating}. Try a stronger bot.").format(rating=change.ceiling)
        )
    elif change.owed < 0:
        notes.append(_("That includes {count} points paid for losing with a hint.").format(count=-change.owed))
    return notes


def _why_unrated(reason: str) -> str:
    return {
        "hint": _("Unrated, since you took a hint."),
        "daily": _("Unrated, as every daily deal is."),
        "latecomer": _("Unrated, since you joined after the game began."),
        "earlier": _("Unrated, since the game began before there were ratings."),
        "game": _("Unrated, since nobody has measured this game's bots."),
        "pack": _("Unrated, since the bots were measured only with the house cards."),
        "league": _("Unrated, since a league's bots have no measured rating."),
    }.get(reason) or _("Unrated, since no rival had a rating.")
