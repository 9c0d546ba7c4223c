"""What a tournament says about its entrants and its run. The interface translates these sentences."""

from __future__ import annotations

from nightmarket.games.messages import Message, Reason


class TroubleReason(Reason):
    """What went wrong for an entrant in a game. Databases keep each member's name.

    A second sentence takes the first one's place in a public report. It must leave out every field that can hold a
    path or a bot's own words. A field called `trouble` is another of these messages.
    """

    def __init__(self, sentence: str, public_sentence: str | None = None) -> None:
        super().__init__(sentence)
        self.public_sentence = public_sentence or sentence

    TOO_MANY_FAULTS = "made {count} faults; the last: {trouble}"
    ILLEGAL_MOVE = "illegal move: {move} is not legal now; choose from: {moves}", "illegal move"
    NO_ANSWER = (
        "no answer to the open `ask` in {ms:,} ms (`move_ms` and its bank)",
        "no answer to the open `ask` in {ms:,} ms",
    )
    RAISED = "raised an exception"
    RAISED_AFTER_GAME = "raised an exception after the game"
    NO_HELLO = "did not say hello within {ms:,} ms (`start_ms`)", "did not say hello"
    SLOW_STEP = "spent over {ms:,} ms (`start_ms`) in `{step}`"
    BEFORE_HELLO = "{trouble} before it said hello"
    IN_STEP = "{trouble} in `{step}`"
    CANNOT_RUN = "cannot run {command}: {cause}", "could not be started"
    NOT_BUILT = "cannot be built: {cause}", "could not be built"
    NOT_A_BOT = "cannot be read: {cause}", "could not be started"
    REFUSED = "was refused: {refusal}", "was refused"
    NOT_A_FRAME = (
        "sent {sent}, which is not a frame (print to standard error, never to standard output)",
        "sent something that is not a frame",
    )
    BAD_LINE = "sent {sent}, which was refused: {refusal}", "sent something that is not a frame"
    OTHER_FRAMING = (
        'sent {sent} frames where {expected} frames were expected (set frames = "{sent}" beside its `command`)',
        "sent something that is not a frame",
    )
    NO_NEWLINE = "sent {sent} and no newline (end each frame with one, then flush)", "did not finish a frame"
    PART_OF_A_FRAME = (
        "sent {sent}, which is only part of a frame (check its length, and flush)",
        "did not finish a frame",
    )
    NOTHING_SINCE_HELLO = (
        "no answer to the open `ask` in {ms:,} ms (`move_ms` and its bank), and no frame since `hello`; flush each one",
        "no answer to the open `ask` in {ms:,} ms",
    )
    NO_OUTPUT = (
        "did not say hello within {ms:,} ms (`start_ms`); it must send `hello` before it reads, and flush its output",
        "did not say hello",
    )
    CLOSED_OUTPUT = "closed its standard output"
    EXITED = "exited with status {status}"
    KILLED = "was killed by signal {signal}"
    OVER_MEMORY = "was stopped for using over {mb:,} MB (`memory_mb`), its child processes included"
    NOT_CONNECTED = "was not connected"
    DISCONNECTED = "disconnected"


class RunReason(Reason):
    """The notes under the standings, whom a run waits for, and the fill bot's name at a table."""

    WITHDRAWN = "{name} was withdrawn after {count} forfeits running, the last in {game}. {then}"
    WITHDRAWN_ABSENT = "{name} was withdrawn because it stayed away, from {game} on. {then}"
    LEFT_OUT = "{name} was left out because it could not start."
    SEAT_FILLED = "The fill bot took its seat in the games left."
    SEAT_FILLED_FOR_ROUND = "The fill bot took its seat in the games left of that round, and it was not paired again."
    DISAGREEMENT_BY_WINS = (
        "Wins and places disagree: {winner} wins more often than {placer}, but usually finishes below it. "
        "This result goes by wins."
    )
    DISAGREEMENT_BY_PLACES = (
        "Wins and places disagree: {winner} wins more often than {placer}, but usually finishes below it. "
        "This result goes by places."
    )
    DAMAGED = "{file} is damaged. Games that cannot be read, and are left out: {count:,}. The file is kept as it is."
    DAMAGED_ROUNDS = "{file} is damaged, and its rounds cannot be read. The ranks go by rating."
    WAITING = "Waiting on port {port} for: {names}"
    WAITING_WITH_SSH = "Waiting on port {port} (SSH: {ssh_port}) for: {names}"
    FILL_NAME = "(fill {number})"


def public_trouble(trouble: object) -> str:
    """Without a path or a bot's own words. An old database keeps no reason, so none of its text is shown."""
    if not isinstance(trouble, Message) or not isinstance(trouble.reason, TroubleReason):
        return "had a fault"
    inner = {"trouble": public_trouble(trouble.params.get("trouble"))}
    return trouble.reason.public_sentence.format_map({**trouble.params, **inner})


def english(text: str) -> str:
    """An ordinary string, without the reason that a `Message` keeps."""
    return str.__str__(text)
