# Splendor's data: `Table` is the packed state, and `Box` holds the constants of one variant.
# Cards 0-39 are level 1, 40-69 level 2 and 70-89 level 3. Levels and seats count from 0.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from solver._core.bits cimport Counts, bit, count, lacking, one, total
from solver._core.rules cimport Step

cdef enum:
    CARDS = 90
    SLOTS = 12
    MARKET = 0xFFF  # a bit for each slot
    HAND = 3
    TOKEN_LIMIT = 10
    TAKE_LIMIT = 3  # gems of different colours in one take
    NOBLE_POINTS = 3
    MAX_NOBLES = 16
    GOLD = 5  # its byte among tokens
    POINTS = 6  # its byte among bonuses

# A market slot or a place in a hand is one byte: a card's number, or one of these codes.
cdef enum:
    UNKNOWN_CARD = 90  # plus the level; always with HIDDEN_CARD
    WAITING_SLOT = 126
    NO_CARD = 127
    HIDDEN_CARD = 128  # added to a card that was reserved from a deck

# A move is an action step, then any steps of the next three phases. Chance acts in the two after.
cdef enum Phase:
    ACTING
    PAYING  # the buyer may spend more gold in place of gems
    RETURNING  # the mover holds too many tokens
    CHOOSING_NOBLE
    DRAWING  # chance refills the waiting slot
    REVEALING  # chance names the mover's unknown reserved card; only within a search
    ENDED

# 128 bytes. Gems are Counts in the order w, u, g, r, k, gold.
cdef struct Table:
    Counts tokens[4]
    Counts bonuses[4]  # with the seat's points in byte POINTS
    Counts bank
    uint64_t unseen[2]  # bit sets of level 1, and of levels 2 and 3; includes unknown cards
    uint8_t market[12]  # level 1 first
    uint8_t hands[4][3]  # in the order taken
    uint8_t deck_sizes[3]  # cards left in each deck
    uint8_t paid[5]  # gems that gold could still replace, while PAYING
    uint16_t nobles  # a bit for each of Box.nobles that is still on the table
    uint8_t turn
    uint8_t phase
    uint8_t passes
    uint8_t waiting  # 1 + the slot that waits for a draw, or 0
    uint8_t min_colour  # returns and extra gold go in rising colour, so none is listed twice
    uint8_t padding

# The card tables are indexed by any slot byte. A code that is no card costs too much to buy.
cdef struct Box:
    Counts cost[256]
    uint64_t face[256]  # the cost, then a byte each for points, colour and rank
    Counts gain[256]  # what buying it adds to Table.bonuses
    uint8_t points[256]
    uint8_t colour[256]
    uint8_t level[256]
    uint8_t rank[256]  # among the 18 cards of its colour, by level, points and shape of cost
    uint8_t by_points[CARDS]  # the cards, from the most points to the fewest
    Counts nobles[MAX_NOBLES]
    uint8_t noble_needs[GOLD][MAX_NOBLES]  # the same, transposed for vector loads
    Counts one_each[32]  # for each bit set of colours, one token of each
    uint32_t takes[32]  # for each bit set of colours in the bank, the action bits of legal takes
    uint32_t takes_up_to[4]  # the action bits of takes of at most 0, 1, 2 and 3 tokens
    Step actions[64]  # the step of each action bit, without its card
    int noble_count, seats, target
    bint fewer, cap  # the house rules


cdef inline Counts gems(Counts counts) noexcept nogil:
    """The five colours, without the bytes of gold and points."""
    return counts & 0xFFFFFFFFFFULL


cdef inline int points(const Table* table, int seat) noexcept nogil:
    return count(table.bonuses[seat], POINTS)


cdef inline Counts wealth(const Table* table, int seat) noexcept nogil:
    """Gems plus bonuses, without gold."""
    return gems(table.tokens[seat] + table.bonuses[seat])


cdef inline Counts least_payment(Counts price, Counts tokens) noexcept nogil:
    """The tokens to pay for a price after bonuses. Gold replaces only the gems that are lacking."""
    cdef Counts missing = lacking(price, tokens)
    return price - missing + total(missing) * one(GOLD)


cdef inline int shortfall(Counts cost, Counts means, int gold) noexcept nogil:
    """The tokens still needed for a card. `means` is the buyer's gems plus bonuses."""
    return max(total(lacking(cost, means)) - gold, 0)


cdef inline bint in_mid_turn(const Table* table) noexcept nogil:
    return PAYING <= table.phase <= CHOOSING_NOBLE


cdef inline bint is_unknown(int card) noexcept nogil:
    return card >= HIDDEN_CARD + UNKNOWN_CARD


cdef inline int hand_size(const Table* table, int seat) noexcept nogil:
    cdef const uint8_t* hand = table.hands[seat]
    return (hand[0] != NO_CARD) + (hand[1] != NO_CARD) + (hand[2] != NO_CARD)


cdef inline int first_unknown(const Table* table, int seat) noexcept nogil:
    """The place of the seat's earliest unknown card, or HAND."""
    cdef int place = 0
    while place < HAND and not is_unknown(table.hands[seat][place]):
        place += 1
    return place


cdef inline void flip_unseen(Table* table, int card) noexcept nogil:
    table.unseen[card >= 40] ^= bit(card - 40 * (card >= 40))


cdef inline bint is_unseen(const Table* table, int card) noexcept nogil:
    return table.unseen[card >= 40] >> (card - 40 * (card >= 40)) & 1


cdef inline uint64_t unseen_cards(const Table* table, int level) noexcept nogil:
    """Bit i is card i of level 1, and card 40 + i of the others."""
    if level == 0:
        return table.unseen[0]
    return table.unseen[1] & (bit(30) - 1 if level == 1 else bit(50) - bit(30))


cdef inline int chance_level(const Table* table) noexcept nogil:
    """The level of the card that chance is about to name."""
    if table.phase == DRAWING:
        return (table.waiting - 1) >> 2
    return table.hands[table.turn][first_unknown(table, table.turn)] - HIDDEN_CARD - UNKNOWN_CARD


cdef inline int top_score(const Box* box, const Table* table) noexcept nogil:
    cdef int seat, best = 0
    for seat in range(box.seats):
        best = max(best, points(table, seat))
    return best


cdef inline int card_at(const Table* table, int seat, int place) noexcept nogil:
    """Places 0 to 11 are the market, and 12 to 14 the seat's hand."""
    return table.market[place] if place < SLOTS else table.hands[seat][place - SLOTS]
