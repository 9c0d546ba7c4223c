"""An open decision: what can be done, by which key, and what it costs or wins."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from nightmarket.games.merchants.pack import MerchantsPack, Skill
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.board import Action, Board, Prompt
from nightmarket.tui.games.merchants import card_text, stakes
from nightmarket.tui.games.merchants.draft import BatchDraft, is_tainted
from nightmarket.tui.games.merchants.effect_text import effect_sentences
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


def _arrange_move(faults: list[int]) -> str:
    return "arrange " + ",".join(map(str, faults))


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

    def turn_to(self, move: str) -> None:
        """Show the page that has this arrangement."""
        if move.startswith("arrange"):
            self.page = list(map(_arrange_move, self.arrangements)).index(move) // ARRANGEMENTS_SHOWN

    def key_towards(self, plan: list[str]) -> str:
        """The next key of a plan that takes several. Empty when only the key that sends it is left."""
        verb, *rest = plan[0].split()
        if self.aiming:
            return "" if plan[0] in self._skill_moves(self.aiming) else "escape"
        laid, wanted = self.draft.moves()[:-1], [move for move in plan if move.startswith("place")]
        if laid != wanted[: len(laid)]:
            *before, last = laid
            has_right_cards = len(laid) <= len(wanted) and before == wanted[: len(before)]
            is_misnamed = has_right_cards and last.split()[1] == wanted[len(before)].split()[1]
            return "n" if is_misnamed else "backspace"
        if len(laid) < len(wanted):
            card, hand = wanted[len(laid)].split()[1], enumerate(self.view["hand"])
            return hand_key(next(at for at, held in hand if held == card and at not in self.draft.positions))
        if wanted:
            return "o"
        return skill_keys(self.view["skills"])[rest[0]] if verb == "skill" else ""

    def picks_seat(self) -> bool:
        return bool(self.aiming) or self.view["phase"] == "name" or bool(self._aimed_uses())

    def aimed_skill(self) -> Skill:
        return card_text.skill_of(self._pack, self.aiming)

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
        if sells:
            title, detail = stakes.sale_preview(self.view, draft.line())
        else:
            title, detail = stakes.batch_preview(self.view, draft.batch(), draft.short_of_set())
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
        elif barred := [letter for letter in self._pack.letters if letter not in letters]:
            title = _("Your turn: your card names the next slot. X and Y differ, so not {letter}.")
            title = title.format(letter=barred[0])
        else:
            title = _("Your turn: pick any card. It names the next slot's letter.")
        short = self.draft.short_of_set() or len(self.view["product"]["recipe"])
        if short > len(hand):
            detail = ngettext(
                "{count} card would finish a set, worth {price}. You must lay at least one.",
                "{count} cards would finish a set, worth {price}. You must lay at least one.",
                short,
            )
        elif not any(card.upper() in letters for card in hand):
            detail = ngettext(
                "No card matches, so bluff! Lay {count} card to sell a set for {price}.",
                "No card matches, so bluff! Lay {count} cards to sell a set for {price}.",
                short,
            )
        else:
            detail = ngettext(
                "Lay {count} card to finish a set and sell it for {price}.",
                "Lay {count} cards to finish a set and sell it for {price}.",
                short,
            )
        detail = detail.format(count=short, price=money(self.view["product"]["price"]))
        best = min(range(len(hand)), key=lambda at: (hand[at].upper() not in letters, is_tainted(hand[at])))
        return Prompt(title, detail, actions, hand_key(best))

    def _challenge(self) -> Prompt:
        count = self.view["batch"]
        letters = " ".join(slot["letter"] for slot in self.view["line"][-count:])
        title = _("{name} claims {letters}. Is it a bluff?")
        actions = [Action("p", _("Let it pass"), moves=["pass"]), Action("c", _("Challenge"), moves=["challenge"])]
        if "guarantee" in self.legal:
            hint = _("Buy the batch unseen and play next. It becomes part of your own batch.")
            label = _("Guarantee: buy it for {cost}").format(cost=money(count))
            actions.append(Action("g", label, hint, ["guarantee"]))
        return Prompt(
            title.format(name=self._board.who(self.view["supplier"]), letters=letters),
            stakes.challenge_stakes(self.view),
            actions,
            "p",
        )

    def _name(self) -> Prompt:
        short = self.draft.short_of_set() or len(self.view["product"]["recipe"])
        detail = ngettext("The set needs {count} card to sell.", "The set needs {count} cards to sell.", short)
        detail = detail.format(count=short)
        if self.view["supplier"] == self.view["seat"]:
            detail = sentences(detail, _("If you go on yourself, you draw no new cards."))
        actions = self._seats(self.legal)
        mine = [action.key for action in actions if action.moves == [f"name {self.view['seat']}"]]
        return Prompt(_("You won the challenge. Who plays next?"), detail, actions, (mine or [actions[0].key])[0])

    def _arrange(self) -> Prompt:
        moves = {key: _arrange_move(faults) for key, faults in self.shown_arrangements().items()}
        detail = stakes.inspection_stakes(self.view, len(self.arrangements[0]))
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
        title = stakes.verdict_forecast(self.view, self._board.whom(self.view["supplier"]))
        actions = [Action("p", _("Let it stand"), moves=["pass"]), *self._skills(labelled=True)]
        return Prompt(title, _("You may play a skill first. It is spent once played."), actions, "p")

    def _effect(self) -> Prompt:
        product = card_text.product_of(self._pack, self.view["product"]["id"])
        actions, title = self._seats(self._aimed_uses()), _("Your set earned a bonus. Use it on whom?")
        if "use" in self.legal:
            actions, title = [Action("u", _("Use it"), moves=["use"])], _("Your set earned a bonus. Use it?")
        elif not actions:
            title = _("You cannot pay for this bonus.")
        # Enter never spends money or takes a conviction.
        default = "n" if product.has_cost or product.convicts else actions[0].key
        actions.append(Action("n", _("No thanks"), moves=["skip"]))
        return Prompt(title, effect_sentences(product), actions, default)

    def _aimed_uses(self) -> list[str]:
        return [move for move in self.legal if move.startswith("use ")]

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
        # A skill that can be played on oneself mostly helps.
        default = next((seat for seat in seats if int(seat.key) - 1 == self.view["seat"]), seats[0]).key
        return Prompt(title, effect_sentences(skill), actions, default)

    def _seats(self, moves: list[str]) -> list[Action]:
        seats = {int(move.split()[-1]): move for move in moves}
        return [Action(str(seat + 1), self._board.who(seat), moves=[move]) for seat, move in seats.items()]
