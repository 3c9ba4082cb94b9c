# Lions of Lydia: what a merchant would bring a seat at each gate, for the network's features.
from libc.stdint cimport uint8_t, uint64_t

from solver._core.bits cimport bit, count, lowest_bit
from solver._core.games.lydia.state cimport (
    COIN, COLOURS, CRAFTSMAN, MOST_CARDS, PAIRING_ROWS, Box, Cards, Seat, Table, caps
)
from solver._core.lanes cimport (
    Lanes, equal, lanes_at, larger, masked, plus, smaller, splat, spread, turn_words
)

# For each merchant and gate: the bonuses earned, up to 2, times 8, plus the goods gained, up to 7.
cdef struct Harvests:
    Lanes rows[PAIRING_ROWS]


cdef inline void list_yields(Box* box) noexcept nogil:
    cdef int merchant, gate, good, card, lane
    for lane in range(CRAFTSMAN * COLOURS):
        merchant, gate = lane // COLOURS, lane % COLOURS
        box.paying |= box.triggered[merchant][gate]
        for good in range(COLOURS):
            box.placing[lane >> 4][good][lane & 15] = (good == merchant) + (good == gate)
        for card in range(MOST_CARDS):
            for good in range(COIN + 1 if box.triggered[merchant][gate] & bit(card) else 0):
                box.yields[card][lane >> 4][good][lane & 15] = count(box.cards[card].payout, good)


cdef inline void find_harvests(
    const Box* box, const Table* table, const Seat* own, Harvests* found
) noexcept nogil:
    """Works out after_income() for every merchant and gate at once."""
    cdef Lanes paid[PAIRING_ROWS][COIN + 1]
    cdef Lanes left[8]  # below each cap
    cdef Lanes there[8]
    cdef Lanes gain, bonuses, goods
    cdef Cards cards = own.cards & box.paying, developed = cards & own.developed
    cdef int row, good, card
    for row in range(PAIRING_ROWS):
        for good in range(COIN + 1):
            paid[row][good] = lanes_at(box.placing[row][good])
    while cards:
        card = lowest_bit(cards)
        cards ^= bit(card) & ~developed  # a developed card pays again
        developed &= ~bit(card)
        for row in range(PAIRING_ROWS):
            for good in range(COIN + 1):
                paid[row][good] = plus(paid[row][good], lanes_at(box.yields[card][row][good]))
    spread(caps() - own.goods, left)
    at_gates(table, there)
    for row in range(PAIRING_ROWS):
        bonuses, goods = splat(0), smaller(paid[row][COIN], left[COIN])
        for good in range(COLOURS):
            gain = smaller(plus(paid[row][good], there[good]), left[good])
            goods = plus(goods, gain)
            bonuses = plus(bonuses, masked(equal(gain, larger(left[good], splat(1))), splat(8)))
        found.rows[row] = plus(smaller(bonuses, splat(16)), smaller(goods, splat(7)))


cdef inline void at_gates(const Table* table, Lanes* there) noexcept nogil:
    """For each colour, its merchants at the gate of each lane."""
    cdef uint64_t places[16]
    cdef int lane
    for lane in range(16):
        places[lane] = table.places[lane % COLOURS]
    turn_words(places, there)


cdef inline int harvest(const Harvests* found, int merchant, int gate) noexcept nogil:
    return (<const uint8_t*>found.rows)[COLOURS * merchant + gate]


cdef inline int best_harvest(
    const Harvests* found, const Table* table, int merchant
) noexcept nogil:
    cdef int best = 0, gate, copy
    if merchant != CRAFTSMAN:
        for gate in range(COLOURS):
            best = max(best, harvest(found, merchant, gate))
        return best
    for gate in range(COLOURS):
        for copy in range(CRAFTSMAN):
            best = max(best, harvest(found, copy, gate) * (count(table.places[gate], copy) > 0))
    return best
