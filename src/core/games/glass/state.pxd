# City of Glass: the components, the packed state, and what can be read off them.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, Rng, bit, highest_bit, lacking, lowest_bit, nth_bit, popcount, random_below
)
from solver._core.rules cimport CHANCE, MAX_SEATS, OVER

cdef enum:
    MAX_KINDS = 6  # materials in a component set, and also kinds of experience
    MAX_HELD = 99  # that a seat holds of one material or kind of experience; any more is lost
    WORKERS = 3
    DICE = 3
    MAX_DIE_FACES = 20
    MAX_CARDS = 120  # in a deck
    SOLO_TURNS = 12
    BRIBE_PER_FAME = 2  # materials
    # Contract slots are numbered from 0 and noble slots from 24, so one mask covers both rows.
    CONTRACT_SLOTS = 21
    CONTRACT_ROW = 0x1FFFFF
    FIRST_NOBLE = 24
    NOBLE_ROW = 0x7F000000

cdef enum Phase:
    BIDDING  # place the free workers; with none free, move one or stay
    ROLLING
    CHOOSING  # take the dice, or give one up
    ACTING  # complete a contract, befriend or bribe a noble, or pass
    PAYING  # a bribe. The noble has left already, and its slot is refilled once all is paid
    ENDED

# A set of cards, one bit each. Identical cards are copies of one "design" and have adjacent bits.
# A pile always holds the lowest bits of a design, so that equal piles are equal bytes.
cdef struct Pile:
    uint64_t low, high

cdef struct Seat:
    Counts materials
    Counts experience
    uint32_t bids  # a bit for each slot that has a worker of this seat; the other workers are free
    int fame

# The packed state: everything that changes during a game.
cdef struct Table:
    Pile contracts, nobles, bribed  # the two decks, and the discard pile of bribed nobles
    uint8_t slots[32]  # a contract's face (2 * design + side) or a noble's design; 0 if empty
    uint32_t shown, waiting  # a bit for each slot that has a card, or that waits for a draw
    uint16_t dice  # two bits a material, as in a ROLL step; 0 unless CHOOSING
    uint8_t phase
    uint8_t in_hand  # the number of dice in play, while ROLLING or CHOOSING
    uint8_t owed  # materials still to pay, while PAYING
    uint8_t turn  # the seat whose turn it is
    uint8_t round  # from 0; only a solo game counts them
    uint8_t padding
    Seat seats[MAX_SEATS]

cdef struct Deck:
    int designs  # the number of distinct cards
    Pile whole  # every card
    Pile copies[MAX_CARDS]  # the cards of each design
    uint8_t sides[MAX_CARDS]  # the number of faces of each design
    uint8_t design[MAX_CARDS]  # the design of each card

# What never changes during a game: the contents of the game's box, and the options chosen.
cdef struct Box:
    int seats, target  # the target is the Fame that wins
    bint spend  # whether a noble uses up the experience that it asks for
    int materials, kinds, die_faces  # how many of each; `kinds` are those of experience
    uint8_t die[MAX_DIE_FACES]  # the material on each face
    Deck contracts, nobles
    Counts cost[2 * MAX_CARDS]  # by contract face, the materials that it costs
    Counts gain[2 * MAX_CARDS]  # and the experience that it gives
    Counts need[MAX_CARDS]  # by noble, the experience that it asks for
    uint8_t fame[MAX_CARDS]
    int max_fame, min_need, max_gain  # over all cards
    int mean_need  # experience asked per point of Fame, over all nobles
    int mean_cost  # materials per point of experience, over all contracts
    bint any_set  # whether the features are those of a network that plays any component set
    # Each material's index in feature blocks: its own number, or with `any_set` a bucket of its
    # probability on a die, which means the same in every set.
    uint8_t feature_index[MAX_KINDS]
    uint8_t roll_time[MAX_KINDS]  # the mean time to roll one of each material, in quarter turns


cdef inline int total_held(Counts holding) noexcept nogil:
    """Like total(), but for a seat's holdings, whose sum may exceed 255."""
    cdef uint64_t pairs = (holding + (holding >> 8)) & 0x00FF00FF00FF00FFULL
    return (pairs * 0x0001000100010001ULL) >> 48


cdef inline Counts add_capped(Counts holding, Counts more) noexcept nogil:
    """The sum, with each count limited to MAX_HELD."""
    holding += more
    return holding - lacking(holding, MAX_HELD * 0x0101010101010101ULL)


cdef inline Counts dice_counts(uint64_t dice) noexcept nogil:
    """Widens a roll from two bits a material to one byte a material."""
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


cdef inline Counts materials_with_dice(const Table* table, int seat) noexcept nogil:
    """The seat's materials, plus any dice that it is deciding on, since it usually takes them."""
    if table.phase == CHOOSING and seat == table.turn:
        return add_capped(table.seats[seat].materials, dice_counts(table.dice))
    return table.seats[seat].materials


cdef inline Counts max_costs(const Box* box, const Table* table, uint32_t slots) noexcept nogil:
    """For each material, the most that any one contract in the slots costs."""
    cdef Counts most = 0
    while slots:
        most += lacking(box.cost[table.slots[lowest_bit(slots)]], most)
        slots &= slots - 1
    return most
