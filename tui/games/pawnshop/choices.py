"""The player's choices in a trading turn: their keys, what each would do, and why one is closed.

No prompt has a default, so Enter takes only what the player has highlighted. A suggestion names its own key.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from nightmarket.games.pawnshop.pack_check import SPENT_EFFECTS
from nightmarket.games.pawnshop.state_data import INCOME
from nightmarket.games.pawnshop.trade import MOST_STEPS
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.board import Action, Prompt, Suggests
from nightmarket.tui.games.pawnshop.card_text import CardText, effect, gifts, pair, points
from nightmarket.tui.games.pawnshop.compound_cards import next_words, option, question, why_unplayable
from nightmarket.tui.games.pawnshop.draft import Route, TurnDraft
from nightmarket.tui.games.pawnshop.price_notes import discount_note, extra_note, usual_cost
from nightmarket.tui.games.pawnshop.suggestions import MOST_LOSS, DraftPlans, first_sale, rule_of_thumb
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import clauses, money, sentences

# By slot. The first slot is the rightmost, so the keys run left to right on the screen.
GOODS_KEYS, CUSTOMER_KEYS = "54321", "gfdsa"
_CARD_KEYS = "zxbnmjkluopw67890,.;=-"
_PICK_KEYS = "123456789"


def card_keys(words: CardText, view: PawnshopView, earlier: Iterable[str] = ()) -> dict[str, str]:
    """The key of each kind of spirit and function card that the player holds, after those that had one `earlier`."""
    held = view["functions"] + ([] if view["seat"] is None else view["seats"][view["seat"]]["held"])
    kinds = dict.fromkeys([*earlier, *(card for card in held if words.cards[card].effect)])
    return dict(zip(kinds, _CARD_KEYS, strict=False))


class PawnshopChoices:
    def __init__(self, words: CardText, draft: TurnDraft, who: Callable[[int], str], keyed: Iterable[str] = ()) -> None:
        """`keyed` are the cards that have had a key in this turn. None passes to another card before the turn ends."""
        self.words = words
        self.draft = draft
        self.keyed = card_keys(words, draft.view, keyed)
        self.card = ""  # the card whose target is being chosen
        self._rival_word = ""  # the seat chosen for it, if it asks for more
        self._who = who
        self.board_seat = draft.seat  # whose clue board is on show
        self.plans = DraftPlans(draft)
        self._unconfirmed: Sequence[str] = ()  # a step that draws
        self._suggests: Suggests = "by rule"
        self._advised_moves: list[str] = []

    def prompt(self, suggests: Suggests) -> Prompt:
        self._suggests = suggests
        self._advised_moves = rule_of_thumb(self.draft) if suggests == "by rule" else self.plans.rest()
        if self._unconfirmed:
            return self._warning()
        if self.draft.view["phase"] == "clue":
            return self._clue()
        if self.board_seat != self.draft.seat:
            return self._rival()
        return self._target() if self.card else self._trade()

    def leave_questions(self) -> None:
        """Go back from a card's target, a warning or a rival's board."""
        self._choose("")

    @property
    def _advice(self) -> str:
        return self._advised_moves[0] if self._advised_moves else ""

    @property
    def is_confirming(self) -> bool:
        return bool(self._unconfirmed)

    @property
    def picking(self) -> str:
        """What a card being played asks for: "rival", the name of the effect that asks, or nothing."""
        facts = self.words.cards.get(self.card)
        if facts and facts.picks_rival and not self._rival_word:
            return "rival"
        return facts.picker.name if facts and facts.picker else ""

    @property
    def _begun(self) -> str:
        return f"play {self.card} {self._rival_word}".strip()

    def held_keys(self) -> dict[str, str]:
        held = card_keys(self.words, self.draft.view)
        return {card: key for card, key in self.keyed.items() if card in held}

    def circles(self) -> dict[str, str]:
        """The key of each circle on offer. Past the ninth, a circle is reached by the arrows or the mouse."""
        suffix = f" with {self.card}" if self.card else ""
        offered = [circle for circle in self.words.pack.circles if f"clue {circle}{suffix}" in self.draft.legal]
        if self.picking == "clue":
            offered = next_words(self.draft.legal, self._begun)
        offered.sort(key=lambda circle: circle[::-1])
        return dict(zip(offered, [*_PICK_KEYS, *offered[len(_PICK_KEYS) :]], strict=False))

    def _step(self, key: str, hint: str, *moves: str, label: str = "") -> Action:
        return Action(key, label, hint, change=partial(self._take, moves))

    def _take(self, moves: Sequence[str]) -> None:
        if self.draft.draws(moves):
            self._unconfirmed = moves
        else:
            self.draft.add(moves)
            self._afresh()

    def _take_back(self) -> None:
        self.draft.take_back()
        self._afresh()

    def _afresh(self) -> None:
        self._choose("")
        self.keyed = card_keys(self.words, self.draft.view, self.keyed)

    def _choose(self, card: str) -> None:
        self.card, self._unconfirmed, self.board_seat = card, (), self.draft.seat
        self._rival_word = ""

    def _choose_rival(self, word: str) -> None:
        self._rival_word = word

    def _show_board(self, seat: int) -> None:
        self.board_seat = seat

    def _back(self) -> list[Action]:
        if self.card or self._unconfirmed:
            cancel = partial(self._choose, "")
            return [Action("escape", _("Back"), change=cancel), Action("backspace", change=cancel)]
        if self.draft.moves:
            return [Action("backspace", _("Take back"), _("Undo your last step."), change=self._take_back)]
        sent = self.draft.view["steps"]
        why = (
            _("The table has seen them, so your earlier steps stand.") if sent else _("There is no step to take back.")
        )
        return [Action("backspace", hint=why)]

    def _warning(self) -> Prompt:
        is_clue = self._unconfirmed[0].startswith("clue")
        title = (
            _("This clue deals everyone a function card. It cannot be taken back.")
            if is_clue
            else _("This step uncovers new cards. It cannot be taken back.")
        )
        detail = _("Your steps so far become final too. Your turn then goes on.")
        go = Action("y", _("Go ahead"), moves=[*self.draft.moves, *self._unconfirmed])
        return Prompt(title, detail, [go, *self._back()])

    def _trade(self) -> Prompt:
        draft, view = self.draft, self.draft.view
        if "coins" in draft.legal:
            finish = self._take_coins()
            closed = Action("e", hint=_("Trade first, or take coins: a turn cannot be skipped."))
        else:
            finish = Action("e", _("End turn"), _("End your turn, and make its steps final."), [*draft.moves, "end"])
            closed = Action("t", hint=_("Taking coins is a whole turn, and you have traded in this one."))
        slots = range(len(GOODS_KEYS))[::-1]
        cards = [self._play(card, key) for card, key in self.held_keys().items()]
        actions = [*map(self._serve, slots), *map(self._buy, slots), *cards, finish, closed, *self._claims()]
        if view["steps"] == MOST_STEPS:
            actions = [finish]
        actions += [*self._other_sales(), *self._back(), self._next_board(_("Rivals"))]
        prompt = self._suggesting(self._trade_title(), actions, self._advised_key(finish.key))
        return replace(prompt, detail=self._trade_detail(prompt))

    def _take_coins(self) -> Action:
        income = self.draft.state.shops[self.draft.seat].income
        hint = _("Take {income} and end your turn.").format(income=money(income))
        hint = sentences(hint, extra_note(self.words, self.draft.view, "income", income - INCOME))
        return Action("t", _("Take {income}").format(income=money(income)), hint, ["coins"])

    def _trade_title(self) -> str:
        draft, view = self.draft, self.draft.view
        if view["steps"] == MOST_STEPS:
            return _("That is all the steps that one turn may have.")
        if view["last_round"] and any(move.startswith("claim") for move in draft.legal):
            text = _("Your last turn, with {coins}. A quest that you leave unclaimed scores nothing.")
        elif "coins" in draft.legal and view["last_round"]:
            text = _("Your last turn: buy goods and sell pairs to customers, or just take {income}.")
        elif "coins" in draft.legal:
            text = _("Your turn: buy goods and sell pairs to customers, or just take {income}.")
        elif view["last_round"]:
            text = _("You have {coins}. Trade on, or end your last turn of the game.")
        elif draft.moves:
            text = _("You have {coins}. Trade on, or end your turn. Nothing is final until then.")
        else:
            text = _("You have {coins}. Trade on, or end your turn.")
        shop = draft.state.shops[draft.seat]
        return text.format(coins=money(shop.coins), income=money(shop.income))

    def _suggesting(self, title: str, actions: list[Action], key: str) -> Prompt:
        action = next((action for action in actions if action.key == key), None)
        if action is None:
            has_none = self._suggests == "unasked" and not self._advice  # it is on its way
            return Prompt(title, "" if has_none or self._suggests == "never" else _("Press i for a hint."), actions)
        detail = _("Try {key}: {hint}").format(key=key, hint=action.hint) if len(key) == 1 else action.hint
        return Prompt(title, detail, actions, suggested=key)

    def _advised_key(self, finish: str) -> str:
        verb, *rest = self._advice.split() or [""]
        if (slot := first_sale(self.draft, self._advised_moves)) is not None:
            return CUSTOMER_KEYS[slot]
        if verb == "buy":
            return GOODS_KEYS[int(rest[0]) - 1]
        if verb == "play":
            return self.keyed.get(rest[0], "")
        if verb == "claim":
            best = max(int(move.split()[1]) for move in self.draft.legal if move.startswith("claim"))
            return "c" if int(rest[0]) == best else self._advice
        return finish if verb in ("coins", "end") else self._advice

    def _other_sales(self) -> list[Action]:
        """A customer's key takes a free item rather than spend a wild, and a plan may want to spend it."""
        if not self._advice.startswith("serve") or first_sale(self.draft, self._advised_moves) is not None:
            return []
        hint = _("Serve the customer on {key} with what you hold, and buy nothing.")
        hint = hint.format(key=CUSTOMER_KEYS[int(self._advice.split()[1]) - 1])
        return [self._step(self._advice, hint, self._advice, label=_("Sell"))]

    def _trade_detail(self, prompt: Prompt) -> str:
        draft, slot = self.draft, first_sale(self.draft, self._advised_moves)
        if slot is not None and draft.routes[slot].cost - draft.view["payments"][slot] > MOST_LOSS:
            return sentences(prompt.detail, _("The clue is worth the coins that this loses."))
        if prompt.suggested == "t" and not draft.routes and draft.state.shops[draft.seat].income == INCOME:
            return _("Try t: You cannot get both items for any customer, so take coins.")
        keys = " ".join(CUSTOMER_KEYS[slot] for slot in sorted(draft.routes, reverse=True))
        if self._suggests == "never" and keys:
            return _("Customers that you can serve: {keys}.").format(keys=keys)
        if prompt.suggested or self._suggests != "when asked":
            return prompt.detail
        if not draft.routes:
            return _("You cannot get both items for any customer now. Press i for a hint.")
        return _("Customers that you can serve: {keys}. A sale scores a clue. Press i for a hint.").format(keys=keys)

    def _buy(self, slot: int) -> Action:
        view, key, move = self.draft.view, GOODS_KEYS[slot], f"buy {slot + 1}"
        card, cost = view["goods"][slot], money(view["costs"][slot])
        if card is None:
            return Action(key, hint=_("Sold. The row is refilled before the next turn."))
        name = self.words.describe(card)
        if move in self.draft.legal:
            note = discount_note(self.words, view, usual_cost(view, slot) - view["costs"][slot])
            return self._step(key, sentences(_("Buy {name} for {cost}.").format(name=name, cost=cost), note), move)
        coins = money(view["seats"][self.draft.seat]["coins"])
        return Action(
            key, hint=_("You have {coins}, but {name} costs {cost}.").format(coins=coins, name=name, cost=cost)
        )

    def _serve(self, slot: int) -> Action:
        view, key = self.draft.view, CUSTOMER_KEYS[slot]
        customer, route = view["customers"][slot], self.draft.routes.get(slot)
        if customer is None:
            return Action(key, hint=_("Served. The row is refilled before the next turn."))
        if route is None:
            return Action(key, hint=self._why_no_sale(customer["wants"]))
        return self._step(key, self._sale_hint(route, view["payments"][slot], customer["colour"]), *route.moves)

    def _why_no_sale(self, wants: list[str]) -> str:
        view, words, state = self.draft.view, self.words, self.draft.state
        shop = state.shops[self.draft.seat]
        lacking = Counter(wants) - Counter(view["seats"][self.draft.seat]["held"])
        on_sale = [card for card in view["goods"] if card]
        unsold = lacking - Counter(on_sale)
        if unsold.total() > state.wilds(shop) + sum(map(words.is_wild, on_sale)):
            return _("You lack {items}: too few are on sale.").format(items=words.listing(unsold.elements()))
        text = _("You have {coins}, which is too little to buy what this customer still needs.")
        return text.format(coins=money(shop.coins))

    def _sale_hint(self, route: Route, pay: int, colour: str) -> str:
        name = self.words.name
        if route.bought:
            text = _("Buy {items} ({cost}), sell for {pay} and a {shape} clue.")
            items = [supply.card for supply in route.supplies if supply.price is not None]
        else:
            text, items = _("Sell {items} for {pay} and a {shape} clue."), [supply.card for supply in route.supplies]
        hint = text.format(
            items=pair(list(map(name, items))), cost=money(route.cost), pay=money(pay), shape=self.words.shape(colour)
        )
        if not route.wilds:
            return hint
        return sentences(hint, _("Uses {cards}.").format(cards=self.words.listing(wild.card for wild in route.wilds)))

    def _claims(self) -> list[Action]:
        """One for each quest's row, and a button for the best."""
        claims, why = {}, _("To claim a quest, be the first to cover its line on your board.")
        for quest in self.draft.view["quests"]:
            number = quest["number"]
            if f"claim {number}" in self.draft.legal:
                text = _("Pay {cost} for {points} ({gifts}).")
                facts = self.words.quests[number]
                text = text if facts.ability or facts.bonus else _("Pay {cost} for {points}.")
                claims[number] = text.format(cost=money(number), points=points(number), gifts=gifts(facts, brief=True))
            elif quest["right"] == self.draft.seat and not quest["claimed"]:
                coins = money(self.draft.view["seats"][self.draft.seat]["coins"])
                why = _("Quest {number} is kept for you, but it costs {cost} and you have {coins}.")
                why = why.format(number=number, cost=money(number), coins=coins)
        if not claims:
            return [Action("c", hint=why)]
        best = max(claims)
        button = self._step("c", claims[best], f"claim {best}", label=_("Claim quest {number}").format(number=best))
        return [button, *(self._step(f"claim {number}", hint, f"claim {number}") for number, hint in claims.items())]

    def _rival(self) -> Prompt:
        back = partial(self._show_board, self.draft.seat)
        actions = [Action("escape", _("Back to your turn"), change=back), self._next_board(_("Next"))]
        facts = self.draft.view["seats"][self.board_seat]
        detail = self.words.holdings(facts)
        if facts["function_count"]:
            detail = sentences(detail, _("Secret function cards: {count}.").format(count=facts["function_count"]))
        return Prompt(_("You are looking at a rival's clue board and goods."), detail, actions)

    def _next_board(self, label: str) -> Action:
        following = (self.board_seat + 1) % len(self.draft.view["seats"])
        hint = _("Look at the next player's clue board and goods.")
        return Action("v", label, hint, change=partial(self._show_board, following))

    def _play(self, card: str, key: str) -> Action:
        facts = self.words.cards[card]
        hint = sentences(_("Play {name}.").format(name=self.words.name(card)), effect(facts))
        if f"play {card}" in self.draft.legal:
            return self._step(key, hint, f"play {card}")
        if any(move.startswith(f"play {card} ") for move in self.draft.legal):
            return Action(key, hint=hint, change=partial(self._choose, card))
        if facts.is_compound() and facts.effect not in SPENT_EFFECTS:
            return Action(key, hint=why_unplayable(self.words, self.draft, facts))
        why = {
            "wild": _("{name} is spent by itself, when you serve a customer whose item you lack."),
            "any_colour": _("{name} is played as you place a clue, to put it on another colour."),
            "salvage": _("{name} takes a discarded item, and there is none."),
            "restock": _("{name} refills the rows, and both are full."),
        }.get(facts.effect or "", _("{name} takes goods from the row, which is empty."))
        return Action(key, hint=why.format(name=self.words.name(card)))

    def _target(self) -> Prompt:
        picking, circles, advised = self.picking, self.circles(), ""
        actions: list[Action] = []
        offered = next_words(self.draft.legal, self._begun)
        for word in sorted(offered) if picking == "rival" else offered:  # rivals go left to right, as they sit
            move = f"{self._begun} {word}"
            if picking == "clue":
                key, label, hint = circles[word], "", self._circle_hint(word)
            else:
                key = GOODS_KEYS[int(word) - 1] if picking == "free_buy" else _PICK_KEYS[len(actions)]
                label, hint = option(self.words, self.draft, self._who, self.words.cards[self.card], picking, word)
            change = partial(self._take, [move]) if move in self.draft.legal else partial(self._choose_rival, word)
            actions.append(Action(key, label, hint, change=change))
            advised = key if f"{self._advice} ".startswith(f"{move} ") else advised
        actions.sort(key=lambda action: action.key)
        title = question(self.words.cards[self.card], picking).format(name=self.words.name(self.card))
        return self._suggesting(title, [*actions, *self._back()], advised or self._any_key(actions))

    def _clue(self) -> Prompt:
        view, legal, suffix = self.draft.view, self.draft.legal, f" with {self.card}" if self.card else ""
        colour = self.words.shape(view["clue_colour"] or "", filled=False)
        title = _("Sold! Choose one of the numbered {colour} circles on your clue board.")
        options = {
            f"clue {circle}{suffix}": self._step(key, self._circle_hint(circle), f"clue {circle}{suffix}")
            for circle, key in self.circles().items()
        }
        dyes: list[Action] = []
        if self.card:
            title = _("{card}: choose a circle of another colour.")
        else:
            if "clue spare" in legal:
                title = _("Sold! Your {colour} circles are full, so this clue is a spare.")
                hint = _("Keep it beside the board. It still scores 1 point.")
                options["clue spare"] = self._step("1", hint, "clue spare", label=_("Keep as a spare"))
            for card, key in self.held_keys().items():
                if any(move.endswith(f" with {card}") for move in legal):
                    hint = _("Spend {name} to use a circle of another colour.").format(name=self.words.name(card))
                    dyes.append(
                        Action(key, "" if dyes else _("Other colour"), hint, change=partial(self._choose, card))
                    )
        actions = [*options.values(), *dyes, *self._back()]
        title = title.format(colour=colour, card=self.card and self.words.name(self.card))
        dye = self.keyed.get(self._advice.partition(" with ")[2], "") if not self.card else ""
        advised = options[self._advice].key if self._advice in options else dye
        return self._suggesting(title, actions, advised or self._any_key(actions))

    def _any_key(self, actions: list[Action]) -> str:
        """For a card that the player has picked against the advice. A hint would not suggest it at all."""
        return actions[0].key if self._suggests == "by rule" else ""

    def _circle_hint(self, circle: str) -> str:
        view, notes = self.draft.view, []
        covered = {circle, *view["seats"][self.draft.seat]["circles"]}
        for quest in view["quests"]:
            line = self.words.line(self.words.quests[quest["number"]])
            if quest["right"] is None and circle in line:
                left = len(set(line) - covered)
                text = ngettext("quest {number} then needs {left} clue", "quest {number} then needs {left} clues", left)
                text = text if left else _("completes quest {number}")
                notes.append(text.format(number=quest["number"], left=left))
        if not notes:
            return _("Cover {circle} for 1 point. It helps no quest that is still open.").format(circle=circle)
        return _("Cover {circle} ({notes}).").format(circle=circle, notes=clauses(notes))
