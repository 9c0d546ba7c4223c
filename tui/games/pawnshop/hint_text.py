"""A hint in Pawnshop, with its reason, in a sentence. Every number in it can be read off the table."""

from __future__ import annotations

from typing import cast

from nightmarket.ai.pawnshop.coach.position import PlannedTurn
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.pawnshop.card_text import CardText, pair
from nightmarket.tui.games.pawnshop.compound_cards import name_play
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import listed, money


def advice(board: Board, view: PawnshopView, moves: list[str]) -> str:
    turn = PlannedTurn(board.setup, view, moves)
    if moves in (["coins"], ["end"]):
        return _no_trade(view, turn, moves == ["coins"])
    steps, words = name_steps(board, turn), CardText(cast(PawnshopPack, board.setup.pack))
    if turn.points <= 0 and moves[-1] == "end":  # or a lone purchase reads as half a plan
        steps.append(_("end the turn"))
    wanted = max((event["card"] for event in turn.kept_purchases()), key=turn.wanting, default=None)
    rights, count = turn.values("right", "quest"), turn.wanting(wanted) if wanted else 0
    if rights and rights[0] in turn.unclaimed:
        text = _("{steps}; that wins the sole right to quest {quest}.")
    elif turn.points > 0:
        text = ngettext("{steps}; that scores {points} point.", "{steps}; that scores {points} points.", turn.points)
    elif not turn.is_whole:  # it stops at a step that draws a card
        text = _("{steps}; the rest of your turn builds on that.")
    elif view["last_round"]:
        text = _("{steps}; that scores no points.")
    elif count:
        text = ngettext(
            "{steps}; {count} customer on show wants {card}.", "{steps}; {count} customers on show want {card}.", count
        )
    else:
        text = _("{steps}; what you hold keeps for later customers, and you still have {coins}.")
    return text.format(
        steps=listed(steps),
        points=turn.points,
        quest=rights[0] if rights else 0,
        count=count,
        card=words.name(wanted) if wanted else "",
        coins=money(turn.coins),
    )


def _no_trade(view: PawnshopView, turn: PlannedTurn, takes_coins: bool) -> str:
    quest = max((quest for quest in turn.unclaimed if quest <= turn.coins), default=0)
    if view["last_round"]:
        text = _("take coins; coins break a tie.") if takes_coins else _("end your turn; coins left over break a tie.")
    elif takes_coins and quest > view["seats"][view["asked"][0]]["coins"]:
        text = _("take coins; with {coins} you can claim quest {quest} next turn.")
    elif takes_coins:
        text = _("take coins; you will have {coins} next turn, and the goods left in the row get cheaper.")
    else:
        text = _("end your turn; you keep {coins} for the next one.")
    return text.format(coins=money(turn.coins), quest=quest)


def name_steps(board: Board, turn: PlannedTurn) -> list[str]:
    """Each as an order, such as "take coins"."""
    words, steps = CardText(cast(PawnshopPack, board.setup.pack)), []
    for event in turn.events:
        match event["kind"]:
            case "coins":
                steps.append(_("take coins"))
            case "buy":
                steps.append(_("buy {card}").format(card=words.name(event["card"])))
            case "play":
                steps.append(name_play(board, words, event, turn.events))
            case "serve":
                wilds = pair([words.name(card) for card in event["spent"] if words.is_wild(card)])
                text = _("sell for {pay} using {cards}") if wilds else _("sell for {pay}")
                steps.append(text.format(pay=money(event["earned"]), cards=wilds))
            case "clue" if event["circle"]:
                steps.append(_("cover {circle}").format(circle=event["circle"]))
            case "clue":
                steps.append(_("keep a spare clue"))
            case "claim":
                steps.append(_("claim quest {number}").format(number=event["quest"]))
    return steps
