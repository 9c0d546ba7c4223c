"""A game's stall in the lobby: play it now, or learn it."""

from __future__ import annotations

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from nightmarket.games.base import Game
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import Prose
from nightmarket.tui.theme.terminal import look_of
from nightmarket.tui.widgets.keys import Key, Panel, button, buttons, lines
from nightmarket.tui.widgets.titles import bot_label, full_title


class PlayNow(Panel, can_focus=True):
    """`number` is its key, from 1."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "choose"),
        Binding("left", "screen.next_game(-1)"),
        Binding("right", "screen.next_game(1)"),
        Binding("down", "screen.to_tables"),
    ]

    def __init__(self, number: int, game: Game) -> None:
        super().__init__(classes="box")
        self.number = number
        self.game = game
        self._teaches = False
        self._way_to_learn = "l"
        self._deal = ""
        self.border_title = full_title(game)

    def offer(self, teaches: bool) -> None:
        """Enter starts the tutorial if it `teaches`, and otherwise a game."""
        self._teaches, self.border_title = teaches, full_title(self.game, look_of(self.app).is_ascii)
        self.refresh()

    def describe(self, seats: int, bot: str | None, focused: Widget | None) -> None:
        """Say what Play now deals. `l` is for the stall in focus, so any other shows the arrow that leads to it."""
        facts = [_("{count} seats").format(count=seats)]
        facts += [_("Bots: {strength}").format(strength=bot_label(bot))] if bot else []
        if (subtitle := " · ".join(facts)) != self._deal:
            self._deal, self.border_subtitle = subtitle, Content(subtitle)
        way = "l"
        if isinstance(focused, PlayNow) and focused is not self:
            way = "→" if focused.number < self.number else "←"
        if way != self._way_to_learn:
            self._way_to_learn = way
            self.refresh()

    def render(self) -> Content:
        play = Key(str(self.number), _("Play now"), f"play({self.number})")
        learn = Key(self._way_to_learn, _("Learn"), f"app.learn({self.game.name!r})")
        first, second = (learn, play) if self._teaches else (play, learn)
        row = (
            buttons(first._replace(key="Enter"), second)
            if self.has_focus
            else Content("  ").join(map(button, (first, second)))
        )
        return Prose.of(lines([row, Content.styled(_(self.game.summary), "$ink-quiet")]))

    async def on_click(self, event: events.Click) -> None:
        if "action" not in event.style.meta:
            await self.action_choose()

    async def action_choose(self) -> None:
        await self.screen.run_action(f"app.learn({self.game.name!r})" if self._teaches else f"play({self.number})")
