"""`nightmarket league new`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say, shell_word
from nightmarket.games.errors import BadInput

app = typer.Typer()

TEMPLATE = """\
# The league is kept under its name, so another name is another league.
{keys}
# These always play, and keep the scale steady from week to week. The first is rated 0.
anchors = ["steady", "expert:iterations=50"]

# Who may submit over SSH: a public key on each line, with the member's name as its comment.
{members}
# Whether people at your host may play against the league's bots.
opponents = false

# Each decision's time, and each bot's memory.
move_ms = 1000
memory_mb = 2048
"""
MEMBERS = "# One public key on each line, followed by the member's name.\n"


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write. It gives the league its name.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="See `nightmarket game list`.")],
    players: Annotated[int | None, typer.Option(metavar="N", help="Seats at a table.")] = None,
) -> None:
    """Write a league's file, and an empty list of members beside it."""
    import tomli_w

    from nightmarket.games.catalogue import make_setup
    from nightmarket.games.files.writing import write_whole
    from nightmarket.net.protocol.plain_text import plain
    from nightmarket.tournaments.config.play_keys import FILE_VERSION, MAX_NAME_LENGTH

    setup, members = make_setup(game, players), file.absolute().parent / "members.keys"
    name = plain(file.stem)[:MAX_NAME_LENGTH]
    keys = {"version": FILE_VERSION, "name": name, "game": setup.game.name, "players": setup.players}
    text = TEMPLATE.format(keys=tomli_w.dumps(keys), members=tomli_w.dumps({"members": members.name}))
    try:
        write_whole(file, text.encode(), replace=False)
    except FileExistsError:
        raise BadInput(f"{file} is there already; choose another name") from None
    except OSError as error:
        raise BadInput(f"{file}: cannot write there: {error.strerror}") from None
    try:
        home = _begin(file)
    except BadInput:
        file.unlink()
        raise
    with suppress(FileExistsError):
        write_whole(members, MEMBERS.encode(), replace=False)
    word = shell_word(file)
    say(f"Wrote {file}. Members' keys go in {members.name}, and the games are kept in {home}. Next:")
    say(f"  nightmarket league submit {word} NAME BOT    enter a bot yourself")
    say(f"  nightmarket host --league {word}             let members send theirs")
    say(f"  nightmarket league run {word} --hours 8      play")


def _begin(file: Path) -> Path:
    from nightmarket.tournaments.config.league_file import read_league
    from nightmarket.tournaments.league.home import LeagueHome
    from nightmarket.tournaments.storage.store import NoTournamentYet

    home = LeagueHome(read_league(file), data_folder())
    with suppress(NoTournamentYet), home.read() as store:
        if store.count() or not all(version.is_anchor for version in store.roster.versions()):
            raise BadInput(f"a league of that name is kept in {home.folder} already; give the file another name")
    with home.write(follow_file=True):
        return home.folder
