"""The rules page, and the lesson shown to a newcomer."""

from __future__ import annotations

from nightmarket.games.pawnshop.position import INCOME
from nightmarket.games.pawnshop.trade import FUNCTION_MARKERS
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.tui.language import _
from nightmarket.tui.pawnshop.words import Words, gifts
from nightmarket.tui.table.words import money


def lesson() -> str:
    return _(
        "Buy goods, and sell a customer the two that they want. Each sale earns coins and a clue, worth 1 point. "
        "Be first to cover a quest's line with clues, then claim it for more points."
    )


def rules_page(words: Words, variants: tuple[str, ...]) -> list[tuple[str, str]]:
    goal = _(
        "Score the most: 1 point for each clue, plus the number and bonus of each quest that you claim. Coins break "
        "a tie. The game ends with the round in which someone has {most} clues, or the last quest is claimed."
    )
    turn = _(
        "Either take {income}, or trade: buy goods, serve customers, claim quests and play cards, in any order and "
        "as often as you can pay. You can take steps back until you end the turn, or until a step draws a card."
    )
    rows = _(
        "Before each turn the rightmost card of each row is discarded, and the rest slide right. So goods get "
        "cheaper and customers pay more, until they leave. The deck on the left shows what comes next."
    )
    clues = _(
        "A customer takes two items, pays you, and gives a clue for a free circle of their colour; with none free, "
        "it is a spare. The first to cover a quest's line keeps the sole right to it. Claiming costs its number."
    )
    signs = _(
        "A customer's item shows ✓ if you hold it, its price if it is on sale, ✦ if a wild could stand in, "
        "or else ✗. A seat shows its coins, points, clues, board, items, spirits ✦ and secret function cards. "
        "A very full hand shortens its items: {codes}.\n"
        "1-5 buy · a s d f g serve, buying what you lack · c claims · z x … play a card · t takes coins · "
        "e ends the turn · Bksp takes back · v shows a rival's board and goods"
    )
    codes = ", ".join(f"{code} {words.name(item)}" for item, code in words.codes.items())
    sections = [
        (_("The goal"), goal.format(most=LAST_MARKER)),
        (_("Your turn"), turn.format(income=money(INCOME))),
        (_("The rows"), rows),
        (_("Clues"), clues),
        (_("Reading the table"), signs.format(codes=codes)),
    ]
    pack = words.pack
    quests = [f"{words.quest(quest.number)} ({' '.join(words.line(quest))}): {gifts(quest)}" for quest in pack.quests]
    sections.append((_("Quests"), "\n".join(quests)))
    spirits = pack.card_names[pack.first_spirit : pack.first_function]
    sections.append((_("Spirits"), "\n".join(map(words.describe, spirits))))
    if "advanced" in variants:
        text = _("When someone first reaches {} clues, and again at {}, everyone draws a secret function card.")
        cards = map(words.describe, pack.card_names[pack.first_function :])
        sections.append((_("Function cards"), "\n".join([text.format(*FUNCTION_MARKERS), *cards])))
    return [section for section in sections if section[1]]
