"""Events as sentences, each with the time that it deserves. The past tense suits both "You" and a name."""

from __future__ import annotations

from nightmarket.games.event_log import Event
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.tui.games.board import Board, EventLine
from nightmarket.tui.games.pawnshop.card_text import CardText, pair
from nightmarket.tui.games.pawnshop.compound_cards import describe_result
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money


def describe_event(board: Board, words: CardText, event: Event) -> EventLine:
    """An event that is not worth telling gets no text."""
    seat = event.get("seat")

    def say(text: str, seconds: float, ink: str = "plain", **values: object) -> EventLine:
        card = words.name(event["card"]) if event.get("card") else ""
        text = text.format(name="" if seat is None else board.who(seat), card=card, **values)
        # The player has already watched their own steps, as a draft.
        is_known = seat is not None and seat == board.seat and event["kind"] != "draw_function"
        return EventLine(text, 0 if is_known else seconds, ink)

    match event["kind"]:
        case "turn" if seat == 0:
            return say(_("Round {round}."), 0.6, "gold", round=event["round"])
        case "restock" if event["discarded_good"] and event["discarded_customer"]:
            return say(_("{good} went unsold, and a customer left."), 0.6, good=words.name(event["discarded_good"]))
        case "restock" if event["discarded_customer"]:
            return say(_("A customer left unserved."), 0.4)
        case "restock" if event["discarded_good"]:
            return say(_("{good} went unsold, and was discarded."), 0.6, good=words.name(event["discarded_good"]))
        case "restock":
            return EventLine(seconds=0.4)
        case "reshuffle" if event["deck"] == "goods":
            return say(_("The discarded goods were shuffled into a new deck."), 0.6)
        case "reshuffle":
            return say(_("Past customers were shuffled into a new deck."), 0.6)
        case "coins":
            return say(_("{name} took {amount}."), 0.9, amount=money(event["amount"]))
        case "buy":
            return say(_("{name} bought {card} for {cost}."), 0.9, cost=money(event["cost"]))
        case "serve":
            items = pair([words.name(card) for card in event["spent"]])
            wants = words.pack.customers[words.pack.customer_names.index(event["customer"])]
            wanted = [words.pack.card_names[item] for item in (wants.first, wants.second)]
            text = _("{name} sold {items} for {pay}.")
            if wanted != list(event["spent"]):
                text = _("{name} sold {items} as {wanted}, for {pay}.")
            return say(
                text, 1.3, "good", items=items, wanted=pair(list(map(words.name, wanted))), pay=money(event["earned"])
            )
        case "clue" if event["circle"] is None:
            return say(_("{name} kept a spare clue."), 0.9)
        case "clue":
            text = _("{name} used {card} to put a clue on {at}.") if event["card"] else _("{name} put a clue on {at}.")
            return say(text, 0.9, at=f"{words.shape(words.colour_of[event['circle']])} {event['circle']}")
        case "right":
            return say(_("{name} won the right to {quest}!"), 1.6, "gold", quest=words.quest(event["quest"]))
        case "claim":
            return say(_("{name} claimed {quest}."), 1.6, "gold", quest=words.quest(event["quest"]))
        case "play" if event["taken"]:
            return say(_("{name} played {card}, and took {taken}."), 1.3, "skill-ink", taken=words.name(event["taken"]))
        case "play":
            return say(_("{name} played {what}."), 1.3, "skill-ink", what=words.describe(event["card"]))
        case "effect" | "no_effect":
            is_known = seat == board.seat and event["effect"] != "draw_goods"
            return EventLine(describe_result(board, words, event), 0 if is_known else 1.1, "skill-ink")
        case "draw_function" if event.get("card"):
            return say(_("{name} drew {what}."), 2, "skill-ink", what=words.describe(event["card"]))
        case "draw_function":
            return say(_("{name} drew a function card."), 0.4, "skill-ink")
        case "end":
            reasons = {
                "markers": _("The shop closes: someone has {most} clues."),
                "quests": _("The shop closes: every quest is claimed."),
                "turn_limit": _("The shop closes: that was the last round."),
            }
            return say(reasons[event["reason"]], 2, "gold", most=LAST_MARKER)
    return EventLine()
