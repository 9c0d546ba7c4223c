"""Choosing which game to learn."""

from __future__ import annotations

from collections.abc import Collection

from textual.content import Content

from nightmarket.games.catalogue import installed_games, installed_plugins
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.widgets.dialogs import Picker
from nightmarket.tui.widgets.labels import full_title, pad_or_cut, summary_of
from nightmarket.tui.widgets.panels import lines

ROW_WIDTH = 68


def tutorial_picker(learnt: Collection[str]) -> Picker:
    games = [name for name, plugin in installed_plugins().items() if plugin.tutorial is not None]

    def rows() -> dict[str, Content]:
        return {name: _row(name, name in learnt) for name in sorted(games, key=lambda name: name in learnt)}

    about = N_("A short game with a guide at your side. It takes about five minutes.")
    return Picker(N_("Learn to play"), about, N_("Start"), rows, ruled=True)


def _row(name: str, is_learnt: bool) -> Content:
    game = installed_games()[name]
    seats = _("{least} to {most} players").format(least=game.min_players, most=game.max_players)
    note = Content(f"✓ {_('finished')}" if is_learnt else seats)
    title = Content.styled(full_title(game).plain, "bold")  # in one colour, since the cursor is the accent's
    return lines([pad_or_cut(title, ROW_WIDTH - note.cell_length) + note, summary_of(game)])
