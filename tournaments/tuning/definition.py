"""What is tuned: a bot and its ranges, checked against each other, and the table at which it plays."""

from __future__ import annotations

from contextlib import closing
from os import getcwd
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import find_bot_folder, is_builtin, load_bot
from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.launch import launch_of
from nightmarket.tournaments.entrants.local_process import EntrantUnavailable, LocalProcess
from nightmarket.tournaments.run.runner import check_entrants_start
from nightmarket.tournaments.tuning.ranges import NumberRange, Range, Settings

TUNED: Final = 0
"""The number of the only entrant. Its opponents are the fill."""


class Tuning(Struct, frozen=True):
    tournament: Tournament
    ranges: tuple[Range, ...]

    @property
    def bot(self) -> str:
        return self.tournament.entrants[TUNED].bot or ""

    def bot_with(self, settings: Settings) -> str:
        return str(parse_bot(self.bot).with_settings(settings))

    def options(self) -> dict[str, object]:
        """All that a run's games depend on, but for the bots' files, by its name on the command line."""
        tournament = self.tournament
        return {
            "BOT": self.bot,
            "--range": "; ".join(map(str, self.ranges)),
            "--game": f"{tournament.game}, version {tournament.rules_version} of the rules",
            "--players": tournament.players,
            "--variant": ", ".join(sorted(tournament.variants)),
            "--pack": tournament.pack,
            "--field": tournament.fill,
            "--move-ms": tournament.move_ms,
            "--seed": tournament.seed,
        }


def define_tuning(
    bot: str,
    ranges: tuple[Range, ...],
    field: str,
    setup: Setup,
    *,
    move_ms: int,
    seed: int | None,
    sandbox: bool = False,
) -> Tuning:
    """Starts the bots, to refuse what they do not take before any game. Paths start from the current folder."""
    spec, field = parse_bot(bot), field.strip()
    for each in (str(spec), field):
        find_bot_folder(each)
    # A bot may take a key in any case, and the range must replace the value that `bot` gives it.
    spellings = {key.lower(): key for key in spec.settings}
    ranges = tuple(replace(each, key=spellings.get(each.key.lower(), each.key)) for each in ranges)
    tournament = Tournament(
        name="tune",
        game=setup.game.name,
        rules_version=setup.game.version,
        players=setup.players,
        variants=setup.variants,
        pack=setup.pack.content,
        entrants=(Entrant("tuned", bot=str(spec)),),
        fill=field,
        move_ms=move_ms,
        seed=seed,
        sandbox=sandbox,
        folder=getcwd(),
    )
    check_entrants_start(tournament)
    tuning = Tuning(tournament, ranges)
    tuning = replace(tuning, ranges=tuple(_with_its_kind(tuning, each) for each in ranges))
    samples = {each.key: each.samples() for each in tuning.ranges}
    for index in range(max(map(len, samples.values()))):
        if why := _refusal(tuning, {key: values[index % len(values)] for key, values in samples.items()}):
            raise BadInput(f"--range: {why}")
    return tuning


def _with_its_kind(tuning: Tuning, given: Range) -> Range:
    """Whole numbers if the bot takes no others or, where it gives no type, if the range reads as one of them."""
    if not isinstance(given, NumberRange) or given.low % 1 or given.high % 1:
        return given
    takes_no_fraction = _refusal(tuning, {given.key: given.low + 0.5}) is not None
    looks_whole = isinstance(given.low, int) and isinstance(given.high, int) and given.high - given.low > 1
    if takes_no_fraction or (looks_whole and _refusal(tuning, {given.key: "text"}) is None):
        return NumberRange(given.key, int(given.low), int(given.high), is_whole=True)
    return NumberRange(given.key, float(given.low), float(given.high))


def _refusal(tuning: Tuning, settings: Settings) -> str | None:
    """Why the bot does not take these settings. A user's code runs only in its own process."""
    tournament, spec = tuning.tournament, tuning.bot_with(settings)
    if is_builtin(spec):
        try:
            load_bot(spec)(tournament.game)
        except BadInput as error:
            return str(error)
        return None
    entrant = replace(tournament.entrants[TUNED], bot=spec)
    if not launch_of(entrant, tournament.folder).is_python:
        return None  # a program cannot say which settings it has
    with closing(LocalProcess(tournament, entrant)) as process:
        try:
            process.open()
        except EntrantUnavailable as absent:
            return process.take_output() or str(absent)
    return None
