"""Playing at the table from nothing but the screen's text, in a pilot or in a real terminal."""


def is_game_over(text):
    """The results are up: `a` or Enter plays again, and `q` leaves."""
    return "Game over." in text


def next_key(text):
    """The key that moves the game on: "enter", "space", or None when there is nothing to do but wait."""
    if is_game_over(text):
        return None
    if "Enter/" in text or "Enter picks" in text:
        return "enter"
    return "space" if "Space Skip" in text else None
