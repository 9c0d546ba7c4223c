"""The lobby's games: each has a box, to play it now or learn it."""

from __future__ import annotations

from collections.abc import Collection
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import clamp
from textual.widget import Widget

from nightmarket.ai.bots.registry import plays_at_random
from nightmarket.games.base import Game
from nightmarket.games.catalogue import find_plugin, installed_games
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import Prose
from nightmarket.tui.theme.terminal import look_of
from nightmarket.tui.widgets.labels import bot_label, full_title, playable_games, short_title, summary_of
from nightmarket.tui.widgets.panels import KeyLabel, Panel, button, buttons, clickable, lines

MOST_NUMBERED = 9
NARROWEST_BOX = 38


class PlayNow(Panel, can_focus=True):
    """`number` counts from 1."""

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
        self.has_tutorial = find_plugin(game.name).tutorial is not None
        self._teaches = False
        self._way_to_learn = "l"
        self._deal = ""
        self.border_title = full_title(game)

    @property
    def key(self) -> str:
        return str(self.number) if self.number <= MOST_NUMBERED else ""

    def offer(self, teaches: bool) -> None:
        """Enter starts the tutorial if it `teaches`, and otherwise a game."""
        self._teaches = teaches and self.has_tutorial
        self.border_title = full_title(self.game, look_of(self.app).is_ascii)
        self.refresh()

    def describe(self, seats: int, bot: str | None, focused: Widget | None) -> None:
        """Say what Play now deals. `l` is for the box in focus, so any other shows the arrow that leads to it."""
        facts = [_("{count} seats").format(count=seats)]
        bot = "random" if bot and plays_at_random(bot, self.game.name) else bot
        bot = "expert" if bot == "master" and find_plugin(self.game.name).network is None else bot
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
        play = KeyLabel(self.key, _("Play now"), f"play({self.number})")
        learn = KeyLabel(self._way_to_learn, _("Learn"), f"app.learn({self.game.name!r})")
        first, *others = (learn, play) if self._teaches else (play, learn) if self.has_tutorial else (play,)
        row = (
            buttons(first._replace(key="Enter"), *others)
            if self.has_focus
            else Content("  ").join(map(button, (first, *others)))
        )
        return Prose.of(lines([row, Content.styled(summary_of(self.game), "$ink-quiet")]))

    async def on_click(self, event: events.Click) -> None:
        if "action" not in event.style.meta:
            await self.action_choose()

    async def action_choose(self) -> None:
        await self.screen.run_action(f"app.learn({self.game.name!r})" if self._teaches else f"play({self.number})")


class GameRow(Vertical):
    """As many games as fit side by side, and under them a line that names the rest."""

    def __init__(self) -> None:
        self.boxes = [PlayNow(number, game) for number, game in enumerate(installed_games().values(), 1)]
        self.offered = self.boxes
        self._first = 0  # of those on show
        self._rest = Panel(id="more-games")
        super().__init__(Horizontal(*self.boxes, id="games"), self._rest)

    @property
    def shown(self) -> list[PlayNow]:
        return self.offered[self._first : self._first + self._room()]

    def offer(self, at_host: Collection[str]) -> None:
        games = playable_games(at_host)
        self.offered = [box for box in self.boxes if box.game in games]
        self._arrange()

    def on_resize(self) -> None:
        self._arrange()

    def step(self, step: int) -> None:
        """Move the focus to the next game or the one before, which may have to come into view."""
        focused = self.screen.focused
        index = self.offered.index(focused) if isinstance(focused, PlayNow) and focused in self.offered else 0
        self.reveal(self.offered[(index + step) % len(self.offered)])

    def reveal(self, box: PlayNow) -> None:
        index = self.offered.index(box)
        self._first = clamp(self._first, index - self._room() + 1, index)
        box.display = True
        self.screen.set_focus(box)
        self._arrange()

    def _room(self) -> int:
        return max(2, self.size.width // NARROWEST_BOX)

    def _arrange(self) -> None:
        self._first = max(0, min(self._first, len(self.offered) - self._room()))
        shown = self.shown
        for box in self.boxes:
            box.display = box in shown
        rest = self.offered[self._first + len(shown) :] + self.offered[: self._first]
        lead = Content.assemble(("←→ ", "bold $accent"), (_("More games:"), "$ink-quiet"))
        names = [
            clickable(
                Content.assemble((box.key, "bold $accent"), " ", short_title(box.game.name)), f"show({box.number})"
            )
            for box in rest
        ]
        line = Content("  ").join([clickable(lead, f"show({rest[0].number})"), *names]) if rest else Content()
        self._rest.display = bool(rest)
        if not (isinstance(before := self._rest.content, Content) and line.is_same(before)):
            self._rest.update(line)
