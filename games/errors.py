"""The errors whose message is written for the user."""


class BadInput(Exception):
    """The user can put this right. The command line prints the message and exits with status 2."""


class IllegalMove(BadInput):
    """A move that the rules do not allow now. The state is unchanged."""


def quoted(value: object, most: int = 40) -> str:
    """Outside input as it may appear in a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except (RecursionError, ValueError):  # nested very deeply, or a number of thousands of digits
        text = "a value too large to show"
    return text if len(text) <= most else text[: most - 1] + "…"


def seat_both_ways(seat: int) -> str:
    """For a message that stands beside a record, a frame or code: people count seats from 1, and those from 0."""
    return f"seat {seat + 1} ({seat} in data)"
