"""What has changed in a tournament's file since it was last run."""

from __future__ import annotations

from msgspec.structs import asdict

from nightmarket.games.errors import quoted
from nightmarket.tournaments.config.definition import Tournament

FREE_KEYS = ("folder", "file", "port", "ssh_port", "start_ms", "package")
"""These may change between runs, since no stored game depends on them."""


def differences(stored: Tournament, given: Tournament) -> list[str]:
    """The reasons why `given` cannot go on from `stored`."""
    there, here = asdict(stored), asdict(given)
    there["entrants"], here["entrants"] = len(stored.entrants), len(given.entrants)
    # Only a Swiss or a knockout is drawn by its scores. The other formats' games can be scored anew.
    there["score"] = stored.scored_by
    here["score"] = given.scored_by if stored.format in ("swiss", "knockout") else stored.scored_by
    for number, (old, new) in enumerate(zip(stored.entrants, given.entrants, strict=False), 1):
        there |= {f"entrant {number}'s {key}": value for key, value in asdict(old).items() if key != "key"}
        here |= {f"entrant {number}'s {key}": value for key, value in asdict(new).items() if key != "key"}
    extendable = {"swiss": ("rounds", "hours"), "knockout": ()}.get(stored.format, ("deals", "hours"))
    found = []
    for key, now in here.items():
        was = there[key]
        # The first release dropped the joiners from a name's emoji.
        if now == was or key in FREE_KEYS or (key.endswith("name") and _is_same_name(was, now)):
            continue
        why = ""
        if key in extendable and None not in (was, now):
            if now > was:
                continue
            why = " (it can only be raised)"
        elif key == "deals":
            why = f" (a {stored.format} draws each round from the results before it, so its deals are fixed)"
        change = "its cards have changed" if key == "pack" else f"{_shown(was)} there, {_shown(now)} in the file"
        if key == "rules_version":
            if stored.game != given.game:
                continue
            change = f"its games were played by version {was} of the rules, and version {now} is installed"
            release = "a newer" if was > now else "an older"
            why = f" (to go on, install {release} release of {given.package or given.game})"
        found.append(f"{key}: {change}{why}")
    return found


def _is_same_name(stored: str, given: str) -> bool:
    return stored == given.replace("\u200d", "").replace("\u200c", "")


def _shown(value: object) -> str:
    return "none" if value in (None, ()) else quoted(value, 80)
