"""When a rule-of-thumb player spends a skill."""

from __future__ import annotations

from typing import Any

from nightmarket.games.chance import DIE_FACES
from nightmarket.games.merchants.view import MerchantsView, SaleView


def useful_skill(view: MerchantsView, seat: int, skills: dict[str, dict[str, Any]], legal: list[str]) -> str | None:
    """A legal skill move worth playing now. `skills` holds the one effect of each basic skill, by its id."""
    for held in view["skills"]:
        if held not in skills:
            continue
        skill = skills[held]
        effect, amount = skill["effect"], skill.get("amount", 0)
        if f"skill {held}" in legal:
            if view["sale"] is not None and _sways_sale(view, view["sale"], seat, effect, amount):
                return f"skill {held}"
        elif (move := f"skill {held} {_target(view, seat, effect)}") in legal:
            return move
    return None


def _target(view: MerchantsView, seat: int, effect: str) -> int | None:
    if effect == "pardon":
        return seat
    if effect == "take":
        return max(_rivals(view, seat), key=lambda rival: view["seats"][rival]["cash"])
    if effect == "draw" and view["phase"] == "supply":
        return seat
    if effect == "peek" and view["phase"] == "challenge" and view["line"][-1]["card"] is None:
        return view["supplier"]
    return None


def _rivals(view: MerchantsView, seat: int) -> list[int]:
    return [other for other, public in enumerate(view["seats"]) if other != seat and not public["out"]]


def _sways_sale(view: MerchantsView, sale: SaleView, seat: int, effect: str, amount: int) -> bool:
    """Whether the skill helps the seat's own set, or spoils that of a rival who would get ahead of it."""
    seller = view["supplier"]
    selling = seller == seat
    if not selling and view["seats"][seller]["cash"] + view["product"]["price"] <= view["seats"][seat]["cash"]:
        return False
    needed = sale["faults"][len(sale["passed"])] + 1 - sale["die_change"]
    passing = sale["die"] >= needed
    if effect == "price":
        return passing and (amount > 0 if selling else amount < 0 < view["product"]["price"])
    if passing == selling:
        return False
    if effect == "die":
        return (sale["die"] + amount >= needed) == selling
    return needed < DIE_FACES if selling else needed > DIE_FACES // 2
