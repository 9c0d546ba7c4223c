"""A whole screen outside a game."""

from textual.screen import Screen


class ShellScreen(Screen[None]):
    """The stylesheet gives a `-tall` screen larger pictures and more air."""

    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012 (Textual declares it without ClassVar)
