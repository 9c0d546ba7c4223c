"""An ASCII stand-in for every character, of the same width, and the narrow look's use of them."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache

from rich.cells import cell_len, split_graphemes

from nightmarket.games.catalogue import installed_games
from nightmarket.tui.i18n.language import LANGUAGES

# Signs that can meet on one screen have stand-ins that differ.
_PAIRS = (
    # Borders: thin, heavy, dashed and double.
    "─- │| ╭+ ╮+ ╯+ ╰+ ┌+ ┐+ └+ ┘+ ├+ ┤+ ┬+ ┴+ ┼+ ╱/ ╲\\ ╳X ╴- ╶- ╵| ╷| "
    "━= ┃# ┏# ┓# ┗# ┛# ┣# ┫# ┳# ┻# ╋# ╸= ╺= ╌. ╎: ┄. ┆: ┈. ┊: ═* ║* ╔* ╗* ╚* ╝* "
    # Blocks, bars and shades.
    '█# ▀" ▄m ▌| ▐| ░: ▒% ▓# ▔" ▁_ ▂_ ▃m ▅m ▆# ▇# ▏| ▎| ▍| ▋| ▊| ▉| ▕| '
    # Clues: a filled one is a sign, and a hollow one is a letter of like shape.
    "▲^ △A ●@ ○O ■# □H ◆% ◇X ★* ☆+ ▼V ▽Y "
    # Cards and verdicts.
    "♥+ ♠! ▮# ✦& ✓v ✔v ✗x ✘x ✕x ⚑F ⚠! ◉@ ◎@ "
    # Arrows and pointers.
    "←< →> ↑^ ↓v ↔- ↕| ↵< ‹< ›> «< »> ◀< ▶> ◂< ▸> ▴^ ▾v ◁< ▷> "
    # Punctuation and arithmetic.
    "·. •* …. –- —- −- ‘' ’' “\" ”\" ×x ÷/ ±~ ≈~ ≠/ ≡= ≤< ≥> °o "
    # What Chinese input methods also offer: Bopomofo's tones, and more punctuation.
    "ˊ' ˇv ˋ` ˙. ˉ- ‧. ‥. ―- ‐- ′' ″\" ※* ℃C"
)
STAND_INS = {pair[0]: pair[1] for pair in _PAIRS.split()}
_NARROW_TWINS = {"…": "⋯", "·": "∙", "‧": "∙"}  # one cell in every terminal, and closer than ASCII


def is_chinese(character: str) -> bool:
    """Wide letters and their punctuation. An emoji is wide too, but is a drawing."""
    is_drawing = unicodedata.category(character) in ("So", "Sk") and not "\u2e80" <= character <= "\u33ff"
    return unicodedata.east_asian_width(character) in "WF" and not is_drawing


@lru_cache(maxsize=4096)
def to_ascii(text: str, keep_chinese: bool = False) -> str:
    if not keep_chinese:
        for phrase, stand_in in _phrases().items():
            text = text.replace(phrase, stand_in.ljust(cell_len(phrase)))
    text = text.replace(" · ", " - ")
    spans, _width = split_graphemes(text)
    return "".join(_stand_in(text[start], keep_chinese, width) for start, _end, width in spans)


@lru_cache(maxsize=4096)
def to_narrow(text: str) -> str:
    """For a terminal that draws East Asian Ambiguous characters two cells wide. Other text stays as it is."""
    spans, _width = split_graphemes(text)
    return "".join(_narrow(text[start:end], width) for start, end, width in spans)


def _narrow(grapheme: str, width: int) -> str:
    first = grapheme[0]
    if first in _NARROW_TWINS:
        return _NARROW_TWINS[first].ljust(width)
    # The interface's other signs go too, so that a border or a set of shapes is all of one kind.
    is_swapped = first in STAND_INS or unicodedata.east_asian_width(first) == "A"
    return _stand_in(first, False, width) if is_swapped else grapheme


@cache
def _phrases() -> dict[str, str]:
    """A title in Chinese stands beside the English one, which says it all."""
    others = [
        title for game in installed_games().values() for language, title in game.title.items() if language != "en"
    ]
    titles = [title for title in others if not title.isascii()]
    return {" 夜市 · ": "  ---", **dict.fromkeys(titles, ""), LANGUAGES["zh-TW"]: "Chinese"}


def _stand_in(character: str, keep_chinese: bool, width: int) -> str:
    if keep_chinese and width == 2 and is_chinese(character):
        return character
    plain = STAND_INS.get(character) or unicodedata.normalize("NFKD", character)[0]  # é is e, and Ａ is A
    return plain.ljust(width)[:width] if plain.isascii() else _by_kind(character) * width


def _by_kind(character: str) -> str:
    if "\u2500" <= character <= "\u257f":  # box drawing
        return "+"
    if "\u2580" <= character <= "\u259f":  # blocks
        return "#"
    if "\u2800" <= character <= "\u28ff":  # Braille, as charts use it
        return " " if character == "\u2800" else "."
    return "*" if unicodedata.category(character).startswith("S") else "?"
