"""The facts and habits of a Merchants review, in words."""

from __future__ import annotations

from typing import Any, cast

from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.review_text import ReviewText
from nightmarket.tui.i18n.language import N_, _, named

_FACTS = {
    "bad_odds": N_(
        "The batch was a bluff in only {bluff}% of the deals that fit what you knew: too few to risk {fine} for {gain}."
    ),
    "good_odds": N_(
        "The batch was a bluff in {bluff}% of the deals that fit what you knew: enough to risk {fine} for {gain} "
        "and the choice of who is next."
    ),
    "odds": N_(
        "The batch was a bluff in {bluff}% of the deals that fit what you knew. A challenge wins {gain} or loses "
        "{fine}, and its winner picks who is next."
    ),
    "known_fake": N_("You knew that the batch held a fake, so a challenge was sure to win."),
    "known_true": N_("You had seen that the batch was true, so a challenge was sure to lose {fine}."),
    "count": N_(
        "You could count {seen} of the {total} {letter} cards elsewhere, so a true one was less likely than usual."
    ),
    "fake_in_own_sale": N_(
        "You went on to sell this product in {share}% of the deals, so a fake left in the line was your own risk. A "
        "caught batch leaves the line."
    ),
    "forced_sale": N_(
        "Passing gave you the turn with one slot left, so you had to sell, whatever faults the line held."
    ),
    "named_freely": N_("{rival} chose those letters freely, and had no need to lie."),
    "debt": N_("You had only {cash}: paying {fine} would take a loan and a conviction."),
    "debt_out": N_("You had only {cash}: having to pay {fine} would put you out."),
    "guaranteed": N_(
        "You paid {cost} for cards that held a fake in {bluff}% of the deals, and had to answer for them."
    ),
    "not_guaranteed": N_("A guarantee would have bought the batch and the next turn for {cost}."),
    "own_turn": N_("The next turn was yours in {share}% of the deals, against {other}% after the better move."),
    "cards_repay": N_("Its cards would have been yours, and a rival who sells pays {cost} for each."),
    "could_finish": N_(
        "The set was {short} short and your hand had {held}, so with the turn you could have sold it for {price}."
    ),
    "could_not_finish": N_(
        "The set was {short} short and your hand had {held}, so you could only bring it nearer for a rival."
    ),
    "could_supply": N_(
        "You passed up a turn of your own. Each card that you get into the line earns {cost} when a rival sells."
    ),
    "no_true_card": N_("The next slot wanted {letter} and you held none, so your turn had to begin with a fake."),
    "standing": N_("You chose {rival}, who had {cash}, over {other_rival}, who had {other_cash}."),
    "turn_order": N_("Starting from {other_rival}, your own turn would have come round sooner."),
    "missed_sale": N_(
        "You could have sold for {gain}, less {owed} for rivals' cards, with a chance of {chance}% that all of it "
        "passed."
    ),
    "missed_sale_alone": N_("You could have sold for {gain}, with a chance of {chance}% that all of it passed."),
    "sale_risk_alone": N_("You sold for {gain}, at a risk of {risk}% that a set would fail and convict you."),
    "smaller_sale": N_("A smaller sale, for {gain}, had a chance of {chance}% that all of it passed."),
    "cleaner_sale": N_(
        "Your cards gave the sale a chance of {chance}% to pass; the better ones gave it {other}%. Each fake or "
        "tainted card is a fault."
    ),
    "sale_risk": N_(
        "You sold for {gain}, less {owed} for rivals' cards, at a risk of {risk}% that a set would fail and convict"
        " you."
    ),
    "conviction_last": N_("That would be your second conviction, and a third costs a bribe or the game."),
    "conviction_last_ko": N_("That would be your second conviction, and a third puts you out."),
    "conviction_bribe": N_("You had two convictions, so a failed set meant a {bribe} bribe."),
    "conviction_out": N_("You had two convictions, so a failed set would put you out."),
    "own_win": N_("With {cash} of the {goal} needed, that sale could win you the game."),
    "rival_win": N_("With {cash} of the {goal} needed, {rival} could win the game by that sale."),
    "bluff_caught": N_(
        "Your bluff was challenged in {share}% of the deals, which costs {fine}, the cards, and the choice of who "
        "is next."
    ),
    "safe_bluff": N_(
        "The better batch held more fakes, got through in {share}% of the deals, and risked a fine of only {fine}. A "
        "fake spoils a rival's sale and earns you a skill."
    ),
    "cheap_bluff": N_(
        "The better batch was a bluff that risked a fine of only {fine}. If caught, it leaves the line, and so brings"
        " nobody nearer a sale."
    ),
    "cheaper_bluff": N_("The fine is by the card: your batch risked {fine}, and the shorter one {cost}."),
    "true_batch": N_(
        "You could have stopped with true cards, {cards}. A challenge, which came in {share}% of the deals, then "
        "pays you {gain} and you pick who is next."
    ),
    "no_need_to_lie": N_("You held {cards}, true for the line, so you had no need to risk a fine."),
    "more_cards": N_(
        "You laid {count} where you could have laid {other}. Each card earns {cost} when a rival sells, and you "
        "draw a new one."
    ),
    "kept_tainted": N_(
        "You kept {cards}, tainted: a fault in your own sale, when it could have been one in a rival's."
    ),
    "spent_pure": N_("You gave up {cards}, pure, which a later sale of your own could have used."),
    "spent_needed": N_("You gave up {cards}, which the rest of the recipe still wanted."),
    "spent_cards": N_("You gave up {cards}, where you could have got rid of {other_cards}."),
    "named_held": N_(
        "The better batch names a letter that the recipe wants again, and leaves you holding {cards} for it."
    ),
    "named_letter": N_("You claimed {letters}, where the same cards could have been claimed as {other_letters}."),
    "left_short": N_("Your batch left the set only {short} short; the better one left it {other} short."),
    "own_sale": N_(
        "The better move let you be the one to sell this {price} product in {other}% of the deals; yours did in "
        "{share}%."
    ),
    "rival_sale": N_(
        "{rival} then got to sell this {price} product in {share}% of the deals, against {other}% after the better "
        "move."
    ),
    "rival_sold_instead": N_("You left it to {rival}, who soon sold it in {share}% of the deals."),
    "first_set_wins": N_(
        "One set would win you the game. Your first had a chance of {chance}%, and could have had {other}%."
    ),
    "all_pass": N_("Your row had a chance of {chance}% to pass with no conviction; the better one had {other}%."),
    "row_earns": N_("Your row earns about {gain} on average, and the better one {other_gain}."),
    "safest_set": N_(
        "Your safest set had a chance of {chance}%. With the faults gathered in another, it had {other}%."
    ),
    "best_set_first": N_(
        "Your first set had a chance of {chance}%, and could have had {other}%. What it earns can pay a bribe for "
        "the next."
    ),
    "own_roll": N_(
        "Your roll stood at {total} and had to beat {faults}. The {price} set passed in {share}% of the deals, "
        "against {other}% after the better move."
    ),
    "rival_roll": N_(
        "The roll stood at {total} and had to beat {faults}. {rival} earned {price} in {share}% of the deals, "
        "against {other}% after the better move."
    ),
    "own_price": N_("This set earned you about {gain}, and could have earned {other_gain}."),
    "rival_price": N_("This set earned {rival} about {gain}, which you could have cut to {other_gain}."),
    "skill_no_use": N_(
        "The roll stood at {total} and had to beat {faults}. You spent {skill}, and the set came out no better for you."
    ),
    "own_small_sale": N_(
        "You spent {skill} on a {price} set, with only {cash} of the {goal} needed. It could have waited for a sale"
        " that decides more."
    ),
    "rival_small_sale": N_(
        "You spent {skill} on a {price} set of {rival}, who had {cash} of the {goal} needed. It could have waited "
        "for a sale that decides more."
    ),
    "helped_rival": N_("You spent {skill} for the good of {rival}."),
    "aimed_at_rival": N_("You aimed it at {rival}, when it could have been for yourself."),
    "skill_spent": N_("You spent {skill}, which works only once and would have kept."),
    "skill_unused": N_("You held {skill}, and left it unplayed."),
    "bonus_used": N_("You could have skipped the bonus ({bonus})."),
    "bonus_skipped": N_("You passed up the bonus ({bonus})."),
    "next_supplier": N_("{rival} supplies first for the next product, and so has the first chance to sell it."),
    "money": N_("A few moves on, you had about {gain} less than after the better move."),
    "was_bluff": N_("The batch turned out to be a bluff."),
    "was_true": N_("The batch turned out to be true."),
    "was_caught": N_("The bluff was caught."),
    "got_through": N_("Nobody challenged the bluff."),
    "roll_passed": N_("The die had to beat {faults}, and showed {die}."),
    "roll_failed": N_("The die had to beat {faults}, but showed {die}."),
    "dice": N_("Your rolls that beat their faults: {good} of {count}, against {expected} on average."),
}
_HABITS = {
    "early_sale": N_("Selling at bad odds. Count the faults first: each takes a sixth off the chance to pass."),
    "missed_sale": N_(
        "Passing up sales. Each turn, first see whether your hand can finish a set: nobody can challenge a sale."
    ),
    "handed_sale": N_(
        "Setting up a rival's sale. Before you stop, count how many cards the next player needs to finish the set."
    ),
    "card_choice": N_("Laying the wrong cards. Keep pure ones for your own sales, and leave tainted ones for rivals'."),
    "bluff": N_("Bluffing too much. Lay true cards when you have them, and keep a bluff short."),
    "no_bluff": N_("Being too honest. A short bluff risks little, and spoils a rival's sale."),
    "challenge": N_(
        "Challenging too readily. A wrong challenge costs twice what a right one wins, and gives away the choice of"
        " who is next."
    ),
    "no_challenge": N_(
        "Letting batches pass. Challenge when a bluff is likely, or when the turn that you would win lets you sell."
    ),
    "guarantee": N_("Guaranteeing too readily. You answer for cards that you have not seen."),
    "no_guarantee": N_("Passing up guarantees. One shuts out every challenge, and makes the batch yours."),
    "name": N_("Naming the wrong supplier. Ask who could finish the set, and take the turn if you can."),
    "arrange": N_("Arranging sets badly. Weigh what a set earns against what a conviction would cost you."),
    "spent_skill": N_("Spending skills badly. Each works once, so use it where it changes the most money."),
    "kept_skill": N_(
        "Sitting on skills. Look through them at every roll: an unplayed skill is worth nothing at the end."
    ),
    "bonus": N_("Misjudging bonuses. Ask who gains by one before you use it or skip it."),
}


class MerchantsReviewText(ReviewText):
    facts, habits = _FACTS, _HABITS

    def value(self, name: str, value: Any) -> str:
        pack = cast(MerchantsPack, self.board.setup.pack)
        if name == "skill":
            skill = card_text.skill_of(pack, value)
            return _("{name} ({effect})").format(name=named(skill.name), effect=card_text.skill_effect(skill))
        if name == "bonus":
            return card_text.product_effect(card_text.product_of(pack, value))
        if name == "letters":
            return " ".join(value)
        return card_text.card_signs(value) if name == "cards" else super().value(name, value)
