# City of Glass: the hand formula, which estimates how many turns each seat needs to win.
from libc.stdint cimport uint32_t

from solver._core.bits cimport Counts, lacking, lowest_bit, popcount, total
from solver._core.games.glass.plan cimport TURN_PRICE, Plan, plan_of, towards
from solver._core.games.glass.state cimport (
    ACTING, BIDDING, CHOOSING, CONTRACT_ROW, DICE, ROLLING, SOLO_TURNS, WORKERS, Box, Table,
    materials_with_dice, rival_bids, total_held
)


cdef inline float turns_saved(
    const Box* box, const Table* table, int seat, const Plan* plan
) noexcept nogil:
    """Turns saved by the three most promising contracts, given the materials in hand."""
    cdef Counts materials = materials_with_dice(table, seat), gain
    cdef uint32_t slots = table.shown & CONTRACT_ROW, bids = table.seats[seat].bids
    cdef uint32_t rivals = rival_bids(box, table, seat)
    # The factors are percentages. A contract is worth less if the seat has no worker on it,
    # especially if none is free, and also if a rival has one there.
    cdef int unbid = 95 if popcount(bids) < WORKERS else 65
    cdef int slot, lack, reward, access
    cdef float first = 0, second = 0, third = 0, worth
    while slots:
        slot = lowest_bit(slots)
        gain = box.gain[table.slots[slot]]
        lack = total(lacking(box.cost[table.slots[slot]], materials))
        reward = 22 * total(gain) + 50 * towards(gain, plan.wanted) + 30 * towards(gain, plan.next)
        access = (unbid + (100 - unbid) * (bids >> slot & 1)) * (100 - 15 * (rivals >> slot & 1))
        worth = <float>(reward * access) / (100 + 25 * lack + 14 * lack * lack)
        third = max(third, min(second, worth))
        second = max(second, min(first, worth))
        first = max(first, worth)
        slots &= slots - 1
    return 0.42e-4 * (first + 0.3 * second + 0.15 * third)


cdef inline float turns_to_win(const Box* box, const Table* table, int seat) noexcept nogil:
    """An estimate, from the start of the seat's next turn, or of this turn for the mover."""
    cdef Plan plan = plan_of(box, table, &table.seats[seat])
    cdef int experience = total_held(table.seats[seat].experience)
    cdef int owed = table.owed if seat == table.turn else 0
    cdef int stock = total_held(materials_with_dice(table, seat)) - owed
    cdef float turns = <float>plan.price / TURN_PRICE
    if plan.wanted or plan.unplanned:
        turns += 2.2 - 0.15 * min(experience, 8) - 0.05 * min(stock, 12) - 0.01 * min(stock, 30)
        turns -= turns_saved(box, table, seat, &plan)
    return turns


cdef inline float turns_after_taking(const Box* box, const Table* table, int dice) noexcept nogil:
    cdef Table after = table[0]
    after.dice = dice
    return turns_to_win(box, &after, table.turn)


cdef inline float turn_spent(const Table* table) noexcept nogil:
    """How much of the mover's turn is already counted in its holdings, or given up."""
    if table.phase == BIDDING:
        return 0
    if table.phase == ROLLING:
        return 0.13 * (DICE - table.in_hand)
    if table.phase == CHOOSING or table.phase == ACTING:
        return 0.4
    return 1 + 0.15 * table.owed  # the materials still to pay may be ones that its bids need


cdef inline void estimate_seats(const Box* box, const Table* table, float* logits) noexcept nogil:
    cdef int offset, seat
    cdef float turns, least = 1000
    for offset in range(box.seats):
        seat = (table.turn + offset) % box.seats
        turns = turns_to_win(box, table, seat)
        logits[seat] = turns + (<float>offset / box.seats if offset else turn_spent(table))
        least = min(least, logits[seat])
    # A lead is safer the nearer the finish is. The constants were fitted to greedy games.
    cdef float scale = 3.8 / (2 + least)
    if box.seats == 1:
        logits[0] = 1.8 * scale * (
            SOLO_TURNS + 0.5 - table.round - (1.1 if box.spend else 0.9) * least
        )
        return
    for seat in range(box.seats):
        logits[seat] = scale * (least - logits[seat])
