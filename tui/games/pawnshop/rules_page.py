"""The rules page."""

from __future__ import annotations

from nightmarket.games.pawnshop.state_data import INCOME
from nightmarket.games.pawnshop.trade import FUNCTION_MARKERS
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.tui.games.pawnshop.card_text import CardText, gifts
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, money


def rules_page(words: CardText, variants: tuple[str, ...]) -> list[tuple[str, str]]:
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
        "cheaper and customers pay more, until they leave. Each deck shows its next card."
    )
    clues = _(
        "A customer takes two items, pays you, and gives a clue for a free circle of their colour; with none free, "
        "it is a spare. The first to cover a quest's line keeps the sole right to it. Claiming costs its number."
    )
    signs = _(
        "Beside each item that a customer wants is ✓ if you hold it, its price if it is on sale, ✦ if a wild card "
        "would be spent in its place, or else ✗. Prices are those of the player to move, and the line above a row "
        "names any quest that changes them. Each seat shows its points, coins and clues, and in a large window its "
        "goods and clue board. A very full hand shortens its items: {codes}."
    )
    keys = [
        _("1 to 5: buy goods"),
        _("a s d f g: serve a customer, buying what you lack"),
        _("t: take coins instead of trading"),
        _("c: claim a quest"),
        _("z, x and so on: play a card that you hold"),
        _("Bksp: take back a step"),
        _("e: end your turn"),
        _("v: look at a rival's clue board and goods"),
        _("Enter: take what you have highlighted with ← →, and nothing else"),
    ]
    codes = listed(f"{code} = {words.name(item)}" for item, code in words.codes.items())
    sections = [
        (_("The goal"), goal.format(most=LAST_MARKER)),
        (_("Your turn"), turn.format(income=money(INCOME))),
        (_("The rows"), rows),
        (_("Clues"), clues),
        (_("Reading the table"), signs.format(codes=codes)),
        (_("Keys for your turn"), "\n".join(keys)),
    ]
    pack = words.pack
    quests = [
        with_printed_text(
            _("{quest} ({circles}): {gifts}").format(
                quest=f"#{quest.number} {words.quest_name(quest)}".strip(),
                circles=" ".join(words.line(quest)),
                gifts=gifts(quest),
            ),
            pack,
            quest.number,
            "quests",
        )
        for quest in pack.quests
    ]
    sections.append((_("Quests"), "\n".join(quests)))
    spirits = pack.card_names[pack.first_spirit : pack.first_function]
    if spirits:
        text = _("Spirits are bought from the goods row. Each works once, in your own turn.")
        sections.append((_("Spirits"), "\n".join([text, *map(words.describe_in_full, spirits)])))
    if "advanced" in variants:
        sections.append((_("Advanced rules"), _("All goods cost $1 more, and there are function cards.")))
        text = _("When someone first has {first} clues, and again at {second}, all draw a secret function card.")
        first, second = FUNCTION_MARKERS
        cards = map(words.describe_in_full, pack.card_names[pack.first_function :])
        sections.append((_("Function cards"), "\n".join([text.format(first=first, second=second), *cards])))
    return [section for section in sections if section[1]]
