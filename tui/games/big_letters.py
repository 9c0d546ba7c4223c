"""Capital letters three cells wide and three high, for the faces of big cards."""

from string import ascii_uppercase

# Five rows of three dots for each letter, a row to an octal digit.
_DOTS = (
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 "
    "65555 25552 65644 25573 65655 34216 72222 55557 55552 55775 55255 55222 71247"
)
_LETTERS = dict(zip(ascii_uppercase, _DOTS.split(), strict=True))


def big_letter(letter: str) -> list[str]:
    if letter not in _LETTERS:
        return ["", letter, ""]
    rows = [int(digit) for digit in _LETTERS[letter] + "0"]
    return [
        "".join(" ▄▀█"[2 * (upper >> dot & 1) + (lower >> dot & 1)] for dot in (2, 1, 0))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
