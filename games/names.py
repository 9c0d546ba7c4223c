"""The one rule for the names of players, entrants and cards: what they may hold, and when two look alike.

It rests on Unicode's data for invisible characters and for confusable ones (UTS 39).
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

_MOST_MARKS = 4  # on one letter; Indic and Tibetan syllables need several
# Invisible characters that spelling needs.
_NEEDED = (
    r"(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})"  # joined emoji
    r"|(?<=[\p{ccc=Virama}\p{Joining_Type=D}]\p{M}*)[\u200c\u200d](?=\p{L})"  # Indic and Arabic scripts
    r"|(?<=\U0001f3f4)[\U000e0030-\U000e007a]{4,6}\U000e007f"  # a region's flag
)
_NEEDED_SELECTOR = r"(?<=\p{Extended_Pictographic}|\p{Ideographic})\p{Variation_Selector}|\ufe0f(?=\u20e3)"
_INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\u2800]"  # the last is Braille's blank
_CONTROLS = rf"({_NEEDED}|[\t\n])|[\p{{Cc}}\p{{Cf}}\p{{Cs}}\p{{Zl}}\p{{Zp}}]"
_BLANKS = rf"({_NEEDED}|{_NEEDED_SELECTOR})|{_INVISIBLE}"
_TALL_MARKS = rf"(\p{{M}}{{{_MOST_MARKS}}})\p{{M}}+"
# Accents belong to no script of their own. A kana's voicing mark or an Indic vowel sign makes another letter.
_IGNORED = rf"(?V1){_INVISIBLE}|\s|[[\p{{M}}&&\p{{Script=Inherited}}]--[\u3099\u309a]]"
_WORD = r"[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_-]|[\u200c\u200d])*"


def without_controls(text: str) -> str:
    """Without anything that a terminal would obey, such as escapes and direction overrides. Tabs and newlines stay."""
    return text if text.isprintable() else _compiled(_CONTROLS).sub(r"\1", text)


def clean_name(name: str) -> str:
    """The name as others will see it: one line in one normal form, with no blanks and no tower of accents."""
    visible = _compiled(_BLANKS).sub(r"\1", without_controls(name))
    return " ".join(_compiled(_TALL_MARKS).sub(r"\1", unicodedata.normalize("NFC", visible)).split())


def composed(word: str) -> str:
    """With each accent joined to its letter. A word without marks stays as it is, since stored moves may hold it."""
    has_marks = not word.isascii() and _compiled(r"\p{M}").search(word)
    return unicodedata.normalize("NFC", word) if has_marks else word


def is_word(name: str) -> bool:
    """Letters and digits of any script, with their marks, and `-` and `_`."""
    if name.isascii():
        return re.fullmatch(r"\w[\w-]*", name) is not None
    return _compiled(_WORD).fullmatch(name) is not None and without_controls(name) == name


def typed_form(name: str) -> str:
    """The same however one name is typed: in any case, width or normal form. It is for finding a name."""
    bare = _compiled(_INVISIBLE).sub("", unicodedata.normalize("NFKC", without_controls(name)))
    return " ".join(unicodedata.normalize("NFKC", bare.casefold()).split())


def look_alike_keys(name: str) -> frozenset[str]:
    """Names that share a key can pass for each other. A name that shows nothing has none.

    One key cannot do: `I` looks like `l` and is the capital of `i`, yet `i` and `l` differ.
    """
    visible = without_controls(name)
    return frozenset({_skeleton(_skeleton(visible).casefold()), _skeleton(typed_form(visible))} - {""})


def look_alike(one: str, other: str) -> bool:
    return not look_alike_keys(one).isdisjoint(look_alike_keys(other))


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex  # every bot's process loads this module, and few of them need it

    return regex.compile(pattern)


def _skeleton(text: str) -> str:
    """UTS 39's, without accents or spaces."""
    return _compiled(_IGNORED).sub(
        "", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).translate(_prototypes()))
    )


@cache
def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so the prototype of a group is the member that all the others name."""
    from confusable_homoglyphs.confusables import confusables_data

    def unmarked(text: str) -> str:
        return text.strip("\u200e")  # it wraps right-to-left letters in direction marks

    prototypes = {}
    for written, similar in confusables_data.items():
        source, target = unmarked(written), unmarked(similar[0]["c"])
        is_pair = len(confusables_data[similar[0]["c"]]) == 1
        if len(source) == len(similar) == 1 and (not is_pair or len(target) > 1 or target < source):
            prototypes[ord(source)] = target
    return prototypes
