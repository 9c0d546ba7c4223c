"""Playing at the table from nothing but the screen's text, in a pilot or in a real terminal."""

import re


def is_game_over(text):
    """The results are up: `a` or Enter plays again, and `q` leaves."""
    return "Game over." in text


def next_key(text):
    """The key that moves the game on, or None when there is nothing to do but wait."""
    if is_game_over(text):
        return None
    if "Enter/" in text or "Enter picks" in text:
        return "enter"
    if suggestion := re.search(r"Try (\S): | (y) Go ahead ", text):
        return suggestion[1] or suggestion[2]
    if "←→ choose" in text or "or choose with" in text or "Press i for a hint." in text:
        return "right"
    return "space" if "Space Skip" in text else None


def usual_key(screen):
    """The same for a screen, in any language."""
    prompt = screen.prompt()
    keys = (action.key for action in prompt.actions if action.available)
    return prompt.default or prompt.suggested or next(keys, "enter")
