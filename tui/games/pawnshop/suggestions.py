"""The steps that the bar suggests: a hint's plan or, at a table with no hints, rules of thumb."""

from __future__ import annotations

from collections.abc import Sequence

from nightmarket.ai.pawnshop.rules_of_thumb import best_step
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.pawnshop.draft import Route, TurnDraft

MOST_LOSS = 2  # coins that a rule of thumb may lose on a sale, for its clue


class DraftPlans:
    """The plans given in one decision, by each position on their way. A position keeps the plan that it first had."""

    def __init__(self, draft: TurnDraft) -> None:
        self._draft = draft
        self._plans: dict[tuple[str, ...], list[str]] = {}

    def add(self, moves: Sequence[str]) -> None:
        """From the position drafted so far."""
        for done in range(len(moves)):
            self._plans.setdefault(_position([*self._draft.moves, *moves[:done]]), list(moves[done:]))

    def rest(self) -> list[str]:
        moves = self._plans.get(_position(self._draft.moves), [])
        return moves if moves and moves[0] in self._draft.legal else []


def _position(moves: Sequence[str]) -> tuple[str, ...]:
    """A customer's key may buy in another order than the plan's."""
    return tuple(sorted(moves))


def first_sale(draft: TurnDraft, moves: Sequence[str]) -> int | None:
    """The slot of the customer whose key does just what these moves begin with."""
    routes = draft.routes.items()
    return next((slot for slot, way in routes if _position(way.moves) == _position(moves[: len(way.moves)])), None)


def rule_of_thumb(draft: TurnDraft) -> list[str]:
    """What `steady` would do, but never a sale at a plain loss, nor a purchase with no later turn to use it."""
    view, actions = draft.view, draft.state.actions()
    move = draft.state.move_text(actions[0] if len(actions) == 1 else best_step(draft.state, actions))
    if not move.startswith(("buy", "serve")):
        return [move]
    gains = {slot: view["payments"][slot] - route.cost for slot, route in draft.routes.items()}
    sound = [slot for slot, route in draft.routes.items() if not _is_plain_loss(view, slot, route)]
    if sound:
        return list(draft.routes[max(sound, key=lambda slot: (move in draft.routes[slot].moves, gains[slot]))].moves)
    if not draft.routes and not view["last_round"]:
        return [move]
    return ["coins" if "coins" in draft.legal else "end"]


def _is_plain_loss(view: PawnshopView, slot: int, route: Route) -> bool:
    """In the last round, coins only break a tie."""
    return route.cost - view["payments"][slot] > MOST_LOSS and not view["last_round"]
