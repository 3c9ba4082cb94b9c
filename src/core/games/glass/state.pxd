# City of Glass: the components, the packed state, and what can be read off them.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, Rng, bit, highest_bit, lacking, lowest_bit, nth_bit, popcount, random_below
)
from solver._core.rules cimport CHANCE, MAX_SEATS, OVER

cdef enum:
    SORTS = 6  # materials at most, and kinds of experience at most
    HOLDING = 99  # of each; more is lost
    WORKERS = 3
    DICE = 3
    DIE_FACES = 20
    CARDS = 120  # in a deck
    CLOCK = 12  # turns in a solo game
    # Slots are numbered together, so that one mask covers both rows.
    CONTRACT_SLOTS = 21
    CONTRACT_ROW = 0x1FFFFF
    FIRST_NOBLE = 24
    NOBLE_ROW = 0x7F000000

cdef enum Phase:
    BIDDING  # place the free workers; with none free, move one or stay
    ROLLING
    CHOOSING  # take the dice, or give one up
    ACTING
    PAYING  # a bribe. Its noble has left already, and the slot is filled after the last piece
    ENDED

# One bit a card. Copies of a design are neighbours, and a pile always holds the lowest of them,
# so that equal piles are equal bytes.
cdef struct Pile:
    uint64_t low, high

cdef struct Seat:
    Counts materials
    Counts experience
    uint32_t bids  # slots; the other workers are free
    int fame

cdef struct Table:
    Pile contracts, nobles, bribed
    uint8_t slots[32]  # a contract's face (2 * design + side) or a noble's design; else 0
    uint32_t shown, waiting  # slots with a card, and slots that are owed one
    uint16_t dice  # as in a ROLL step, while CHOOSING
    uint8_t phase
    uint8_t in_hand  # dice, while ROLLING or CHOOSING
    uint8_t owed  # while PAYING
    uint8_t turn
    uint8_t round  # from 0; only a solo game counts them
    uint8_t unused
    Seat seats[MAX_SEATS]

cdef struct Deck:
    int designs
    Pile whole
    Pile copies[CARDS]  # by design
    uint8_t sides[CARDS]  # by design
    uint8_t design[CARDS]  # by card

# What never changes in a game.
cdef struct Box:
    int seats, target
    bint spend
    int materials, kinds, die_faces
    uint8_t die[DIE_FACES]
    Deck contracts, nobles
    Counts cost[2 * CARDS]
    Counts gain[2 * CARDS]
    Counts need[CARDS]
    uint8_t fame[CARDS]
    int most_fame, least_need, most_gain  # over all cards
    int usual_need  # experience for each Fame, over all nobles
    int usual_cost  # materials for each experience, over all contracts
    bint general  # a material's look is how often it is rolled, so one network can play any set
    uint8_t looks[SORTS]  # by material
    uint8_t rolls_for[SORTS]  # quarters of a turn that it takes to roll one


cdef inline int amount(Counts holding) noexcept nogil:
    """Like total(), for holdings, whose sum may pass 255."""
    cdef uint64_t pairs = (holding + (holding >> 8)) & 0x00FF00FF00FF00FFULL
    return (pairs * 0x0001000100010001ULL) >> 48


cdef inline Counts gained(Counts holding, Counts more) noexcept nogil:
    holding += more
    return holding - lacking(holding, HOLDING * 0x0101010101010101ULL)


cdef inline Counts rolled(uint64_t dice) noexcept nogil:
    """Spreads a roll's two bits a material to a byte each."""
    dice = (dice | dice << 24) & 0x000000FF000000FFULL
    dice = (dice | dice << 12) & 0x000F000F000F000FULL
    return (dice | dice << 6) & 0x0303030303030303ULL


cdef inline int pile_size(const Pile* pile) noexcept nogil:
    return popcount(pile.low) + popcount(pile.high)


cdef inline int copies_in(const Pile* pile, const Pile* copies) noexcept nogil:
    return popcount(pile.low & copies.low) + popcount(pile.high & copies.high)


cdef inline void remove_copy(Pile* pile, const Pile* copies) noexcept nogil:
    if pile.high & copies.high:
        pile.high ^= bit(highest_bit(pile.high & copies.high))
    elif pile.low & copies.low:
        pile.low ^= bit(highest_bit(pile.low & copies.low))


cdef inline void add_copy(Pile* pile, const Pile* copies) noexcept nogil:
    if copies.low & ~pile.low:
        pile.low |= bit(lowest_bit(copies.low & ~pile.low))
    elif copies.high & ~pile.high:
        pile.high |= bit(lowest_bit(copies.high & ~pile.high))


cdef inline int random_design(const Pile* pile, const Deck* deck, Rng* rng) noexcept nogil:
    cdef int low = popcount(pile.low), n = random_below(rng, pile_size(pile))
    return deck.design[nth_bit(pile.low, n) if n < low else 64 + nth_bit(pile.high, n - low)]


cdef inline int actor_of(const Table* table) noexcept nogil:
    if table.phase == ENDED:
        return OVER
    if table.phase == ROLLING or (table.waiting and table.phase != PAYING):
        return CHANCE
    return table.turn


cdef inline uint32_t rival_bids(const Box* box, const Table* table, int seat) noexcept nogil:
    cdef uint32_t bids = 0
    cdef int other
    for other in range(box.seats):
        if other != seat:
            bids |= table.seats[other].bids
    return bids


cdef inline Counts materials_of(const Table* table, int seat) noexcept nogil:
    """Counts the dice on show as taken, which they usually are."""
    if table.phase == CHOOSING and seat == table.turn:
        return gained(table.seats[seat].materials, rolled(table.dice))
    return table.seats[seat].materials


cdef inline Counts committed_to(const Box* box, const Table* table, uint32_t slots) noexcept nogil:
    cdef Counts most = 0
    while slots:
        most += lacking(box.cost[table.slots[lowest_bit(slots)]], most)
        slots &= slots - 1
    return most
