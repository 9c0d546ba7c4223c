"""What has changed in a tournament's file since it was last run."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import asdict

from nightmarket.games.errors import quoted
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament

FREE_KEYS = ("folder", "file", "port", "ssh_port", "start_ms", "package", "left_out", "passed_over", "from_entrants")
"""These may change between runs, since no stored game depends on them."""
FREE_ENTRANT_KEYS = ("key", "is_gathered")
NAMES_SHOWN = 5


def differences(stored: Tournament, given: Tournament) -> list[str]:
    """The reasons why `given` cannot go on from `stored`."""
    if change := change_of_gathered(stored, given):
        return [f"entrants: {change} (a tournament's entrants are fixed by its first game; a league's are not)"]
    there, here = asdict(stored), asdict(given)
    there["entrants"], here["entrants"] = len(stored.entrants), len(given.entrants)
    # Only a Swiss or a knockout is drawn by its scores. The other formats' games can be scored anew.
    there["score"] = stored.scored_by
    here["score"] = given.scored_by if stored.format in ("swiss", "knockout") else stored.scored_by
    for number, (old, new) in enumerate(zip(stored.entrants, given.entrants, strict=False), 1):
        there |= {
            f"entrant {number}'s {key}": value for key, value in asdict(old).items() if key not in FREE_ENTRANT_KEYS
        }
        here |= {
            f"entrant {number}'s {key}": value for key, value in asdict(new).items() if key not in FREE_ENTRANT_KEYS
        }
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


def change_of_gathered(stored: Tournament, given: Tournament) -> str:
    """Which bots the patterns now find that they did not, and which they no longer find. Empty if there are none."""
    there, here = ({e.name: e.is_gathered for e in each.entrants} for each in (stored, given))
    new = [name for name, is_gathered in here.items() if is_gathered and name not in there]
    gone = [name for name, is_gathered in there.items() if is_gathered and name not in here]
    return " and ".join(
        f"{listed(names)} {'has' if len(names) == 1 else 'have'} {verb}"
        for names, verb in ((new, "been added"), (gone, "gone"))
        if names
    )


def listed(names: Sequence[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return plain(", ".join(names[:NAMES_SHOWN])) + f" and {more:,} more" * (more > 0)


def _is_same_name(stored: str, given: str) -> bool:
    return stored == given.replace("\u200d", "").replace("\u200c", "")


def _shown(value: object) -> str:
    return "none" if value in (None, ()) else quoted(value, 80)
