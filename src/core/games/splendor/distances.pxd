# How far a seat is from each Splendor card and noble. The network's features are built from this.
#
# It works on vectors of 16 bytes (see lanes.pxd), with one card, noble or colour in each lane.
from libc.stdint cimport uint64_t

from solver._core.bits cimport Counts, at_least, lacking, lowest_bit, reaching, total
from solver._core.games.splendor.state cimport (
    GOLD, HAND, NOBLE_POINTS, NO_CARD, SLOTS, Box, Table, card_at
)
from solver._core.lanes cimport (
    Lanes, Wide, beyond, capped, counting, equal, halved, keep, keep_few, lanes_at, lanes_where,
    larger, masked, plus, row_leasts, row_sums, smaller, splat, spread, thirds, times, true_lanes,
    turn_words, unless, within
)
from solver._core.rules cimport Feature

cdef enum:
    FAR = 4  # the cap on turns of collecting
    NO_NOBLE = 6  # as a distance in cards: no noble within five cards needs the colour
    ALONE = GOLD  # the index in Reach.gains for a card that is bought with no other before it
    COLOURS = 31  # a bit for each of the five colours

# The cards that a seat could buy, one to a lane: the market's slots, then its hand.
cdef struct CardFaces:
    Lanes cost[5]
    Lanes points, colour, rank

# How far a seat is from each of those cards.
cdef struct Distances:
    Lanes held[8]  # the seat's tokens of each colour, in every lane
    Lanes cost[GOLD]  # by colour, after bonuses
    Lanes lack[GOLD]  # by colour, after bonuses and gems but before gold
    Lanes beyond_bank[GOLD]  # of that, what the bank lacks
    Lanes price  # the sum of `cost`
    Lanes gems  # the sum of `lack`
    Lanes tokens  # that sum, less the seat's gold
    Lanes unbanked  # of those, what the bank lacks
    Lanes worst  # the largest `lack` in one colour
    Lanes turns  # an estimate of the turns spent collecting them; at most FAR

# How far a seat is from the nobles, each in the lane of its number.
cdef struct NobleDistances:
    Lanes lack[GOLD]  # the bonuses lacking, by colour
    Lanes missing  # their sum; 255 for a noble that is not on the table
    Lanes nearest  # in a colour's lane, the cards missing for the nearest noble that needs it

# All that is within one seat's reach.
cdef struct Reach:
    CardFaces faces
    Distances dist
    NobleDistances nobles
    Lanes gives[GOLD]  # true for the cards with each bonus
    # A card's points, plus a noble's if it would bring one. The index is the colour of a card
    # that is bought just before it, or ALONE.
    Lanes gains[ALONE + 1]


cdef inline int clamp(int value, int least, int most) noexcept nogil:
    return min(max(value, least), most)


cdef inline int coarse(int amount) noexcept nogil:
    """Puts an amount in one of 12 buckets, which are narrower at the low end."""
    return min(amount, 2 + (amount >> 1), 5 + (amount >> 2), 11)


cdef inline Lanes coarse_lanes(Lanes amount) noexcept nogil:
    cdef Lanes half = halved(amount)
    return smaller(
        smaller(amount, plus(half, splat(2))), capped(plus(halved(half), splat(5)), 11)
    )


cdef inline Lanes in_hand() noexcept nogil:
    """1 in the lanes of reserved cards."""
    return unless(within(counting(), SLOTS - 1), splat(1))


cdef inline int seat_after(const Box* box, const Table* table, int offset) noexcept nogil:
    return table.turn + offset - box.seats * (table.turn + offset >= box.seats)


cdef inline Feature* keep_nobles(const Box* box, Feature* out, Wide cells, int kept) noexcept nogil:
    """keep() for nobles. Only self-play has more than eight, as it deals from twelve."""
    return keep_few(out, cells, kept) if box.noble_count <= 8 else keep(out, cells, kept)


cdef inline void load_faces(
    const Box* box, const Table* table, int seat, CardFaces* faces
) noexcept nogil:
    cdef uint64_t words[16]
    cdef int place
    for place in range(SLOTS + HAND):
        words[place] = box.face[card_at(table, seat, place)]
    words[SLOTS + HAND] = box.face[NO_CARD]
    turn_words(words, <Lanes*>faces)


cdef inline void measure_cards(
    const CardFaces* faces, Counts tokens, Counts bonuses, Counts bank, Distances* dist
) noexcept nogil:
    cdef Lanes owned[8]
    cdef Lanes banked[8]
    cdef Lanes price = splat(0), gems = price, worst = price, unbanked = price, gold, turns
    cdef int i
    spread(tokens, dist.held)
    spread(bonuses, owned)
    spread(bank, banked)
    for i in range(GOLD):
        dist.cost[i] = beyond(faces.cost[i], owned[i])
        dist.lack[i] = beyond(dist.cost[i], dist.held[i])
        dist.beyond_bank[i] = beyond(dist.lack[i], banked[i])
        price, gems = plus(price, dist.cost[i]), plus(gems, dist.lack[i])
        worst, unbanked = larger(worst, dist.lack[i]), plus(unbanked, dist.beyond_bank[i])
    gold = dist.held[GOLD]
    dist.price, dist.gems, dist.worst = price, gems, worst
    dist.tokens, dist.unbanked = beyond(gems, gold), beyond(unbanked, gold)
    # Three tokens a turn, one of a colour, and a wait if the bank lacks them.
    turns = larger(thirds(dist.tokens), beyond(capped(worst, 5), gold))
    dist.turns = capped(plus(turns, capped(dist.unbanked, 1)), FAR)


cdef inline Lanes card_weights(const CardFaces* faces, const Distances* dist) noexcept nogil:
    """How much each card matters: more for more points, and for fewer turns away."""
    return times(plus(faces.points, splat(1)), beyond(splat(FAR), dist.turns))


cdef inline Lanes weight_by_colour(const Lanes* amounts, Lanes weights) noexcept nogil:
    """In each colour's lane, the weight of the cards with some amount of that colour."""
    cdef Lanes rows[8]
    cdef int i
    for i in range(8):
        rows[i] = unless(equal(amounts[i], splat(0)), weights) if i < GOLD else splat(0)
    return row_sums(rows)


cdef inline void measure_nobles(
    const Box* box, const Table* table, int seat, NobleDistances* dist
) noexcept nogil:
    cdef Lanes rows[8]
    cdef Lanes missing = splat(0)
    cdef int i
    spread(table.bonuses[seat], rows)
    for i in range(GOLD):
        dist.lack[i] = beyond(lanes_at(box.noble_needs[i]), rows[i])
        missing = plus(missing, dist.lack[i])
    dist.missing = missing = larger(missing, lanes_where(~table.nobles))
    for i in range(8):
        rows[i] = larger(missing, equal(dist.lack[i], splat(0))) if i < GOLD else splat(0)
    dist.nearest = capped(row_leasts(rows), NO_NOBLE)


cdef inline Counts noble_colours(const Box* box, int nobles, Counts bonuses) noexcept nogil:
    """In byte c, the bonus colours that would bring a noble after a card of colour c (or ALONE)."""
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
    const Box* box, const Table* table, int seat, Reach* reach
) noexcept nogil:
    cdef Lanes bringing[8]
    cdef Lanes colours = splat(0), visit
    cdef int i
    load_faces(box, table, seat, &reach.faces)
    measure_cards(&reach.faces, table.tokens[seat], table.bonuses[seat], table.bank, &reach.dist)
    measure_nobles(box, table, seat, &reach.nobles)
    for i in range(GOLD):
        reach.gives[i] = equal(reach.faces.colour, splat(i))
        colours = plus(colours, masked(reach.gives[i], splat(1 << i)))
    cdef int near_nobles = true_lanes(within(reach.nobles.missing, 2))
    spread(noble_colours(box, near_nobles, table.bonuses[seat]), bringing)
    for i in range(ALONE + 1):
        visit = unless(equal(masked(bringing[i], colours), splat(0)), splat(NOBLE_POINTS))
        reach.gains[i] = plus(reach.faces.points, visit)
