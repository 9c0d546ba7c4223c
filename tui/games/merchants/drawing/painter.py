"""Drawing the seats, the line and the player's own cards."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.merchants.rules.money import MOST_CONVICTIONS
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.view import MerchantsView, SlotView
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.choices import hand_key, skill_keys
from nightmarket.tui.games.merchants.draft import is_fake, wanted_letters
from nightmarket.tui.games.merchants.drawing import cards
from nightmarket.tui.games.merchants.drawing.layout import MerchantsLayout, fan, slot_regions
from nightmarket.tui.games.merchants.drawing.sale_order import arranged
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.games.table_parts import draw_lanterns, mark_pen
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money, sentences
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import DASHED, HEAVY, ROUND, Canvas, clip, first_that_fits

if TYPE_CHECKING:
    from nightmarket.tui.games.merchants.board import MerchantsBoard

_OVERHANG = 2  # how far an owner's name may reach under the next card
_LEGIBLE = 8  # a name is cut no shorter


class MerchantsPainter:
    def __init__(self, canvas: Canvas, board: MerchantsBoard, view: MerchantsView, scene: Scene) -> None:
        self.canvas = canvas
        self.board = board
        self.view = view
        self.scene = scene
        self.choices = board.choices if scene.prompt else None
        self.drafted = board.choices.draft.positions if board.choices else []
        self.bare_signs: set[str] = set()  # those drawn with no word beside them

    def draw(self, layout: MerchantsLayout) -> None:
        players = len(self.view["seats"])
        width = min(26, layout.seats.width // players)
        left = layout.seats.x + (layout.seats.width - width * players) // 2
        self.scene.parts["seats"] = Region(left, layout.seats.y, width * players, layout.seats.height)
        for seat in range(players):
            self._seat(Region(left + seat * width, layout.seats.y, width, layout.seats.height), seat)
        product = self.view["product"]
        slots = slot_regions(layout.line, product["sets"], len(product["recipe"]))
        self.canvas.fill(layout.stage, "plain on felt")
        if min(slots[0].y - 1, layout.product.y) - layout.stage.y >= 3:
            draw_lanterns(self.canvas, layout.stage)
        cards.draw_product(self.canvas, layout.product, self.board.pack, product)
        self._line(slots)
        self.scene.parts.update(stage=layout.stage, product=layout.product, cards=layout.hand.union(layout.skills))
        self._hand(layout.hand)
        self._skills(layout.skills)

    def _seat(self, at: Region, seat: int) -> None:
        canvas, view, facts = self.canvas, self.view, self.view["seats"][seat]
        active = seat == view["supplier"] and not facts["out"] and view["phase"] != "over"
        self.scene.parts[f"seat {seat + 1}"] = at
        key = str(seat + 1) if self.choices and self.choices.picks_seat() else ""
        ink = "quiet" if facts["out"] else seat_ink(seat)
        title, title_pen = f"{seat + 1} {self.board.who(seat)}", f"bold night on {ink}" if active else f"bold {ink}"
        is_chosen = bool(key) and key == self.scene.focus
        if is_chosen:
            title, title_pen = f"▶{title}", "bold night on gold"
        edge = "gold" if is_chosen else ink if active else "outline"
        inside = canvas.box(at, edge, HEAVY if active or is_chosen else ROUND, title, title_pen)
        inside = inside.shrink((0, 1, 0, 1)) if inside.width > 13 else inside
        mark = self.scene.marks.get(seat, "")
        if mark and not active:
            canvas.centre(at, at.height - 1, f" {mark} ", mark_pen(mark))
        if facts["out"]:
            canvas.centre(inside, (inside.height - 1) // 2, _("OUT"), "bold bad")
            canvas.spot(
                at, key, _("{name}: out of the game, for debt or convictions.").format(name=self.board.who(seat))
            )
            return
        self._money(inside, seat)
        count, skills, convictions = facts["hand_size"], facts["skill_count"], facts["convictions"]
        self._holdings(inside, count, skills)
        x = inside.right - MOST_CONVICTIONS - 1
        canvas.text(x, inside.bottom - 1, "·" * (MOST_CONVICTIONS + 1), "quiet")
        canvas.text(x, inside.bottom - 1, card_text.CONVICTION * convictions, "bold bad")
        if active:
            phase = self.board.waiting.phase
            role = _("selling") if phase in ("arrange", "verdict", "effect") else _("to play")
            role = _("laid") if phase in ("challenge", "name") else role
            role = first_that_fits(at.width - 6, f"{role} · {mark}", mark) if mark else role
            canvas.centre(at, at.height - 1, f" ▲ {role} ", f"bold {ink}")
        hint = _("{name}: {cash} of {goal}. Cards: {cards}. Skills: {skills}. Convictions: {convictions} of 3.").format(
            name=self.board.who(seat),
            cash=money(facts["cash"]),
            goal=money(view["winning_sum"]),
            cards=count,
            skills=skills,
            convictions=convictions,
        )
        canvas.spot(at, key, hint)

    def _holdings(self, inside: Region, count: int, skills: int) -> None:
        """In words if every seat has room for them, and otherwise in signs."""
        canvas, is_tall = self.canvas, inside.height > 2
        beside_record = inside.width - MOST_CONVICTIONS - 2
        # The usual holding counts too, so that the wording seldom changes in a game.
        holdings = [(4, 2), *((seat["hand_size"], seat["skill_count"]) for seat in self.view["seats"])]
        needed = max(cell_len(card_text.card_count(held) + card_text.skill_count(kept)) + 1 for held, kept in holdings)
        backs, stars = card_text.card_count(count), card_text.skill_count(skills)
        y, pen = inside.y + 1 + is_tall, "skill-ink" if skills else "quiet"
        if is_tall and needed <= inside.width:
            canvas.text(inside.x, y, backs, "back-ink")
            canvas.text(inside.right - cell_len(stars), y, stars, pen)
            canvas.text(inside.x, y + 1, _("convictions"), "quiet", beside_record)
            return
        self.bare_signs.add(card_text.CONVICTION)
        if (cell_len(card_text.skill_count(2)) if is_tall else needed) > beside_record:
            backs, stars = f"{card_text.CARD}{count}", f"{card_text.SKILL}{skills}"
            self.bare_signs |= {card_text.CARD, card_text.SKILL}
        x = canvas.text(inside.x, y, backs, "back-ink") + 1
        canvas.text(inside.x if is_tall else x, y + is_tall, stars, pen)

    def _money(self, inside: Region, seat: int) -> None:
        canvas, cash, goal = self.canvas, self.view["seats"][seat]["cash"], self.view["winning_sum"]
        x = canvas.text(inside.x, inside.y, money(cash), "bold gold")
        if inside.height > 2:
            canvas.text(x, inside.y, f"/{goal}", "quiet")
            bar = Region(inside.x, inside.y + 1, inside.width, 1)
        else:
            bar = Region(inside.x + 4, inside.y, inside.width - 4, 1)
        canvas.fill(bar, "outline", "─")
        canvas.text(bar.x, bar.y, "━" * min(bar.width, bar.width * cash // goal), "gold")
        change = cash - self.board.before["seats"][seat]["cash"] if self.board.before else 0
        if change:
            text = f" {money(change, signed=True)} "
            canvas.text(
                inside.right - cell_len(text), inside.y, text, f"bold night on {'good' if change > 0 else 'bad'}"
            )

    def _faults(self) -> list[int]:
        """Each set's, as the seller chose them or as the row in focus would."""
        if self.choices is not None and self.choices.arrangements:
            return self.choices.shown_arrangements().get(self.scene.focus, [])
        return self.view["sale"]["faults"] if self.view["sale"] else []

    def _shown_line(self) -> list[SlotView]:
        """The line as arranged for a sale, or with the draft on it, or half turned over."""
        board, line, step = self.board, self.view["line"], self.scene.step
        if faults := self._faults():
            return arranged(line, faults)
        if board.choices is not None:
            return board.choices.draft.line()
        if step is not None and board.before is not None and board.event.get("kind") in ("reveal", "sale"):
            turned = board.event.get("slot", 0) + step
            return line[:turned] + board.before["line"][turned:]
        return line

    def _line(self, regions: list[Region]) -> None:
        canvas, view, line = self.canvas, self.view, self._shown_line()
        recipe, sets = view["product"]["recipe"], view["product"]["sets"]
        for index, (at, letter) in enumerate(zip(regions, wanted_letters(recipe, sets, line), strict=True)):
            if index < len(line):
                self._slot(at, line[index], index)
                continue
            settled = letter in self.board.pack.letters
            name = card_text.ingredient_name(self.board.pack, letter) if settled else _("any")
            is_next = index == len(line) and self.board.waiting.phase == "supply"
            cards.draw_empty(canvas, at, letter, name, is_next)
            if is_next:
                canvas.centre(at, at.height, first_that_fits(at.width, _("▲ next"), "▲"), "gold")
            if settled:
                hint = _("This slot wants {letter} ({name}).")
            elif index >= len(recipe):
                hint = _("This slot will want the same letter as its place in the first set.")
            elif letter == "?":
                hint = _("Whoever fills this ? names any letter for it. Later sets copy that.")
            else:
                hint = _("Whoever fills the first {letter} names the letter of every {letter}. X and Y must differ.")
            canvas.spot(at, hint=hint.format(letter=letter, name=name))
        for number in range(sets):
            first, last = number * len(recipe), (number + 1) * len(recipe)
            whole = regions[first].union(regions[last - 1])
            self._set_label(whole, number)
            whole = self.scene.parts[f"set {number + 1}"] = whole.grow((1, 0, 1, 0))
            self.scene.parts["line"] = self.scene.parts.get("line", whole).union(whole)
            self._owners(regions[first:last], line[first:last])

    def _owners(self, regions: list[Region], line: list[SlotView]) -> None:
        """Names under one set's cards. One that has no room is left to the number on the card."""
        if not line:
            return
        left, right = regions[0].x, regions[len(line) - 1].right + (len(line) < len(regions))
        for owner, run in groupby(reversed(range(len(line))), key=lambda index: line[index]["owner"]):
            span = Region.from_union([regions[index] for index in run])
            name = clip(self.board.who(owner), max(span.width, _LEGIBLE))
            width = cell_len(name)
            x = min(max(left, span.x + (span.width - width) // 2), right - width)
            if x >= max(left, span.x - _OVERHANG) and width <= span.width + _OVERHANG and span.width > 3:
                self.canvas.text(x, span.bottom, name, seat_ink(owner))
                right = x - 1

    def _slot(self, at: Region, slot: SlotView, index: int) -> None:
        canvas, card, laid = self.canvas, slot["card"], len(self.view["line"])
        lit = index >= laid - self.view["batch"]
        if card is None:
            cards.draw_back(canvas, at, slot["letter"], lit)
        else:
            cards.draw_face(canvas, at, self.board.pack, card, ROUND if slot["face_up"] else DASHED, lit)
            if is_fake(slot):
                cards.stamp_fake(canvas, at, slot["letter"])
        marker = first_that_fits(at.width - 2, f" {slot['owner'] + 1} ", str(slot["owner"] + 1))
        canvas.centre(at, at.height - 1, marker, f"bold night on {seat_ink(slot['owner'])}")
        is_moved = bool(self._faults()) and slot != self.view["line"][index]
        hint = card_text.describe_slot(self.board.pack, slot, self.board.who(slot["laid_by"]), is_moved)
        if slot["owner"] != slot["laid_by"]:
            hint = sentences(hint, _("{name} guaranteed it.").format(name=self.board.who(slot["owner"])))
        canvas.spot(at, hand_key(self.drafted[index - laid]) if index >= laid and self.choices else "", hint)

    def _set_label(self, span: Region, number: int) -> None:
        sale, faults = self.view["sale"], self._faults()
        name = _("Set {number}").format(number=number + 1)
        if sale and number < len(sale["passed"]):
            verdict, pen = (_("✓ passed"), "bold good") if sale["passed"][number] else (_("✗ failed"), "bold bad")
            texts = [f"{name} {verdict}", verdict]
        elif number < len(faults):
            count, chance = card_text.fault_count(faults[number]), f"{pass_chance(faults[number]):.0%}"
            texts, pen = [f"{name} · {count} · {chance}", f"{count} · {chance}", chance], "bold gold"
        else:
            texts, pen = [name, str(number + 1)], "quiet"
        self.canvas.text(span.x, span.y - 1, "┌" + "─" * (span.width - 2) + "┐", "outline")
        self.canvas.centre(span, -1, first_that_fits(span.width, *(f" {text} " for text in texts), texts[-1]), pen)

    def _hand(self, area: Region) -> None:
        canvas, hand = self.canvas, self.view["hand"]
        row = area.shrink((1, 1, 0, 1))
        picking = self.choices is not None and self.view["phase"] == "supply" and not self.choices.aiming
        if self.view["seat"] is None:
            text = _("You are watching, so every hand is hidden from you.")
            canvas.paragraph(row.shrink((2, 2, 0, 2)), text, "quiet", centred=True)
        elif self.view["seat"] in self.view["out"]:
            canvas.paragraph(row, _("You are out. Watch the rest, or press q to leave."), "quiet")
        elif not hand:
            canvas.text(row.x, area.y, _("Your hand is empty."), "quiet", row.width)
        elif not picking:
            label = _("Your hand") + "  " + _("♥ pure  ♠ tainted")
            canvas.text(row.x, area.y, label, "quiet", row.width)
        for position, at in enumerate(fan(row, len(hand), 11 if row.height >= 7 else 9)):
            key, card = hand_key(position), hand[position]
            self.scene.parts["hand"] = self.scene.parts.get("hand", at).union(at.grow((1, 0, 0, 0)))
            lit = picking and key == self.scene.focus
            if position in self.drafted:
                cards.draw_empty(canvas, at, "↑", first_that_fits(at.width - 2, _("picked"), ""), lit)
            else:
                cards.draw_face(canvas, at, self.board.pack, card, lit=lit)
            if picking:
                label = key if len(key) == 1 else "·"
                label = first_that_fits(at.width, f" ▼ {label} ", f"▼{label}") if lit else label
                canvas.centre(at, -1, label, "bold night on gold" if lit else "bold gold")
            canvas.spot(at, key if picking else "", card_text.describe_card(self.board.pack, card))

    def _skills(self, area: Region) -> None:
        held, prompt = self.view["skills"], self.scene.prompt
        keys, area = skill_keys(held), area.shrink((0, 0, 0, 1))
        if not keys:
            return
        as_cards = len(keys) * 20 <= area.width
        columns = len(keys) if as_cards else -(-len(keys) // area.height)
        width = min(24 if as_cards else 42, area.width // columns)
        for index, (name, key) in enumerate(keys.items()):
            row, column = divmod(index, columns)
            at = Region(area.x + column * width, area.y + row, width - (not as_cards), area.height if as_cards else 1)
            action, skill = prompt.action(key) if prompt else None, card_text.skill_of(self.board.pack, name)
            usable = key if action and action.available else ""
            lit = key == self.scene.focus or (self.choices is not None and name == self.choices.aiming)
            cards.draw_skill(self.canvas, at, skill, held.count(name), usable, lit)
            hint = action.hint if action else card_text.describe_skill(skill)
            self.canvas.spot(at, key if action else "", with_printed_text(hint, self.board.pack, name, "skills"))
            self.scene.parts["skills"] = self.scene.parts.get("skills", at).union(at)
