"""The facts and habits of a Pawnshop review, in words."""

from __future__ import annotations

from typing import Any, cast

from nightmarket.tui.games.pawnshop.board import PawnshopBoard
from nightmarket.tui.games.pawnshop.card_text import pair, points
from nightmarket.tui.games.review_text import ReviewText
from nightmarket.tui.i18n.language import N_
from nightmarket.tui.i18n.prose import listed

_FACTS = {
    "ended_before_rival": N_(
        "Reaching {count} clues made this the last round. You had {score} against {other} for {rival}, who still "
        "had a turn to come."
    ),
    "cheap_sale": N_(
        "You used up two cards on the customer who wanted {wants}, for only {pay}. The better turn leaves that sale."
    ),
    "dearer_copy": N_("You bought {card} marked {cost}, while another lay in the row at {other_cost}."),
    "stock": N_("Goods in hand for your next turn: {count}, where you could have had {other}."),
    "ended": N_(
        "Reaching {count} clues made this the last round, with your score at {score} against {other} for {rival}."
    ),
    "missed_ending": N_(
        "Reaching {count} clues would have made this the last round, with you ahead of {rival} by {score} to {other}."
    ),
    "missed_right": N_(
        "Covering {circles} would have finished the line of quest {quest}, and won you the sole right to it."
    ),
    "rival_right": N_("A rival took quest {quest} before your next turn in {share}% of the deals."),
    "missed_claim": N_("You could have claimed quest {quest} for {cost}, and scored {points}."),
    "early_claim": N_(
        "You paid {cost} for quest {quest} at once. No rival could take it from you, so the claim could have waited "
        "while those coins bought goods."
    ),
    "missed_customer": N_("You passed up the customer who wanted {wants}: {cost} in goods, for {pay} and a clue."),
    "ready_customer": N_(
        "You passed up the customer who wanted {wants}: {pay} and a clue, with nothing to pay for goods."
    ),
    "richer_customer": N_("The customer who wanted {wants} paid {pay}; one that you served instead paid {other_pay}."),
    "nearer_line": N_(
        "Covering {circles} would have left you {short} short of the line of quest {quest}; you stayed {other} short."
    ),
    "more_lines": N_("Open quest lines through your {circle}: {count}. Through {other_circle}: {other}."),
    "idle_coins": N_("You already had {coins} lying idle, and the better turn spends only {cost}."),
    "short_for_quest": N_("You were left with {coins}, too little to claim your quest {quest} for {cost}."),
    "idle_goods": N_("You paid {cost} for {cards}, which earned nothing this turn."),
    "dear_trade": N_("You spent {cost} on goods, and earned only {pay}."),
    "no_coins": N_("Your turn left you {coins} to trade with next time; taking coins would have left {other_coins}."),
    "missed_spirit": N_("You left {card} in the row at {cost}."),
    "missed_item": N_("You left {card} in the row at {cost}, though {count} of the customers on show wanted one."),
    "next_item": N_("You left {card} in the row at {cost}, though the next customer to arrive wanted one."),
    "free_item": N_("You left {card} in the row, though it was free."),
    "card_spent": N_("You spent {card}, which works only once; the better turn keeps it."),
    "card_unused": N_("You held {card}, and left it unused."),
    "early_restock": N_(
        "Goods bought before playing {card}: {count}, against {other} in the better turn. Each slot that you empty "
        "first gets a new card."
    ),
    "rival_serves": N_(
        "A rival then served the customer who wanted {wants} in {share}% of the deals, against {other}% after the "
        "better turn."
    ),
    "more_points": N_("In all, the better turn scores {points}, and yours scored {other}."),
    "more_coins": N_("For the same score, you ended with {coins} where you could have had {other_coins}."),
    "drew_first": N_("You turned up new cards first, with {points} already there to take."),
    "other_goods": N_("You bought {cards}, where the better turn buys {other_cards}."),
    "other_circles": N_("You covered {circles}, where the better turn covers {other_circles}."),
}
_HABITS = {
    "claim": N_("Leaving quests unclaimed. A quest scores nothing until you pay for it."),
    "early_claim": N_(
        "Claiming too soon. A quest is kept for you, so trade with the coins first, and claim it before the end."
    ),
    "clues": N_("Placing clues without a plan. Build along one quest's line, and finish it before a rival does."),
    "ending": N_("Misjudging the end. The ninth clue makes it the last round, so count the scores first."),
    "missed_customer": N_("Passing up customers. Check each against your hand and the row: every sale is also a clue."),
    "cheap_sale": N_(
        "Selling too cheaply. Goods keep, so save them for a customer who pays well or whose colour you need."
    ),
    "idle_coins": N_("Taking coins when you could trade. Coins win nothing until you turn them into clues and quests."),
    "overspending": N_("Overspending. Buy what a customer on show wants, and keep coins for your quests."),
    "missed_goods": N_("Leaving bargains in the row. Cheap goods now make next turn's sale."),
    "cards": N_("Mistiming spirits and function cards. Each works once, so use it for a sale or a quest."),
    "turn_order": N_("Settling for the first trade that you see. Compare two or three before you start."),
}


class PawnshopReviewText(ReviewText):
    facts, habits = _FACTS, _HABITS

    def value(self, name: str, value: Any) -> str:
        words = cast(PawnshopBoard, self.board).words
        match name:
            case "card":
                return words.describe(value)
            case "cards":
                return words.listing(value)
            case "wants":
                return pair(list(map(words.name, value)))
            case "circles":
                return listed(value)
            case "points":
                return points(value)
        return super().value(name, value)
