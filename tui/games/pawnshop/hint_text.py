"""The expert's choice in Pawnshop, with its reason, in a sentence."""

from __future__ import annotations

from random import Random
from typing import cast

from nightmarket.games.event_log import EventLog
from nightmarket.games.pawnshop.state_data import PawnshopStateData
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.pawnshop.card_text import CardText, pair
from nightmarket.tui.games.pawnshop.compound_cards import name_play
from nightmarket.tui.i18n.language import _, named, ngettext
from nightmarket.tui.i18n.prose import listed, money


def advice(board: Board, view: PawnshopView, moves: list[str]) -> str:
    if view["last_round"] and moves == ["coins"]:
        return _("take coins; no trade scores now, and coins break a tie.")
    if view["last_round"] and moves == ["end"]:
        return _("end your turn; nothing more would score.")
    if moves == ["coins"]:
        return _("take coins; no trade is worth it now, and you will afford more next turn.")
    if moves == ["end"]:
        return _("end your turn; your coins will do more next time.")
    state, seat = cast(PawnshopStateData, board.setup.sample(view, Random(0))), view["asked"][0]
    state.log, shop = EventLog(), state.shops[seat]
    score = state.score(shop)
    for move in moves:
        state.apply(seat, move)

    def name(card: str) -> str:
        return named(state.pack.cards[state.pack.card_names.index(card)].name)

    steps, wild_names = [], {state.pack.card_names[card] for card in state.pack.wilds}
    for event in state.log.events:
        if event["kind"] == "buy":
            steps.append(_("buy {card}").format(card=name(event["card"])))
        elif event["kind"] == "play":
            steps.append(name_play(board, CardText(state.pack), event, state.log.events))
        elif event["kind"] == "serve" and (wilds := [card for card in event["spent"] if card in wild_names]):
            text = _("sell for {pay} using {cards}")
            steps.append(text.format(pay=money(event["earned"]), cards=pair(list(map(name, wilds)))))
        elif event["kind"] == "serve":
            steps.append(_("sell for {pay}").format(pay=money(event["earned"])))
        elif event["kind"] == "clue" and event["circle"]:
            steps.append(_("cover {circle}").format(circle=event["circle"]))
        elif event["kind"] == "claim":
            steps.append(_("claim quest {number}").format(number=event["quest"]))
    gained = state.score(shop) - score
    if gained <= 0 and steps and moves[-1] == "end":  # or a lone purchase reads as half a plan
        steps.append(_("end the turn"))
    scoring = ngettext("{steps}; that scores {points} point.", "{steps}; that scores {points} points.", gained)
    idle = (
        _("{steps}; that scores no points.")
        if view["last_round"]
        else _("{steps}; that sets up the customers to come.")
    )
    # A plan stops short at a step that draws a card, and at its first step when the search had no time.
    text = (
        scoring if gained > 0 else idle if moves[-1] == "end" else _("{steps}; the rest of your turn builds on that.")
    )
    return text.format(steps=listed(steps) or _("place the clue"), points=gained)
