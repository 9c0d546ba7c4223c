"""Words that every game's table uses."""

from nightmarket.tui.language import _


def variant_name(variant: str) -> str:
    return _(variant)


def money(amount: int, signed: bool = False) -> str:
    return ("-" if amount < 0 else "+" if signed else "") + _("${amount}").format(amount=abs(amount))
