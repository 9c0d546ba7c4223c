"""Players' names, and when two look alike."""

import unicodedata

from nightmarket.net.protocol.plain_text import plain

# Letters and signs that draw nothing.
_BLANKS = dict.fromkeys(map(ord, "\u115f\u1160\u3164\uffa0\u2800\u034f\u17b4\u17b5"))
# Cyrillic and Greek letters that pass for Latin ones, and Latin ones whose accent does not come off.
_TWINS = str.maketrans("авекмнорстухіјѕԁԛԝӏαβεζηικμνορτυχøłđħŧıɡ", "abekmhopctyxijsdqwlabezhikmnoptyxoldhtig")
_MOST_MARKS = 2


def clean_name(name: str) -> str:
    """The name as others will see it: no blanks, and no tower of accents."""
    kept, marks = [], 0
    for char in unicodedata.normalize("NFC", name).translate(_BLANKS):
        marks = marks + 1 if _is_mark(char) else 0
        if marks <= _MOST_MARKS:
            kept.append(char)
    return plain("".join(kept))


def skeleton(name: str) -> str:
    """The same for names that differ only in case, width, accents, spaces or invisible characters."""
    bare = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", clean_name(name)).casefold())
    return "".join(char for char in bare if not _is_mark(char) and not char.isspace()).translate(_TWINS)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me")
