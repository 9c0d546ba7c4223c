"""What a run says about its entrants, in the player's language. A database and a run's log always hold English."""

from __future__ import annotations

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import N_
from nightmarket.tui.i18n.stored_english import recognised

# As `tournaments` writes them, with a field for each part that varies. A `reason` may be one of these itself.
KNOWN = (
    N_(
        "{name} was withdrawn after {count} forfeits running, the last in {game}. "
        "The fill bot took its seat in the games left."
    ),
    N_(
        "{name} was withdrawn after {count} forfeits running, the last in {game}. "
        "The fill bot took its seat in the games left of that round, and it was not paired again."
    ),
    N_(
        "{name}: {file} changed after game {number} of the tournament, so an earlier version played until then. "
        "To rank the new one alone, give another --db."
    ),
    N_("{name} was withdrawn because it stayed away, from {game} on. The fill bot took its seat in the games left."),
    N_(
        "{name} was withdrawn because it stayed away, from {game} on. "
        "The fill bot took its seat in the games left of that round, and it was not paired again."
    ),
    N_(
        "Wins and places disagree: {winner} wins more often than {placer}, but usually finishes below it. "
        "This result goes by wins."
    ),
    N_(
        "Wins and places disagree: {winner} wins more often than {placer}, but usually finishes below it. "
        "This result goes by places."
    ),
    N_("Waiting on port {port} for: {names}"),
    N_("made {count} faults; the last: {reason}"),
    N_("illegal move: {reason}"),
    N_("{move} is not legal now; choose from: {moves}"),
    N_("no answer to the open `ask` in {ms} ms (`move_ms` and its bank)"),
    N_("raised an exception after the game"),
    N_("raised an exception"),
    N_("did not say hello within {ms} ms (`start_ms`)"),
    N_("spent over {ms} ms (`start_ms`) in `{step}`"),
    N_("{reason} before it said hello"),
    N_("{reason} in `{step}`"),
    N_("cannot run {command}: {reason}"),
    N_("was refused: {reason}"),
    N_("closed its standard output"),
    N_("exited with status {status}"),
    N_("was killed by signal {signal}"),
    N_("disconnected"),
    N_("(fill {number})"),
)


def reported(text: str) -> str:
    """One line of plain text. What is not known, such as a bot's own words, is kept."""
    said = plain(text)
    return recognised(said, KNOWN, reported) or said
