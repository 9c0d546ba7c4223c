"""A rule-of-thumb player. Merchants is about who gets to sell, so most of its choices ask what a sale is worth."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.merchants.cards import CardJudge
from nightmarket.ai.merchants.odds import (
    best_sale,
    bluff_chance,
    conviction_cost,
    is_known_fake,
    next_letter,
    payment_cost,
    sale_worth,
)
from nightmarket.ai.merchants.skills import useful_skill
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.games.packs.effects import effects_of

LEAST_SALE = -1.0  # a sale worth less than this is left to a rival
NAMING_WORTH = 1.5  # the worth of getting to name the next supplier
UNCHALLENGED = 0.8  # how often the later seats let a batch pass
CHALLENGE_NOISE = 1.0  # how far chance moves the worth of a challenge, so that rivals cannot predict it exactly


class Steady(Bot):
    def __init__(self, bluff: float = 0.2) -> None:
        """`bluff` is how often it adds a fake to a batch that it could have left honest."""
        self.bluff = bluff

    def start(self, info: dict[str, Any]) -> None:
        self.seat: int = info["seat"]
        self.printed = {entry["letter"]: entry["pure"] + entry["tainted"] for entry in info["pack"]["ingredients"]}
        self.judge = CardJudge(info["pack"], self.seat)
        self.skills = {
            skill["id"]: effects_of(skill)[0]
            for skill in info["pack"]["skills"]
            if skill["id"] not in self.judge.skills
        }

    def decide(self, view: MerchantsView, legal: list[str]) -> str:
        if len(legal) == 1:
            return legal[0]
        skill = useful_skill(view, self.seat, self.skills, legal) or self.judge.skill_move(view, legal)
        if skill is not None:
            return skill
        match view["phase"]:
            case "supply":
                return self.supply(view, legal)
            case "challenge":
                return self.answer_batch(view, legal)
            case "name":
                return self.name_supplier(view, legal)
            case "arrange":
                return max(legal, key=lambda move: self._arrangement_worth(view, move))
            case "effect" if view["product"]["id"] in self.judge.products:
                return self.judge.product_move(view)
            case "effect":
                return "use" if self._wants_effect(view) else "skip"
        return "pass"

    def supply(self, view: MerchantsView, legal: list[str]) -> str:
        line, recipe = view["line"], view["product"]["recipe"]
        gap = -len(line) % len(recipe)
        sale = best_sale(view, self.seat, line)
        if view["has_laid"] and gap == 0:
            one_more_set = sale is not None and sale[0] > sale_worth(view, self.seat, line, 0, 0)
            return self._lay(sale[1][0], legal) if sale and one_more_set else "stop"
        if sale is not None and (sale[0] > LEAST_SALE or (len(sale[1]) == 1 and not view["has_laid"])):
            return self._lay(sale[1][0], legal)
        # A lie is kept short, since a caught batch is fined by the card.
        if view["has_laid"] and (gap == 1 or any(map(is_known_fake, line[-view["batch"] :]))):
            return "stop"
        # Somebody else will sell this line, so it gets the tainted cards.
        hand = sorted(view["hand"], key=str.isupper)
        letter = next_letter(view)
        for card in hand:
            if card.upper() == letter or f"place {card} as {card.upper()}" in legal:
                return self._lay(card, legal)
        if view["has_laid"] and not self._dares_bluff(view):
            return "stop"
        # Bluffing with a spare letter keeps a hand that can be honest next time.
        letters = [card.upper() for card in hand]
        return self._lay(max(hand, key=lambda card: letters.count(card.upper())), legal)

    def _dares_bluff(self, view: MerchantsView) -> bool:
        return view["seats"][self.seat]["cash"] > view["batch"] and self.rng.random() < self.bluff

    def _lay(self, card: str, legal: list[str]) -> str:
        ways = [move for move in legal if move.startswith(f"place {card}")]
        honest = f"place {card} as {card.upper()}"
        return honest if honest in ways else self.rng.choice(ways)

    def answer_batch(self, view: MerchantsView, legal: list[str]) -> str:
        line, count = view["line"], view["batch"]
        fake = bluff_chance(view, self.printed)
        seized = best_sale(view, self.seat, line[:-count])
        won = FINE_FOR_BLUFF * count + NAMING_WORTH + (max(0.0, seized[0] - LEAST_SALE) if seized else 0.0)
        lost = payment_cost(view, self.seat, FINE_FOR_DOUBT * count)
        noise = self.rng.uniform(-CHALLENGE_NOISE, CHALLENGE_NOISE)
        worths = {"pass": 0.0, "challenge": fake * won - (1 - fake) * lost + noise * fake}
        if view["asked"][0] == self.seat:
            # It supplies next, unless a later seat challenges; a guarantee shuts that out at no extra cost.
            coming = best_sale(view, self.seat, line)
            if coming is not None and coming[0] > LEAST_SALE:
                worths["pass"] = (coming[0] - LEAST_SALE) * UNCHALLENGED
                if "guarantee" in legal:
                    worths["guarantee"] = coming[0] - LEAST_SALE
        return max(worths, key=worths.__getitem__)

    def name_supplier(self, view: MerchantsView, legal: list[str]) -> str:
        own = f"name {self.seat}"
        sale = best_sale(view, self.seat, view["line"])
        if own in legal and sale is not None and sale[0] > LEAST_SALE:
            return own
        rivals = [int(move.removeprefix("name ")) for move in legal if move != own]
        if sale is not None:
            # The set is not worth selling: make the leader finish it, or else leave it to the poorest.
            by_cash = sorted(rivals, key=lambda seat: view["seats"][seat]["cash"])
            return f"name {by_cash[-1] if len(sale[1]) == 1 else by_cash[0]}"
        letter = next_letter(view)
        if own in legal and any(letter in (None, card.upper()) for card in view["hand"]):
            return own
        # Its right-hand neighbour brings the set nearer, and then the turn comes here.
        return f"name {max(rivals, key=lambda seat: (seat - self.seat) % len(view['seats']))}"

    def _arrangement_worth(self, view: MerchantsView, move: str) -> tuple[float, float]:
        chances = [pass_chance(int(faults)) for faults in move.removeprefix("arrange ").split(",")]
        price, cost = view["product"]["price"], conviction_cost(view, self.seat, view["seats"][self.seat]["cash"])
        # Among equals, the safest set goes first: its price may win the game, or pay for a bribe.
        return round(sum([chance * price - (1 - chance) * cost for chance in chances]), 6), chances[0]

    def _wants_effect(self, view: MerchantsView) -> bool:
        product = view["product"]
        if product["effect"] != "next_price":
            return True
        # A seller supplies last for the next product, so a lower price mostly costs its rivals.
        return product["amount"] < 0
