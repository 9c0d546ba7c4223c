"""Words that every game's table uses."""

from nightmarket.tui.i18n.language import _


def sentences(first: str, second: str) -> str:
    """Either may be empty. Not every language puts a space between them."""
    return _("{first} {second}").format(first=first, second=second) if first and second else first + second


def labelled(label: str, text: str) -> str:
    return _("{label}: {text}").format(label=label, text=text)


def money(amount: int, signed: bool = False) -> str:
    return ("-" if amount < 0 else "+" if signed else "") + _("${amount}").format(amount=abs(amount))
