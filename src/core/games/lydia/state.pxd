# Lions of Lydia: the components (Box), the packed state (Board), and queries on the two.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, bit, count, lacking, lowest_bit, one, popcount, reaching, total
)
from solver._core.lanes cimport Lanes, beyond, lanes_at, plus, spread, true_lanes, within

# Merchants and goods are Counts, with one byte for each type:
#   byte        0    1     2      3       4       5
#   merchants   red  blue  green  yellow  Lydian  craftsman
#   goods       red  blue  green  yellow  coin
# The four coloured goods are the resources. A gate has the number of its colour, and the fountain
# is place 4.
cdef enum:
    COLOURS = 4
    LYDIAN = 4
    CRAFTSMAN = 5
    MERCHANT_TYPES = 6
    COIN = 4
    FOUNTAIN = 4
    SIDES = 4  # of the market
    BAG_SIZE = 4
    RESOURCE_CAP = 6
    COIN_CAP = 12
    MOST_SEATS = 4
    MOST_CARDS = 64
    CARD_ROWS = 4  # vectors of 16 lanes, with a lane for each card
    INCOME_ROWS = 2  # vectors of 16 lanes, with a lane for each pair of a merchant and a gate
    MOST_PAYMENTS = 64  # ways to pay for one card
    MOST_TRACK = 16  # steps of the influence track

ctypedef uint64_t Cards  # a set, with one bit for each card

cdef enum Kind:
    START, SILVER, GOLD, PURPLE, KINDS

# What a purple card counts: cards owned, merchants in the bag, goods held, steps of influence, or
# cards developed.
cdef enum Measure:
    NOTHING, OWNED, IN_BAG, HELD, INFLUENCE, DEVELOPED, MEASURES

cdef enum Option:
    CROESUS, COURTYARDS, GUILD, PAIRS_FIRST, OPTIONS

# In the order that they come in a turn, so that ranges of phases can be compared.
cdef enum Phase:
    DRAWING, SWAPPING, PLACING, TRIBUTE, MOVING_KING, BONUS, CONVERTING, SHOPPING, TAKING, ENDED

# A card's basic side. Developing the card doubles its payout and its points.
cdef struct Card:
    Counts cost, payout
    uint64_t counted  # a mask over the cards, the bag or the goods, whichever `measure` names
    int measure, value, every  # it scores `value` points for each `every` things counted
    int points
    int colour, design  # a network cannot tell apart two cards that share both
    int payment_count

cdef struct Stage:  # one step of the influence track
    int limit  # of cards owned
    int coins, lydians  # gained on arrival
    int points
    int design  # a network cannot tell apart two steps that share it

# Everything that stays the same throughout a game: the seat count, options and components.
cdef struct Box:
    int seats
    int target  # developed cards that trigger the end
    int top  # the last step of the track
    bint options[OPTIONS]
    bint any_set  # designs mean the same in every set, so one network can play them all
    Cards of_kind[KINDS]
    Cards of_measure[MEASURES]
    Cards paying  # the cards that have a payout
    Cards triggered[CRAFTSMAN][COLOURS]  # the cards that pay for this merchant at this gate
    Stage track[MOST_TRACK]
    Card cards[MOST_CARDS]
    # The costs again, by good and then by card, so that SIMD can compare sixteen cards at a time.
    uint8_t costs[COIN + 1][MOST_CARDS]
    # Income tables for income.pxd, by row, good and lane. They hold what the placed merchant and
    # the gate themselves yield, and what the basic side of each card adds.
    uint8_t base_income[INCOME_ROWS][COIN + 1][16]
    uint8_t card_income[MOST_CARDS][INCOME_ROWS][COIN + 1][16]
    Counts payments[MOST_CARDS][MOST_PAYMENTS]  # fewest coins first

cdef struct Seat:
    Counts bag, goods
    Cards cards, developed

# Fields that the phase or the options do not use are zero, so equal positions have equal bytes.
cdef struct Board:
    uint8_t phase, turn, round
    uint8_t trigger  # 1 + the seat that triggered the end, and so scores its coins
    uint8_t drawn  # the merchant in hand
    uint8_t gate  # where that merchant was placed, until the gate is resolved
    uint8_t copied  # the merchant that a craftsman at a gate copies
    uint8_t bonuses  # earned, and still to be chosen
    uint8_t side  # 1 + the side bought from this turn
    uint8_t king  # his gate
    uint8_t influence[MOST_SEATS]
    uint8_t courtyard[MOST_SEATS]
    Counts places[FOUNTAIN + 1]  # the merchants at each gate, then at the fountain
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


cdef inline int resources_at_cap(Counts goods) noexcept nogil:
    return popcount(resources(reaching(goods, RESOURCE_CAP)))


cdef inline int coins_needed(Counts cost, Counts goods) noexcept nogil:
    """The fewest coins that pay the cost, once the resources in `goods` are used."""
    return total(lacking(cost, resources(goods)))


cdef inline void find_shortfalls(const Box* box, Counts goods, Lanes* shortfalls) noexcept nogil:
    """For each card, the goods that are still lacking once resources and coins are used."""
    cdef Lanes held[8]
    cdef Lanes coins
    cdef int i, colour
    spread(goods, held)
    for i in range(CARD_ROWS):
        coins = lanes_at(&box.costs[COIN][16 * i])
        for colour in range(COLOURS):
            coins = plus(coins, beyond(lanes_at(&box.costs[colour][16 * i]), held[colour]))
        shortfalls[i] = beyond(coins, held[COIN])


cdef inline Cards cards_within(const Lanes* shortfalls, int most) noexcept nogil:
    """The cards whose shortfall is `most` or less."""
    cdef Cards cards = 0
    cdef int i
    for i in range(CARD_ROWS):
        cards |= <Cards>true_lanes(within(shortfalls[i], most)) << 16 * i
    return cards


cdef inline Cards affordable(const Box* box, Counts goods) noexcept nogil:
    cdef Lanes shortfalls[CARD_ROWS]
    find_shortfalls(box, goods, shortfalls)
    return cards_within(shortfalls, 0)


cdef inline int convertible(Counts goods, int gate) noexcept nogil:
    """The most resources that a Lydian at the gate could turn into coins."""
    return min(count(goods, gate), COIN_CAP - count(goods, COIN))


cdef inline int seat_after(const Box* box, int seat) noexcept nogil:
    return seat + 1 if seat + 1 < box.seats else 0


cdef inline Cards market(const Board* board) noexcept nogil:
    return board.sides[0] | board.sides[1] | board.sides[2] | board.sides[3]


cdef inline int card_room(const Box* box, const Board* board, int seat) noexcept nogil:
    """How many more cards the seat may own."""
    return box.track[board.influence[seat]].limit - popcount(board.seats[seat].cards)


cdef inline Cards on_sale(const Box* box, const Board* board) noexcept nogil:
    """The cards that the mover may buy, if it can pay for them."""
    if card_room(box, board, board.turn) <= 0:
        return 0
    return board.sides[board.side - 1] if board.side else market(board)


cdef inline Cards undeveloped(const Seat* seat) noexcept nogil:
    return seat.cards & ~seat.developed


cdef inline Counts payouts(const Box* box, const Seat* seat, int merchant, int gate) noexcept nogil:
    """What the seat's cards pay when it places the merchant at the gate."""
    cdef Cards paying = seat.cards & box.triggered[merchant][gate]
    cdef Counts paid = 0
    cdef int card
    while paying:
        card = lowest_bit(paying)
        paid += box.cards[card].payout << ((seat.developed >> card) & 1)
        paying &= paying - 1
    return paid


cdef inline Counts after_income(
    const Box* box, const Board* board, const Seat* seat, int merchant, int gate
) noexcept nogil:
    """The seat's goods if it now placed the merchant, or a copy of it, at the gate."""
    cdef Counts there = resources(board.places[gate] + one(merchant))
    return capped(seat.goods + one(gate) + there + payouts(box, seat, merchant, gate))


cdef inline int card_points(const Box* box, const Board* board, int seat, int index) noexcept nogil:
    """What the card's basic side scores for the seat as things stand."""
    cdef const Card* card = &box.cards[index]
    cdef const Seat* player = &board.seats[seat]
    cdef int things
    if card.measure == NOTHING:
        return card.points
    if card.measure == OWNED:
        things = popcount((player.cards | bit(index)) & card.counted)
    elif card.measure == IN_BAG:
        things = total(player.bag & card.counted)
    elif card.measure == HELD:
        things = total(player.goods & card.counted)
    elif card.measure == INFLUENCE:
        things = board.influence[seat]
    else:
        things = popcount(player.developed)
    return card.points + card.value * (things if card.every == 1 else things // card.every)


cdef inline int score(const Box* box, const Board* board, int seat) noexcept nogil:
    cdef const Seat* player = &board.seats[seat]
    cdef Cards cards = player.cards
    cdef int points = box.track[board.influence[seat]].points, card
    while cards:
        card = lowest_bit(cards)
        points += card_points(box, board, seat, card) << ((player.developed >> card) & 1)
        cards &= cards - 1
    return points + (count(player.goods, COIN) if board.trigger == seat + 1 else 0)


cdef inline bint holds_merchant(const Board* board) noexcept nogil:
    """Whether the mover has drawn a merchant and not yet placed it."""
    return board.phase == SWAPPING or board.phase == PLACING


cdef inline bint resolves_gate(const Board* board) noexcept nogil:
    """Whether the mover has a choice left to make at `board.gate`."""
    return TRIBUTE <= board.phase <= CONVERTING


cdef inline bint craftsman_at_gate(const Board* board) noexcept nogil:
    cdef Counts at_gates = board.places[0] | board.places[1] | board.places[2] | board.places[3]
    return count(at_gates, CRAFTSMAN) != 0


cdef inline int rank(const Box* box, const Board* board, int seat) noexcept nogil:
    """Orders the seats by score, then influence, then goods."""
    return (
        score(box, board, seat) << 12 | board.influence[seat] << 8 | total(board.seats[seat].goods)
    )
