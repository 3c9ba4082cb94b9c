# City of Glass: a seat's plan, which is the cheapest set of nobles that would win it the game.
# The hand formula and the network's features both judge contracts by how they serve the plan.
from libc.stdint cimport uint32_t

from solver._core.bits cimport Counts, lacking, lowest_bit, popcount, total
from solver._core.games.glass.state cimport MAX_KINDS, NOBLE_ROW, Box, Seat, Table, total_held
from solver._core.lanes cimport (
    Lanes, beyond, capped, equal, larger, masked, plus, smaller, splat, spread
)

cdef enum:
    USE_LEVELS = 5  # the number of values of usefulness()
    SHORTLIST = 4  # a plan considers every subset of this many nobles
    # A plan's price estimates the time that it takes, in fifths of a turn.
    TURN_PRICE = 5  # for the action that befriends a noble
    EXPERIENCE_PRICE = 6  # for each point of experience still to gain

cdef struct Plan:
    Counts next  # experience missing for the nearest noble that is not yet within reach
    Counts wanted  # experience missing for all the plan's nobles
    int nobles  # how many of those on show it befriends
    int unplanned  # Fame that must come from nobles still in the deck
    int price


cdef inline int shortlist(
    const Box* box, const Table* table, const Seat* seat, int* nobles
) noexcept nogil:
    """Writes the nobles on show that take the fewest actions per Fame, and returns how many."""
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
    """The price of Fame from nobles not yet dealt. Experience that is kept makes it lower."""
    if box.spend:
        return fame * (TURN_PRICE + EXPERIENCE_PRICE * (box.mean_need + 1))
    return fame * (TURN_PRICE + 2 * EXPERIENCE_PRICE) + 4 * (fame > 0) * max(
        3 * box.mean_need - experience, 0
    )


cdef inline Plan plan_of(const Box* box, const Table* table, const Seat* seat) noexcept nogil:
    """Tries every subset of the shortlist. A subset is a mask with one bit for each noble."""
    cdef int nobles[SHORTLIST + 1]
    cdef Counts needs[1 << SHORTLIST]
    cdef int unplanned[1 << SHORTLIST]
    cdef int n = shortlist(box, table, seat, nobles), held = total_held(seat.experience)
    cdef int chosen, rest, noble, gap, price, best
    needs[0], unplanned[0] = 0, box.target - seat.fame
    best = unplanned_price(box, unplanned[0], held) << SHORTLIST
    for chosen in range(1, 1 << n):
        rest, noble = chosen & (chosen - 1), nobles[lowest_bit(chosen)]
        needs[chosen] = needs[rest] + lacking(box.need[noble], 0 if box.spend else needs[rest])
        unplanned[chosen] = max(unplanned[rest] - box.fame[noble], 0)
        gap = total(lacking(needs[chosen], seat.experience))
        price = TURN_PRICE * popcount(chosen) + EXPERIENCE_PRICE * gap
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
    """How much of `gain` goes towards what is `missing`."""
    return total(gain - lacking(gain, missing))


cdef inline int usefulness(const Plan* plan, Counts gain) noexcept nogil:
    """How well a contract's experience serves the plan, from 0 to 4.

    It is the number of points that the plan wants, up to 2, plus 2 if they suffice for the plan's
    next noble.
    """
    cdef int wanted = min(towards(gain, plan.wanted), 2)
    return wanted + 2 * ((wanted > 0) & (lacking(plan.next, gain) == 0))


cdef inline Lanes usefulness_lanes(const Plan* plan, const Lanes* gains) noexcept nogil:
    """usefulness() of sixteen contracts at once. `gains` has a vector for each kind."""
    cdef Lanes wanted[8]
    cdef Lanes needed[8]
    cdef Lanes useful = splat(0), missing = splat(0)
    cdef int kind
    spread(plan.wanted, wanted)
    spread(plan.next, needed)
    for kind in range(MAX_KINDS):
        useful = plus(useful, smaller(gains[kind], wanted[kind]))
        missing = larger(missing, beyond(needed[kind], gains[kind]))
    missing = larger(missing, equal(useful, splat(0)))
    return plus(capped(useful, 2), masked(equal(missing, splat(0)), splat(2)))
