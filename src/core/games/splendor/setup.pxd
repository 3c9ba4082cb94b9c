# Splendor: building a variant's tables and a position from plain Python data, and dealing.
from libc.string cimport memset

from solver._core.bits cimport Counts, bit, count, covers, one, popcount, total
from solver._core.games.dealer cimport Dealer, pick
from solver._core.games.splendor.moves cimport (
    BLIND_STEP, BUY_STEP, FIRST_TWO, RESERVE_STEP, TAKE_STEP, TAKE_TWO_STEP, chance_step, make_step,
    play_step
)
from solver._core.games.splendor.state cimport (
    CARDS, DRAWING, GOLD, HAND, HIDDEN_CARD, NO_CARD, POINTS, SLOTS, TAKE_LIMIT, TOKEN_LIMIT,
    UNKNOWN_CARD, Box, Table, flip_unseen, is_unseen, unseen_cards
)

cdef enum:
    POINTS_LIMIT = 119  # with a turn's gain, a byte of Counts still stays below 128
    NOBLES_PILE = 3  # for the dealer; piles 0 to 2 are the decks


cdef inline Counts pack_counts(counts) except? 0:
    """From a count for each colour, gold last."""
    cdef Counts packed = 0
    cdef int colour, amount
    for colour in range(GOLD + 1):
        amount = counts[colour]
        if not 0 <= amount < 128:
            raise ValueError("a count of gems must be from 0 to 127")
        packed += amount * one(colour)
    return packed


cdef inline tuple unpack_counts(Counts packed):
    return (
        count(packed, 0), count(packed, 1), count(packed, 2), count(packed, 3), count(packed, 4),
        count(packed, GOLD),
    )


cdef inline Counts full_bank(int seats) noexcept nogil:
    return (7 if seats == 4 else seats + 2) * 0x0101010101ULL + 5 * one(GOLD)


cdef inline void clear_table(const Box* box, Table* table) noexcept nogil:
    memset(table, 0, sizeof(Table))
    memset(table.hands, NO_CARD, 4 * HAND)
    table.bank = full_bank(box.seats)
    table.unseen[0], table.unseen[1] = bit(40) - 1, bit(50) - 1


cdef inline Counts checked_gems(counts, Counts most) except? 0:
    cdef Counts packed = pack_counts(counts)
    if not covers(most, packed):
        raise ValueError("more gems than the box holds")
    return packed


cdef inline int mark_seen(Table* table, int card) except -1:
    if not (0 <= card < CARDS and is_unseen(table, card)):
        raise ValueError("a card is in two places, or is no card")
    flip_unseen(table, card)
    return 0


cdef inline int pack_player(Table* table, int seat, player) except -1:
    cdef int place, card
    tokens, bonuses, score, reserved = player
    table.tokens[seat] = checked_gems(tokens, table.bank)
    table.bank -= table.tokens[seat]
    if total(table.tokens[seat]) > TOKEN_LIMIT or len(reserved) > HAND:
        raise ValueError("a hand holds too much")
    if not 0 <= score <= POINTS_LIMIT:
        raise ValueError(f"points go up to {POINTS_LIMIT}")
    table.bonuses[seat] = checked_gems(bonuses, 18 * 0x0101010101ULL) + <Counts>score * one(POINTS)
    for place in range(len(reserved)):
        card = reserved[place]
        if not HIDDEN_CARD + UNKNOWN_CARD <= card < HIDDEN_CARD + UNKNOWN_CARD + 3:
            mark_seen(table, card - HIDDEN_CARD if card >= HIDDEN_CARD else card)
        table.hands[seat][place] = card
    return 0


cdef inline int count_deck(const Box* box, Table* table, int level) except -1:
    """Sets a deck's size: its unseen cards, less those that players hold unknown."""
    cdef int size = popcount(unseen_cards(table, level)), seat, i
    for seat in range(box.seats):
        for i in range(HAND):
            size -= table.hands[seat][i] == HIDDEN_CARD + UNKNOWN_CARD + level
    if size < 0:
        raise ValueError("more unknown cards than unseen ones")
    for i in range(4 * level, 4 * level + 4):
        if table.market[i] == NO_CARD:
            size = 0
    if size == 0 and (table.waiting + 3) >> 2 == level + 1:
        raise ValueError("a slot waits for a draw from an empty deck")
    table.deck_sizes[level] = size
    return 0


cdef inline int fill_card_tables(Box* box, cards) except -1:
    """Fills the card tables. Each card is (level, bonus colour, points, cost)."""
    cdef int card, code, i
    cdef Counts cost
    if [face[0] for face in cards] != [0] * 40 + [1] * 30 + [2] * 20:
        raise ValueError("the decks hold 40, 30 and 20 cards, in that order")
    for code in range(256):
        box.cost[code] = box.face[code] = 40 * 0x0101010101ULL
    for code in range(3):
        box.level[HIDDEN_CARD + UNKNOWN_CARD + code] = code
    shapes = [sorted(face[3]) for face in cards]
    ranks = [0] * GOLD
    order = sorted([(cards[card][0], cards[card][2], shapes[card], card) for card in range(CARDS)])
    for level, worth, _, card in order:
        colour, cost = cards[card][1], checked_gems(cards[card][3], 7 * 0x0101010101ULL)
        if not (0 <= colour < GOLD and 0 <= worth <= 5 and ranks[colour] < 18):
            raise ValueError("no such card")
        for code in (card, HIDDEN_CARD + card):
            box.cost[code], box.gain[code] = cost, one(colour) + <Counts>worth * one(POINTS)
            box.points[code], box.colour[code] = worth, colour
            box.level[code], box.rank[code] = level, ranks[colour]
            box.face[code] = cost + (worth + (colour << 8) + (ranks[colour] << 16) << 40)
        ranks[colour] += 1
    for i, (_, card) in enumerate(sorted([(-cards[card][2], card) for card in range(CARDS)])):
        box.by_points[i] = card
    return 0


cdef inline void number_actions(Box* box) noexcept nogil:
    """Gives each action its bit in the order of legal_actions(), and fills the tables of takes."""
    cdef int n = 0, colours, size, bank, i
    for colours in range(1, 32):
        size = popcount(colours)
        for i in range(GOLD):
            box.one_each[colours] += (colours >> i & 1) * one(i)
        if size > TAKE_LIMIT:
            continue
        for bank in range(32):
            if colours & bank == colours and (box.fewer or size == min(popcount(bank), TAKE_LIMIT)):
                box.takes[bank] |= 1 << n
        for i in range(size, 4):
            box.takes_up_to[i] |= 1 << n
        box.actions[n] = make_step(TAKE_STEP, 0, colours)
        n += 1
    for i in range(2, 4):
        box.takes_up_to[i] |= 31 << FIRST_TWO
    for i in range(GOLD):
        box.actions[n + i] = make_step(TAKE_TWO_STEP, 0, i)
    for i in range(3):
        box.actions[n + GOLD + i] = make_step(BLIND_STEP, 0, i)
    for i in range(SLOTS):
        box.actions[n + GOLD + 3 + i] = make_step(RESERVE_STEP, i, 0)
    for i in range(SLOTS + HAND):
        box.actions[n + GOLD + 3 + SLOTS + i] = make_step(BUY_STEP, i, 0)


cdef inline int set_up(const Box* box, Table* table, Dealer dealer) except -1 nogil:
    cdef int slot, level, index, left
    clear_table(box, table)
    table.deck_sizes[0], table.deck_sizes[1], table.deck_sizes[2] = 40, 30, 20
    for slot in range(SLOTS):
        table.waiting, table.phase, level = slot + 1, DRAWING, slot >> 2
        index = pick(dealer, level, unseen_cards(table, level), 40 * (level > 0))
        play_step(box, table, chance_step(table, level, index))
    for _ in range(min(box.seats + 1, box.noble_count)):
        left = (1 << box.noble_count) - 1 - table.nobles
        table.nobles |= 1 << pick(dealer, NOBLES_PILE, left, 0)
    return 0
