"""The keys that a tournament's file and a league's share: what is played, and under which limits."""

from __future__ import annotations

from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import Any, get_args

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import find_bot_folder, is_builtin, load_bot
from nightmarket.games.catalogue import find_game, make_setup, package_of
from nightmarket.games.errors import quoted
from nightmarket.games.files.checking import (
    BadValue,
    FileChecker,
    Reader,
    flag,
    known_version,
    list_of,
    one_of,
    text,
    whole,
)
from nightmarket.games.files.typing_slips import likely_slip
from nightmarket.games.names import look_alike_keys
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Score

FILE_VERSION = 1
MAX_FILE_BYTES = 256 * 1024
MAX_NAME_LENGTH = 60
GAME_ADVICE = 'add a line such as game = "merchants"'


def read_game(value: Any) -> str:
    return find_game(filled(value)).name


def check_setup(checker: FileChecker, values: dict[str, Any], folder: Path) -> None:
    """Turns the keys that were read into a `Tournament`'s."""
    values.pop("version", None)
    if (game := values.get("game")) is None:
        return
    values |= {"rules_version": find_game(game).version, "package": package_of(game)}
    if (pack := values.pop("pack", "house")).lower() != "house":
        values["pack"] = checker.read("", "pack", partial(_pack, folder, game), pack)
    players = checker.read("", "players", lambda count: make_setup(game, count).players, values.get("players"))
    if players is not None:
        values["players"] = players
    variants = values.get("variants", ())
    values["variants"] = checker.read("", "variants", lambda names: make_setup(game, None, names).variants, variants)


def filled(value: Any) -> str:
    """Text of any length, such as a path or a public key, that is not empty."""
    if not (words := text(value, MAX_FILE_BYTES)) or "\0" in words:
        raise BadValue(f"must be some text in quotes, not {quoted(value)}")
    return words


def read_entrant_name(value: Any) -> str:
    name = plain(filled(value))
    if not look_alike_keys(name) or len(name) > MAX_NAME_LENGTH:
        raise BadValue(f"must have 1 to {MAX_NAME_LENGTH} visible characters")
    if name.startswith("(fill"):
        raise BadValue("names that begin with (fill are kept for the fill bot")
    return name


def read_score(value: Any) -> Score:
    score: Score = one_of(get_args(Score), "score")(value)
    return score


def read_bot(folder: Path, value: Any) -> str:
    """A user's file is only looked for here. Its code runs nowhere but in its own process."""
    spec = filled(value)
    if is_builtin(spec):
        load_bot(spec)
        return spec.lower()
    if find_bot_folder(spec, folder) is None:
        file = parse_bot(spec).path(folder)
        try:
            file.stat()
        except OSError as error:
            raise _not_found(file, spec, error) from None
    return spec


def _pack(folder: Path, game: str, written: str) -> dict[str, Any]:
    file = folder / expanduser(written)
    try:
        file.stat()
    except OSError as error:
        raise _not_found(file, written, error) from None
    return load_pack(file, game).content


def _not_found(file: Path, written: str, error: OSError) -> BadValue:
    advice = likely_slip(written) or "; paths start from this file's folder"
    return BadValue(f"{plain(str(file))}: {error.strerror}{advice}")


PLAY_KEYS: dict[str, Reader] = {
    "version": known_version(FILE_VERSION, "version"),
    "name": read_entrant_name,
    "players": whole(1, 100),
    "variants": list_of(filled),
    "pack": filled,
    "score": read_score,
    "move_ms": whole(1, 3_600_000),
    "bank_ms": whole(0, 86_400_000),
    "start_ms": whole(1, 3_600_000),
    "memory_mb": whole(16, 2**24),
    "sandbox": flag,
}
