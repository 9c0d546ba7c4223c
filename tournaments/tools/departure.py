"""What is known of why a bot plays a stored game differently."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from nightmarket.ai.bots.bot_folder import HASH_SEED, folder_path
from nightmarket.ai.bots.bot_settings import untyped_value
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.entrants.entrant_seat import STAND_IN
from nightmarket.tournaments.storage.bot_versions import Edit
from nightmarket.tournaments.storage.notes import unpack_notes
from nightmarket.tournaments.storage.results import SeatResult


def fault_at(result: SeatResult, move: int) -> str | None:
    """If the recorded move was not the bot's own."""
    faults = [note for note in unpack_notes(result.notes) if note.fault is not None]
    for note in faults:
        if note.move == move and note.fault != "forfeit":
            what = "ran out of time" if note.fault == "late" else f"answered {note.answer!r}, which is not legal"
            return f"The recorded move is a default one: in the tournament the bot {what}."
    if result.forfeit and (faults[-1].move <= move if faults else not result.decisions):
        return f"The recorded move is {STAND_IN}'s: in the tournament the bot had forfeited by then."
    if not faults and (result.forfeit or result.late or result.illegal):  # an earlier release kept no fault's move
        return "The bot had faults in the tournament's game, so the recorded move may not be its own."
    return None


def known_change(entrant: Entrant, folder: Path, bot: str | None, edit: Edit | None) -> str | None:
    """How what plays now differs from what played then. `bot` is `--bot`, found from the current folder."""
    if entrant.remote:
        return f"{entrant.name} was remote, so the tournament does not know whether {bot} is the same bot."
    changes = []
    if bot is not None:
        if entrant.bot is None or not is_same_code(entrant.bot, folder, bot):
            then = entrant.bot or " ".join(entrant.command or ())
            return f"That is to be expected of another bot: {bot} plays now, and {then} played then."
        if _settings(bot) != _settings(entrant.bot):
            changes.append(f"It has other settings: {bot} plays now, and {entrant.bot} played then.")
    if edit is not None:
        changes.append(
            f"It {'is another version' if edit.is_builtin else 'has been edited'}: {edit} since the tournament."
        )
    return " ".join(changes) or None


def not_repeating(entrant: Entrant, is_in_process: bool) -> list[str]:
    """For when nothing is known to have changed."""
    if entrant.bot is not None and is_builtin(entrant.bot):
        return [
            "It is the same built-in bot. One that thinks for a time does not repeat itself (`iterations` does), "
            "and another release may play differently."
        ]
    lines = [
        "It has the same settings, and no edit to its files was found, so it does not repeat itself. It may use the "
        "time (there is no clock here), randomness that is not from the game's seed, or something kept from earlier "
        "games."
    ]
    if is_in_process and sys.flags.hash_randomization and "PYTHONHASHSEED" not in os.environ:
        lines.append(f"Or it picks from a set: run this with PYTHONHASHSEED={HASH_SEED}, a tournament's default.")
    return lines


def is_same_code(then: str, folder: Path, now: str) -> bool:
    old, new = parse_bot(then), parse_bot(now)
    if is_builtin(then) or is_builtin(now):
        return old.name.lower() == new.name.lower()
    is_same_class = old.class_name == new.class_name or not (old.class_name and new.class_name)
    return is_same_class and folder_path(old, folder).resolve() == folder_path(new).resolve()


def _settings(bot: str) -> dict[str, object]:
    return {key: untyped_value(text) for key, text in parse_bot(bot).settings.items()}
