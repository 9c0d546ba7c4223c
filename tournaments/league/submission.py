"""Taking in a bot: it is copied, the copy is checked, and only then does it become a version."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nightmarket.ai.bots.bot_folder import MANIFEST, PYTHON_LINE, folder_path
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin, load_bot
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.names import typed_form
from nightmarket.tournaments.config.bot_files import find_data_files
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.play_keys import read_bot
from nightmarket.tournaments.league.bot_copy import BotCopy, plan_copy
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.roster_changes import checked_name
from nightmarket.tournaments.storage.roster import Roster, Version
from nightmarket.tournaments.tools.bot_check import BotCheckFailed, check_submission

SHOWN_FILES = 8


class Verdict(NamedTuple):
    version: Version | None
    """None if the bot was refused."""
    report: str
    """For its author."""


def submit(home: LeagueHome, name: str, bot: str, folder: Path = Path(), by_member: bool = False) -> Verdict:
    """Blocks while the bot is checked. Raises `BadInput` for what is not the bot's fault."""
    name = checked_name(name)
    if is_builtin(bot) or not os.path.exists(folder_path(parse_bot(bot), folder)):
        bot = _known_bot(bot, folder)
    with home.write(follow_file=not by_member) as store:
        _refuse_name(store.roster, name, by_member)
        tournament, versions = store.tournament(), store.roster.versions()
    if is_builtin(bot):
        load_bot(bot)(tournament.game)  # refuses a game that it does not play
        return _accept(home, name, [], by_member, bot, home.builtin_digest(bot), bot)
    others = {Path(each.origin) for each in versions if each.origin and typed_form(each.name) != typed_form(name)}
    try:
        copy = plan_copy(bot, folder, {*others, home.folder.parent.resolve()})
        copy.refuse_past(home.league.limits)
    except BadInput as error:
        return _refuse(home, name, f"FAIL  {error}".replace(f"{folder.resolve()}{os.sep}", ""))
    try:
        with home.copied(copy) as copied:
            lines = [f"Copied {_listed(copy.names())}."]
            passed = _check(tournament, Entrant(name, bot=copied, sandbox=True if by_member else None), copy, lines)
            lines = [line.replace(f"{parse_bot(copied).path(home.folder)}{os.sep}", "") for line in lines]
            if not passed:
                return _refuse(home, name, "\n".join(lines))
            return _accept(home, name, lines, by_member, copied, copy.digest(), "" if by_member else str(copy.origin))
    finally:
        home.sweep_copies()


def _known_bot(bot: str, folder: Path) -> str:
    if parse_bot(bot).is_file:
        raise BadInput(f"there is no file {quoted(parse_bot(bot).name, 200)}")
    return read_bot(folder, bot)


def _refuse_name(roster: Roster, name: str, by_member: bool) -> None:
    roster.refuse_look_alike(name)
    if versions := roster.versions_of(name):
        if versions[0].is_anchor:
            raise BadInput(f"{quoted(name)} is the name of an anchor; choose another")
        if by_member and not any(version.is_current for version in versions):
            raise BadInput(f"the organiser has removed {quoted(name)} from this league; ask them to bring it back")


def _check(tournament: Tournament, entrant: Entrant, copy: BotCopy, lines: list[str]) -> bool:
    try:
        lines += check_submission(replace(tournament, entrants=(entrant,), skip_broken=False), entrant)
    except BotCheckFailed as failure:
        lines.append(f"FAIL  {failure}")
        left_out = {file.name for file in find_data_files(set(copy.files)) - copy.files}
        if missed := sorted(name for name in left_out if name in str(failure)):
            lines.append(f"Not copied: {_listed(missed)}. A bot with data files needs a folder of its own.")
            lines.append(f"Put a {MANIFEST} in it, with a line such as {PYTHON_LINE}, and submit that folder.")
        return False
    return True


def _accept(
    home: LeagueHome, name: str, lines: list[str], by_member: bool, bot: str, digest: str, origin: str
) -> Verdict:
    with home.write() as store, store.transaction():
        _refuse_name(store.roster, name, by_member)  # much may have changed during the check
        earlier = store.roster.versions_of(name)
        version = store.roster.add_version(name, bot, digest, origin)
    if earlier and not any(each.is_current for each in earlier):
        lines.append(f"{version.name} had been removed, and is now back.")
    if same := [each for each in earlier if each.digest == digest]:
        lines.append(f"It is the same as version {same[0].number}, but starts a rating of its own.")
    return Verdict(version, "\n".join([*lines, f"Accepted: version {version.number} of {version.name} plays now."]))


def _refuse(home: LeagueHome, name: str, report: str) -> Verdict:
    with home.read() as store:
        playing = [each for each in store.roster.versions_of(name) if each.is_current and each.set_aside is None]
    then = f" Version {playing[0].number} of {playing[0].name} plays on." if playing else ""
    return Verdict(None, f"{report}\nRefused.{then}")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - SHOWN_FILES:,} more" * (len(names) > SHOWN_FILES)
    return ", ".join(names[:SHOWN_FILES]) + more
