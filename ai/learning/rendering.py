"""An environment's game as text."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.learning.encoded_games import EncodedGame
from nightmarket.games.event_log import SPECTATOR


def render(game: EncodedGame, mode: str | None) -> str | None:
    """What the seat to move sees, and the move that each of its actions stands for. "human" prints it."""
    state, names = game.state, game.encoder.action_names
    lines = []
    for key, value in state.view(SPECTATOR if state.is_over() else state.actor).items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            lines += [f"{key}:", *(f"  {index}: {_words(item)}" for index, item in enumerate(value))]
        elif value is not None and (words := _words(value)):
            lines.append(f"{key}: {words}")
    lines.append(f"places: {_words(state.places())}" if state.is_over() else "actions:")
    for number, move in sorted(zip(game.choices.numbers, game.choices.moves, strict=True)):
        text = state.move_text(move)
        lines.append(f"  {number}: {text}" if text == names[number] else f"  {number}: {names[number]} ({text})")
    if mode == "human":
        print(*lines, "", sep="\n")
        return None
    return "\n".join(lines)


def _words(value: Any, is_inner: bool = False) -> str:
    if isinstance(value, dict):
        text = ", ".join(f"{key} {words}" for key, item in value.items() if (words := _words(item, True)))
        return f"({text})" if text and is_inner else text
    if isinstance(value, list):
        return " ".join(_words(item, True) for item in value)
    return "-" if value is None else str(value)
