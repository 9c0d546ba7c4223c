"""What has changed since a tournament was last run: in its file, and in its bots' files."""

from __future__ import annotations

from contextlib import suppress
from hashlib import file_digest
from os.path import expanduser
from pathlib import Path

from msgspec.structs import asdict

from nightmarket.games.errors import quoted
from nightmarket.tournaments.definition import Entrant, Tournament

FREE_KEYS = ("folder", "port", "ssh_port", "start_ms")
"""None of these changes a game that was played."""


def differences(stored: Tournament, given: Tournament) -> list[str]:
    """The reasons why `given` cannot go on from `stored`."""
    there, here = asdict(stored), asdict(given)
    there["entrants"], here["entrants"] = len(stored.entrants), len(given.entrants)
    for number, (old, new) in enumerate(zip(stored.entrants, given.entrants, strict=False), 1):
        there |= {f"entrant {number}'s {key}": value for key, value in asdict(old).items()}
        here |= {f"entrant {number}'s {key}": value for key, value in asdict(new).items()}
    extendable = {"swiss": ("rounds", "hours"), "knockout": ()}.get(stored.format, ("deals", "hours"))
    found = []
    for key, now in here.items():
        was = there[key]
        if now == was or key in FREE_KEYS:
            continue
        why = ""
        if key in extendable and None not in (was, now):
            if now > was:
                continue
            why = " (it can only be raised)"
        elif key == "deals":
            why = f" (a {stored.format} draws each round from the results before it, so its deals are fixed)"
        change = "its cards have changed" if key == "pack" else f"{_shown(was)} there, {_shown(now)} in the file"
        found.append(f"{key}: {change}{why}")
    return found


def _shown(value: object) -> str:
    return "none" if value in (None, ()) else quoted(value, 80)


def bot_file(spec: str) -> str:
    """The path in `file.py:Class`, as written."""
    return spec if spec.lower().endswith(".py") else spec.rpartition(":")[0].strip() or spec


def fingerprints(folder: str, entrant: Entrant) -> dict[str, str]:
    """A digest of each file that the entrant's `bot` or `command` names."""
    found = {}
    for word in entrant.command or ([bot_file(entrant.bot)] if entrant.bot and ".py" in entrant.bot.lower() else []):
        path = Path(folder, expanduser(word))
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    found[word] = file_digest(file, "sha256").hexdigest()
    return found
