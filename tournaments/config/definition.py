"""What a tournament is, once its file has been checked."""

from __future__ import annotations

import re
from typing import Any, Final, Literal

from msgspec import Struct
from msgspec.structs import asdict, force_setattr

from nightmarket.games.catalogue import Setup, check_stored_game, make_setup
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.messages import Message
from nightmarket.games.names import look_alike_keys
from nightmarket.net.protocol.framing import FramingName
from nightmarket.net.protocol.plain_text import plain, shown_lines
from nightmarket.tournaments.reasons import RunReason, english

FILL: Final = -1
"""Stands for the unranked `fill` bot wherever entrants go by their position in the file."""
FORMATS: Final = ("round-robin", "gauntlet", "swiss", "knockout")
LEAGUE: Final = "league"
"""The format of a league's games. No tournament file can ask for it."""
FORFEITS_TO_WITHDRAW: Final = 10
MOVES_IN_BANK: Final = 5
SHOWN_OUTPUT_LINES: Final = 8
DEFAULT_PORT: Final = 7421
APPLICATION_ID: Final = 0x4E4D5452
"""Marks a SQLite file as a tournament's database."""
TUNING_APPLICATION_ID: Final = 0x4E4D5455

Score = Literal["wins", "places"]


class Entrant(Struct, frozen=True):
    """Has exactly one of `bot`, `command` and `remote`."""

    name: str
    bot: str | None = None
    command: tuple[str, ...] | None = None
    remote: bool = False
    key: str | None = None
    frames: FramingName = "msgpack"
    sandbox: bool | None = None
    """None leaves it to the tournament."""
    is_gathered: bool = False
    """A pattern found it."""


class LeftOut(Struct, frozen=True):
    """An entrant that could not start. Only its name is fit to be made public."""

    entrant: Entrant
    why: str
    output: str
    digest: str
    """Of its files as they were."""

    def __str__(self) -> str:
        output = "".join(f"\n  {line}" for line in shown_lines(self.output)[-SHOWN_OUTPUT_LINES:])
        return f"{self.entrant.name} was left out because it could not start: {plain(self.why)}.{output}"


class Tournament(Struct, frozen=True, kw_only=True):
    """Databases keep this, so a new field needs a default that leaves old tournaments as they were."""

    name: str
    game: str
    players: int
    entrants: tuple[Entrant, ...]
    rules_version: int = 1
    package: str | None = None
    """The one that the game came in, to say what to install."""
    variants: tuple[str, ...] = ()
    pack: dict[str, Any] | None = None
    format: str = "round-robin"
    deals: int = 50
    hours: float | None = None
    """Takes the place of `deals` or, in a Swiss, of `rounds`."""
    challengers: tuple[str, ...] = ()
    """The names of a gauntlet's challengers."""
    rounds: int | None = None
    """How many rounds a Swiss has, unless it has `hours`."""
    advance: int | None = None
    """How many go through from each table of a knockout."""
    score: Score | None = None
    """None where the file does not say: see `scored_by`."""
    seed: int | None = None
    """Without one, the database's secret takes its place."""
    move_ms: int = 1000
    bank_ms: int = -1
    """Left out, it becomes `MOVES_IN_BANK` times `move_ms`."""
    start_ms: int = 20_000
    memory_mb: int = 2048
    fill: str = "steady"
    fresh_deals: bool | None = None
    """None gives each game its own deal from the seed, True one from the secret, and False repeats deals."""
    sandbox: bool = False
    skip_broken: bool = False
    """An entrant that cannot start is left out and reported, and does not stop the run."""
    left_out: tuple[LeftOut, ...] | None = None
    """They are not among `entrants`. None until the entrants have been tried."""
    passed_over: tuple[str, ...] = ()
    """What the patterns matched besides bots."""
    from_entrants: tuple[str, ...] = ()
    """The keys that the file does not give, and whose values were worked out from the entrants."""
    aliases: bool = False
    """Bots are not told who sits at their table."""
    port: int = DEFAULT_PORT
    ssh_port: int | None = None
    folder: str = "."
    """Where the entrants' paths start from."""
    file: str | None = None
    """The name of its file in that folder."""

    def __post_init__(self) -> None:
        if self.bank_ms < 0:
            force_setattr(self, "bank_ms", MOVES_IN_BANK * self.move_ms)
        if self.format == "gauntlet" and not self.challengers and self.entrants and self.left_out is None:
            force_setattr(self, "challengers", (self.entrants[0].name,))
            force_setattr(self, "from_entrants", ("challengers",))
        if self.format == "swiss" and self.rounds is None and self.hours is None:
            force_setattr(self, "rounds", max(3, (len(self.entrants) - 1).bit_length()))
            force_setattr(self, "from_entrants", ("rounds",))
        if self.format == "knockout" and self.advance is None:
            force_setattr(self, "advance", self.players // 2)

    @property
    def scored_by(self) -> Score:
        return self.score or "wins"

    def without(self, left_out: tuple[LeftOut, ...]) -> Tournament:
        """As if its file had never listed these."""
        names = {each.entrant.name for each in left_out}
        entrants = tuple(entrant for entrant in self.entrants if entrant.name not in names)
        challengers = tuple(name for name in self.challengers if name not in names)
        if "challengers" in self.from_entrants:
            challengers = tuple(entrant.name for entrant in entrants[:1])
        rounds = None if "rounds" in self.from_entrants else self.rounds
        values = asdict(self)
        values.update(entrants=entrants, left_out=left_out, challengers=challengers, rounds=rounds)
        return Tournament(**values)

    def refuse_look_alikes(self) -> None:
        """Only before the first game, so that entrants keep the names that an earlier release let them have."""
        holders: dict[str, int] = {}
        for number, entrant in enumerate(self.entrants, 1):
            for key in look_alike_keys(entrant.name):
                if (first := holders.setdefault(key, number)) != number:
                    raise BadInput(
                        f"{self.file or self.name}: entrant {number} ({quoted(entrant.name)}): name: it looks like "
                        f"that of entrant {first} ({quoted(self.entrants[first - 1].name)}); give each its own"
                    )

    def setup(self) -> Setup:
        check_stored_game(self.game, self.rules_version, self.package)
        return make_setup(self.game, self.players, self.variants, self.pack)

    def entrant(self, number: int) -> Entrant:
        return Entrant("(fill)", bot=self.fill) if number == FILL else self.entrants[number]

    def is_sandboxed(self, entrant: Entrant) -> bool:
        return self.sandbox if entrant.sandbox is None else entrant.sandbox

    def names_for_bots(self, seats: tuple[int, ...]) -> list[str]:
        return [f"Seat {seat + 1}" for seat in range(len(seats))] if self.aliases else self.names(seats)

    def names(self, seats: tuple[int, ...]) -> list[str]:
        """A table's names by seat, all different."""
        return [
            english(fill_name(seats, seat)) if number == FILL else self.entrants[number].name
            for seat, number in enumerate(seats)
        ]

    def remotes(self) -> frozenset[int]:
        return frozenset(number for number, entrant in enumerate(self.entrants) if entrant.remote)


def fill_name(seats: tuple[int, ...], seat: int) -> Message:
    return RunReason.FILL_NAME(number=seats[: seat + 1].count(FILL))


def file_stem(name: str) -> str:
    """What a tournament's files are called by default."""
    return re.sub(r"\W+", "-", name.lower())
