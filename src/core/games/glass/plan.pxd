# City of Glass: a seat's shortest way to the Fame it needs, and the hand formula built on it.
from libc.stdint cimport uint32_t

from solver._core.bits cimport Counts, lacking, lowest_bit, popcount, total
from solver._core.games.glass_table cimport (
    ACTING, BIDDING, CHOOSING, CLOCK, CONTRACT_ROW, DICE, NOBLE_ROW, ROLLING, WORKERS,
    Box, Seat, Table, amount, gained, rival_bids, rolled,
)

cdef enum:
    USES = 5  # the values of use_of()
    SHORTLIST = 4  # nobles whose every combination a plan considers
    # Plans are priced in fifths of a turn.
    TURN = 5
    PER_EXPERIENCE = 6

cdef struct Plan:
    Counts next  # experience missing for the nearest noble that is not yet within reach
    Counts wanted  # experience missing for all the plan's nobles
    int nobles
    int unplanned  # Fame left to nobles that are still in the deck
    int price


cdef inline int shortlist(
    const Box* box, const Table* table, const Seat* seat, int* nobles
) noexcept nogil:
    """The nobles on show that take the fewest actions for each Fame."""
    cdef uint32_t slots = table.shown & NOBLE_ROW
    cdef bint crowded = popcount(slots) > SHORTLIST
    cdef int rates[SHORTLIST + 1]
    cdef int noble, rate, at, n = 0
    while slots:
        noble, at = table.slots[lowest_bit(slots)], n
        if crowded:
            rate = 60 * (1 + total(lacking(box.need[noble], seat.experience))) // box.fame[noble]
            while at and rates[at - 1] > rate:
                rates[at], nobles[at] = rates[at - 1], nobles[at - 1]
                at -= 1
            rates[at] = rate
        nobles[at] = noble
        n += n < SHORTLIST
        slots &= slots - 1
    return n


cdef inline int unplanned_price(const Box* box, int fame, int experience) noexcept nogil:
    """Fame from nobles not yet dealt. Unless experience is spent, they suit an expert sooner."""
    if box.spend:
        return fame * (TURN + PER_EXPERIENCE * (box.usual_need + 1))
    return fame * (TURN + 2 * PER_EXPERIENCE) + 4 * (fame > 0) * max(
        3 * box.usual_need - experience, 0
    )


cdef inline Plan plan_of(const Box* box, const Table* table, const Seat* seat) noexcept nogil:
    """The cheapest set of nobles. A set is one bit for each on the shortlist."""
    cdef int nobles[SHORTLIST + 1]
    cdef Counts needs[1 << SHORTLIST]
    cdef int unplanned[1 << SHORTLIST]
    cdef int n = shortlist(box, table, seat, nobles), held = amount(seat.experience)
    cdef int chosen, rest, noble, gap, price, best
    needs[0], unplanned[0] = 0, box.target - seat.fame
    best = unplanned_price(box, unplanned[0], held) << SHORTLIST
    for chosen in range(1, 1 << n):
        rest, noble = chosen & (chosen - 1), nobles[lowest_bit(chosen)]
        needs[chosen] = needs[rest] + lacking(box.need[noble], 0 if box.spend else needs[rest])
        unplanned[chosen] = max(unplanned[rest] - box.fame[noble], 0)
        gap = total(lacking(needs[chosen], seat.experience))
        price = TURN * popcount(chosen) + PER_EXPERIENCE * gap
        price += unplanned_price(box, unplanned[chosen], held + gap)
        best = min(best, price << SHORTLIST | chosen)
    chosen = best & ((1 << SHORTLIST) - 1)
    cdef Counts wanted = lacking(needs[chosen], seat.experience), nearest = wanted, missing
    cdef Plan plan = Plan(0, wanted, popcount(chosen), unplanned[chosen], best >> SHORTLIST)
    while chosen:
        missing = lacking(box.need[nobles[lowest_bit(chosen)]], seat.experience)
        nearest = missing if missing and total(missing) < total(nearest) else nearest
        chosen &= chosen - 1
    plan.next = nearest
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
    cdef int unbid = 95 if popcount(bids) < WORKERS else 65  # percent, as are the other factors
    cdef int slot, lack, prize, access
    cdef float first = 0, second = 0, third = 0, worth
    while slots:
        slot = lowest_bit(slots)
        gain = box.gain[table.slots[slot]]
        lack = total(lacking(box.cost[table.slots[slot]], materials))
        prize = 22 * total(gain) + 50 * towards(gain, plan.wanted) + 30 * towards(gain, plan.next)
        access = (unbid + (100 - unbid) * (bids >> slot & 1)) * (100 - 15 * (rivals >> slot & 1))
        worth = <float>(prize * access) / (100 + 25 * lack + 14 * lack * lack)
        third = max(third, min(second, worth))
        second = max(second, min(first, worth))
        first = max(first, worth)
        slots &= slots - 1
    return 0.42e-4 * (first + 0.3 * second + 0.15 * third)


cdef inline float turns_to_win(const Box* box, const Table* table, int seat) noexcept nogil:
    """Roughly, counted from the start of the seat's next turn, or of this one if it is moving."""
    cdef Plan plan = plan_of(box, table, &table.seats[seat])
    cdef int experience = amount(table.seats[seat].experience)
    cdef int stock = amount(materials_of(table, seat)) - (table.owed if seat == table.turn else 0)
    cdef float turns = <float>plan.price / TURN
    if plan.wanted or plan.unplanned:
        turns += 2.2 - 0.15 * min(experience, 8) - 0.05 * min(stock, 12) - 0.01 * min(stock, 30)
        turns -= head_start(box, table, seat, &plan)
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
    return 1 + 0.15 * table.owed  # the pieces still to pay may set its bids back


cdef inline void estimate_seats(const Box* box, const Table* table, float* logits) noexcept nogil:
    cdef int later, seat
    cdef float turns, least = 1000
    for later in range(box.seats):
        seat = (table.turn + later) % box.seats
        turns = turns_to_win(box, table, seat)
        logits[seat] = turns + (<float>later / box.seats if later else turn_spent(table))
        least = min(least, logits[seat])
    # A lead is safer the nearer the finish is. The scales follow the results of greedy games.
    cdef float scale = 3.8 / (2 + least)
    if box.seats == 1:
        logits[0] = 1.8 * scale * (CLOCK + 0.5 - table.round - (1.1 if box.spend else 0.9) * least)
        return
    for seat in range(box.seats):
        logits[seat] = scale * (least - logits[seat])
