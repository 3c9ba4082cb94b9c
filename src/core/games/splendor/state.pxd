# Splendor: the components, the packed state, and what can be read off them.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from solver._core.bits cimport Counts, bit, count
from solver._core.rules cimport Step

cdef enum:
    CARDS = 90
    SLOTS = 12
    MARKET = 0xFFF  # a bit for each slot
    HAND = 3
    TOKEN_LIMIT = 10
    NOBLE_POINTS = 3
    MAX_NOBLES = 16
    GOLD = 5  # its byte among tokens
    POINTS = 6  # its byte among bonuses

# A slot or a place in a hand holds a card, or one of these.
cdef enum:
    UNKNOWN_CARD = 90  # plus the level; always with HIDDEN_CARD
    WAITING_SLOT = 126
    NO_CARD = 127
    HIDDEN_CARD = 128  # added to a card that was reserved from a deck

cdef enum Phase:
    ACTING, PAYING, RETURNING, CHOOSING_NOBLE, DRAWING, REVEALING, ENDED

# 128 bytes. Gems are Counts in the order w, u, g, r, k, gold.
cdef struct Table:
    Counts tokens[4]
    Counts bonuses[4]  # with the seat's points in byte POINTS
    Counts bank
    uint64_t unseen[2]  # level 1, then levels 2 and 3; a rival's unknown cards are among them
    uint8_t market[12]  # level 1 first
    uint8_t hands[4][3]  # in the order taken
    uint8_t stock[3]  # cards left in each deck
    uint8_t paid[5]  # gems that gold could still replace, while PAYING
    uint16_t nobles  # places in Box.nobles
    uint8_t turn
    uint8_t phase
    uint8_t passes
    uint8_t gap  # 1 + the slot that waits for a draw, or 0
    uint8_t floor  # returns and extra gold go in rising colour, so each set has one order
    uint8_t spare

# What never changes in a game. Card tables take any slot byte; a non-card costs too much to buy.
cdef struct Box:
    Counts cost[256]
    uint64_t face[256]  # the cost, then a byte each for points, colour and rank
    Counts gain[256]  # the bonus and the points
    uint8_t points[256]
    uint8_t colour[256]
    uint8_t level[256]
    uint8_t rank[256]  # among the 18 cards of its colour; equal ranks have like costs
    uint8_t by_points[CARDS]  # most first
    Counts nobles[MAX_NOBLES]
    uint8_t noble_needs[GOLD][MAX_NOBLES]  # the same, by colour
    Counts spread[32]  # one token for each colour in a set
    uint32_t takes[32]  # the legal takes, by the set of colours in the bank
    uint32_t fitting[4]  # the takes of at most 0, 1, 2 and 3 tokens
    Step actions[64]  # without the card
    int noble_count, seats, target
    bint fewer, cap


cdef inline Counts gems(Counts counts) noexcept nogil:
    return counts & 0xFFFFFFFFFFULL


cdef inline int points(const Table* table, int seat) noexcept nogil:
    return count(table.bonuses[seat], POINTS)


cdef inline Counts wealth(const Table* table, int seat) noexcept nogil:
    return gems(table.tokens[seat] + table.bonuses[seat])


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
    if table.phase == DRAWING:
        return (table.gap - 1) >> 2
    return table.hands[table.turn][first_unknown(table, table.turn)] - HIDDEN_CARD - UNKNOWN_CARD


cdef inline int top_score(const Box* box, const Table* table) noexcept nogil:
    cdef int seat, best = 0
    for seat in range(box.seats):
        best = max(best, points(table, seat))
    return best


cdef inline int buyable(const Table* table, int seat, int place) noexcept nogil:
    return table.market[place] if place < SLOTS else table.hands[seat][place - SLOTS]
