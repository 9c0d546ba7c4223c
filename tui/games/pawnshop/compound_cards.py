"""Cards with several effects at the table: the choices that they ask for, and the telling of their results."""

from __future__ import annotations

from collections.abc import Callable

from nightmarket.games.base import NOBODY
from nightmarket.games.event_log import Event
from nightmarket.games.pawnshop.card_options import does_something, price_of, rivals_of
from nightmarket.games.pawnshop.pack import Card
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.pawnshop.card_text import CardText
from nightmarket.tui.games.pawnshop.draft import TurnDraft
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money


def question(card: Card, picking: str) -> str:
    """`picking` is "rival", or the name of the effect that asks."""
    is_own = card.picker is not None and card.picker.target == "self"
    return {
        "rival": _("{name}: choose a rival."),
        "free_buy": _("{name}: choose the goods to take."),
        "salvage": _("{name}: choose a discarded item to take."),
        "steal": _("{name}: choose the rival's item to take."),
        "discard": _("{name}: choose your item to discard.")
        if is_own
        else _("{name}: choose the item that they lose."),
        "clue": _("{name}: choose a free circle on your clue board."),
    }[picking]


def next_words(legal: list[str], begun: str) -> list[str]:
    """The words that may follow the start of a move."""
    rests = [move.removeprefix(f"{begun} ") for move in legal if move.startswith(f"{begun} ")]
    return list(dict.fromkeys(rest.split()[0] for rest in rests))


def option(
    words: CardText, draft: TurnDraft, who: Callable[[int], str], card: Card, picking: str, word: str
) -> tuple[str, str]:
    """The button's label and the hint for one answer. Goods are picked in the row, so they get no button."""
    if picking == "rival":
        name, facts = who(int(word)), draft.view["seats"][int(word)]
        takes_item = card.picker is not None and card.picker.target == "rival"
        text = _("{name} holds {goods}.") if takes_item else _("{name} has {coins}.")
        items = words.listing(held for held in facts["held"] if held in words.codes)
        return name, text.format(name=name, coins=money(facts["coins"]), goods=items)
    if picking == "free_buy":
        goods = words.describe(draft.view["goods"][int(word) - 1] or "")
        return "", _("Take {name} for free.").format(name=goods)
    hint = {
        "salvage": _("Take {name} for free."),
        "steal": _("Take their {name}."),
        "discard": _("{name} is discarded."),
    }
    return words.name(word), hint[picking].format(name=words.name(word))


def why_unplayable(words: CardText, draft: TurnDraft, card: Card) -> str:
    state, seat = draft.state, draft.seat
    rivals = rivals_of(state, seat) if card.picks_rival else [NOBODY]
    price, coins = min(price_of(state, seat, card, rival) for rival in rivals), state.shops[seat].coins
    if price > coins:
        text = _("{name} costs {price} to play, and you have {coins}.")
    elif any(does_something(state, seat, card, rival) for rival in rivals):
        text = _("{name} has nothing to choose from now.")
    else:
        text = _("{name} would do nothing now.")
    return text.format(name=words.name(card.id), price=money(price), coins=money(coins))


def describe_result(board: Board, words: CardText, event: Event) -> str:
    """An `effect` or `no_effect` event."""
    card, effect = words.name(event["card"]), event["effect"]
    if event["kind"] == "no_effect":
        return _("Part of {card} had no effect.").format(card=card)
    is_own = event["target"] == event["seat"]
    text = {
        "gain": _("{card}: {target} gained {amount}."),
        "lose": _("{card}: {target} lost {amount}."),
        "take": _("{card}: {name} took {amount} from {whom}."),
        "pay": _("{card}: {name} paid {amount}.") if is_own else _("{card}: {name} paid {amount} to {whom}."),
        "swap_coins": _("{card}: {name} swapped coins with {whom}."),
        "steal": _("{card}: {name} took {moved} from {whom}."),
        "discard": _("{card}: {target} discarded {moved}."),
        "restock": _("{card}: both rows were refilled."),
        "new_goods": _("{card}: the goods were replaced."),
        "new_customers": _("{card}: the customers were replaced."),
        "lower_costs": _("{card}: goods cost {amount} less this turn."),
        "raise_payments": _("{card}: customers pay {amount} more this turn."),
        "raise_income": _("{card}: {name} will get {amount} more for taking coins."),
        "extra_turn": _("{card}: {name} will take another turn."),
    }.get(effect, _("{card}: {name} took {moved}."))
    moved = words.name(event["moved"]) if event["moved"] else ""
    who = {"name": board.who(event["seat"]), "target": board.who(event["target"]), "whom": board.whom(event["target"])}
    return text.format(card=card, amount=money(event["amount"]), moved=moved, **who)


def name_play(board: Board, words: CardText, play: Event, events: list[Event]) -> str:
    """A `play` event as a step of a plan, with what was chosen. `events` are the plan's, numbered from 1."""
    card, rival, picked = words.cards[play["card"]], None, play["taken"]
    aimed = [effect.name for effect in card.effects if effect.target == "rival"]
    for event in events[play["n"] :]:
        if event["kind"] in ("play", "serve"):
            break
        if event["kind"] == "effect" and event["effect"] in aimed and rival is None:
            rival = board.whom(event["target"])
        if event["kind"] == "effect" and card.picker and event["effect"] == card.picker.name:
            picked = event["moved"]
    if rival is not None:
        text = _("play {card} on {rival}, choosing {taken}") if picked else _("play {card} on {rival}")
    elif card.is_compound() and picked:
        text = _("play {card}, choosing {taken}")
    else:
        text = _("play {card} for {taken}") if picked else _("play {card}")
    return text.format(card=words.name(card.id), rival=rival, taken=picked and words.name(picked))
