# Splendor: how far a seat is from each card and noble. All its features are made from these.
from libc.stdint cimport uint64_t

from solver._core.bits cimport Counts, at_least, lacking, lowest_bit, reaching, total
from solver._core.games.splendor.state cimport (
    GOLD, HAND, NOBLE_POINTS, NO_CARD, SLOTS, Box, Table, buyable
)
from solver._core.lanes cimport (
    Lanes, Wide, beyond, capped, counting, equal, halved, keep, keep_few, lanes_at, lanes_where,
    larger, masked, plus, row_leasts, row_sums, smaller, splat, spread, thirds, times, true_lanes,
    turn_words, unless, within
)
from solver._core.rules cimport Feature

cdef enum:
    FAR = 4  # this many turns, or more
    NO_NOBLE = 6  # no noble within five cards needs the colour
    ALONE = GOLD  # in place of the colour of a card that is bought first
    COLOURS = 31  # a bit for each

# The cards that a seat could buy, one to a lane: the market's slots, then its hand.
cdef struct Offer:
    Lanes cost[5]
    Lanes points, colour, rank

# How far a seat is from each of them.
cdef struct Distances:
    Lanes held[8]  # the seat's tokens of each colour, in every lane
    Lanes cost[GOLD]  # by colour, after bonuses
    Lanes lack[GOLD]  # by colour, before gold
    Lanes beyond_bank[GOLD]  # of that, what the bank lacks
    Lanes price  # the costs in all
    Lanes gems  # lacking in all, before gold
    Lanes tokens  # lacking in all, after gold
    Lanes unbanked  # of those, what the bank lacks
    Lanes worst  # lacking in one colour, before gold
    Lanes turns  # of collecting, roughly; at most FAR

# How far a seat is from the nobles, each in the lane of its number.
cdef struct Courtship:
    Lanes lack[GOLD]
    Lanes missing  # cards in all; 255 for a noble that is not on the table
    Lanes nearest  # in a colour's lane, the cards missing for the nearest noble that needs it

cdef struct Reach:
    Offer offer
    Distances to
    Courtship nobles
    Lanes gives[GOLD]  # true for the cards with each bonus
    Lanes gains[ALONE + 1]  # a card's points with a noble's, after a card of each colour, or ALONE


cdef inline int clamp(int value, int least, int most) noexcept nogil:
    return min(max(value, least), most)


cdef inline int coarse(int amount) noexcept nogil:
    """0 to 11, finer at the low end."""
    return min(amount, 2 + (amount >> 1), 5 + (amount >> 2), 11)


cdef inline Lanes coarse_lanes(Lanes amount) noexcept nogil:
    cdef Lanes half = halved(amount)
    return smaller(
        smaller(amount, plus(half, splat(2))), capped(plus(halved(half), splat(5)), 11)
    )


cdef inline Lanes in_hand() noexcept nogil:
    """1 in the lanes of reserved cards."""
    return unless(within(counting(), SLOTS - 1), splat(1))


cdef inline int seat_after(const Box* box, const Table* table, int after) noexcept nogil:
    return table.turn + after - box.seats * (table.turn + after >= box.seats)


cdef inline Feature* keep_nobles(const Box* box, Feature* out, Wide cells, int kept) noexcept nogil:
    """Only self-play deals from more than five."""
    return keep_few(out, cells, kept) if box.noble_count <= 8 else keep(out, cells, kept)


cdef inline void list_offer(
    const Box* box, const Table* table, int seat, Offer* offer
) noexcept nogil:
    cdef uint64_t faces[16]
    cdef int place
    for place in range(SLOTS + HAND):
        faces[place] = box.face[buyable(table, seat, place)]
    faces[SLOTS + HAND] = box.face[NO_CARD]
    turn_words(faces, <Lanes*>offer)


cdef inline void measure(
    const Offer* offer, Counts tokens, Counts bonuses, Counts bank, Distances* to
) noexcept nogil:
    cdef Lanes owned[8]
    cdef Lanes banked[8]
    cdef Lanes price = splat(0), gems = price, worst = price, unbanked = price, gold, turns
    cdef int i
    spread(tokens, to.held)
    spread(bonuses, owned)
    spread(bank, banked)
    for i in range(GOLD):
        to.cost[i] = beyond(offer.cost[i], owned[i])
        to.lack[i] = beyond(to.cost[i], to.held[i])
        to.beyond_bank[i] = beyond(to.lack[i], banked[i])
        price, gems = plus(price, to.cost[i]), plus(gems, to.lack[i])
        worst, unbanked = larger(worst, to.lack[i]), plus(unbanked, to.beyond_bank[i])
    gold = to.held[GOLD]
    to.price, to.gems, to.worst = price, gems, worst
    to.tokens, to.unbanked = beyond(gems, gold), beyond(unbanked, gold)
    # Three tokens a turn, one of a colour, and a wait if the bank lacks them.
    turns = larger(thirds(to.tokens), beyond(capped(worst, 5), gold))
    to.turns = capped(plus(turns, capped(to.unbanked, 1)), FAR)


cdef inline Lanes appeal(const Offer* offer, const Distances* to) noexcept nogil:
    return times(plus(offer.points, splat(1)), beyond(splat(FAR), to.turns))


cdef inline Lanes needing(const Lanes* amounts, Lanes weights) noexcept nogil:
    """In each colour's lane, the weight of the cards with some amount of that colour."""
    cdef Lanes rows[8]
    cdef int i
    for i in range(8):
        rows[i] = unless(equal(amounts[i], splat(0)), weights) if i < GOLD else splat(0)
    return row_sums(rows)


cdef inline void court(const Box* box, const Table* table, int seat, Courtship* to) noexcept nogil:
    cdef Lanes rows[8]
    cdef Lanes missing = splat(0)
    cdef int i
    spread(table.bonuses[seat], rows)
    for i in range(GOLD):
        to.lack[i] = beyond(lanes_at(box.noble_needs[i]), rows[i])
        missing = plus(missing, to.lack[i])
    to.missing = missing = larger(missing, lanes_where(~table.nobles))
    for i in range(8):
        rows[i] = larger(missing, equal(to.lack[i], splat(0))) if i < GOLD else splat(0)
    to.nearest = capped(row_leasts(rows), NO_NOBLE)


cdef inline Counts visits(const Box* box, int nobles, Counts bonuses) noexcept nogil:
    """After a card of each colour, or ALONE, the set of colours that would bring a noble."""
    cdef Counts found = 0, lack, colours, firsts
    while nobles:
        lack = lacking(box.nobles[lowest_bit(nobles)], bonuses)
        nobles &= nobles - 1
        colours = at_least(lack, 1)
        firsts = reaching(lack, 1) ^ (0x010101010101ULL if total(lack) == 1 else 0)
        # Where two colours are lacking, the second card has the other one.
        found |= colours * firsts & ~(0x1008040201ULL if colours & colours - 1 else 0)
    return found


cdef inline void find_reach(
    const Box* box, const Table* table, int seat, Reach* its
) noexcept nogil:
    cdef Lanes bringing[8]
    cdef Lanes colours = splat(0), visit
    cdef int i
    list_offer(box, table, seat, &its.offer)
    measure(&its.offer, table.tokens[seat], table.bonuses[seat], table.bank, &its.to)
    court(box, table, seat, &its.nobles)
    for i in range(GOLD):
        its.gives[i] = equal(its.offer.colour, splat(i))
        colours = plus(colours, masked(its.gives[i], splat(1 << i)))
    spread(visits(box, true_lanes(within(its.nobles.missing, 2)), table.bonuses[seat]), bringing)
    for i in range(ALONE + 1):
        visit = unless(equal(masked(bringing[i], colours), splat(0)), splat(NOBLE_POINTS))
        its.gains[i] = plus(its.offer.points, visit)
