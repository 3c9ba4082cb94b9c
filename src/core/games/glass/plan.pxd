# City of Glass: a seat's shortest way to the Fame it needs.
from libc.stdint cimport uint32_t

from solver._core.bits cimport Counts, lacking, lowest_bit, popcount, total
from solver._core.games.glass.state cimport NOBLE_ROW, SORTS, Box, Seat, Table, amount
from solver._core.lanes cimport (
    Lanes, beyond, capped, equal, larger, masked, plus, smaller, splat, spread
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


cdef inline Lanes uses_of(const Plan* plan, const Lanes* gains) noexcept nogil:
    """The use_of() of sixteen contracts, given their gains of each kind."""
    cdef Lanes wanted[8]
    cdef Lanes needed[8]
    cdef Lanes useful = splat(0), missing = splat(0)
    cdef int kind
    spread(plan.wanted, wanted)
    spread(plan.next, needed)
    for kind in range(SORTS):
        useful = plus(useful, smaller(gains[kind], wanted[kind]))
        missing = larger(missing, beyond(needed[kind], gains[kind]))
    missing = larger(missing, equal(useful, splat(0)))
    return plus(capped(useful, 2), masked(equal(missing, splat(0)), splat(2)))
