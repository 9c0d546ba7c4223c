"""Making other people's text safe to show in a terminal."""

from nightmarket.games.names import without_controls


def plain(text: str) -> str:
    """One line of `text` with nothing in it that a terminal would obey."""
    return " ".join(without_controls(text).split())


def shown_lines(text: str) -> list[str]:
    """Lines that are safe in a terminal, with their columns still lined up."""
    return [
        line if line.isprintable() else " ".join(map(plain, line.expandtabs(4).split(" ")))
        for line in text.rstrip().splitlines()
    ]
