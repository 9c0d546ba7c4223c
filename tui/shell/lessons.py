"""Choosing which game to learn."""

from __future__ import annotations

from collections.abc import Collection

from textual.content import Content

from nightmarket.games.catalogue import GAMES
from nightmarket.tui.language import N_, _
from nightmarket.tui.shell.dialogs import Picker
from nightmarket.tui.shell.keys import lines
from nightmarket.tui.shell.titles import fitted, short_title


def lesson_picker(learnt: Collection[str]) -> Picker:
    def rows() -> dict[str, Content]:
        return {
            name: lines([fitted(short_title(name), 50) + (_("finished") if name in learnt else ""), _(game.summary)])
            for name, game in sorted(GAMES.items(), key=lambda entry: entry[0] in learnt)
        }

    about = N_("A short game with a guide at your side. It takes about five minutes.")
    return Picker(N_("Learn to play"), about, N_("Start"), rows)
