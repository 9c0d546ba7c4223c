"""What the table offers at each moment, and why any other key does nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.client.daily_data import DAILY_KEY
from nightmarket.tui.client.lobby_data import NEXT_GAME_KEY, SEAT_KEY
from nightmarket.tui.games.board import Action, Prompt
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, sentences
from nightmarket.tui.screens.table.hints import HINT_KEY
from nightmarket.tui.screens.table.kept_seat import KeptSeat
from nightmarket.tui.screens.table.pacing import Pacer
from nightmarket.tui.screens.table.people_page import PEOPLE_KEY, PeoplePage
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.screens.table.results import Results
from nightmarket.tui.widgets.canvas import clip
from nightmarket.tui.widgets.chat import CHAT_KEY
from nightmarket.tui.widgets.labels import NAME_WIDTH, short_title

ExitChoice = Literal["again", "leave", "next_turn"]

REVIEW_KEY = "r"


class TablePrompts:
    def __init__(
        self,
        pacer: Pacer,
        presence: TablePresence,
        people: PeoplePage,
        kept_seat: KeptSeat,
        send: Callable[[Frame], None],
        part: Callable[[ExitChoice], None],
        review: Callable[[Frame], None],
    ) -> None:
        self.pacer = pacer
        self.board = pacer.board
        self.presence = presence
        self.people = people
        self.kept_seat = kept_seat
        self.results: Results | None = None
        self.are_results_hidden = False
        self.is_leaving = False
        self.change_game: Callable[[], None] | None = None  # only a host's table has a next game
        self.is_rated: Callable[[], bool] = lambda: False
        self._send = send
        self._exit = part
        self._review = review

    def prompt(self) -> Prompt:
        """What the player can do now."""
        pacer, presence = self.pacer, self.presence
        leave = Action("q", _("Leave"), change=partial(self._exit, "leave"))
        if presence.left_reason:
            return Prompt(presence.left_reason, "", [leave], "q")
        if pacer.failed:
            return Prompt(_("This table has closed."), pacer.error, [leave], "q")
        if self.is_leaving:
            stay = Action("escape", _("Stay"), change=self._stay)
            detail = _("The game is still on. A bot will play your seat.") if presence.has_others else ""
            if presence.is_daily:
                detail = _("Leaving ends today's one try. You can keep the game for later instead.")
            if self.is_rated():
                detail = _("It counts as last place in your rating.")
                detail = sentences(detail, _("A bot will play your seat.") if presence.has_others else "")
            is_alone = not (presence.has_others or presence.other_seats())
            keep = self.kept_seat.keep_for_later(partial(self._exit, "leave")) * is_alone
            return Prompt(_("Leave this game?"), detail, [stay, *keep, replace(leave, key="y")], stay.key)
        if self.people.is_open:
            prompt = self.people.prompt(pacer.is_over)
            return replace(prompt, detail=_("The table is waiting for you.")) if pacer.is_asking else prompt
        if self.results is not None:
            return self._results_prompt(self.results, leave)
        if presence.offline:
            return Prompt(presence.offline, "" if presence.seat is None else _("Your seat is kept for you."))
        if pacer.is_asking:
            return self.board.prompt()
        title = pacer.event_line.text if pacer.step is None else pacer.event_line.lead_in
        if presence.is_stood_in and not pacer.is_over:
            take = partial(self._send, {"type": "back", "table": presence.table})
            back = Action("b", _("Take my seat back"), change=take)
            why = _("A bot is playing for you, because your time ran out.")
            if presence.is_lent:
                why = _("A bot is playing for you while you are away. Any key takes your seat back.")
            return Prompt(why, title, [back], back.key)
        if pacer.is_playing:
            return Prompt(title, "", [*self._latecomer_actions(), Action("space", _("Skip"), change=pacer.skip)])
        if ways_out := self.kept_seat.ways_out(partial(self._exit, "leave"), partial(self._exit, "next_turn")):
            return Prompt(self.board.waiting_for(), self.kept_seat.waiting_note(), ways_out)
        return Prompt(title, self.board.waiting_for(), self._latecomer_actions())

    def _latecomer_actions(self) -> list[Action]:
        presence = self.presence
        if presence.seat is not None or not presence.in_charge or presence.is_slow:
            return []

        def switch(key: str, request: str, is_on: bool, label: str, undo: str) -> Action:
            frame = {"type": request, "table": presence.table, "on": not is_on}
            return Action(key, undo if is_on else label, change=partial(self._send, frame))

        has_asked, waits = presence.name in presence.asking, presence.name in presence.next_game
        seat = switch(SEAT_KEY, "request_seat", has_asked, _("Ask for a seat"), _("Seat asked for: undo"))
        next_game = switch(NEXT_GAME_KEY, "next_game", waits, _("Next game, me too"), _("In the next game: undo"))
        has_seat = any(each["kind"] == "built-in" for each in presence.seated) and not self.pacer.is_over
        return [seat] * has_seat + [next_game]

    def is_board_shown(self) -> bool:
        has_results = self.results is not None and not self.are_results_hidden
        return not (has_results or self.people.is_open or self.is_leaving)

    def why_not(self, key: str, has_hints: bool) -> str:
        """For a key that has a use at other moments."""
        if self.is_leaving:
            return _("Press y to leave, or Esc to stay.")
        if self.people.is_open:
            return _("Press Esc to go back to the table first.")
        if self.presence.left_reason or self.pacer.failed:
            return ""
        if key in (CHAT_KEY, PEOPLE_KEY):
            return _("Only bots are here, so there is nobody to talk to.")
        if key == HINT_KEY and self.presence.is_daily:
            return _("The daily deal has no hints.")
        if key == REVIEW_KEY and self.presence.is_daily:
            return _("You can review a daily deal once its day is over.")
        if self.results is not None:
            if key == REVIEW_KEY:
                return _("This host sent no record of the game.")
            return _("The game is over.") if key in (HINT_KEY, "space") or self.board.why_not(key, False) else ""
        if key == HINT_KEY:
            if not has_hints:
                return _("Hints are for games where you are alone with built-in bots.")
            return _("A hint needs a decision of yours.")
        if key == REVIEW_KEY:
            return _("You can review the game once it is over.")
        if key == "space":
            return _("Space skips the others' moves, and none are being shown now.")
        if key == "enter" and not self.pacer.is_asking:
            return self.board.why_not_asked()
        return self.board.why_not(key, self.pacer.is_asking)

    def _results_prompt(self, results: Results, leave: Action) -> Prompt:
        look = _("Show the results") if self.are_results_hidden else _("See the table")
        actions, detail = [Action("t", look, change=self._toggle_results), leave], ""
        title = _("Game over. {headline}").format(headline=results.headline())
        if isinstance(record := (self.pacer.result or {}).get("record"), dict):
            actions.insert(0, Action(REVIEW_KEY, _("Review"), change=partial(self._review, record)))
            detail = _("Press r to review the game as you saw it, and find your costliest decisions.")
        if self.presence.seat is None:
            detail = detail and _("Press r to replay the game, and see what everyone held.")
            return Prompt(title, detail, [*self._latecomer_actions(), *actions], leave.key)
        if self.presence.is_daily:
            board = Action(DAILY_KEY, _("Leaderboard"), change=partial(self._exit, "again"))
            return Prompt(
                title, _("See how others did with the same cards, and share your result."), [board, *actions], board.key
            )
        if waiting := [clip(name, NAME_WIDTH) for name in self.presence.next_game]:
            detail = _("Waiting to join your next game: {names}").format(names=listed(waiting))
        label = _("Join the rematch") if self.presence.inviter else _("Play again")
        if self.presence.missed_rematch:
            label = _("Watch it")
        again = Action("a", label, change=partial(self._exit, "again"))
        if self.change_game is not None and not self.presence.inviter:
            actions.insert(0, Action("c", _("Change game"), change=self.change_game))
        return Prompt(title, self.invitation() or detail, [again, *actions], again.key)

    def invitation(self) -> str:
        if self.presence.missed_rematch:
            return _("The next game has begun without you. Press a to watch, and ask to join.")
        inviter, setup = self.presence.inviter, self.board.setup
        game, seats = self.presence.invited_to
        if game and seats and (game, seats) != (setup.game.name, setup.players):
            text = _("{name} invites you to {game}, {count} seats. Press a to join.")
            return text.format(name=inviter, game=short_title(game), count=seats)
        return inviter and _("{name} wants a rematch. Press a to join.").format(name=inviter)

    def _stay(self) -> None:
        self.is_leaving = False

    def _toggle_results(self) -> None:
        self.are_results_hidden = not self.are_results_hidden
