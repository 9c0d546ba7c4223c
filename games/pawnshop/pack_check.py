"""What a Pawnshop pack may hold. docs/playing/pawnshop-cards.md explains each key."""

from __future__ import annotations

import re
from typing import Any, Final

from nightmarket.games.errors import quoted
from nightmarket.games.files.checking import BadValue, Reader, one_of, text, value_of, whole
from nightmarket.games.packs.checker import MAX_DECK, CardKeys, PackChecker, identifier, printed_text
from nightmarket.games.packs.effects import MAX_AMOUNT, EffectKeys, Vocabulary, check_effects, effects_of

MAX_ITEMS: Final = 9
MAX_COLOURS: Final = 6
MAX_KINDS: Final = 20  # of spirits, and of function cards; with the items, they must fit a `bitset`
MAX_QUESTS: Final = 9
MAX_CIRCLES: Final = 36
FULL_DEAL: Final = 6

_ONE_RIVAL: Final = ("rival", "richest", "poorest", "leader")
_RIVALS: Final = (*_ONE_RIVAL, "rivals")
_ANYONE: Final = ("self", *_RIVALS, "all")
_COINS: Final = (0, MAX_AMOUNT)
EFFECTS: Final = {
    "wild": EffectKeys(),
    "any_colour": EffectKeys(),
    "free_buy": EffectKeys(),
    "salvage": EffectKeys(),
    "restock": EffectKeys(),
    "gain": EffectKeys(_COINS, targets=_ANYONE),
    "lose": EffectKeys(_COINS, targets=_ANYONE),
    "take": EffectKeys(_COINS, targets=_RIVALS),
    "pay": EffectKeys(_COINS, targets=_RIVALS),
    "swap_coins": EffectKeys(targets=_ONE_RIVAL),
    "steal": EffectKeys(targets=_ONE_RIVAL),
    "discard": EffectKeys(targets=("self", *_ONE_RIVAL)),
    "draw_goods": EffectKeys((1, 5), needs_amount=False),
    "draw_function": EffectKeys(),
    "new_goods": EffectKeys(),
    "new_customers": EffectKeys(),
    "clue": EffectKeys(),
    "spare_clue": EffectKeys(),
    "lower_costs": EffectKeys(_COINS),
    "raise_payments": EffectKeys(_COINS),
    "raise_income": EffectKeys(_COINS),
    "extra_turn": EffectKeys(),
}
COUNTS: Final = ("coins", "items", "spirits", "clues", "clues_behind", "quests", "score")
SPENT_EFFECTS: Final = ("wild", "any_colour")  # their cards are spent by `serve` and `clue`, and never played
PICKING_EFFECTS: Final = ("free_buy", "salvage", "steal", "discard", "clue")
_VOCABULARY: Final = Vocabulary(EFFECTS, COUNTS)
ABILITIES: Final = ["income", "discount", "tip"]
BONUSES: Final = ["quests", "full_colours", "items", "coins"]


def clean_pack(raw: dict[str, Any]) -> CardKeys:
    """The pack's content in its clean form, or `BadPack`."""
    checker = PackChecker()
    optional = ["spirits", "functions", "quests", "customer_texts"]
    pack = checker.top(raw, "pawnshop", ["items", "colours", "customers", "board"], optional)
    _check_cards(checker, pack)
    checker.cards(pack, "colours", MAX_COLOURS, {"id": identifier}, {})
    colours = _ids(pack["colours"])
    _check_customers(checker, pack, colours, _ids(pack["items"]))
    _check_quests(checker, pack, _check_board(checker, pack, colours))
    return checker.finish(pack)


def _ids(cards: list[CardKeys]) -> list[str]:
    return [card["id"] for card in cards if "id" in card]


def _check_cards(checker: PackChecker, pack: CardKeys) -> None:
    counted = {"id": identifier, "count": whole(0, MAX_DECK)}
    checker.cards(pack, "items", MAX_ITEMS, counted, {})
    taken = [name.lower() for name in _ids(pack["items"])]
    for section in ("spirits", "functions"):
        for where, card in checker.cards(pack, section, MAX_KINDS, counted, _VOCABULARY.readers()):
            before = len(checker.mistakes)
            check_effects(checker, where, card, _VOCABULARY, required=True)
            if len(checker.mistakes) == before:
                _check_combination(checker, where, effects_of(card))
            if card.get("id", "").lower() in taken:
                checker.report(where, "id", "an item or a spirit has it too")
        taken += [name.lower() for name in _ids(pack[section])]
    goods = pack["items"] + pack["spirits"]
    if all("count" in card for card in goods):
        checker.deck_size("items", sum([card["count"] for card in goods]), FULL_DEAL, "the row and the deck's top take")
    checker.deck_size("functions", sum([card.get("count", 0) for card in pack["functions"]]), 0)


def target_of(effect: CardKeys) -> str:
    """Where none is written, an effect that needs a rival has a chosen one. `pay` then pays the bank, as "self"."""
    return str(effect.get("target", "rival" if effect["effect"] in ("take", "swap_coins", "steal") else "self"))


def _check_combination(checker: PackChecker, where: str, effects: list[CardKeys]) -> None:
    """A move has room for one rival and one other choice, and `serve` and `clue` have room for none."""
    names = [effect["effect"] for effect in effects]
    picking = [name for name in names if name in PICKING_EFFECTS]
    if len(picking) > 1:
        checker.report(where, "effects", f"{picking[0]} and {picking[1]} each ask for a choice; a card may ask for one")
    for name in names[1:]:
        if name in SPENT_EFFECTS:
            checker.report(where, "effects", f"{name} must come first; the rest happen when the card is spent")
    if not names or names[0] not in SPENT_EFFECTS:
        return
    if "if" in effects[0]:
        checker.report(where, "if", f"cannot go with {names[0]}; only the effects after it can have a condition")
    for effect, name in zip(effects, names, strict=True):
        if name == "pay":
            checker.report(where, "effects", f"pay cannot follow {names[0]}, which is never refused; use lose")
        elif name in PICKING_EFFECTS or target_of(effect) == "rival":
            advice = "" if name in PICKING_EFFECTS else '; give it a target such as "richest"'
            checker.report(where, "effects", f"{name} asks for a choice, so it cannot follow {names[0]}{advice}")


def _check_customers(checker: PackChecker, pack: CardKeys, colours: list[str], items: list[str]) -> None:
    before = len(checker.mistakes)
    written = checker.entries(pack, "customers", MAX_DECK)
    if len(checker.mistakes) == before:
        checker.deck_size("customers", len(written), FULL_DEAL, "the row and the deck's top take")
    if colours and items:
        reader = _customer_reader(one_of(colours, "colour"), one_of(items, "item"))
        _read_customers(checker, pack, written, reader)
    elif not checker.mistakes:
        checker.report("", "items" if colours else "colours", "is empty; customers need at least one")


def _read_customers(checker: PackChecker, pack: CardKeys, written: list[Any], reader: Reader) -> None:
    """A customer with a `text` is a table. Bots get customers as strings, so texts move to `customer_texts`."""
    texts: dict[str, dict[str, str]] = {}

    def read_table(entry: dict[str, Any]) -> Any:
        where = f"customers, id {quoted(value_of(entry, 'id'), 60)}" if value_of(entry, "id") else "customers"
        card = checker.table(where, entry, {"id": reader}, {"text": printed_text})
        if "id" in card and "text" in card and texts.setdefault(card["id"], card["text"]) != card["text"]:
            checker.report(where, "text", "another card of this customer has a different text; they share one")
        return card.get("id")

    pack["customers"] = [
        read_table(entry) if isinstance(entry, dict) else checker.read("customers", quoted(entry, 60), reader, entry)
        for entry in written
    ]
    moved = pack.pop("customer_texts", {})
    if not isinstance(moved, dict) or len(moved) > MAX_DECK:
        checker.report("", "customer_texts", 'write it in customers: { id = "red:lamp+clock", text = "..." }')
        return
    for customer, words in moved.items():
        read_table({"id": customer, "text": words})
    if texts:
        pack["customer_texts"] = texts


def _customer_reader(colour: Reader, item: Reader) -> Reader:
    def read(value: Any) -> str:
        parts = re.fullmatch(r"([^:+]+):([^:+]+)\+([^:+]+)", text(value).replace("：", ":").replace("＋", "+"))
        if parts is None:
            raise BadValue('must be written colour:item+item, such as "red:lamp+clock"')
        words, problems = [], []
        for reader, word in zip((colour, item, item), parts.groups(), strict=True):
            try:
                words.append(reader(word))
            except BadValue as mistake:
                problems.append(str(mistake))
        if problems:
            raise BadValue(" / ".join(dict.fromkeys(problems)))
        return "{}:{}+{}".format(*words)

    return read


def _check_board(checker: PackChecker, pack: CardKeys, colours: list[str]) -> list[str]:
    """Returns the circles, or none if they cannot all be read."""
    if not isinstance(pack.get("board", {}), dict):
        checker.report("", "board", "must be a table: [board], then a line of circles for each colour")
        return []
    if "board" not in pack or not colours:
        return []
    board = checker.table("board", pack["board"], {colour.lower(): _circles for colour in colours}, {})
    pack["board"] = {colour: board.get(colour.lower(), []) for colour in colours}
    circles: list[str] = []
    for colour, own in pack["board"].items():
        for circle in own:
            if circle in circles:
                checker.report("board", colour, f"the circle {circle} already has a colour")
        circles += own
    return circles if len(board) == len(colours) else []


def _check_quests(checker: PackChecker, pack: CardKeys, circles: list[str]) -> None:
    optional = {
        "ability": one_of(ABILITIES, "ability"),
        "amount": whole(0, 99),
        "bonus": one_of(BONUSES, "bonus"),
        "per": whole(1, 99),
        "most": whole(1, 99),
    }
    required = {"number": whole(1, MAX_QUESTS), "line": _circles}
    for where, card in checker.cards(pack, "quests", MAX_QUESTS, required, optional):
        checker.dependent_keys(where, card, "ability", ABILITIES, ["amount"])
        checker.dependent_keys(where, card, "bonus", BONUSES, ["per", "most"])
        off = [circle for circle in card.get("line", []) if circle not in circles]
        if off and circles:
            checker.report(where, "line", f"{', '.join(off)} is off the board, which has {', '.join(sorted(circles))}")


def _circles(value: Any) -> list[str]:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_CIRCLES:
        raise BadValue(f'must be a list of 1 to {MAX_CIRCLES} circles, such as ["a1", "b1"]')
    circles = [text(circle).lower() for circle in value]
    for circle in circles:
        if not re.fullmatch("[a-f][1-6]", circle):
            raise BadValue(f"{quoted(circle)} is off the board: a circle is a column a to f, then a row 1 to 6")
        if circles.count(circle) > 1:
            raise BadValue(f"names {circle} twice")
    return circles
