"""Events as sentences, each with the time that it deserves. The past tense suits both "You" and a name."""

from __future__ import annotations

from nightmarket.games.event_log import Event
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.tui.games.board import Board, EventLine
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.i18n.language import _, named, ngettext
from nightmarket.tui.i18n.prose import listed, money, sentences

ROLL_STEPS = 8


def describe_event(board: Board, pack: MerchantsPack, event: Event) -> EventLine:
    """An event that is not worth telling gets no text."""
    seat = event.get("seat")
    mine = seat is not None and seat == board.seat

    def say(
        text: str, seconds: float, ink: str = "plain", steps: int = 0, lead_in: str = "", **values: object
    ) -> EventLine:
        name = "" if seat is None else board.who(seat)
        text = text.format(name=name, amount=money(event.get("amount", 0)), **values)
        step_seconds = 0.45 if event["kind"] == "reveal" else 0.12
        return EventLine(text, seconds, ink, steps, step_seconds, lead_in)

    match event["kind"]:
        case "product":
            product, price = named(card_text.product_of(pack, event["product"]).name), money(event["price"])
            return say(_("Next up: {product}, {price}."), 1.4, "gold", product=product, price=price)
        case "turn" if event["n"] <= 2 * len(board.names) + 2:
            return say(_("{name} drew the first turn."), 0 if mine else 3)
        case "batch":
            letters = " ".join(event["letters"])
            return say(_("{name} claimed {letters}."), 0.7, letters=letters)
        case "accepted":
            return say(_("Nobody challenged."), 0.7)
        case "guarantee":
            text = _("{name} guaranteed the batch from {other}.")
            return say(text, 1.3, other=board.whom(event["supplier"]))
        case "challenge":
            return say(_("{name} challenged {other}!"), 1.0, "gold", other=board.whom(event["supplier"]))
        case "reveal":
            text = _("A bluff! {name} had {cards}.") if event["fakes"] else _("No fake! {name} had {cards}.")
            ink, cards = "bad" if event["fakes"] else "good", event["cards"]
            return say(text, 1.8, ink, len(cards), _("Turning the cards over…"), cards=card_text.card_signs(cards))
        case "pay":
            text = _("{name} paid {other} {amount}.")
            if event["reason"] == "sale":
                text = _("{name} paid {other} {amount} for cards.")
            elif event["reason"] == "guarantee":
                text = _("{name} paid {other} {amount} for the batch.")
            return say(text, 0.9, other=board.whom(event["to"]))
        case "name" if event["named"] == seat:
            return say(_("{name} took the next turn."), 0.3 if mine else 0.9)
        case "name":
            return say(_("{name} gave the turn to {other}."), 0.9, other=board.whom(event["named"]))
        case "sale":
            sets, fakes = event["sets"], len(event["fakes"])
            text = ngettext("{name} put {sets} set on sale.", "{name} put {sets} sets on sale.", sets)
            found = ngettext("It held {count} fake.", "It held {count} fakes.", fakes).format(count=fakes)
            lead_in = _("A sale! Turning the whole line over…")
            return say(sentences(text, found if fakes else ""), 1.8, "gold", len(event["cards"]), lead_in, sets=sets)
        case "arrange" if len(event["faults"]) > 1:
            faults = listed(map(str, event["faults"]))
            return say(_("{name} arranged the sets' faults: {faults}."), 1.0, faults=faults)
        case "roll":
            faults = event["faults"]
            text = ngettext("Rolled {die} against {count} fault.", "Rolled {die} against {count} faults.", faults)
            return say(text, 1.1, "plain", ROLL_STEPS, _("The inspector rolls…"), die=event["die"], count=faults)
        case "verdict" if event["passed"]:
            text = _("Set {number} passed! {name} earned {earned}.")
            return say(text, 1.5, "good", number=event["set"] + 1, earned=money(event["earned"]))
        case "verdict":
            return say(_("Set {number} failed the inspection!"), 1.3, "bad", number=event["set"] + 1)
        case "conviction":
            return say(_("{name} got conviction {count} of 3."), 1.1, "bad", count=event["convictions"])
        case "loan":
            return say(_("{name} borrowed {amount} and got a conviction."), 1.4, "bad")
        case "bribe":
            return say(_("{name} bribed the judge with {amount} to escape a third conviction."), 1.4, "bad")
        case "pardon":
            return say(_("{name} had a conviction cleared."), 1.0, "good")
        case "out" if event["reason"] == "debt":
            return say(_("{name} could not pay, and went out! The debt is never paid."), 2.2, "bad")
        case "out":
            return say(_("{name} got a third conviction: out of the game!"), 2.2, "bad")
        case "effect" if "target" in event:
            return say(_("{name} used the product's bonus on {other}."), 0.9, other=board.whom(event["target"]))
        case "effect" if event["used"]:
            return say(_("{name} used the product's bonus."), 0.7)
        case "effect":
            return say(_("{name} declined the product's bonus."), 0.7)
        case "next_price":
            text = _("The next product's price change is now {change} a set.")
            return say(text, 1.4, change=money(event["change"], signed=True))
        case "gain":
            return say(_("{name} took {amount} from the bank."), 1.0)
        case "pay_bank":
            return say(_("{name} paid the bank {amount}."), 1.0)
        case "die_change":
            text = _("The roll went down by {number}.") if event["amount"] < 0 else _("The roll went up by {number}.")
            return say(text, 1.0, number=abs(event["amount"]))
        case "price_change":
            text = _("This set's price fell by {sum}.") if event["amount"] < 0 else _("This set's price rose by {sum}.")
            return say(text, 1.0, sum=money(abs(event["amount"])))
        case "supply_next":
            return say(_("{name} will supply first for the next product."), 1.2)
        case "discard":
            return say(_("{name} discarded {cards}."), 1.2, cards=card_text.card_signs(event["cards"]))
        case "look" if "cards" in event:
            text, cards = _("You saw the hand of {other}: {cards}."), card_text.card_signs(event["cards"])
            return say(text, 2.2, "skill-ink", other=board.whom(event["target"]), cards=cards)
        case "look":
            return say(_("{name} saw the hand of {other}."), 1.0, other=board.whom(event["target"]))
        case "hand_over" if mine and "cards" in event:
            text, cards = _("{other} took {cards} from you."), _passed_cards(pack, event)
            return say(text, 1.5, "bad", other=board.who(event["to"]), cards=cards)
        case "receive" if event["giver"] != board.seat:
            text, cards = _("{name} took {cards} from {other}."), _passed_cards(pack, event)
            return say(text, 1.5, "skill-ink", other=board.whom(event["giver"]), cards=cards)
        case "skill":
            skill, target = card_text.skill_of(pack, event["skill"]), event["target"]
            text = _("{name} played {skill}: {effect}.")
            if target not in (None, seat):
                text = _("{name} played {skill} on {other}: {effect}.")
            other = "" if target is None else board.whom(target)
            return say(
                text, 1.7, "skill-ink", skill=named(skill.name), effect=card_text.skill_effect(skill), other=other
            )
        case "peek" if "cards" in event:
            return say(_("You saw {cards}."), 1.2, "skill-ink", cards=card_text.card_signs(event["cards"]))
        case "draw_skill" if event["reason"] != "deal" and "skill" not in event:
            text = _("{name} drew a skill for a fake.") if event["reason"] == "fake" else _("{name} drew a skill.")
            return say(text, 1.0, "skill-ink")
        case "draw_skill" if event["reason"] != "deal":
            drawn = named(card_text.skill_of(pack, event["skill"]).name)
            text = _("{name} drew {skill} for a fake.") if event["reason"] == "fake" else _("{name} drew {skill}.")
            return say(text, 1.0, "skill-ink", skill=drawn)
        case "end" if event["reason"] == "last_standing":
            return say(_("{winner} won as the last one left!"), 2.2, "gold", winner=board.who(event["winner"]))
        case "end" if event["winner"] is not None:
            return say(_("{winner} won the game!"), 2.2, "gold", winner=board.who(event["winner"]))
        case "end":
            return say(_("The market closed. The richest wins."), 2.2, "gold")
        case "place" if not mine:
            return EventLine(seconds=0.35)
    return EventLine()


def _passed_cards(pack: MerchantsPack, event: Event) -> str:
    are_skills = event["deck"] == "skills"
    if "cards" not in event:
        return (card_text.skill_count if are_skills else card_text.card_count)(event["count"])
    if are_skills:
        return listed(named(card_text.skill_of(pack, skill).name) for skill in event["cards"])
    return card_text.card_signs(event["cards"])
