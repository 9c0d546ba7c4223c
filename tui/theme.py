"""The night-market look. Every colour sits on the xterm-256 palette, so SSH visitors see it unchanged."""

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
    "seat-0": "#5fd7ff",
    "seat-1": "#ffaf5f",
    "seat-2": "#afd75f",
    "seat-3": "#ff87d7",
    "seat-4": "#afafff",
    "seat-5": "#5fd7af",
}

THEME = Theme(
    name="night-market",
    primary="#ffaf00",
    secondary="#d75f5f",
    accent=INKS["gold"],
    warning="#ffaf5f",
    error="#ff5f5f",
    success=INKS["good"],
    foreground=INKS["plain"],
    background=INKS["night"],
    surface=INKS["felt"],
    panel=INKS["raised"],
    dark=True,
    variables={f"ink-{name}": colour for name, colour in INKS.items()},
)
