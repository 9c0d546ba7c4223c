"""An open decision: what can be done, by which key, and what it costs or wins."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.rules.money import MOST_CONVICTIONS
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.board import Action, Board, Prompt
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.draft import BatchDraft, fewest_faults, is_fake, is_tainted
from nightmarket.tui.games.merchants.key_refusals import why_not_skill
from nightmarket.tui.i18n.language import _, named, ngettext
from nightmarket.tui.i18n.prose import listed, money, sentences
from nightmarket.tui.widgets.canvas import clip

ARRANGEMENTS_SHOWN = 5
_SKILL_KEYS = "asdfjklwetzxvb"


def hand_key(position: int) -> str:
    """Cards past the ninth have no key of their own, and are reached by the arrows or the mouse."""
    return str(position + 1) if position < 9 else f"card-{position}"


def skill_keys(skills: list[str]) -> dict[str, str]:
    return {
        skill: _SKILL_KEYS[index] if index < len(_SKILL_KEYS) else f"skill-{index}"
        for index, skill in enumerate(dict.fromkeys(skills))
    }


def expected_passes(faults: list[int]) -> float:
    return round(sum(map(pass_chance, faults)), 6)


class MerchantsChoices:
    def __init__(self, board: Board, pack: MerchantsPack, view: MerchantsView, legal: list[str]) -> None:
        self.view = view
        self.legal = legal
        self.draft = BatchDraft(pack, view)
        self.aiming = ""  # a skill that waits for its target
        self.page = 0
        self._board = board
        self._pack = pack
        lists = [[int(count) for count in move.split()[1].split(",")] for move in legal if move.startswith("arrange")]
        # The same sets in another order have the same odds, so they wait behind every real alternative.
        self.arrangements = sorted(
            lists, key=lambda faults: (faults != sorted(faults), -expected_passes(faults), faults)
        )

    def prompt(self) -> Prompt:
        if self.aiming:
            return self._aim()
        prompt = {
            "supply": self._supply,
            "challenge": self._challenge,
            "name": self._name,
            "arrange": self._arrange,
            "verdict": self._verdict,
            "effect": self._effect,
        }[self.view["phase"]]()
        skills = [action for action in self._skills() if prompt.action(action.key) is None]
        return replace(prompt, actions=[*prompt.actions, *skills])

    def picks_seat(self) -> bool:
        return bool(self.aiming) or self.view["phase"] == "name"

    def aimed_effect(self) -> str:
        return card_text.skill_of(self._pack, self.aiming).effect

    def shown_arrangements(self) -> dict[str, list[int]]:
        shown = self.arrangements[self.page * ARRANGEMENTS_SHOWN :][:ARRANGEMENTS_SHOWN]
        return {str(number): faults for number, faults in enumerate(shown, 1)}

    def describe_arrangement(self, faults: list[int]) -> str:
        return _("Faults by set: {faults}. On average, that earns {worth}.").format(
            faults=listed(map(str, faults)),
            worth=money(round(self.view["product"]["price"] * expected_passes(faults))),
        )

    def _supply(self) -> Prompt:
        draft = self.draft
        actions = [self._card_action(position) for position in range(len(self.view["hand"]))]
        if not draft.positions and not self.view["has_laid"]:
            return self._first_card(actions)
        sells = not draft.short_of_set()
        actions.append(Action("o", _("Sell") if sells else _("Lay face down"), moves=draft.moves()))
        if draft.positions:
            actions.append(Action("backspace", _("Take back"), change=draft.take_back))
        if draft.can_rename():
            hint = _("This slot is yours to name. Any letter but the card's own makes it a fake.")
            actions.append(Action("n", _("Name another letter"), hint, change=draft.rename))
        title, detail = self._sale_preview() if sells else self._batch_preview()
        return Prompt(title, detail, actions, "o")

    def _card_action(self, position: int) -> Action:
        if self.draft.is_full() and position not in self.draft.positions:
            return Action(hand_key(position), hint=_("The line is full: take a card back first."))
        hint = card_text.describe_card(self._pack, self.view["hand"][position])
        return Action(hand_key(position), hint=hint, change=partial(self.draft.toggle, position))

    def _first_card(self, actions: list[Action]) -> Prompt:
        hand, letters = self.view["hand"], self.draft.next_letters()
        if len(letters) == 1:
            title = _("Your turn: pick a card for the next slot, {letter} ({name}).")
            title = title.format(letter=letters[0], name=clip(card_text.ingredient_name(self._pack, letters[0]), 30))
        else:
            title = _("Your turn: pick any card. It names the next slot's letter.")
        short = self.draft.short_of_set() or len(self.view["product"]["recipe"])
        detail = _("Lay {cards} to finish a set and sell it for {price}.")
        if short > len(hand):
            detail = _("{cards} would finish a set, worth {price}. You must lay at least one.")
        elif not any(card.upper() in letters for card in hand):
            detail = _("No card matches, so bluff! Lay {cards} to sell a set for {price}.")
        detail = detail.format(cards=card_text.card_count(short), price=money(self.view["product"]["price"]))
        best = min(range(len(hand)), key=lambda at: (hand[at].upper() not in letters, is_tainted(hand[at])))
        return Prompt(title, detail, actions, hand_key(best))

    def _batch_preview(self) -> tuple[str, str]:
        batch, short = self.draft.batch(), self.draft.short_of_set()
        fakes = sum(map(is_fake, batch))
        if fakes:
            title = ngettext(
                "You claim {letters}, with {count} fake.", "You claim {letters}, with {count} fakes.", fakes
            )
            stakes = _("If challenged, you pay {lose}.")
        elif any(slot["card"] is None for slot in batch):
            title = _("You claim {letters}, some of it unseen.")
            stakes = _("If challenged: win {win}, or pay {lose} for a fake.")
        else:
            title, stakes = _("You claim {letters}, all true."), _("If challenged, you win {win}.")
        title = title.format(letters=" ".join(slot["letter"] for slot in batch), count=fakes)
        stakes = stakes.format(win=money(FINE_FOR_DOUBT * len(batch)), lose=money(FINE_FOR_BLUFF * len(batch)))
        more = _("A sale needs {count} more.").format(count=short)
        return title, sentences(stakes, more)

    def _sale_preview(self) -> tuple[str, str]:
        view, line = self.view, self.draft.line()
        sets = len(line) // len(view["product"]["recipe"])
        title = ngettext(
            "A sale! {sets} set for {price} if it passes, and nobody can challenge.",
            "A sale! {sets} sets at {price} for each that passes, and nobody can challenge.",
            sets,
        ).format(sets=sets, price=money(view["product"]["price"]))
        owed = sum(slot["owner"] != view["supplier"] and slot["owner"] not in view["out"] for slot in line)
        faults = fewest_faults(line)
        unseen = sum(slot["card"] is None for slot in line)
        cost = _("You pay {owed} for rivals' cards.").format(owed=money(owed)) if owed else ""
        risk = _("The die must beat {faults}.")
        if sets > 1 and unseen:
            risk = _("{faults} to share among the sets; {unseen} unseen.")
        elif sets > 1:
            risk = _("{faults} to share among the sets, each with its own roll.")
        elif unseen:
            risk = _("The die must beat {faults}; {unseen} unseen.")
        return title, sentences(
            cost, risk.format(faults=card_text.fault_count(faults), unseen=card_text.card_count(unseen))
        )

    def _challenge(self) -> Prompt:
        count = self.view["batch"]
        letters = " ".join(slot["letter"] for slot in self.view["line"][-count:])
        title = _("{name} claims {letters}. Is it a bluff?")
        detail = _("Challenge: win {win} if a card is fake, else pay {lose}. Winner picks who is next.")
        actions = [Action("p", _("Let it pass"), moves=["pass"]), Action("c", _("Challenge"), moves=["challenge"])]
        if "guarantee" in self.legal:
            hint = _("Buy the batch unseen and play next. It becomes part of your own batch.")
            label = _("Guarantee: buy it for {cost}").format(cost=money(count))
            actions.append(Action("g", label, hint, ["guarantee"]))
        return Prompt(
            title.format(name=self._board.who(self.view["supplier"]), letters=letters),
            detail.format(win=money(FINE_FOR_BLUFF * count), lose=money(FINE_FOR_DOUBT * count)),
            actions,
            "p",
        )

    def _name(self) -> Prompt:
        short = self.draft.short_of_set() or len(self.view["product"]["recipe"])
        detail = _("The set needs {cards} to sell.").format(cards=card_text.card_count(short))
        if self.view["supplier"] == self.view["seat"]:
            detail = sentences(detail, _("If you go on yourself, you draw no new cards."))
        actions = self._seats(self.legal)
        mine = [action.key for action in actions if action.moves == [f"name {self.view['seat']}"]]
        return Prompt(_("You won the challenge. Who plays next?"), detail, actions, (mine or [actions[0].key])[0])

    def _arrange(self) -> Prompt:
        moves = {key: "arrange " + ",".join(map(str, faults)) for key, faults in self.shown_arrangements().items()}
        detail = _("A set earns {price} if the die beats its faults; if not, you get a conviction.")
        if self.view["seats"][self.view["supplier"]]["convictions"] == MOST_CONVICTIONS:
            detail = _("A set earns {price} if the die beats its faults; if not, a third conviction!")
        detail = detail.format(price=money(self.view["product"]["price"]))
        if len(self.arrangements) == 1:
            chances = listed(f"{pass_chance(count):.0%}" for count in self.arrangements[0])
            title = _("The inspector is here. Your chance to pass: {chances}.").format(chances=chances)
            return Prompt(title, detail, [Action("1", _("Roll the die"), moves=[moves["1"]])], "1")
        shown = self.shown_arrangements()
        actions = [Action(key, hint=self.describe_arrangement(shown[key]), moves=[move]) for key, move in moves.items()]
        if len(self.arrangements) > ARRANGEMENTS_SHOWN:
            label = _("More of the {count} ways").format(count=len(self.arrangements))
            actions.append(Action("m", label, change=self._turn_page))
        return Prompt(_("Share the faults among your sets: choose a row of the table."), detail, actions, "1")

    def _turn_page(self) -> None:
        self.page = self.page + 1 if (self.page + 1) * ARRANGEMENTS_SHOWN < len(self.arrangements) else 0

    def _verdict(self) -> Prompt:
        sale = self.view["sale"]
        assert sale is not None
        total, faults = sale["die"] + sale["die_change"], sale["faults"][len(sale["passed"])]
        title = _("{total} against {faults}: the set will fail and convict {name}.")
        if total > faults:
            title = _("{total} against {faults}: the set will pass and pay {name} {price}.")
        title = title.format(
            total=total,
            faults=card_text.fault_count(faults),
            name=self._board.whom(self.view["supplier"]),
            price=money(self.view["product"]["price"]),
        )
        actions = [Action("p", _("Let it stand"), moves=["pass"]), *self._skills(labelled=True)]
        return Prompt(title, _("You may play a skill first. It is spent once played."), actions, "p")

    def _effect(self) -> Prompt:
        product = card_text.product_of(self._pack, self.view["product"]["id"])
        actions = [Action("u", _("Use it"), moves=["use"]), Action("n", _("No thanks"), moves=["skip"])]
        title = _("Your set earned a bonus: {effect}.").format(effect=card_text.describe_bonus(product))
        detail = _("It costs nothing.")
        if product.effect == "next_price":
            detail = _("It applies to the product turned up after this sale, whoever sells it.")
        return Prompt(title, detail, actions, "u")

    def _skills(self, labelled: bool = False) -> list[Action]:
        actions = []
        for name, key in skill_keys(self.view["skills"]).items():
            skill, moves = card_text.skill_of(self._pack, name), self._skill_moves(name)
            label, hint = named(skill.name) if labelled else "", card_text.describe_skill(skill)
            if not moves or self.draft.positions:
                actions.append(Action(key, hint=why_not_skill(skill, self.view, bool(self.draft.positions))))
            elif moves == [f"skill {name}"]:
                actions.append(Action(key, label, hint, moves))
            else:
                actions.append(Action(key, label, hint, change=partial(self._aim_at, name)))
        return actions

    def _skill_moves(self, skill: str) -> list[str]:
        return [move for move in self.legal if f"{move} ".startswith(f"skill {skill} ")]

    def _aim_at(self, skill: str) -> None:
        self.aiming = skill

    def _aim(self) -> Prompt:
        skill, seats = card_text.skill_of(self._pack, self.aiming), self._seats(self._skill_moves(self.aiming))
        actions = [*seats, Action("escape", _("Back"), change=partial(self._aim_at, ""))]
        title = _("Play {skill} on whom?").format(skill=named(skill.name))
        # Only a skill that helps can be played on oneself.
        default = next((seat for seat in seats if int(seat.key) - 1 == self.view["seat"]), seats[0]).key
        return Prompt(title, _("Its effect: {effect}.").format(effect=card_text.skill_effect(skill)), actions, default)

    def _seats(self, moves: list[str]) -> list[Action]:
        seats = {int(move.split()[-1]): move for move in moves}
        return [Action(str(seat + 1), self._board.who(seat), moves=[move]) for seat, move in seats.items()]
