"""A hint in Merchants, with its reason, in a sentence. Every number in it can be read off the table."""

from __future__ import annotations

from random import Random
from typing import cast

from nightmarket.ai.merchants.coach.position import Batch, batch_of, cards_short
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.draft import fewest_faults, is_fake
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import listed, money


def advice(board: Board, view: MerchantsView, moves: list[str]) -> str:
    pack, (verb, *rest) = cast(MerchantsPack, board.setup.pack), moves[0].split()
    if batch := batch_of(board.setup, view, moves):
        return _batch(view, batch)
    if verb == "skill":
        skill = card_text.skill_of(pack, rest[0])
        is_at_rival = rest[1:] and int(rest[1]) != view["seat"]
        text = _("play {card} on {name}: {effect}.") if is_at_rival else _("play {card}: {effect}.")
        name = board.whom(int(rest[1])) if is_at_rival else ""
        return text.format(card=named(skill.name), name=name, effect=card_text.skill_effect(skill))
    if verb == "name":
        return _naming(board, view, int(rest[0]))
    if verb == "arrange" and len(board.setup.sample(view, Random(0)).legal(view["supplier"])) == 1:
        return _("roll the die; there is nothing to arrange.")
    if verb == "arrange":
        chances = listed(f"{pass_chance(int(faults)):.0%}" for faults in rest[0].split(","))
        text = _("choose the row with {chances}; a set that passes earns {price}, and one that fails convicts you.")
        return text.format(chances=chances, price=money(view["product"]["price"]))
    if view["phase"] == "challenge":
        return _answer(view, verb)
    if view["phase"] == "verdict":
        return _roll(view)
    text = _("use the bonus on {name}: {effect}.") if rest else _("use the bonus: {effect}.")
    if verb == "skip" and view["product"]["effect"] == "next_price" and view["product"]["amount"] > 0:
        text = _("skip the bonus ({effect}); a rival supplies first, and would gain most by it.")
    elif verb == "skip" and view["product"]["effect"] == "next_price":
        text = _("skip the bonus ({effect}); you may be the one to sell it.")
    elif verb == "skip":
        text = _("skip the bonus; you are not obliged to take it ({effect}).")
    effect = card_text.product_effect(card_text.product_of(pack, view["product"]["id"]))
    return text.format(effect=effect, name=board.whom(int(rest[0])) if rest else "")


def _naming(board: Board, view: MerchantsView, named_seat: int) -> str:
    short = cards_short(view)
    can_finish = short <= len(view["hand"])
    if named_seat == view["seat"] and can_finish:
        text = _("take the turn yourself; the set is {short} short, so you can finish it and sell.")
    elif named_seat == view["seat"]:
        text = _("take the turn yourself; a rival who sells must pay for each card that you lay.")
    elif short > view["seats"][named_seat]["hand_size"]:
        text = _("give the turn to {name}; the set is {short} short, too many for their hand to finish.")
    elif can_finish:
        text = _("give the turn to {name}; whoever sells this set risks a conviction, so let it be them.")
    else:
        text = _("give the turn to {name}; the set is {short} short, too many for your hand to finish.")
    return text.format(name=board.whom(named_seat), short=short)


def _answer(view: MerchantsView, verb: str) -> str:
    batch = view["line"][len(view["line"]) - view["batch"] :]
    if verb == "guarantee":
        text = _("guarantee the batch; for {gain} its cards are yours, and you play next.")
    elif verb == "pass" and all(slot["card"] and not is_fake(slot) for slot in batch):
        text = _("let it pass; you have seen that it is true.")
    elif verb == "pass" and any(map(is_fake, batch)):
        text = _("let it pass; its fake then stays in the line, as a fault for whoever sells.")
    elif verb == "pass":
        text = _("let it pass; a challenge wins only {gain}, and loses {fine} if the cards are true.")
    elif any(map(is_fake, batch)):
        text = _("challenge it; you know that it holds a fake.")
    elif cards_short(view, without_batch=True) <= len(view["hand"]):
        text = _("challenge it; you risk {fine}, but a fake wins you {gain} and a turn in which you can sell.")
    else:
        text = _("challenge it; you risk {fine}, but a fake wins you {gain} and sets the line back.")
    return text.format(gain=money(FINE_FOR_BLUFF * len(batch)), fine=money(FINE_FOR_DOUBT * len(batch)))


def _roll(view: MerchantsView) -> str:
    sale, is_own = view["sale"], view["supplier"] == view["seat"]
    assert sale is not None
    total, faults = sale["die"] + sale["die_change"], sale["faults"][len(sale["passed"])]
    if total > faults and is_own:
        text = _("let the roll stand; {total} beats {faults}, so your set passes as it is.")
    elif total <= faults and not is_own:
        text = _("let the roll stand; {total} does not beat {faults}, so their set fails as it is.")
    else:
        text = _("let the roll stand, at {total} against {faults}; a skill works once, so keep yours for later.")
    return text.format(total=total, faults=faults)


def _batch(view: MerchantsView, batch: Batch) -> str:
    cards, faults = card_text.card_signs(batch.cards), fewest_faults(batch.line)
    unseen = sum(slot["card"] is None for slot in batch.line)
    if batch.sets and unseen:
        text = _("lay {cards} and sell at {price} a set; known faults: {faults}, cards unseen: {unseen}.")
    elif batch.sets > 1:
        text = _("lay {cards} and sell at {price} a set; faults to share among the sets: {faults}.")
    elif batch.sets:
        text = _("lay {cards} and sell; the chance that the set passes and earns {price} is {chance:.0%}.")
    elif batch.fakes:
        text = _("bluff with {cards}; you risk {fine}, and a fake in a rival's sale earns you a skill.")
    elif view["batch"]:
        text = _("lay {cards} and stop; these are true, but you answer for the whole batch.")
    else:
        text = _("lay {cards} and stop; it is honest, so a challenge would pay you {gain}.")
    return text.format(
        cards=cards,
        price=money(view["product"]["price"]),
        faults=faults,
        unseen=unseen,
        chance=pass_chance(faults),
        fine=money(FINE_FOR_BLUFF * batch.size),
        gain=money(FINE_FOR_DOUBT * batch.size),
    )
