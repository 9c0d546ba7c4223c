"""The dark and light themes. An ink is a named colour. Each is on the xterm-256 palette, so SSH shows it unchanged."""

from textual.theme import Theme

# The table names colours only by these keys, so another theme need only give them other values.
INKS = {
    "night": "#121212",
    "felt": "#1c1c1c",
    "raised": "#303030",
    "outline": "#585858",
    "quiet": "#9e9e9e",
    "plain": "#e4e4e4",
    "gold": "#ffd75f",
    "lantern": "#af0000",
    "good": "#87d787",
    "bad": "#ff8787",
    "paper": "#ffffd7",
    "paper-ink": "#262626",
    "paper-edge": "#af875f",
    "tainted": "#5f0087",
    "tainted-ink": "#d7ff87",
    "tainted-edge": "#af87d7",
    "back": "#870000",
    "back-ink": "#d75f5f",
    "skill": "#005f5f",
    "skill-ink": "#87d7d7",
    "clue-red": "#ff5f5f",
    "clue-yellow": "#ffff5f",
    "clue-blue": "#5fafff",
    "clue-green": "#5fd75f",
    "clue-purple": "#d787ff",
    "clue-orange": "#ff8700",
    "seat-0": "#5fd7ff",
    "seat-1": "#ffaf5f",
    "seat-2": "#afd75f",
    "seat-3": "#ff87d7",
    "seat-4": "#afafff",
    "seat-5": "#5fd7af",
}

# What changes by day: the table, and whatever is written straight on it. Cards and badges keep the inks above.
LIGHT_INKS = INKS | {
    "night": "#ffffff",
    "felt": "#eeeeee",
    "raised": "#e4e4e4",
    "outline": "#949494",
    "quiet": "#585858",
    "plain": "#1c1c1c",
    "gold": "#875f00",
    "good": "#005f00",
    "bad": "#d70000",
    "paper": "#ffd7af",
    "paper-edge": "#875f5f",
    "tainted-ink": "#5f0087",
    "tainted-edge": "#8700af",
    "back-ink": "#af005f",
    "skill-ink": "#005f87",
    "clue-red": "#d70000",
    "clue-yellow": "#875f00",
    "clue-blue": "#005fd7",
    "clue-green": "#005f00",
    "clue-purple": "#8700d7",
    "clue-orange": "#af5f00",
    "seat-0": "#005faf",
    "seat-1": "#af5f00",
    "seat-2": "#5f5f00",
    "seat-3": "#af0087",
    "seat-4": "#5f00d7",
    "seat-5": "#005f5f",
}


def seat_ink(seat: int) -> str:
    return f"seat-{seat % 6}"


def _theme(name: str, inks: dict[str, str], primary: str, warning: str, error: str, dark: bool) -> Theme:
    # Textual would blend these, and a blend has no counterpart among few colours.
    widgets = {
        "input-cursor-background": "gold",
        "input-cursor-foreground": "night",
        "input-selection-background": "outline",
        "scrollbar": "outline",
        "scrollbar-hover": "quiet",
        "scrollbar-active": "gold",
        "scrollbar-background": "felt",
        "scrollbar-background-hover": "felt",
        "scrollbar-background-active": "felt",
    }
    return Theme(
        name=name,
        primary=primary,
        secondary=inks["back-ink"],
        accent=inks["gold"],
        warning=warning,
        error=error,
        success=inks["good"],
        foreground=inks["plain"],
        background=inks["night"],
        surface=inks["felt"],
        panel=inks["raised"],
        dark=dark,
        variables={f"ink-{ink}": colour for ink, colour in inks.items()}
        | {variable: inks[ink] for variable, ink in widgets.items()},
    )


THEME = _theme("night-market", INKS, "#ffaf00", "#ffaf5f", "#ff5f5f", dark=True)
LIGHT_THEME = _theme("day-market", LIGHT_INKS, "#af5f00", "#af5f00", "#d70000", dark=False)
