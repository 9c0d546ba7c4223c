"""What the cards say, from the pack's data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rich.cells import cell_len

from nightmarket.games.pawnshop.pack import Card, PawnshopPack, Quest
from nightmarket.games.pawnshop.view import PawnshopView, SeatView
from nightmarket.tui.games.pawnshop.effect_text import effect_labels, effect_sentences
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _, named, ngettext, spoken
from nightmarket.tui.i18n.prose import clauses, labelled, listed, money, sentences
from nightmarket.tui.widgets.canvas import first_that_fits

SPIRIT = "✦"
_HUES = ("red", "yellow", "blue", "green", "purple", "orange")
_FILLED, _HOLLOW = "▲●■◆★▼", "△○□◇☆▽"


def points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def pair(names: list[str]) -> str:
    """One name or two."""
    return _("{first} and {second}").format(first=names[0], second=names[1]) if len(names) == 2 else "".join(names)


def effect(card: Card, brief: bool = False) -> str:
    """What a card does, in whole sentences or in a few words."""
    return effect_labels(card) if brief else effect_sentences(card)


def _gloss(card: Card) -> str:
    """For the brackets after a card's name."""
    if card.is_compound():
        return effect_labels(card)
    return {
        "wild": _("stands in for an item you lack"),
        "any_colour": _("puts a clue on another colour"),
        "free_buy": _("takes any goods for free"),
        "salvage": _("takes a discarded item"),
        "restock": _("refills both rows"),
        "gain": _("gives you {amount}"),
    }[card.sole_effect].format(amount=money(card.amount))


def gifts(quest: Quest, brief: bool = False) -> str:
    """A quest's ability and bonus."""
    abilities = {
        "income": (_("taking coins gives {amount} more"), _("take {amount} more")),
        "discount": (_("each turn's first purchase costs {amount} less"), _("{amount} off each turn's first buy")),
        "tip": (_("customers pay {amount} more"), _("sales pay {amount} more")),
    }
    per = quest.per
    bonuses = {
        "quests": (
            ngettext("+1 point per other quest, up to {most}", "+1 point per {per} other quests, up to {most}", per),
            ngettext("+1pt per other quest", "+1pt per {per} quests", per),
        ),
        "full_colours": (
            ngettext(
                "+1 point per colour filled, up to {most}", "+1 point per {per} colours filled, up to {most}", per
            ),
            ngettext("+1pt per colour filled", "+1pt per {per} colours filled", per),
        ),
        "items": (
            ngettext("+1 point per item held, up to {most}", "+1 point per {per} items held, up to {most}", per),
            ngettext("+1pt per item held", "+1pt per {per} items held", per),
        ),
        "coins": (_("+1 point per ${per} held, up to {most}"), _("+1pt per ${per} held")),
    }
    parts = [abilities[quest.ability][brief].format(amount=money(quest.amount))] if quest.ability else []
    if quest.bonus:
        parts.append(bonuses[quest.bonus][brief].format(per=per, most=quest.most))
    return (listed if brief else clauses)(parts) or _("points only")


@dataclass(frozen=True)
class _Names:
    """By card, in one language."""

    full: dict[str, str]
    short: dict[str, str]
    codes: dict[str, str]  # two cells for each item


def _ending(name: str) -> str:
    """The second of two words is taken to be the noun. The last of many could be anything."""
    last = name.partition(" ")[2]
    return last if last.isalpha() else name


def _name_cards(pack: PawnshopPack) -> _Names:
    full = {card.id: named(card.name) for card in pack.cards}
    endings = {card: _ending(name) for card, name in full.items()}
    uses = Counter(endings.values())
    short = {
        card.id: endings[card.id] if uses[endings[card.id]] == 1 and not card.effect else full[card.id]
        for card in pack.cards
    }
    codes: dict[str, str] = {}
    for number, item in enumerate(pack.card_names[: pack.first_spirit], 1):
        first, *rest = [char for char in short[item] if char.isalnum()] or ["?"]
        options = [code for code in (first, *(first + char for char in rest)) if cell_len(code) == 2]
        codes[item] = next((code for code in options if code not in codes.values()), f"#{number}")
    return _Names(full, short, codes)


class CardText:
    """The names, shapes and inks of one pack."""

    def __init__(self, pack: PawnshopPack) -> None:
        self.pack = pack
        self.cards = {card.id: card for card in pack.cards}
        self.quests = {quest.number: quest for quest in pack.quests}
        self.colour_of = {
            circle: colour
            for colour, circles in zip(pack.colours, pack.colour_circles, strict=True)
            for circle in pack.circle_names(circles)
        }
        # A colour that is called "red" should look it.
        unused = (hue for hue in _HUES if hue not in pack.colours)
        self.inks = {colour: f"clue-{colour if colour in _HUES else next(unused)}" for colour in pack.colours}
        self._by_language: dict[str, _Names] = {}

    @property
    def _names(self) -> _Names:
        if spoken() not in self._by_language:
            self._by_language[spoken()] = _name_cards(self.pack)
        return self._by_language[spoken()]

    @property
    def codes(self) -> dict[str, str]:
        return self._names.codes

    def name(self, card: str, width: int | None = None) -> str:
        """An item's name that is wider than `width` gives way to its second word, if no other card shares that."""
        names = self._names
        return names.full[card] if width is None else first_that_fits(width, names.full[card], names.short[card])

    def is_wild(self, card: str) -> bool:
        return self.pack.card_names.index(card) in self.pack.wilds

    def describe(self, card: str) -> str:
        if not self.cards[card].effect:
            return self.name(card)
        return _("{name} ({effect})").format(name=f"{SPIRIT} {self.name(card)}", effect=_gloss(self.cards[card]))

    def describe_in_full(self, card: str) -> str:
        return self.with_printed_text(self.rule(card), card)

    def rule(self, card: str) -> str:
        """As `describe`, but leaving out nothing that a compound card does."""
        if not self.cards[card].is_compound():
            return self.describe(card)
        return labelled(f"{SPIRIT} {self.name(card)}", effect(self.cards[card]))

    def with_printed_text(self, words: str, card: str) -> str:
        return with_printed_text(words, self.pack, card, "items", "spirits", "functions")

    def explain(self, card: str, view: PawnshopView) -> str:
        """A card in a whole sentence or two."""
        facts, name = self.cards[card], self.name(card)
        if not facts.effect:
            count = sum(card in customer["wants"] for customer in view["customers"] if customer)
            text = ngettext(
                "{name}: an item that {count} customer wants.", "{name}: an item that {count} customers want.", count
            )
            return self.with_printed_text(text.format(name=name, count=count), card)
        text = _("{name}: a spirit that works once, in your own turn.")
        if self.pack.card_names.index(card) >= self.pack.first_function:
            text = _("{name}: a secret function card that works once, in your own turn.")
        return self.with_printed_text(sentences(text.format(name=name), effect(facts)), card)

    def listing(self, cards: Iterable[str]) -> str:
        names = [self.name(card) + (f" ×{count}" if count > 1 else "") for card, count in Counter(cards).items()]
        return listed(names)

    def shape(self, colour: str, filled: bool = True) -> str:
        return (_FILLED if filled else _HOLLOW)[self.pack.colours.index(colour)]

    def colour(self, colour: str) -> str:
        name = named(self.pack.content["colours"][self.pack.colours.index(colour)]["name"])
        return f"{self.shape(colour)} {name}"

    def line(self, quest: Quest) -> list[str]:
        return self.pack.circle_names(quest.line)

    def quest_name(self, quest: Quest) -> str:
        """Empty if the pack gives it none."""
        name = named(quest.name)
        return "" if name == str(quest.number) else name

    def quest(self, number: int) -> str:
        name = self.quest_name(self.quests[number])
        return (_("quest {number}, {name}") if name else _("quest {number}")).format(number=number, name=name)

    def holdings(self, seat: SeatView) -> str:
        goods = _("Goods: {goods}.").format(goods=self.listing(seat["held"])) if seat["held"] else _("No goods.")
        score = _("Score: {markers} for clues, {quests} for quests, {bonuses} in bonuses.")
        return sentences(goods, score.format(**seat["score_parts"]))
