"""The report: one HTML page that needs no other file and runs no script."""

from __future__ import annotations

import shlex
from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import FILL
from nightmarket.tournaments.reasons import public_trouble
from nightmarket.tournaments.report.plot import Axis
from nightmarket.tournaments.report.totals import ReportTotals
from nightmarket.tournaments.stats.standings import Standings
from nightmarket.tournaments.stats.win_shares import Estimate
from nightmarket.tournaments.storage.rounds import bracket_if_sound
from nightmarket.tournaments.storage.store import TournamentStore

OUTPUT_LINES = 12


def render_page(store: TournamentStore, standings: Standings, private: bool) -> str:
    """Only a `private` page has the seed, a path or anything that a bot wrote."""
    tournament = store.tournament()
    game = tournament.setup().game
    totals = ReportTotals(store, tournament.players)
    bracket = bracket_if_sound(store)
    if store.damage_notes():  # the page reads more than the standings do
        standings = standings._replace(notes=tuple(dict.fromkeys([*standings.notes, *store.damage_notes()])))
    numbers = {entrant.name: number for number, entrant in enumerate(tournament.entrants)}
    ranked = [(numbers[row.name], row) for row in standings.standings]
    order = [number for number, _ in ranked] + [FILL]
    played = [(tournament.entrant(n).name, totals.play[n]) for n in order if n in totals.play]
    ratings = [(row.name, Estimate(row.rating, row.low, row.high)) for row in standings.standings if row.games]
    ratings.sort(key=lambda rated: -rated[1].value)
    seats = [(f"Seat {n + 1}", share) for n in range(tournament.players) if (share := totals.seat_shares.share(n))]
    command = ["nightmarket", "tournament", "logs", "--db", str(store.path.absolute()), "--entrant"]
    database = ["--db", str(store.path.absolute())] if private else []
    template = template_environment().get_template("page.html.jinja")
    return template.render(
        tournament=tournament,
        game=game,
        private=private,
        standings=standings,
        knockout=tournament.format == "knockout",
        ranked=ranked,
        played=played,
        pages={},
        ratings=ratings,
        rating_axis=Axis((estimate for _, estimate in ratings), 0, 20),
        seats=seats,
        seat_axis=Axis((share for _, share in seats), 1 / tournament.players, 0.1),
        head_to_head={pair: pair_results for pair, pair_results in totals.head_to_head.items() if FILL not in pair},
        bracket=bracket,
        rates=[rate for rate in game.rates() if any(play.rate(rate)[0] for _, play in played)],
        uncounted=[rate.label for rate in game.rates() if any(play.lacks(rate) for _, play in played)],
        logs_commands={name: shlex.join([*command, name]) for name in numbers},
        entrant_games=totals.entrant_games,
        watch_command=lambda game, name: shlex.join(
            ["nightmarket", "tournament", "debug", str(game), *database, "--entrant", name, "--move", "1"]
        ),
        written=datetime.now().astimezone(),
    )


def template_environment(*more_templates: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([Path(__file__).parent / "templates", *more_templates]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        chance=_chance,
        counted=_counted,
        duration=_duration,
        last_lines=_last_lines,
        number="{:,}".format,
        percent="{:.1%}".format,
        plain=plain,
        public_trouble=public_trouble,
        signed=_signed,
        whole_percent="{:.0%}".format,
    )
    return environment


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _chance(value: float) -> str:
    """Never rounds to a certainty."""
    return "over 99%" if value > 0.99 else "under 1%" if value < 0.01 else f"{value:.0%}"


def _signed(rating: float) -> str:
    return f"{round(rating):+}".replace("-", "−") if round(rating) else "0"


def _duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def _last_lines(output: str) -> str:
    """Keeps a traceback's indentation, but no control characters."""
    lines = output.rstrip().splitlines()[-OUTPUT_LINES:]
    return "\n".join(" " * (len(line) - len(line.lstrip(" "))) + plain(line) for line in lines)
