"""A league's final: a plain tournament in a folder of its own, which later submissions do not touch."""

from __future__ import annotations

import os
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import tomli_w

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin
from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import with_sections, write_whole
from nightmarket.tournaments.config.definition import Tournament, file_stem
from nightmarket.tournaments.config.play_keys import FILE_VERSION, MAX_NAME_LENGTH
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.standings import league_standings
from nightmarket.tournaments.storage.roster import Version

FINAL_FILE = "final.toml"
PACK_FILE = "pack.toml"
DEALS = 100
_HEADER = "# The entrants are in the order of the league's standings, which seeds them.\n"
_KEPT_KEYS = ("game", "players", "variants", "score", "move_ms", "bank_ms", "start_ms", "memory_mb", "sandbox")


class Final(NamedTuple):
    file: Path
    entrants: int
    notes: list[str]


def write_final(home: LeagueHome, folder: Path, top: int | None = None) -> Final:
    """The folder is written whole or not at all. Anchors stay out, and so do bots that are set aside."""
    if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInput(f"{folder} is there already; name a new folder for the final")
    with home.read() as store:
        tournament, rows = store.tournament(), league_standings(store).standings
        current = {version.name: version for version in store.roster.current() if not version.is_anchor}
    ranked = [current[row.name] for row in rows if row.name in current]
    seeds = [version for version in ranked if version.set_aside is None][:top]
    if len(seeds) < 2:
        raise BadInput("a final needs two entrants that still play, besides the anchors")
    notes = [f"{each.title} is left out: it was set aside after {each.set_aside}." for each in ranked if each.set_aside]
    if unplayed := [current[row.name].title for row in rows if not row.games and current.get(row.name) in seeds]:
        notes.append(f"Seeded last, since they have no games yet: {', '.join(unplayed)}.")
    try:
        folder.absolute().parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(".part", ".nightmarket-", folder.absolute().parent) as drafts:
            (draft := Path(drafts, "final")).mkdir(0o700)  # it holds everybody's source
            entrants = [_frozen(home, version, seed, draft) for seed, version in enumerate(seeds, 1)]
            text = _HEADER + with_sections(_keys(tournament, draft), "entrant", entrants)
            write_whole(draft / FINAL_FILE, text.encode())
            draft.replace(folder)
    except OSError as error:
        raise BadInput(f"{folder}: cannot write the final: {error.strerror or error}") from None
    return Final(folder / FINAL_FILE, len(seeds), notes)


def _frozen(home: LeagueHome, version: Version, seed: int, draft: Path) -> dict[str, Any]:
    if is_builtin(version.bot):
        return {"name": version.name, "bot": version.bot}
    bot, place = parse_bot(version.bot), f"bots/{seed}-{file_stem(version.title)}"
    shutil.copytree(bot.path(home.folder), draft / place, symlinks=True)
    always_sandboxed = {"sandbox": True} if version.as_entrant().sandbox else {}
    return {"name": version.name, "bot": str(replace(bot, name=place)), **always_sandboxed}


def _keys(tournament: Tournament, draft: Path) -> dict[str, Any]:
    keys: dict[str, Any] = {"version": FILE_VERSION, "name": f"{tournament.name[: MAX_NAME_LENGTH - 6]} final"}
    keys |= {"format": "knockout", "deals": DEALS, "fresh_deals": True, "aliases": True, "skip_broken": True}
    keys |= {key: getattr(tournament, key) for key in _KEPT_KEYS}
    if tournament.pack is not None:
        write_whole(draft / PACK_FILE, tomli_w.dumps(tournament.pack).encode())
        keys["pack"] = PACK_FILE
    return keys
