"""Small leagues for tests."""

import textwrap

from nightmarket.tournaments.config.league_file import read_league
from nightmarket.tournaments.league.home import LeagueHome

FIRST_MOVE = "return legal[0]"


def make_home(folder, settings="", anchors='["steady"]', sandbox=False):
    """Short games. Writing it again, with other settings, is an edit of the same league."""
    lines = f"anchors = {anchors}\nsandbox = {str(sandbox).lower()}\nmove_ms = 20000\n{settings}"
    (folder / "autumn.toml").write_text(f'game = "pawnshop"\n{lines}')
    return LeagueHome(read_league(folder / "autumn.toml"), folder / "data")


def bot_source(decide=FIRST_MOVE, top=""):
    body = textwrap.indent(decide, " " * 8)
    return f"from nightmarket import Bot\n{top}\nclass Mine(Bot):\n    def decide(self, view, legal):\n{body}\n"


def versions(home):
    with home.read() as store:
        return store.roster.versions()


def playing(home):
    with home.read() as store:
        return [version.title for version in store.roster.playing()]


def tables(home):
    """Each game's titles, by seat."""
    with home.read() as store:
        tournament = store.tournament()
        return [[tournament.entrant(seat.entrant).name for seat in seats] for _, seats in store.outcomes()]
