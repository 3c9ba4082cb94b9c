# Lions of Lydia: a seat's income for every merchant at every gate, for the network's features.
# It is worked out with SIMD. The pair (merchant, gate) has lane COLOURS * merchant + gate.
from libc.stdint cimport uint8_t, uint64_t

from solver._core.bits cimport bit, count, lowest_bit
from solver._core.games.lydia.state cimport (
    COIN, COLOURS, CRAFTSMAN, INCOME_ROWS, MOST_CARDS, Board, Box, Cards, Seat, caps
)
from solver._core.lanes cimport (
    Lanes, equal, lanes_at, larger, masked, plus, smaller, splat, spread, turn_words
)

# Each lane holds 8 * bonuses + goods: the bonuses earned, up to 2, and the goods gained, up to 7.
cdef struct Incomes:
    Lanes rows[INCOME_ROWS]


cdef inline void tabulate_payouts(Box* box) noexcept nogil:
    """Fills the box's `paying`, `base_income` and `card_income`, once its cards are in place."""
    cdef int merchant, gate, good, card, lane, payout
    for lane in range(CRAFTSMAN * COLOURS):
        merchant, gate = lane // COLOURS, lane % COLOURS
        box.paying |= box.triggered[merchant][gate]
        for good in range(COLOURS):
            box.base_income[lane >> 4][good][lane & 15] = (good == merchant) + (good == gate)
        for card in range(MOST_CARDS):
            for good in range(COIN + 1 if box.triggered[merchant][gate] & bit(card) else 0):
                payout = count(box.cards[card].payout, good)
                box.card_income[card][lane >> 4][good][lane & 15] = payout


cdef inline void find_incomes(
    const Box* box, const Board* board, const Seat* player, Incomes* incomes
) noexcept nogil:
    """Works out after_income() for every merchant and gate at once."""
    cdef Lanes paid[INCOME_ROWS][COIN + 1]
    cdef Lanes left[8]  # for each good, the room below its cap
    cdef Lanes there[8]  # for each colour, the merchants already at the gate
    cdef Lanes gain, bonuses, goods
    cdef Cards cards = player.cards & box.paying, developed = cards & player.developed
    cdef int row, good, card
    for row in range(INCOME_ROWS):
        for good in range(COIN + 1):
            paid[row][good] = lanes_at(box.base_income[row][good])
    while cards:
        card = lowest_bit(cards)
        cards ^= bit(card) & ~developed  # a developed card stays, to be added a second time
        developed &= ~bit(card)
        for row in range(INCOME_ROWS):
            for good in range(COIN + 1):
                paid[row][good] = plus(paid[row][good], lanes_at(box.card_income[card][row][good]))
    spread(caps() - player.goods, left)
    at_gates(board, there)
    for row in range(INCOME_ROWS):
        bonuses, goods = splat(0), smaller(paid[row][COIN], left[COIN])
        for good in range(COLOURS):
            gain = smaller(plus(paid[row][good], there[good]), left[good])
            goods = plus(goods, gain)
            bonuses = plus(bonuses, masked(equal(gain, larger(left[good], splat(1))), splat(8)))
        incomes.rows[row] = plus(smaller(bonuses, splat(16)), smaller(goods, splat(7)))


cdef inline void at_gates(const Board* board, Lanes* there) noexcept nogil:
    """For each colour, its merchants at the gate of each lane."""
    cdef uint64_t places[16]
    cdef int lane
    for lane in range(16):
        places[lane] = board.places[lane % COLOURS]
    turn_words(places, there)


cdef inline int income_at(const Incomes* incomes, int merchant, int gate) noexcept nogil:
    return (<const uint8_t*>incomes.rows)[COLOURS * merchant + gate]


cdef inline int best_income(
    const Incomes* incomes, const Board* board, int merchant
) noexcept nogil:
    """The income at the merchant's best gate. A craftsman also picks the best merchant to copy."""
    cdef int best = 0, gate, copy
    if merchant != CRAFTSMAN:
        for gate in range(COLOURS):
            best = max(best, income_at(incomes, merchant, gate))
        return best
    for gate in range(COLOURS):
        for copy in range(CRAFTSMAN):
            best = max(best, income_at(incomes, copy, gate) * (count(board.places[gate], copy) > 0))
    return best
