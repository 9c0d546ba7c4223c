"""A game's own board and replay view, from its plug-in. The general ones stand in for any that is missing or broken."""

from __future__ import annotations

from typing import Any

from nightmarket.games.catalogue import find_plugin
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.general.board import GeneralBoard
from nightmarket.tui.games.general.replay import GeneralReplay
from nightmarket.tui.games.replay_adapter import ReplayAdapter
from nightmarket.tui.i18n.game_text import translation_problem
from nightmarket.tui.i18n.language import _


def make_board(start: Frame) -> Board:
    """Raises `BadInput` if the game is not installed, or cannot be set up as `start` says."""
    game = start["game"]
    board: Board | None
    board, problem = _make(game, find_plugin(game).board, Board, start)
    board = board or GeneralBoard(start)
    if problem:
        text = _("This game's own table cannot be loaded ({reason}), so the general one is shown.")
        board.problems.append(text.format(reason=problem))
    if problem := translation_problem(game):
        board.problems.append(_("This game's translations cannot be loaded ({reason}).").format(reason=problem))
    return board


def make_replay_adapter(board: Board) -> ReplayAdapter:
    plugin = find_plugin(board.setup.game.name)
    if plugin.board is not None and type(board) is GeneralBoard:  # the game's replay view draws on its own board
        return GeneralReplay(board)
    adapter: ReplayAdapter | None
    adapter, problem = _make(plugin.game.name, plugin.replay, ReplayAdapter, board)
    if problem:
        text = _("This game's own replay view cannot be loaded ({reason}), so the general one is shown.")
        board.problems.append(text.format(reason=problem))
    return adapter or GeneralReplay(board)


def _make(game: str, part: str | None, base: type, argument: object) -> tuple[Any, str]:
    """An instance of the part, or else why there is none. An error's own text could show a visitor the host's paths."""
    if part is None:
        return None, ""
    try:
        made = find_plugin(game).load(part)(argument)
    except (Exception, SystemExit) as error:  # anything at all, since it is another package's code
        cause = error.__cause__ if isinstance(error, BadInput) and error.__cause__ else error
        return None, f"{part}: {type(cause).__name__}"
    return (made, "") if isinstance(made, base) else (None, f"{part}: not a {base.__name__}")
