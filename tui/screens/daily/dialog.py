"""Today's deals: playing one, its leaderboards of today and yesterday, and sharing a result."""

from __future__ import annotations

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content

from nightmarket.tui.client.daily_data import DAILY_KEY, DailyGameInfo, DailyInfo, DailyResult
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import N_, _, pgettext
from nightmarket.tui.screens.daily.wording import playable, result_lines, streak_text, text_to_share, time_left
from nightmarket.tui.theme.terminal import look_of
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.labels import cut, pad_or_cut, short_title
from nightmarket.tui.widgets.panels import KeyLabel, Panel, buttons, clickable, lines, priority_bindings

REFRESH_SECONDS = 20
LAST_CALL_SECONDS = 30 * 60  # about a long game
NAME_WIDTH, FIGURE_WIDTH, COLUMN_WIDTH = 17, 6, 36
OTHER_ROWS = 18  # of the window, beside the leaderboards
TABS_SHOWN, TAB_WIDTH = 2, 26


class DailyDialog(Dialog[None]):
    """The app hears the host's answers, and calls `show`. `copied` gains the tables whose results were copied."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "enter": "play",
            f"q,{DAILY_KEY}": "close",
            "left": "step(-1)",
            "right,tab": "step(1)",
            "c": "copy",
            "r": "review",
        }
    )
    DEFAULT_CSS = """
    DailyDialog {
        #tries { height: auto; min-height: 3; scrollbar-size-vertical: 1; }
        #tabs, #own, #headings { margin-top: 1; }
        #own { min-height: 4; }
    }
    """

    def __init__(self, client: HostClient, game: str, copied: set[str]) -> None:
        super().__init__(N_("Daily deal"))
        self._client = client
        self._chosen = game
        self._copied = copied
        self._has_just_copied = False

    def body(self) -> ComposeResult:
        yield Panel(self._summary)
        yield Panel(self._tabs, id="tabs")
        yield Panel(self._own, id="own")
        yield Panel(self._headings, id="headings")
        yield VerticalScroll(Panel(self._rows), id="tries")
        yield Panel(self._buttons, classes="buttons")

    def on_mount(self) -> None:
        self._client.ask_for_daily()
        self.set_interval(REFRESH_SECONDS, self._client.ask_for_daily)

    def on_resize(self) -> None:
        self.query_one("#tries").styles.max_height = max(3, self.size.height - OTHER_ROWS)

    def show(self) -> None:
        for panel in self.query(Panel):
            panel.redraw()

    def _games(self) -> list[DailyGameInfo]:
        return playable(self._client.daily) if self._client.daily else []

    def _game(self) -> DailyGameInfo | None:
        """The one chosen, or else one that is still to play: first one under way, and then yesterday's."""

        def order(game: DailyGameInfo) -> tuple[bool, ...]:
            return game.game != self._chosen, not game.can_play, game.you is None, game.you_yesterday is None

        game = min(self._games(), key=order, default=None)
        self._chosen = game.game if game else self._chosen
        return game

    def _summary(self) -> Content:
        if (daily := self._client.daily) is None:
            return Content(_("Reading…"))
        ends = _("ends in {time}, at midnight {zone}").format(time=time_left(daily), zone=daily.zone)
        if not daily.ranked:
            streak = Content.styled(
                _("Guests play another deal, unranked. An SSH key gets you the real one."), "$ink-quiet"
            )
        elif daily.streak:
            streak = Content.styled(f"{'★' * min(daily.streak, 14)} {streak_text(daily.streak)}", "bold $accent")
        else:
            streak = Content.styled(_("Finish a deal, in any place, to begin a streak."), "$ink-quiet")
        if daily.ranked and daily.best_streak > daily.streak:
            streak += Content.styled(" · " + _("your best: {count}").format(count=daily.best_streak), "$ink-quiet")
        return lines([Content.assemble((daily.day, "bold"), f" · {ends}"), streak])

    def _tabs(self) -> Content:
        games, chosen = self._games(), self._game()
        if chosen is None:
            return Content()
        first = max(0, min(games.index(chosen), len(games) - TABS_SHOWN))
        tabs = []
        for at, game in list(enumerate(games))[first : first + TABS_SHOWN]:
            title = cut(Content(short_title(game.game)), TAB_WIDTH).plain + (" ✓" if game.result else "")
            tab = Content.styled(f"[ {title} ]", "bold $accent") if game is chosen else Content(f"  {title}  ")
            tabs.append(clickable(tab, f"step({at - games.index(chosen)})"))
        more = f" +{len(games) - TABS_SHOWN}" * (len(games) > TABS_SHOWN)
        return Content(" ").join([*tabs, clickable(Content.assemble(("←→", "bold $accent"), more), "step(1)")])

    def _own(self) -> Content:
        daily, game = self._client.daily, self._game()
        if daily is None or game is None:
            return Content()
        if game.result is not None:
            shared = [Content.styled(row, "bold") for row in result_lines(daily, game)]
            return lines([*shared, Content.styled(self._what_next(daily, game), "$ink-quiet")])
        if not game.can_play:
            return lines([_("You left today's game, and that was your try."), self._what_next(daily, game)])
        ranking = _("Place ranks first. Then a quicker win, or holding out longer.")
        if game.has_score:
            ranking = _("Place ranks first, and then your lead over the best bot.")
        rows = [
            Content(
                _("Your game is waiting for you.") if game.you else _("Everyone gets the same cards, seat and bots.")
            ),
            Content(_("You have one try, with no hints and no clock.")),
            Content.styled(ranking, "$ink-quiet"),
        ]
        if daily.ranked and daily.seconds_left_now() < LAST_CALL_SECONDS:
            rows.append(Content.styled(_("After midnight, finishing keeps your streak but has no rank."), "$ink-bad"))
        return lines(rows)

    def _what_next(self, daily: DailyInfo, game: DailyGameInfo) -> str:
        if self._has_just_copied:
            return _("Copied, if your terminal allows it. It is also printed when you quit.")
        text = _("Come back in {time} for a new deal, and to review this one.") if daily.ranked else ""
        standing = ""
        if game.you and game.result and game.result.rank:
            standing = _("You rank {rank} of {count} so far.").format(rank=game.result.rank, count=game.you.tries)
        return "\n".join(filter(None, [standing, text.format(time=time_left(daily))]))

    def _headings(self) -> Content:
        game = self._game()
        tie_break = pgettext("daily deal", "Lead") if game and game.has_score else pgettext("daily deal", "Turns")
        figures = _figures(pgettext("daily deal", "Place"), tie_break)
        today, yesterday = (pad_or_cut(day, NAME_WIDTH + 4) + figures for day in (_("Today"), _("Yesterday")))
        return (pad_or_cut(today, COLUMN_WIDTH) + yesterday).stylize("$ink-quiet")

    def _rows(self) -> Content:
        if (game := self._game()) is None:
            return Content()
        today = [*map(self._row, game.daily)] or [Content.styled(_("Nobody has finished it yet."), "$ink-quiet")]
        yesterday = [*map(self._row, game.daily_yesterday)] or [Content.styled(_("Nobody played."), "$ink-quiet")]
        pairs = zip_longest(today, yesterday, fillvalue=Content())
        return lines(pad_or_cut(left, COLUMN_WIDTH) + right for left, right in pairs)

    def _row(self, row: DailyResult) -> Content:
        is_own = row.name == self._client.name
        mark = _("you") if is_own else pgettext("somebody's own program", "bot") if row.bot else ""
        note = Content.styled(mark and f" {mark}", "not bold $ink-quiet")
        name = pad_or_cut(cut(Content(row.name), NAME_WIDTH - note.cell_length) + note, NAME_WIDTH)
        if row.left:
            figures = _figures("–", pgettext("daily deal", "left"))
        else:
            tie_break = str(row.turns) if row.lead is None else f"{row.lead:+}" if row.lead else "0"
            figures = _figures(str(row.place), pgettext("daily deal", "late") if row.late else tie_break)
        line = Content.assemble(pad_or_cut(f"{'★' if row.rank == 1 else ' '}{row.rank or ''}", 4), name, figures)
        return line.stylize_before("bold $accent" if row.rank == 1 else "bold" if is_own else "")

    def _buttons(self) -> Content:
        game, keys = self._game(), []
        if game is not None and game.can_play:
            keys.append(KeyLabel("Enter", _("Go on") if game.you else _("Play it"), "play"))
        elif any(other.can_play for other in self._games()):
            keys.append(KeyLabel("Enter", _("Another game"), "play"))
        else:
            keys.append(KeyLabel("Enter", _("Close"), "close"))
        if game is not None and game.result:
            keys.append(KeyLabel("c", _("Copy"), "copy"))
        if game is not None and game.you_yesterday and game.you_yesterday.result:
            keys.append(KeyLabel("r", _("Review yesterday"), "review"))
        return buttons(*keys, *[KeyLabel("Esc", _("Back"), "close")] * (keys[0].action != "close"))

    def action_step(self, step: int) -> None:
        if (game := self._game()) is not None:
            games = self._games()
            self._chosen, self._has_just_copied = games[(games.index(game) + step) % len(games)].game, False
            self.show()

    def action_play(self) -> None:
        if (game := self._game()) is None:
            return
        if game.can_play and game.you is not None:
            self._client.join(game.you.table)
        elif game.can_play:
            self._client.play_daily(game.game)
        elif other := next((other for other in self._games() if other.can_play), None):
            self._chosen, self._has_just_copied = other.game, False
            self.show()
        else:
            self.action_close()

    def action_copy(self) -> None:
        if (game := self._game()) is not None and game.you and game.result:
            self.app.copy_to_clipboard(text_to_share(self._client, [game], look_of(self.app)))
            self._copied.add(game.you.table)
            self._has_just_copied = True
            self.show()

    def action_review(self) -> None:
        if (game := self._game()) is not None and game.you_yesterday and game.you_yesterday.result:
            self._client.send({"type": "record", "table": game.you_yesterday.table})


def _figures(*figures: str) -> Content:
    cells = map(Content, figures)
    return Content.assemble(*(cell.pad_left(max(1, FIGURE_WIDTH - cell.cell_length)) for cell in cells))
