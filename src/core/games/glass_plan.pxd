# City of Glass: a seat's shortest way to the Fame it needs, and the hand formula built on it.
from libc.stdint cimport uint32_t

from solver._core.bits cimport Counts, bit, lacking, lowest_bit, popcount, total
from solver._core.games.glass_table cimport (
    ACTING, BIDDING, CHOOSING, CLOCK, CONTRACT_ROW, DICE, NOBLE_ROW, PAYING, ROLLING, WORKERS,
    Box, Seat, Table, amount, gained, rival_bids, rolled,
)

cdef enum:
    USES = 5  # the values of use_of()

cdef struct Plan:
    Counts next  # experience missing for the first noble that is not yet within reach
    Counts wanted  # experience missing for all the plan's nobles
    int nobles
    int unplanned  # Fame left to nobles that are still in the deck
    int stranger  # the actions that each such Fame is thought to take


cdef inline Plan plan_of(const Box* box, const Table* table, const Seat* seat) noexcept nogil:
    """Picks nobles on show one by one, by the fewest actions for each Fame that counts."""
    cdef Plan plan = Plan(0, 0, 0, box.target - seat.fame, 0)
    cdef Counts held = seat.experience, missing
    cdef uint32_t left = table.shown & NOBLE_ROW, slots
    cdef int slot, actions, fame, best, best_actions, best_fame
    cdef bint better
    while plan.unplanned > 0:
        # A noble on show must beat waiting for a new one, which suits an expert sooner.
        plan.stranger = box.usual_need + 2
        if not box.spend:
            plan.stranger = max(3, plan.stranger + 2 - (amount(held) + 1) // 2)
        best, best_actions, best_fame = 0, plan.stranger, 1
        slots = left
        while slots:
            slot = lowest_bit(slots)
            actions = 1 + total(lacking(box.need[table.slots[slot]], held))
            fame = min(<int>box.fame[table.slots[slot]], plan.unplanned)
            better = actions * best_fame < best_actions * fame
            best = slot if better else best
            best_actions = actions if better else best_actions
            best_fame = fame if better else best_fame
            slots &= slots - 1
        if not best:
            break
        missing = lacking(box.need[table.slots[best]], held)
        held += missing - (box.need[table.slots[best]] if box.spend else 0)
        plan.next = plan.next if plan.next else missing
        plan.wanted += missing
        plan.nobles += 1
        plan.unplanned -= best_fame
        left ^= bit(best)
    return plan


cdef inline int towards(Counts gain, Counts missing) noexcept nogil:
    return total(gain - lacking(gain, missing))


cdef inline int use_of(const Plan* plan, Counts gain) noexcept nogil:
    """0 for experience outside the plan, 1 or 2 for how much it wants, 2 more if it wins over
    the next noble."""
    cdef int wanted = min(towards(gain, plan.wanted), 2)
    return wanted + 2 * ((wanted > 0) & (lacking(plan.next, gain) == 0))


cdef inline Counts materials_of(const Table* table, int seat) noexcept nogil:
    """Counts the dice on show as taken, which they usually are."""
    if table.phase == CHOOSING and seat == table.turn:
        return gained(table.seats[seat].materials, rolled(table.dice))
    return table.seats[seat].materials


cdef inline float head_start(
    const Box* box, const Table* table, int seat, const Plan* plan
) noexcept nogil:
    """Turns saved by the three most promising contracts, given the materials in hand."""
    cdef Counts materials = materials_of(table, seat), gain
    cdef uint32_t slots = table.shown & CONTRACT_ROW, bids = table.seats[seat].bids
    cdef uint32_t rivals = rival_bids(box, table, seat)
    cdef float unbid = 0.85 if popcount(bids) < WORKERS else 0.65
    cdef float first = 0, second = 0, third = 0, worth
    cdef int slot, lack
    while slots:
        slot = lowest_bit(slots)
        gain = box.gain[table.slots[slot]]
        lack = total(lacking(box.cost[table.slots[slot]], materials))
        worth = 0.3 * total(gain) + 0.8 * towards(gain, plan.wanted)
        worth += 0.2 * towards(gain, plan.next)
        worth *= 0.55 / (1 + 0.3 * lack + 0.15 * lack * lack)
        worth *= 1 if bids >> slot & 1 else unbid
        worth *= 0.85 if rivals >> slot & 1 else 1
        third = max(third, min(second, worth))
        second = max(second, min(first, worth))
        first = max(first, worth)
        slots &= slots - 1
    return first + 0.5 * second + 0.25 * third


cdef inline float turns_to_win(const Box* box, const Table* table, int seat) noexcept nogil:
    """Roughly, counted from the start of the seat's next turn, or of this one if it is moving."""
    cdef Plan plan = plan_of(box, table, &table.seats[seat])
    cdef int experience = amount(table.seats[seat].experience)
    cdef int stock = amount(materials_of(table, seat)) - (table.owed if seat == table.turn else 0)
    cdef float turns = plan.nobles + 1.2 * total(plan.wanted)
    turns += plan.unplanned * (1.2 * plan.stranger - 0.2)
    if plan.wanted or plan.unplanned:
        turns += 2.5 - 0.2 * min(experience, 8) - 0.1 * min(stock, 12) - 0.01 * min(stock, 30)
        turns -= head_start(box, table, seat, &plan)
    return turns


cdef inline float turn_spent(const Table* table) noexcept nogil:
    """How much of the mover's turn is already counted in its holdings, or given up."""
    if table.phase == BIDDING:
        return 0
    if table.phase == ROLLING:
        return 0.2 * (DICE - table.in_hand)
    if table.phase == CHOOSING or table.phase == ACTING:
        return 0.6
    return table.phase == PAYING


cdef inline void estimate_seats(const Box* box, const Table* table, float* logits) noexcept nogil:
    cdef int later, seat
    cdef float turns, least = 1000
    for later in range(box.seats):
        seat = (table.turn + later) % box.seats
        turns = turns_to_win(box, table, seat)
        logits[seat] = turns + (<float>later / box.seats if later else turn_spent(table))
        least = min(least, logits[seat])
    # A lead is safer the nearer the finish is.
    cdef float scale = 3.0 / (2 + least)
    if box.seats == 1:
        logits[0] = 2 * scale * (CLOCK + 0.5 - table.round - least)
        return
    for seat in range(box.seats):
        logits[seat] = scale * (least - logits[seat])
