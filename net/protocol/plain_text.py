"""Making other people's text safe to show in a terminal."""

import unicodedata

# Controls, invisible formatting (such as direction overrides), surrogates, and line and paragraph separators.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def plain(text: str) -> str:
    """One line of `text` with nothing in it that a terminal would obey."""
    kept = (char for char in text if char in "\t\n" or unicodedata.category(char) not in _UNSAFE)
    return " ".join("".join(kept).split())
