"""The features of each seat: what it has, and what the table has seen of its play."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.learning.encoder import FeatureList, FeatureRows, seat_labels, steps_to
from nightmarket.ai.merchants.encoding.actions import MOST_SEATS
from nightmarket.ai.merchants.encoding.history import MerchantsHistory
from nightmarket.ai.merchants.encoding.letters import known_letter
from nightmarket.games.merchants.pack import NO_LETTER
from nightmarket.games.merchants.rules.money import BRIBE
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64

SUPPLIER: Final = MOST_SEATS  # the supplier is described again, in a place of its own


class SeatFeatures:
    def __init__(self, features: FeatureList) -> None:
        each, seats = features.add_each, [f"seat {label}" for label in seat_labels(MOST_SEATS)]
        self._supplies: i64 = each("{}: is the supplier", seats)
        seats.append("supplier")
        self._in_game: i64 = each("{}: in the game", seats)
        self._cash: i64 = each("{}: money", seats, 50)
        self._pocket: i64 = each("{}: money, as far as fines and bribes need it", seats, BRIBE + 4)
        self._convicted: i64 = each("{}: a conviction", seats)
        self._twice: i64 = each("{}: two convictions", seats)
        self._hand: i64 = each("{}: ingredients", seats, 6)
        self._skills: i64 = each("{}: skills", seats, 4)
        self._guaranteed: i64 = each("{}: was just guaranteed", seats)
        self._owned: i64 = each("{}: cards owned in the line", seats, 6)
        self._would_win: i64 = each("{}: would win by selling this line", seats)
        self._lacked: i64 = each("{}: lacked the next letter", seats)
        self._shown: i64 = each("{}: cards turned up so far", seats, 40)
        self._fakes: i64 = each("{}: fakes in 100 of those", seats, 100)
        self._tainted: i64 = each("{}: tainted in 100 of those", seats, 100)
        self._caught: i64 = each("{}: bluffs in 100 of its challenged batches", seats, 100)
        self._challenges: i64 = each("{}: challenges in 100 of others' batches", seats, 100)

    def write(self, state: MerchantsStateData, seat: int, history: MerchantsHistory, row: FeatureRows) -> None:
        recipe, laid = state.recipe(), len(state.cards)
        needed = known_letter(recipe, state.letters, laid, laid)
        sets = max(1, (laid + len(recipe) - 1) // len(recipe)) - len(state.passed)
        # A seller owes 1 for each card that another seat owns, until it has paid.
        has_paid = laid > 0 and state.batch == 0 and laid % len(recipe) == 0
        takings = i64(sets * state.price() - state.winning_sum())
        for other in range(state.players):
            if state.is_out(other):
                continue
            owned: i64 = 0
            for owner in state.owners:
                owned += i64(owner == other)
            would_win = state.cash[other] + takings - i64(not has_paid) * (laid - owned) >= 0
            place = steps_to(other, seat, state.players)
            self._write_seat(state, other, place, history, owned, would_win, needed, row)
            if other == state.supplier:
                row.mark(self._supplies + place)
                self._write_seat(state, other, SUPPLIER, history, owned, would_win, needed, row)

    def _write_seat(
        self,
        state: MerchantsStateData,
        seat: int,
        place: i64,
        history: MerchantsHistory,
        owned: i64,
        would_win: bool,
        needed: i64,
        row: FeatureRows,
    ) -> None:
        seen, cash, convictions = history.seats[seat], i64(state.cash[seat]), i64(state.convictions[seat])
        row.mark(self._in_game + place)
        row.put(self._cash + place, cash)
        row.put(self._pocket + place, cash)
        row.mark(self._convicted + place, convictions >= 1)
        row.mark(self._twice + place, convictions >= 2)
        row.put(self._hand + place, len(state.hands[seat]))
        row.put(self._skills + place, len(state.skills[seat]))
        row.mark(self._guaranteed + place, state.guaranteed == seat)
        row.put(self._owned + place, owned)
        row.mark(self._would_win + place, would_win)
        row.mark(self._lacked + place, needed != NO_LETTER and bitset.has(seen.lacked, needed))
        row.put(self._shown + place, seen.shown)
        row.put(self._fakes + place, _in_100(seen.fakes, seen.shown))
        row.put(self._tainted + place, _in_100(seen.tainted, seen.shown))
        row.put(self._caught + place, _in_100(seen.caught, seen.challenged))
        row.put(self._challenges + place, _in_100(seen.challenges, history.batches - seen.batches))


def _in_100(times: i64, chances: i64) -> i64:
    """Starts from one in three, so that a seat seen once is not judged by that alone."""
    return 100 * (times + 1) // (chances + 3)
