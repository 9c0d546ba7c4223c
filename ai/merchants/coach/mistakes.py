"""Why one Merchants plan was worse than another. Each kind of fact has its sentence in `tui/games/merchants/`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from math import prod
from statistics import fmean
from typing import cast

from nightmarket.ai.coach.explainer import TELLING_GAP, Analysis, Trial
from nightmarket.ai.coach.findings import Fact, fact, percent
from nightmarket.ai.merchants.coach.playouts import (
    all_pass,
    is_challenged,
    mean_earned,
    sells,
    set_passes,
    supplies_next,
)
from nightmarket.ai.merchants.coach.position import (
    Batch,
    batch_of,
    cards_short,
    conviction_brings,
    copies_seen,
    held_for_named,
    wins_with,
)
from nightmarket.games.catalogue import Setup
from nightmarket.games.merchants.pack import MerchantsPack, Skill
from nightmarket.games.merchants.rules.money import BRIBE, LOAN, MOST_CONVICTIONS
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT, is_to_name, settled_letter
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.merchants.view import MerchantsView

WORTH_COUNTING = 0.7  # of a letter's cards still unseen, against the share of all the cards that are
LIKELY = 0.5
CARD_PRICE = 1  # what a seller pays for each card of a rival
TELLING_MONEY = 2


class MerchantsMistake:
    def __init__(self, setup: Setup, analysis: Analysis) -> None:
        self._pack = cast(MerchantsPack, setup.pack)
        self._view = view = cast(MerchantsView, analysis.view)
        self._seat = cast(int, view["seat"])
        self._cash, self._price = view["seats"][self._seat]["cash"], view["product"]["price"]
        self._deals = cast(list[MerchantsStateData], analysis.deals)
        self._played, self._better = analysis.played, analysis.better
        self._verb, *self._words = self._played.moves[0].split()
        self._better_verb, *self._better_words = self._better.moves[0].split()
        self._batch, self._better_batch = (batch_of(setup, view, each.moves) for each in (self._played, self._better))

    def habit(self) -> str:
        verbs, own, other = (self._verb, self._better_verb), self._batch, self._better_batch
        if own and other:
            if own.sets != other.sets:
                return "early_sale" if own.sets > other.sets else "missed_sale"
            if own.sets:
                return "card_choice"
            if self._rival_gaining() is not None:
                return "handed_sale"
            return "card_choice" if own.fakes == other.fakes else "bluff" if own.fakes > other.fakes else "no_bluff"
        if self._verb in ("challenge", "guarantee", "name", "arrange"):
            return self._verb
        if self._verb == "skill":
            return "spent_skill"
        if "use" in verbs:
            return "bonus"
        return "kept_skill" if self._better_verb == "skill" else f"no_{self._better_verb}"

    def reasons(self) -> Iterator[Fact]:
        found = list(self._reasons())
        own, other = self._batch, self._better_batch
        if found or not (own and other):
            return iter(found)
        if own.cards == other.cards:
            return iter([fact("named_letter", letters=own.letters, other_letters=other.letters)])
        return iter([fact("spent_cards", cards=own.cards, other_cards=other.cards)])

    def _reasons(self) -> Iterator[Fact]:
        phase = self._view["phase"]
        if phase == "challenge":
            yield from self._answer()
        elif phase == "name":
            yield from self._naming()
        elif phase == "arrange":
            yield from self._arrangement()
        elif phase == "verdict":
            yield from self._verdict()
        elif phase == "effect":
            yield from self._bonus()
        elif self._batch and self._better_batch:
            yield from self._batches(self._batch, self._better_batch)
        else:
            yield from self._skills()
            yield from self._sale_or_bluff(self._batch) if self._batch else ()
            yield from self._next_sale()
        yield from self._money()

    def _answer(self) -> Iterator[Fact]:
        view, verbs = self._view, (self._verb, self._better_verb)
        size, start = view["batch"], len(view["line"]) - view["batch"]
        bluff = fmean(bool(deal.fakes(start)) for deal in self._deals)
        gain, fine = FINE_FOR_BLUFF * size, FINE_FOR_DOUBT * size
        yield from self._skills()
        if "guarantee" in verbs:
            kind = "guaranteed" if self._verb == "guarantee" else "not_guaranteed"
            yield fact(kind, cost=size, bluff=percent(bluff))
        if "challenge" in verbs:
            pays = bluff * gain > (1 - bluff) * fine
            known = view["line"][start:]
            if any(slot["card"] and slot["card"].upper() != slot["letter"] for slot in known):
                yield fact("known_fake")
            elif all(slot["card"] for slot in known):
                yield fact("known_true", fine=fine)
            elif pays == (self._better_verb == "challenge"):
                yield fact("good_odds" if pays else "bad_odds", bluff=percent(bluff), gain=gain, fine=fine)
            else:
                yield fact("odds", bluff=percent(bluff), gain=gain, fine=fine)
            if self._verb == "challenge" and bluff < 1:
                yield from self._debt(fine)
        yield from self._next_sale()
        if self._verb == "challenge":
            recipe = self._deals[0].recipe()
            if all(is_to_name(recipe, slot) for slot in range(start, start + size)):
                yield fact("named_freely", rival=view["supplier"])
        elif self._better_verb == "challenge":
            yield from self._sale_after_passing(bluff)
            yield from self._count(start)
        share, other = (each.share(partial(supplies_next, self._seat)) for each in (self._played, self._better))
        if other - share >= TELLING_GAP:
            yield fact("own_turn", share=percent(share), other=percent(other))
        if self._better_verb == "guarantee" and cards_short(view) <= len(view["hand"]):
            yield fact("could_finish", short=cards_short(view), held=len(view["hand"]), price=self._price)
        elif self._better_verb == "guarantee":
            yield fact("cards_repay", cost=CARD_PRICE)

    def _sale_after_passing(self, bluff: float) -> Iterator[Fact]:
        product, selling = self._view["product"], self._sale_shares(self._seat)[0]
        is_next = self._played.share(partial(supplies_next, self._seat)) >= LIKELY
        if is_next and len(self._view["line"]) + 1 == len(product["recipe"]) * product["sets"]:
            yield fact("forced_sale")
        elif bluff >= TELLING_GAP and selling >= LIKELY:
            yield fact("fake_in_own_sale", share=percent(selling))

    def _count(self, start: int) -> Iterator[Fact]:
        counts = []
        for index, slot in enumerate(self._view["line"][start:], start):
            if slot["card"] is None and not is_to_name(self._deals[0].recipe(), index):
                kind = self._pack.ingredients[self._pack.letters.index(slot["letter"])]
                counts.append((copies_seen(self._view, slot["letter"]), kind.pure + kind.tainted, slot["letter"]))
        seen, total, letter = max(counts, key=lambda count: count[0] / count[1], default=(0, 1, ""))
        all_seen = sum(copies_seen(self._view, each) for each in self._pack.letters)
        if 1 - seen / total < WORTH_COUNTING * (1 - all_seen / len(self._pack.ingredient_deck)):
            yield fact("count", seen=seen, total=total, letter=letter)

    def _debt(self, fine: int) -> Iterator[Fact]:
        if fine > self._cash:
            held = self._view["seats"][self._seat]["convictions"]
            can_borrow = "ko" not in self._view["variants"] and fine <= self._cash + LOAN * (MOST_CONVICTIONS - held)
            yield fact("debt" if can_borrow else "debt_out", cash=self._cash, fine=fine)

    def _batches(self, own: Batch, other: Batch) -> Iterator[Fact]:
        if other.sets:
            if own.sets == other.sets:
                odds, other_odds = all_pass(self._played), all_pass(self._better)
                if other_odds - odds >= 0.05:
                    yield fact("cleaner_sale", chance=percent(odds), other=percent(other_odds))
            else:
                yield self._sale("missed_sale" if other.sets > own.sets else "smaller_sale", other, self._better)
                if other.sets > own.sets and wins_with(self._view, self._seat, other.sets * self._price - other.owed):
                    yield fact("own_win", cash=self._cash, goal=self._view["winning_sum"])
        if own.sets != other.sets or (not own.sets and own.fakes > other.fakes):
            yield from self._sale_or_bluff(own)
        if not own.sets:
            yield from self._next_sale()
            if not other.sets and own.short < other.short and self._rival_gaining() is not None:
                yield fact("left_short", short=own.short, other=other.short)
        if not other.sets:
            yield from self._open_batch(own, other)
        if kept := list((Counter(own.cards) - Counter(other.cards)).elements()):
            if pure := [card for card in kept if card.isupper()] * (other.tainted > own.tainted):
                yield fact("spent_pure", cards=pure)
            elif not own.sets and (needed := [card for card in kept if card.upper() in self._still_wanted(other)]):
                yield fact("spent_needed", cards=needed)
        if own.sets:
            yield from self._next_sale()

    def _still_wanted(self, batch: Batch) -> str:
        recipe = self._view["product"]["recipe"]
        return recipe[len(recipe) - batch.short :].replace("X", "").replace("Y", "")

    def _sale(self, kind: str, batch: Batch, trial: Trial) -> Fact:
        chance = percent(all_pass(trial))
        kind += "_alone" * (kind == "missed_sale" and not batch.owed)
        return fact(kind, gain=batch.sets * self._price, owed=batch.owed, chance=chance)

    def _sale_or_bluff(self, batch: Batch) -> Iterator[Fact]:
        if batch.sets and batch.owed > self._cash:
            yield from self._debt(batch.owed)
        elif batch.sets and not (self._better_batch and self._better_batch.sets > batch.sets):
            risk = 1 - all_pass(self._played)
            yield fact(
                "sale_risk" if batch.owed else "sale_risk_alone",
                gain=batch.sets * self._price,
                owed=batch.owed,
                risk=percent(risk),
            )
            yield from self._conviction(self._cash - batch.owed) if risk else ()
        elif batch.fakes and not batch.sets:
            fine = FINE_FOR_BLUFF * batch.size
            if (caught := self._played.share(is_challenged)) >= TELLING_GAP:
                yield fact("bluff_caught", share=percent(caught), fine=fine)
                yield from self._debt(fine)

    def _conviction(self, cash: int) -> Iterator[Fact]:
        held, brings = self._view["seats"][self._seat]["convictions"], conviction_brings(self._view, self._seat, cash)
        if brings != "mark":
            yield fact(f"conviction_{brings}", bribe=BRIBE)
        elif held:
            yield fact("conviction_last_ko" if "ko" in self._view["variants"] else "conviction_last")

    def _open_batch(self, own: Batch, other: Batch) -> Iterator[Fact]:
        """What the better batch, which does not sell, had in its favour."""
        challenged = self._better.share(is_challenged)
        is_sure = not other.fakes and other.size == len(other.cards)
        if other.fakes > own.fakes and challenged < LIKELY:
            yield fact("safe_bluff", share=percent(1 - challenged), fine=FINE_FOR_BLUFF * other.size)
        elif other.fakes and (own.sets or not own.fakes):
            yield fact("cheap_bluff", fine=FINE_FOR_BLUFF * other.size)
        elif other.fakes and other.size < own.size and own.fakes and not own.sets:
            yield fact("cheaper_bluff", fine=FINE_FOR_BLUFF * own.size, cost=FINE_FOR_BLUFF * other.size)
        elif is_sure and (own.fakes or own.sets or other.size > own.size) and challenged >= TELLING_GAP:
            yield fact("true_batch", cards=other.cards, share=percent(challenged), gain=FINE_FOR_DOUBT * other.size)
        elif is_sure and own.fakes and not own.sets:
            yield fact("no_need_to_lie", cards=other.cards)
        if not own.sets and (held := held_for_named(self._view, other)) and not held_for_named(self._view, own):
            yield fact("named_held", cards=held)
        if not own.sets and len(other.cards) > len(own.cards):
            yield fact("more_cards", count=len(own.cards), other=len(other.cards), cost=CARD_PRICE)
        kept = [card for card in (Counter(other.cards) - Counter(own.cards)).elements() if card.islower()]
        if not own.sets and other.tainted > own.tainted:
            yield fact("kept_tainted", cards=kept)

    def _naming(self) -> Iterator[Fact]:
        view, named, other = self._view, int(self._words[0]), int(self._better_words[0])
        yield from self._next_sale()
        short, held = cards_short(view), len(view["hand"])
        if other == self._seat and short <= held:
            yield fact("could_finish", short=short, held=held, price=self._price)
        elif other == self._seat:
            yield fact("could_supply", cost=CARD_PRICE)
        elif named == self._seat:
            deal = self._deals[0]
            if not is_to_name(deal.recipe(), len(deal.cards)):
                letter = self._pack.letters[settled_letter(deal.recipe(), deal.letters)]
                if letter not in map(str.upper, view["hand"]):
                    yield fact("no_true_card", letter=letter)
            if short > held:
                yield fact("could_not_finish", short=short, held=held)
        else:
            order = self._deals[0].others(self._seat)
            if order.index(other) > order.index(named) and short > len(view["hand"]):
                yield fact("turn_order", other_rival=other)
            yield self._standing(named, other)

    def _standing(self, rival: int, other: int) -> Fact:
        cash, other_cash = (self._view["seats"][seat]["cash"] for seat in (rival, other))
        return fact("standing", rival=rival, cash=cash, other_rival=other, other_cash=other_cash)

    def _arrangement(self) -> Iterator[Fact]:
        own, other = ([pass_chance(int(n)) for n in words[0].split(",")] for words in (self._words, self._better_words))
        if wins_with(self._view, self._seat, self._price) and other[0] > own[0]:
            yield fact("first_set_wins", chance=percent(own[0]), other=percent(other[0]))
        if prod(other) > prod(own):
            yield fact("all_pass", chance=percent(prod(own)), other=percent(prod(other)))
            yield from self._conviction(self._cash)
        if sum(other) > sum(own) + 1e-9:
            yield fact("row_earns", gain=round(sum(own) * self._price), other_gain=round(sum(other) * self._price))
        elif max(other) > max(own):
            yield fact("safest_set", chance=percent(max(own)), other=percent(max(other)))
        elif other[0] > own[0]:
            yield fact("best_set_first", chance=percent(own[0]), other=percent(other[0]))

    def _verdict(self) -> Iterator[Fact]:
        view, sale, seller = self._view, self._view["sale"], self._view["supplier"]
        assert sale is not None
        whose = "own" if seller == self._seat else "rival"
        roll = {
            "rival": seller,
            "total": sale["die"] + sale["die_change"],
            "faults": sale["faults"][len(sale["passed"])],
        }
        passes, other_passes = (each.share(set_passes) for each in (self._played, self._better))
        earned, other_earned = (round(mean_earned(each)) for each in (self._played, self._better))
        sign = 1 if whose == "own" else -1
        is_telling = True
        if sign * (other_passes - passes) >= TELLING_GAP:
            odds = {"share": percent(passes), "other": percent(other_passes), "price": self._price}
            yield fact(f"{whose}_roll", **roll, **odds)
        elif sign * (other_earned - earned) > 0:
            yield fact(f"{whose}_price", rival=seller, gain=earned, other_gain=other_earned)
        else:
            is_telling = False
        if is_telling and wins_with(view, seller, self._price):
            yield fact(f"{whose}_win", rival=seller, cash=view["seats"][seller]["cash"], goal=view["winning_sum"])
        elif is_telling and whose == "own" and passes < other_passes:
            yield from self._conviction(self._cash)
        elif not is_telling and self._verb == "skill" and self._pack_skill(self._words[0]).when == "verdict":
            if abs(other_passes - passes) < TELLING_GAP and earned == other_earned:
                yield fact("skill_no_use", skill=self._words[0], total=roll["total"], faults=roll["faults"])
            elif wins_with(view, seller, self._price):
                yield from self._skills()
            else:
                stakes = {"price": self._price, "cash": view["seats"][seller]["cash"], "goal": view["winning_sum"]}
                yield fact(f"{whose}_small_sale", skill=self._words[0], rival=seller, **stakes)
            return
        yield from self._skills()

    def _pack_skill(self, name: str) -> Skill:
        return self._pack.skills[self._pack.skill_names.index(name)]

    def _skills(self) -> Iterator[Fact]:
        own, other = self._words * (self._verb == "skill"), self._better_words * (self._better_verb == "skill")
        if own[1:] and other[1:] and own[0] == other[0]:
            yield from self._targets(int(own[1]), int(other[1]))
            return
        if own[1:] and int(own[1]) != self._seat and self._pack_skill(own[0]).effect in ("draw", "pardon"):
            yield fact("helped_rival", skill=own[0], rival=int(own[1]))
        elif own:
            yield fact("skill_spent", skill=own[0])
        if other:
            yield fact("skill_unused", skill=other[0])

    def _targets(self, target: int, other: int) -> Iterator[Fact]:
        if self._seat not in (target, other):
            yield self._standing(target, other)
        elif other == self._seat:
            yield fact("aimed_at_rival", rival=target)

    def _bonus(self) -> Iterator[Fact]:
        product = self._view["product"]
        if self._verb == self._better_verb:
            yield from self._targets(int(self._words[0]), int(self._better_words[0]))
            return
        yield fact("bonus_used" if self._verb == "use" else "bonus_skipped", bonus=product["id"])
        if product["effect"] == "next_price":
            yield fact("next_supplier", rival=self._deals[0].left_of(self._seat))

    def _rival_gaining(self) -> int | None:
        """The rival to whom the plan that was played handed the next sale."""

        def gap(seat: int) -> float:
            return self._played.share(partial(sells, seat)) - self._better.share(partial(sells, seat))

        rival = max(self._deals[0].others(self._seat), key=gap)
        return rival if gap(rival) >= TELLING_GAP else None

    def _next_sale(self) -> Iterator[Fact]:
        if any(batch and batch.sets for batch in (self._batch, self._better_batch)):
            rival = max(self._deals[0].others(self._seat), key=lambda seat: self._sale_shares(seat)[0])
            if not (self._batch and self._batch.sets) and (share := self._sale_shares(rival)[0]) >= TELLING_GAP:
                yield fact("rival_sold_instead", rival=rival, share=percent(share))
            return
        share, other = self._sale_shares(self._seat)
        if other - share >= TELLING_GAP:
            yield fact("own_sale", price=self._price, share=percent(share), other=percent(other))
        if (gaining := self._rival_gaining()) is not None:
            share, other = self._sale_shares(gaining)
            yield fact("rival_sale", rival=gaining, price=self._price, share=percent(share), other=percent(other))
            if wins_with(self._view, gaining, self._price - len(self._view["line"])):
                cash = self._view["seats"][gaining]["cash"]
                yield fact("rival_win", rival=gaining, cash=cash, goal=self._view["winning_sum"])

    def _sale_shares(self, seat: int) -> tuple[float, float]:
        return self._played.share(partial(sells, seat)), self._better.share(partial(sells, seat))

    def _money(self) -> Iterator[Fact]:
        own, other = (
            fmean(cast(MerchantsStateData, playout.end).cash[self._seat] for playout in trial.playouts)
            for trial in (self._played, self._better)
        )
        if other - own >= TELLING_MONEY:
            yield fact("money", gain=round(other - own))
