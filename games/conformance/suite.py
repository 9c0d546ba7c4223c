"""Running every check on a game, whose code may raise anything or never return."""

from __future__ import annotations

import sys
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from textwrap import indent
from threading import Thread
from time import monotonic
from typing import Any

from nightmarket.games.catalogue import find_plugin
from nightmarket.games.conformance import leaks, rule_checks
from nightmarket.games.conformance.seeded_games import CheckFailed, SeededGames, tables

Check = Callable[[SeededGames], None]

BASIC_CHECKS: dict[str, Check] = {
    "moves can be written in a record": rule_checks.check_move_texts,
    "every game ends with places": rule_checks.check_endings,
    "views and events are plain data": rule_checks.check_frames,
    "a record replays to the same end": rule_checks.check_records,
}
"""The other checks rely on these, so a failure here ends the run."""
CHECKS: dict[str, Check] = BASIC_CHECKS | {
    "cards are conserved": rule_checks.check_cards_are_kept,
    "a copy is equal and shares nothing": rule_checks.check_copies_share_nothing,
    "a copy plays on to the same end": rule_checks.check_copies_play_on,
    "every listed move is accepted": rule_checks.check_legal_moves,
    "any other move is refused": rule_checks.check_illegal_moves,
    "a view changes nothing": rule_checks.check_views_are_fresh,
    "a sample agrees with its view": rule_checks.check_samples,
    "a window hides its answers": rule_checks.check_windows_hide_answers,
    "answers may arrive in any order": rule_checks.check_order_of_answers,
    "no seat or spectator sees a secret": leaks.check_every_viewer,
    "no secret shows at any moment": leaks.check_every_secret,
}
PATIENCE_SECONDS = 10


class GameHangs(CheckFailed):
    """The game's code is still running, so nothing more can be checked."""


def check_game(
    name: str, tell: Callable[[str], None], pack: dict[str, Any] | None = None, patience: float = PATIENCE_SECONDS
) -> bool:
    """`tell` each finding as it comes, and return whether the game passes. `patience` is the seconds for one move."""
    plugin = find_plugin(name)
    trials = [SeededGames(setup) for setup in tables(plugin.game, pack)]
    passed = True
    for title, check in CHECKS.items():
        if check is rule_checks.check_cards_are_kept and plugin.checks is None:
            continue  # nobody has said what its cards are
        for trial in trials:
            if failure := _run(check, trial, patience):
                tell(f"FAIL  {title}\n" + indent(f"With {trial.where()}:\n{failure}", " " * 6))
                if title in BASIC_CHECKS or isinstance(failure, GameHangs):
                    return False
                passed = False
                break
        else:
            tell(f"ok    {title}")
    return passed


def _run(check: Check, trial: SeededGames, patience: float) -> CheckFailed | None:
    """In a thread that can be left behind, since a loop in the game's code cannot be stopped on every platform."""
    failures: list[CheckFailed] = []

    def attempt() -> None:
        try:
            check(trial)
        except CheckFailed as failure:
            failures.append(failure)
        except BaseException as error:
            place = _authors_line(traceback.extract_tb(error.__traceback__))
            fix = "Mend that line." if place else "Check that each method returns what the guide says it does."
            failures.append(CheckFailed(f"The game raised {type(error).__name__}{place}: {error}", fix))

    trial.last_progress = monotonic()
    thread = Thread(target=attempt, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
        if monotonic() - trial.last_progress > patience and (frame := sys._current_frames().get(thread.ident or 0)):
            what = f"The game has not answered for {patience:g} seconds{_authors_line(traceback.extract_stack(frame))}."
            return GameHangs(what, "Look for an endless loop. If the game is only slow, raise --patience.")
    return failures[0] if failures else None


def _authors_line(stack: traceback.StackSummary) -> str:
    """The last step that is in neither the standard library nor this package, as " at FILE, line N"."""
    ours, standard = Path(__file__).parents[1], Path(sysconfig.get_path("stdlib"))
    for step in reversed(stack):
        file = Path(step.filename)
        is_standard = file.is_relative_to(standard) and "site-packages" not in file.parts
        if file.is_absolute() and not is_standard and not file.is_relative_to(ours):
            return f" at {file}, line {step.lineno}"
    return ""
