"""All the cards of a Merchants pack, for `pack show`."""

from __future__ import annotations

from functools import partial
from typing import cast

from textual.geometry import Region

from nightmarket.games.merchants.pack import Ingredient, MerchantsPack, Product, Skill
from nightmarket.games.merchants.view import ProductView
from nightmarket.tui.games.card_sheet import CardSheet, SheetCard, copies
from nightmarket.tui.games.merchants.card_text import describe_skill
from nightmarket.tui.games.merchants.drawing.cards import draw_face, draw_product, draw_skill
from nightmarket.tui.games.printed_text import printed_text
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.i18n.prose import labelled
from nightmarket.tui.widgets.canvas import Canvas

INGREDIENT_SIZE, PRODUCT_SIZE, SKILL_SIZE = (22, 7), (22, 11), (24, 4)


class MerchantsSheet(CardSheet):
    @property
    def _pack(self) -> MerchantsPack:
        return cast(MerchantsPack, self.setup.pack)

    def sections(self) -> dict[str, list[SheetCard]]:
        return {
            _("Ingredients"): [*map(self._ingredient, self._pack.ingredients)],
            _("Products"): [*map(self._product, self._pack.products)],
            _("Skills"): [*map(self._skill, self._pack.skills)],
        }

    def _ingredient(self, ingredient: Ingredient) -> SheetCard:
        letter = ingredient.letter

        def draw(canvas: Canvas, at: Region) -> None:
            for half, card in zip(at.split_vertical(at.width // 2), (letter, letter.lower()), strict=True):
                draw_face(canvas, half, self._pack, card)

        counts = _("{pure} pure and {tainted} tainted.").format(pure=ingredient.pure, tainted=ingredient.tainted)
        printed = printed_text(self._pack, letter, "ingredients")
        return SheetCard(INGREDIENT_SIZE, draw, letter, labelled(named(ingredient.name), counts), printed)

    def _product(self, product: Product) -> SheetCard:
        view = cast(ProductView, {key: getattr(product, key) for key in ("id", "recipe", "sets", "price")})
        draw = partial(draw_product, pack=self._pack, view=view)
        trial = Canvas(*PRODUCT_SIZE)
        draw(trial, trial.region)  # a product explains itself as it is drawn
        printed = printed_text(self._pack, product.id, "products")
        return SheetCard(PRODUCT_SIZE, draw, product.id, trial.spots[-1].hint, printed)

    def _skill(self, skill: Skill) -> SheetCard:
        draw = partial(draw_skill, skill=skill, count=1, key="", lit=False)
        printed = printed_text(self._pack, skill.id, "skills")
        return SheetCard(SKILL_SIZE, draw, f"{skill.id} · {copies(skill.count)}", describe_skill(skill), printed)
