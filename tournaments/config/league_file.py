"""Reading a league's file."""

from __future__ import annotations

from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import Any

from msgspec import Struct

from nightmarket.games.errors import BadInput
from nightmarket.games.files.checking import BadValue, FileChecker, Reader, flag, list_of, section, value_of, whole
from nightmarket.games.files.reading import read_toml
from nightmarket.games.names import composed
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import LEAGUE, Tournament
from nightmarket.tournaments.config.play_keys import (
    GAME_ADVICE,
    MAX_FILE_BYTES,
    PLAY_KEYS,
    check_setup,
    filled,
    read_bot,
    read_game,
)

MAX_ANCHORS = 16
_ADVICE = {
    "game": GAME_ADVICE,
    "seed": "a league's deals are always fresh and secret, so remove it",
    "fresh_deals": "a league's deals are always fresh and secret, so remove it",
    "hours": "give it to `league run`, as --hours",
    "deals": "a league has no end; give --games or --hours to `league run`",
    "format": "a league chooses its own tables, so remove it",
    "entrants": "bots enter a league with `league submit`",
}


class SubmissionLimits(Struct, frozen=True):
    upload_mb: int = 5
    unpacked_mb: int = 20
    files: int = 200
    submissions_an_hour: int = 10
    checks_at_once: int = 2


class League(Struct, frozen=True):
    file: Path
    tournament: Tournament
    """How its games are played. It has no entrants: the database holds those."""
    anchors: tuple[str, ...] = ("steady",)
    members: Path | None = None
    opponents: bool = False
    """People at a host may play against its bots."""
    limits: SubmissionLimits = SubmissionLimits()


def read_league(path: Path) -> League:
    content, folder, checker = read_toml(path, MAX_FILE_BYTES), path.absolute().parent, FileChecker()
    if value_of(content, "entrant") is not None:
        raise BadInput(f"{path} is a tournament's file; use `nightmarket tournament`, or `nightmarket league new`")
    own_keys: dict[str, Reader] = {
        "anchors": partial(_anchors, folder),
        "members": lambda value: folder / expanduser(filled(value)),
        "opponents": flag,
        "limits": section("limits"),
    }
    values = checker.table("", content, {"game": read_game}, PLAY_KEYS | own_keys, _ADVICE)
    limit_keys = dict.fromkeys(SubmissionLimits.__struct_fields__, whole(1, 100_000))
    advice = dict.fromkeys([*PLAY_KEYS, *own_keys], "move it above [limits]")
    limits = checker.table("limits", values.pop("limits", {}), {}, limit_keys, advice)
    checker.redirect_keys(dict.fromkeys(limit_keys, "under [limits]"))
    check_setup(checker, values, folder)
    checker.raise_mistakes(path)
    own = {key: values.pop(key) for key in own_keys if key in values}
    values = {"name": plain(path.stem), "sandbox": True, "score": "wins", **values}
    values["name"] = composed(values["name"])  # it names a folder, however an editor saves its accents
    tournament = Tournament(entrants=(), format=LEAGUE, fresh_deals=True, aliases=True, skip_broken=True, **values)
    return League(path.absolute(), tournament, limits=SubmissionLimits(**limits), **own)


def _anchors(folder: Path, value: Any) -> tuple[str, ...]:
    bots: tuple[str, ...] = list_of(partial(read_bot, folder))([value] if isinstance(value, str) else value)
    if not 1 <= len(bots) <= MAX_ANCHORS:
        raise BadValue(f'must list 1 to {MAX_ANCHORS} bots, such as ["steady"]; the first is rated 0')
    if len(set(bots)) < len(bots):
        raise BadValue("a bot is listed twice; keep one")
    return bots
