# Lions of Lydia: the components, the packed state, and what can be read off them.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, bit, count, lacking, lowest_bit, one, popcount, reaching, total
)
from solver._core.lanes cimport Lanes, beyond, lanes_at, plus, spread, true_lanes, within

# Merchants: one byte a type; the four colours, then Lydians, then craftsmen.
# Goods: one byte a resource, in the same colours, then coins.
# A gate has the number of its colour, and the fountain comes after the gates.
cdef enum:
    COLOURS = 4
    LYDIAN = 4
    CRAFTSMAN = 5
    MERCHANT_TYPES = 6
    COIN = 4
    FOUNTAIN = 4
    SIDES = 4
    BAG_SIZE = 4
    RESOURCE_CAP = 6
    COIN_CAP = 12
    MOST_SEATS = 4
    MOST_CARDS = 64
    CARD_ROWS = 4  # of sixteen
    PAIRING_ROWS = 2  # of sixteen, for every merchant at every gate
    MOST_PAYMENTS = 64  # ways to pay for one card
    MOST_TRACK = 16

ctypedef uint64_t Cards  # one bit a card

cdef enum Kind:
    START, SILVER, GOLD, PURPLE, KINDS

# What a purple card counts.
cdef enum Measure:
    NOTHING, OWNED, BAGGED, HELD, INFLUENCE, DEVELOPED, MEASURES

cdef enum Option:
    CROESUS, COURTYARDS, GUILD, PAIRS_FIRST, OPTIONS

cdef enum Phase:
    DRAWING, SWAPPING, PLACING, TRIBUTE, MOVING_KING, BONUS, CONVERTING, SHOPPING, TAKING, ENDED

cdef struct Card:
    Counts cost, payout
    uint64_t counted  # a mask over the cards, the bag or the goods that `measure` names
    int measure, value, every  # it scores `value` for `every` so many
    int points
    int colour
    int design  # a network cannot tell apart cards of one design and colour
    int ways  # how many payments it has

cdef struct Stage:  # one step of the influence track
    int limit, coins, lydians, points
    int look

# All that is fixed for a game.
cdef struct Box:
    int seats
    int target  # developed cards that trigger the end
    int top  # the last step of the track
    bint options[OPTIONS]
    bint general  # looks say what things do, so one network can play any set
    Cards of_kind[KINDS]
    Cards of_measure[MEASURES]
    Cards paying  # for any merchant
    Cards triggered[CRAFTSMAN][COLOURS]  # by merchant and gate
    Stage track[MOST_TRACK]
    Card cards[MOST_CARDS]
    # By good and card, to be compared sixteen at a time.
    uint8_t costs[COIN + 1][MOST_CARDS]
    # What each good gains, in lane COLOURS * merchant + gate of two rows: from the merchant and
    # the gate themselves, and from one side of each card.
    uint8_t placing[PAIRING_ROWS][COIN + 1][16]
    uint8_t yields[MOST_CARDS][PAIRING_ROWS][COIN + 1][16]
    Counts payments[MOST_CARDS][MOST_PAYMENTS]  # fewest coins first

cdef struct Seat:
    Counts bag, goods
    Cards cards, developed

# Fields that the phase or the options do not use are zero.
cdef struct Table:
    uint8_t phase, turn, round
    uint8_t trigger  # 1 + the seat that holds the fountain bonus
    uint8_t drawn  # the merchant in hand
    uint8_t gate  # where it went, until the gate is resolved
    uint8_t copied  # the merchant that a craftsman at a gate copies
    uint8_t bonuses  # still to be chosen
    uint8_t side  # 1 + the side bought from this turn
    uint8_t king
    uint8_t influence[MOST_SEATS]
    uint8_t courtyard[MOST_SEATS]
    Counts places[FOUNTAIN + 1]
    Cards sides[SIDES]
    Seat seats[MOST_SEATS]  # last, so that empty seats are left out of the state


cdef inline int dealt_to_side(int kind, int seats) noexcept nogil:
    if kind == SILVER:
        return 2 if seats == 2 else 3
    return 1 if kind == GOLD else 2


cdef inline Counts resources(Counts counts) noexcept nogil:
    """Goods without coins, or the coloured ones among merchants."""
    return <uint32_t>counts


cdef inline Counts caps() noexcept nogil:
    return RESOURCE_CAP * 0x01010101ULL + COIN_CAP * one(COIN)


cdef inline Counts capped(Counts goods) noexcept nogil:
    return goods - lacking(goods, caps())


cdef inline int full(Counts goods) noexcept nogil:
    """How many resources stand at their cap."""
    return popcount(resources(reaching(goods, RESOURCE_CAP)))


cdef inline int coins_needed(Counts cost, Counts goods) noexcept nogil:
    return total(lacking(cost, resources(goods)))


cdef inline void find_shortfalls(const Box* box, Counts goods, Lanes* short_of) noexcept nogil:
    """The coins that are lacking for each card, once every resource is used."""
    cdef Lanes held[8]
    cdef Lanes coins
    cdef int i, colour
    spread(goods, held)
    for i in range(CARD_ROWS):
        coins = lanes_at(&box.costs[COIN][16 * i])
        for colour in range(COLOURS):
            coins = plus(coins, beyond(lanes_at(&box.costs[colour][16 * i]), held[colour]))
        short_of[i] = beyond(coins, held[COIN])


cdef inline Cards cards_within(const Lanes* short_of, int most) noexcept nogil:
    cdef Cards found = 0
    cdef int i
    for i in range(CARD_ROWS):
        found |= <Cards>true_lanes(within(short_of[i], most)) << 16 * i
    return found


cdef inline Cards affordable(const Box* box, Counts goods) noexcept nogil:
    cdef Lanes short_of[CARD_ROWS]
    find_shortfalls(box, goods, short_of)
    return cards_within(short_of, 0)


cdef inline int convertible(Counts goods, int gate) noexcept nogil:
    return min(count(goods, gate), COIN_CAP - count(goods, COIN))


cdef inline int seat_after(const Box* box, int seat) noexcept nogil:
    return seat + 1 if seat + 1 < box.seats else 0


cdef inline Cards market(const Table* table) noexcept nogil:
    return table.sides[0] | table.sides[1] | table.sides[2] | table.sides[3]


cdef inline int room(const Box* box, const Table* table, int seat) noexcept nogil:
    """How many more cards the seat may own."""
    return box.track[table.influence[seat]].limit - popcount(table.seats[seat].cards)


cdef inline Cards on_sale(const Box* box, const Table* table) noexcept nogil:
    """The cards that the mover may buy, given the means."""
    if room(box, table, table.turn) <= 0:
        return 0
    return table.sides[table.side - 1] if table.side else market(table)


cdef inline Cards basic(const Seat* seat) noexcept nogil:
    return seat.cards & ~seat.developed


cdef inline Counts payouts(const Box* box, const Seat* seat, int merchant, int gate) noexcept nogil:
    cdef Cards paying = seat.cards & box.triggered[merchant][gate]
    cdef Counts paid = 0
    cdef int card
    while paying:
        card = lowest_bit(paying)
        paid += box.cards[card].payout << ((seat.developed >> card) & 1)
        paying &= paying - 1
    return paid


cdef inline Counts after_income(
    const Box* box, const Table* table, const Seat* seat, int merchant, int gate
) noexcept nogil:
    """The seat's goods if it now placed the merchant, or a copy of it, at the gate."""
    cdef Counts there = resources(table.places[gate] + one(merchant))
    return capped(seat.goods + one(gate) + there + payouts(box, seat, merchant, gate))


cdef inline int card_points(const Box* box, const Table* table, int seat, int index) noexcept nogil:
    """What the card's basic side scores for the seat as things stand."""
    cdef const Card* card = &box.cards[index]
    cdef const Seat* own = &table.seats[seat]
    cdef int found
    if card.measure == NOTHING:
        return card.points
    if card.measure == OWNED:
        found = popcount((own.cards | bit(index)) & card.counted)
    elif card.measure == BAGGED:
        found = total(own.bag & card.counted)
    elif card.measure == HELD:
        found = total(own.goods & card.counted)
    elif card.measure == INFLUENCE:
        found = table.influence[seat]
    else:
        found = popcount(own.developed)
    return card.points + card.value * (found if card.every == 1 else found // card.every)


cdef inline int score(const Box* box, const Table* table, int seat) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef Cards cards = own.cards
    cdef int points = box.track[table.influence[seat]].points, card
    while cards:
        card = lowest_bit(cards)
        points += card_points(box, table, seat, card) << ((own.developed >> card) & 1)
        cards &= cards - 1
    return points + (count(own.goods, COIN) if table.trigger == seat + 1 else 0)


cdef inline int rank(const Box* box, const Table* table, int seat) noexcept nogil:
    """Orders the seats by score, then influence, then goods."""
    return (
        score(box, table, seat) << 12 | table.influence[seat] << 8 | total(table.seats[seat].goods)
    )
