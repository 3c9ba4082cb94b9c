# Splendor's packed state and the rules that act on it.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, at_least, bit, count, covers, lacking, lowest_bit, one, total
)
from solver._core.lanes cimport lanes_at, shortfalls, true_lanes, within
from solver._core.rules cimport Step

cdef enum:
    CARDS = 90
    SLOTS = 12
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

# Step: kind << 12 | slot << 7 | detail. splendor.pyi lists the details.
cdef enum Kind:
    TAKE_STEP, TAKE_TWO_STEP, RESERVE_STEP, BLIND_STEP, BUY_STEP, PASS_STEP
    RETURN_STEP, GOLD_STEP, PAID_STEP, NOBLE_STEP, DRAW_STEP, REVEAL_STEP

# A turn's legal actions are a set of bits, which start with the 25 takes of different gems.
cdef enum:
    FIRST_TWO = 25
    FIRST_BLIND = 30
    FIRST_RESERVE = 33
    FIRST_BUY = 45  # twelve slots, then the hand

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
    Counts spread[32]  # one token for each colour in a set
    uint32_t takes[32]  # the legal takes, by the set of colours in the bank
    uint32_t fitting[4]  # the takes of at most 0, 1, 2 and 3 tokens
    Step actions[64]  # without the card
    int noble_count, seats, target
    bint fewer, cap


cdef inline Step make_step(int kind, int slot, int detail) noexcept nogil:
    return kind << 12 | slot << 7 | detail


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


cdef inline Step chance_step(const Table* table, int level, int index) noexcept nogil:
    return make_step(
        DRAW_STEP if table.phase == DRAWING else REVEAL_STEP, 0, index + 40 * (level > 0)
    )


cdef inline uint64_t legal_actions(const Box* box, const Table* table) noexcept nogil:
    """Empty when the mover must pass."""
    cdef Counts tokens = table.tokens[table.turn], means = wealth(table, table.turn)
    cdef const uint8_t* hand = table.hands[table.turn]
    cdef int gold = count(tokens, GOLD), slot
    cdef Counts costs[16]
    cdef uint64_t buys, reserves
    cdef uint64_t actions = (
        box.takes[at_least(table.bank, 1) & 31] | (at_least(table.bank, 4) & 31) << FIRST_TWO
    )
    if box.cap:
        actions &= box.fitting[min(TOKEN_LIMIT - total(tokens), 3)]
    for slot in range(SLOTS):
        costs[slot] = box.cost[table.market[slot]]
    for slot in range(HAND):
        costs[SLOTS + slot] = box.cost[hand[slot]]
    costs[SLOTS + HAND] = box.cost[NO_CARD]
    buys = true_lanes(within(shortfalls(costs, means), gold))
    reserves = (true_lanes(within(lanes_at(table.market), CARDS - 1)) & (1 << SLOTS) - 1) << 3
    for slot in range(3):
        reserves |= (table.stock[slot] > 0) << slot
    reserves &= -<uint64_t>(hand[HAND - 1] == NO_CARD)
    return actions | reserves << FIRST_BLIND | buys << FIRST_BUY


cdef inline Step action_step(const Box* box, const Table* table, int action) noexcept nogil:
    cdef Step step = box.actions[action]
    cdef int slot = step >> 7 & 31
    if action < FIRST_RESERVE:
        return step
    if slot < SLOTS:
        return step | table.market[slot]
    return step | table.hands[table.turn][slot - SLOTS] & 127


cdef inline int visitors(const Box* box, const Table* table) noexcept nogil:
    cdef int found = 0, noble, nobles = table.nobles
    while nobles:
        noble = lowest_bit(nobles)
        nobles &= nobles - 1
        found |= covers(table.bonuses[table.turn], box.nobles[noble]) << noble
    return found


cdef inline int legal_choices(const Box* box, const Table* table) noexcept nogil:
    """After the action: one bit for each colour, or noble, that may come next."""
    cdef Counts tokens = table.tokens[table.turn]
    cdef int found = 0, colour, excess
    if table.phase == CHOOSING_NOBLE:
        return visitors(box, table)
    if table.phase == PAYING:
        found = 1 << GOLD  # stands for PAID
        for colour in range(GOLD):
            found |= (table.paid[colour] > 0) << colour
    else:
        excess = total(tokens) - TOKEN_LIMIT
        for colour in range(GOLD + 1):
            found |= (total(tokens >> 8 * colour) >= excess) << colour
        found &= at_least(tokens, 1)
    return found >> table.floor << table.floor


cdef inline Step choice_step(const Table* table, int choice) noexcept nogil:
    if table.phase == RETURNING:
        return make_step(RETURN_STEP, 0, choice)
    if table.phase == CHOOSING_NOBLE:
        return make_step(NOBLE_STEP, 0, choice)
    return make_step(PAID_STEP, 0, 0) if choice == GOLD else make_step(GOLD_STEP, 0, choice)


cdef inline int top_score(const Box* box, const Table* table) noexcept nogil:
    cdef int seat, best = 0
    for seat in range(box.seats):
        best = max(best, points(table, seat))
    return best


cdef inline void await_mover(Table* table) noexcept nogil:
    cdef const uint8_t* hand = table.hands[table.turn]
    if table.gap:
        table.phase = DRAWING
    elif is_unknown(hand[0]) | is_unknown(hand[1]) | is_unknown(hand[2]):
        table.phase = REVEALING
    else:
        table.phase = ACTING


cdef inline void begin_turn(const Box* box, Table* table) noexcept nogil:
    if table.passes >= box.seats or table.turn == 0 and top_score(box, table) >= box.target:
        table.phase = ENDED
    else:
        await_mover(table)


cdef inline void end_turn(const Box* box, Table* table, int noble) noexcept nogil:
    """`noble` is a set of at most one."""
    table.nobles ^= noble
    table.bonuses[table.turn] += (noble != 0) * NOBLE_POINTS * one(POINTS)
    table.turn = table.turn + 1 if table.turn + 1 < box.seats else 0
    begin_turn(box, table)


cdef inline void receive_noble(const Box* box, Table* table) noexcept nogil:
    cdef int nobles = visitors(box, table)
    table.floor = 0
    if nobles & (nobles - 1):
        table.phase = CHOOSING_NOBLE
    else:
        end_turn(box, table, nobles)


cdef inline void take(Table* table, Counts tokens) noexcept nogil:
    table.bank -= tokens
    table.tokens[table.turn] += tokens


cdef inline void give(Table* table, Counts tokens) noexcept nogil:
    table.bank += tokens
    table.tokens[table.turn] -= tokens


cdef inline void vacate(Table* table, int slot) noexcept nogil:
    cdef bint stocked = table.stock[slot >> 2] > 0
    table.market[slot] = WAITING_SLOT if stocked else NO_CARD
    table.gap = slot + 1 if stocked else 0


cdef inline void reserve(const Box* box, Table* table, int card) noexcept nogil:
    table.hands[table.turn][hand_size(table, table.turn)] = card
    if count(table.bank, GOLD) and not (box.cap and total(table.tokens[table.turn]) == TOKEN_LIMIT):
        take(table, one(GOLD))


cdef inline bint buy(const Box* box, Table* table, int slot, int card) noexcept nogil:
    """Spends as little gold as it can. True if more gold could replace a gem."""
    cdef uint8_t* hand = table.hands[table.turn]
    cdef Counts price = lacking(box.cost[card], table.bonuses[table.turn])
    cdef Counts missing = lacking(price, table.tokens[table.turn])
    cdef int i
    price -= missing
    give(table, price + total(missing) * one(GOLD))
    table.bonuses[table.turn] += box.gain[card]
    if slot < SLOTS:
        vacate(table, slot)
    else:
        hand[0] = hand[1] if slot == SLOTS else hand[0]
        hand[1] = hand[2] if slot <= SLOTS + 1 else hand[1]
        hand[2] = NO_CARD
    if price == 0 or count(table.tokens[table.turn], GOLD) == 0:
        return False
    for i in range(GOLD):
        table.paid[i] = count(price, i)
    return True


cdef inline void play_step(const Box* box, Table* table, Step step) noexcept nogil:
    cdef int kind = step >> 12, slot = step >> 7 & 31, detail = step & 127, i
    if kind <= PASS_STEP:
        table.passes = table.passes + 1 if kind == PASS_STEP else 0

    if kind == TAKE_STEP:
        take(table, box.spread[detail])
    elif kind == TAKE_TWO_STEP:
        take(table, 2 * one(detail))
    elif kind == RESERVE_STEP:
        reserve(box, table, detail)
        vacate(table, slot)
    elif kind == BLIND_STEP:
        # The card stays unknown until its owner's next turn, when it can first matter.
        reserve(box, table, HIDDEN_CARD + UNKNOWN_CARD + detail)
        table.stock[detail] -= 1
    elif kind == BUY_STEP:
        if buy(box, table, slot, detail):
            table.phase = PAYING
            return
    elif kind == RETURN_STEP:
        give(table, one(detail))
        table.floor = detail
    elif kind == GOLD_STEP or kind == PAID_STEP:
        if kind == GOLD_STEP:
            take(table, one(detail))
            give(table, one(GOLD))
            table.paid[detail] -= 1
            table.floor = detail
            if count(table.tokens[table.turn], GOLD):
                return
        for i in range(GOLD):
            table.paid[i] = 0
    elif kind == NOBLE_STEP:
        end_turn(box, table, 1 << detail)
        return
    elif kind == DRAW_STEP or kind == REVEAL_STEP:
        if kind == DRAW_STEP:
            table.market[table.gap - 1] = detail
            table.stock[(table.gap - 1) >> 2] -= 1
            table.gap = 0
        else:
            table.hands[table.turn][first_unknown(table, table.turn)] = HIDDEN_CARD + detail
        flip_unseen(table, detail)
        await_mover(table)
        return

    if total(table.tokens[table.turn]) > TOKEN_LIMIT:
        table.phase = RETURNING
    else:
        receive_noble(box, table)
