"""What the top line says about people who come and go, and which key answers it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import ceil, inf

from nightmarket.ai.champion.stand_ins import network_fits
from nightmarket.games.catalogue import Setup
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.lobby_data import decline_reason
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.table.countdown import Countdown, Schedule
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.widgets.canvas import clip
from nightmarket.tui.widgets.labels import NAME_WIDTH

NEWS_SECONDS = 6
_BELL_SECONDS = 5  # between two rings for requests, however many come


def minutes_and_seconds(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(ceil(seconds), 60))


class TableNotices:
    """It is given each frame before `presence` is, so that it can tell what has changed."""

    def __init__(
        self,
        presence: TablePresence,
        setup: Setup,
        schedule: Schedule,
        now: Callable[[], float],
        changed: Callable[[], None],
    ) -> None:
        self.nudged_by = ""  # until the player shows that they are there
        self.ring: Callable[[], None] = lambda: None
        self.warn: Callable[[str], None] = lambda _text: None
        self._presence = presence
        self._setup = setup
        self._has_told_stand_in = False
        self._schedule = schedule
        self._now = now
        self._changed = changed
        self._news = ""
        self._rang_at = -inf
        self._countdown = Countdown(schedule, now, changed)

    def receive(self, frame: Frame) -> None:
        presence, name = self._presence, plain(str(frame.get("name")))
        match frame["type"]:
            case "table":
                if presence.seated and (news := next(self._changes(frame), "")):
                    self.announce(news)
                self._tell_of_failed_bots(frame["seated"])
                if not self._has_told_stand_in and any(seat.get("bot") == "master" for seat in frame["seated"]):
                    self._has_told_stand_in = True
                    if not network_fits(self._setup):
                        self.warn(_("Master was not trained on this game or these cards, so it plays as Expert."))
                waits = [seat["grace_ms"] / 1000 for seat in frame["seated"] if "grace_ms" in seat]
                if waits:
                    self._countdown.start(self._now(), max(waits))
                else:
                    self._countdown.stop()
            case "seat_requested" if name not in presence.muted and self._now() - self._rang_at > _BELL_SECONDS:
                self._rang_at = self._now()
                self.ring()
            case "seat_declined":
                self.announce(decline_reason(frame))
            case "nudged" if name == presence.name:
                self.nudged_by = plain(frame["by"])
                self.ring()
            case "nudged" if plain(frame["by"]) == presence.name:
                self.announce(_("You nudged {name}.").format(name=_short(name)))
            case "nudged":
                self.announce(_("{by} nudged {name}.").format(by=_short(frame["by"]), name=_short(name)))

    def line(self) -> str:
        """The most pressing one."""
        presence = self._presence
        if self.nudged_by:
            return _("{name} nudges you. Are you there? Press any key.").format(name=_short(self.nudged_by))
        if self._news or not (name := presence.most_pressing()):
            return self._news
        if name in presence.asking:
            if presence.is_in_charge:
                return _("{name} asks for a bot's seat. Press @ to answer.").format(name=_short(name))
            text = _("{name} asks for a bot's seat. {creator} decides.")
            return text.format(name=_short(name), creator=_short(presence.in_charge))
        if (left := presence.grace_left(name)) is not None:
            text = _("{name} is away. A bot takes over in {time}.")
            if presence.is_in_charge:
                text = _("{name} is away. A bot takes over in {time}; @ for sooner.")
            return text.format(name=_short(name), time=minutes_and_seconds(left))
        if presence.is_in_charge:
            return _("Waiting for {name}. Press @ to nudge, or let a bot play.").format(name=_short(name))
        return _("Waiting for {name}. Press @ to nudge them.").format(name=_short(name))

    def _tell_of_failed_bots(self, seated: list[Frame]) -> None:
        """Not on the top line, where one would hide another."""
        told = {seat["name"] for seat in self._presence.seated if "stand_in_reason" in seat}
        for seat in seated:
            if "stand_in_reason" in seat and plain(seat["name"]) not in told:
                self.warn(_stand_in_news(str(seat["stand_in_reason"])).format(name=_short(seat["name"])))

    def _changes(self, table: Frame) -> Iterator[str]:
        presence = self._presence
        for before, seat in zip(presence.seated, table["seated"], strict=False):
            name = _short(seat["name"])
            if before["kind"] == "built-in" and seat["kind"] != "built-in":
                yield _("{name} has taken {bot}'s seat.").format(name=name, bot=_short(before["name"]))
            elif plain(seat["name"]) == presence.name:
                continue
            elif seat.get("lent") and not before.get("lent"):
                yield _("A bot plays for {name} until they are back.").format(name=name)
            elif before.get("stand_in") and not seat.get("stand_in"):
                yield _("{name} is back.").format(name=name)
        if (clock := table.get("clock")) != presence.clock:
            yield _("Each decision now has {clock:g} seconds.").format(clock=clock) if clock else _("The clock is off.")
        for name in map(plain, table.get("next_game", [])):
            if name not in (*presence.next_game, *presence.muted, presence.name):
                yield _("{name} would like to play in the next game.").format(name=_short(name))

    def announce(self, news: str) -> None:
        def end() -> None:
            if self._news is news:
                self._news = ""
                self._changed()

        self._news = news
        self._schedule(NEWS_SECONDS, end)


def _stand_in_news(reason: str) -> str:
    return {
        "late": _("{name} took too long, so a built-in bot stands in."),
        "cannot_start": _("{name} could not start, so a built-in bot stands in."),
        "removed": _("{name} no longer plays in the league, so a built-in bot stands in."),
        "busy": _("This host has no room to run {name} now, so a built-in bot stands in."),
        "no_league": _("This host no longer offers {name}, so a built-in bot stands in."),
    }.get(reason, _("{name} has stopped working, so a built-in bot stands in."))


def _short(name: str) -> str:
    return clip(plain(name), NAME_WIDTH)
