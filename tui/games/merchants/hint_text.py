"""The expert's choice in Merchants, with its reason, in a sentence."""

from __future__ import annotations

from random import Random
from typing import cast

from nightmarket.ai.merchants.odds import bluff_chance
from nightmarket.ai.merchants.search.playout import UNSEEN_FAULTS
from nightmarket.games.merchants.pack import MerchantsPack, is_tainted, letter_of
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.sample import known_state
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.board import Board
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import listed, money

LONG_SHOT = 0.25


def advice(board: Board, view: MerchantsView, moves: list[str]) -> str:
    pack, (verb, *rest) = cast(MerchantsPack, board.setup.pack), moves[0].split()
    if verb in ("place", "stop"):
        return _batch(board, view, moves)
    if verb == "skill":
        card = named(pack.skills[pack.skill_names.index(rest[0])].name)
        if view["phase"] != "verdict":
            return _("play {card} now; saving it would gain you less.").format(card=card)
        is_own = view["supplier"] == view["seat"]
        return (
            _("play {card}, to make the most of your sale.") if is_own else _("play {card}, to spoil a rival's sale.")
        ).format(card=card)
    if verb == "name":
        if int(rest[0]) == view["seat"]:
            return _("take the turn yourself; whoever finishes the set gets to sell it.")
        return _("give the turn to {name}; you would gain less by taking it.").format(name=board.who(int(rest[0])))
    if verb == "arrange" and len(board.setup.sample(view, Random(0)).legal(view["supplier"])) == 1:
        return _("roll the die; there is nothing to arrange.")
    if verb == "arrange":
        chances = listed(f"{pass_chance(int(faults)):.0%}" for faults in rest[0].split(","))
        return _("choose the row with {chances}; it earns the most for its risk.").format(chances=chances)
    if view["phase"] == "challenge":
        return _answer(pack, view, verb)
    reasons = {
        "pass": _("let the roll stand; no skill of yours is worth spending on it."),
        "use": _("use the bonus; it leaves you better placed."),
        "skip": _("skip the bonus; it would not help you against your rivals."),
    }
    return reasons[verb]


def _answer(pack: MerchantsPack, view: MerchantsView, verb: str) -> str:
    fake = bluff_chance(known_state(pack, view), cast(int, view["seat"]))
    if verb == "challenge" and fake < LONG_SHOT:
        return _("challenge it; the cards are probably true, but letting them pass looks worse for you.")
    reasons = {
        "guarantee": _("guarantee the batch; nobody can then challenge it, and you play next."),
        "challenge": _(
            "challenge it; the chance of a bluff is about {fake:.0%}, and if you win, you pick who is next."
        ),
        "pass": _("let it pass; the chance of a bluff is about {fake:.0%}, and winning would gain you little."),
    }
    return reasons[verb].format(fake=fake)


def _batch(board: Board, view: MerchantsView, moves: list[str]) -> str:
    state, seat, first = (
        cast(MerchantsStateData, board.setup.sample(view, Random(0))),
        view["supplier"],
        len(view["line"]),
    )
    for move in moves:
        if move != "stop":
            state.apply(seat, move)
    laid = range(first, len(state.cards))
    cards = " ".join(state.pack.letters[letter_of(card)] + "♥♠"[is_tainted(card)] for card in state.cards[first:])
    sets, left_over = divmod(len(state.cards), len(state.recipe()))
    if not left_over:
        seen = [slot for slot in range(len(state.cards)) if state.has_seen(seat, slot)]
        faults = sum(map(state.faults_at, seen))
        chance = pass_chance((faults + UNSEEN_FAULTS * (len(state.cards) - len(seen))) / sets)
        text = _("lay {cards} and sell; a set has about a {chance:.0%} chance to pass and earn {price}.")
        if chance < LONG_SHOT:
            text = _("lay {cards} and sell; it will probably fail, but your other choices look worse.")
        return text.format(cards=cards, chance=chance, price=money(state.price()))
    if any(map(state.is_fake, laid)):
        return _("bluff with {cards}; it spoils a rival's sale, and earns you a skill.").format(cards=cards)
    if view["batch"]:
        return _("lay {cards} and stop; these are true, but you answer for the whole batch.").format(cards=cards)
    return _("lay {cards} and stop; it is honest, so a challenge would pay you.").format(cards=cards)
