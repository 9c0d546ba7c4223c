"""The sequences that change a terminal's title. The interface sends them, and the SSH server undoes what it left."""

SAVE_TITLE = "\x1b[22;2t"
# A terminal that cannot save a title is left with an empty one, and then shows its default.
RESTORE_TITLE = "\x1b]2;\x1b\\\x1b[23;2t"


def set_title(title: str) -> str:
    """`title` must be plain text. The sequence does not end in BEL, which some terminals would ring."""
    return f"\x1b]2;{title}\x1b\\"
