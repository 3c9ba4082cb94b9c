# Splendor: the legal steps of a turn, and what each one does.
from libc.stdint cimport uint8_t, uint64_t

from solver._core.bits cimport Counts, at_least, count, covers, lacking, lowest_bit, one, total
from solver._core.games.splendor.state cimport (
    ACTING, CARDS, CHOOSING_NOBLE, DRAWING, ENDED, GOLD, HAND, HIDDEN_CARD, MARKET, NOBLE_POINTS,
    NO_CARD, PAYING, POINTS, RETURNING, REVEALING, SLOTS, TOKEN_LIMIT, UNKNOWN_CARD, WAITING_SLOT,
    Box, Table, first_unknown, flip_unseen, gems, hand_size, is_unknown, least_payment, top_score,
    wealth
)
from solver._core.lanes cimport (
    Wide, keep, lanes_at, shortfalls, true_lanes, wide_at, wide_plus, within
)
from solver._core.rules cimport Step

# A step is kind << 12 | slot << 7 | detail. Each kind's comment gives its detail.
cdef enum Kind:
    TAKE_STEP  # a bit set of colours
    TAKE_TWO_STEP  # a colour
    RESERVE_STEP  # the card, from slot 0-11
    BLIND_STEP  # the level of the deck to reserve from
    BUY_STEP  # the card, from slot 0-11, or 12-14 in the hand; it spends the least gold
    PASS_STEP
    RETURN_STEP  # the colour of one token
    GOLD_STEP  # a colour that one more gold replaces in the payment
    PAID_STEP  # ends the payment while another GOLD_STEP is possible
    NOBLE_STEP  # an index into Box.nobles; only when several qualify
    DRAW_STEP  # the card that fills the waiting slot
    REVEAL_STEP  # the card that the mover's earliest unknown one turns out to be

# The legal actions are a bit set. Bits 0 to 24 are the takes of different gems; then come these.
cdef enum:
    FIRST_TWO = 25
    FIRST_BLIND = 30
    FIRST_RESERVE = 33
    FIRST_BUY = 45  # twelve slots, then the hand


cdef inline Step make_step(int kind, int slot, int detail) noexcept nogil:
    return kind << 12 | slot << 7 | detail


cdef inline Step chance_step(const Table* table, int level, int index) noexcept nogil:
    return make_step(
        DRAW_STEP if table.phase == DRAWING else REVEAL_STEP, 0, index + 40 * (level > 0)
    )


cdef inline uint64_t legal_actions(const Box* box, const Table* table) noexcept nogil:
    """A bit for each legal action; none when the mover must pass."""
    cdef Counts tokens = table.tokens[table.turn], means = wealth(table, table.turn)
    cdef const uint8_t* hand = table.hands[table.turn]
    cdef int gold = count(tokens, GOLD), slot
    cdef Counts costs[16]
    cdef uint64_t buys, reserves
    cdef uint64_t actions = (
        box.takes[at_least(table.bank, 1) & 31] | (at_least(table.bank, 4) & 31) << FIRST_TWO
    )
    if box.cap:
        actions &= box.takes_up_to[min(TOKEN_LIMIT - total(tokens), 3)]
    for slot in range(SLOTS):
        costs[slot] = box.cost[table.market[slot]]
    for slot in range(HAND):
        costs[SLOTS + slot] = box.cost[hand[slot]]
    costs[SLOTS + HAND] = box.cost[NO_CARD]
    buys = true_lanes(within(shortfalls(costs, means), gold))
    reserves = (true_lanes(within(lanes_at(table.market), CARDS - 1)) & MARKET) << 3
    for slot in range(3):
        reserves |= (table.deck_sizes[slot] > 0) << slot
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


cdef inline Wide market_steps(const Box* box, const Table* table, int action) noexcept nogil:
    """The twelve steps that reserve, or buy, each market card. `action` is that of slot 0."""
    return wide_plus(wide_at(box.actions + action), lanes_at(table.market), 1)


cdef inline int list_actions(const Box* box, const Table* table, Step* first) noexcept nogil:
    """The action_step() of each legal action."""
    cdef uint64_t legal = legal_actions(box, table)
    cdef Step* out = first
    cdef int i
    if not legal:
        out[0] = make_step(PASS_STEP, 0, 0)
        return 1
    out = keep(out, wide_at(box.actions), legal & 0xFFFF)
    out = keep(out, wide_at(box.actions + 16), legal >> 16 & 0xFFFF)
    out[0] = box.actions[32]
    out += legal >> 32 & 1
    out = keep(out, market_steps(box, table, FIRST_RESERVE), legal >> FIRST_RESERVE & MARKET)
    out = keep(out, market_steps(box, table, FIRST_BUY), legal >> FIRST_BUY & MARKET)
    for i in range(HAND):
        out[0] = box.actions[FIRST_BUY + SLOTS + i] | table.hands[table.turn][i] & 127
        out += legal >> FIRST_BUY + SLOTS + i & 1
    return out - first


cdef inline int eligible_nobles(const Box* box, const Table* table) noexcept nogil:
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
        return eligible_nobles(box, table)
    if table.phase == PAYING:
        found = 1 << GOLD  # this bit stands for PAID_STEP
        for colour in range(GOLD):
            found |= (table.paid[colour] > 0) << colour
    else:
        # Returns go in rising colour, so this colour and the later ones must cover the excess.
        excess = total(tokens) - TOKEN_LIMIT
        for colour in range(GOLD + 1):
            found |= (total(tokens >> 8 * colour) >= excess) << colour
        found &= at_least(tokens, 1)
    return found >> table.min_colour << table.min_colour


cdef inline Step choice_step(const Table* table, int choice) noexcept nogil:
    if table.phase == RETURNING:
        return make_step(RETURN_STEP, 0, choice)
    if table.phase == CHOOSING_NOBLE:
        return make_step(NOBLE_STEP, 0, choice)
    return make_step(PAID_STEP, 0, 0) if choice == GOLD else make_step(GOLD_STEP, 0, choice)


cdef inline void await_mover(Table* table) noexcept nogil:
    """Sets the phase at the start of a turn, where chance may have to act first."""
    cdef const uint8_t* hand = table.hands[table.turn]
    if table.waiting:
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
    """`noble` is the bit of the noble that visits, or 0."""
    table.nobles ^= noble
    table.bonuses[table.turn] += (noble != 0) * NOBLE_POINTS * one(POINTS)
    table.turn = table.turn + 1 if table.turn + 1 < box.seats else 0
    begin_turn(box, table)


cdef inline void receive_noble(const Box* box, Table* table) noexcept nogil:
    cdef int nobles = eligible_nobles(box, table)
    table.min_colour = 0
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
    cdef bint stocked = table.deck_sizes[slot >> 2] > 0
    table.market[slot] = WAITING_SLOT if stocked else NO_CARD
    table.waiting = slot + 1 if stocked else 0


cdef inline void reserve(const Box* box, Table* table, int card) noexcept nogil:
    table.hands[table.turn][hand_size(table, table.turn)] = card
    if count(table.bank, GOLD) and not (box.cap and total(table.tokens[table.turn]) == TOKEN_LIMIT):
        take(table, one(GOLD))


cdef inline bint buy(const Box* box, Table* table, int slot, int card) noexcept nogil:
    """Spends as little gold as it can. True if more gold could replace a gem."""
    cdef uint8_t* hand = table.hands[table.turn]
    cdef Counts price = lacking(box.cost[card], table.bonuses[table.turn])
    cdef Counts payment = least_payment(price, table.tokens[table.turn])
    cdef int i
    give(table, payment)
    table.bonuses[table.turn] += box.gain[card]
    if slot < SLOTS:
        vacate(table, slot)
    else:
        hand[0] = hand[1] if slot == SLOTS else hand[0]
        hand[1] = hand[2] if slot <= SLOTS + 1 else hand[1]
        hand[2] = NO_CARD
    if gems(payment) == 0 or count(table.tokens[table.turn], GOLD) == 0:
        return False
    for i in range(GOLD):
        table.paid[i] = count(payment, i)
    return True


cdef inline void play_step(const Box* box, Table* table, Step step) noexcept nogil:
    cdef int kind = step >> 12, slot = step >> 7 & 31, detail = step & 127, i
    if kind <= PASS_STEP:
        table.passes = table.passes + 1 if kind == PASS_STEP else 0

    if kind == TAKE_STEP:
        take(table, box.one_each[detail])
    elif kind == TAKE_TWO_STEP:
        take(table, 2 * one(detail))
    elif kind == RESERVE_STEP:
        reserve(box, table, detail)
        vacate(table, slot)
    elif kind == BLIND_STEP:
        # The card stays unknown until its owner's next turn, when it can first matter.
        reserve(box, table, HIDDEN_CARD + UNKNOWN_CARD + detail)
        table.deck_sizes[detail] -= 1
    elif kind == BUY_STEP:
        if buy(box, table, slot, detail):
            table.phase = PAYING
            return
    elif kind == RETURN_STEP:
        give(table, one(detail))
        table.min_colour = detail
    elif kind == GOLD_STEP or kind == PAID_STEP:
        if kind == GOLD_STEP:
            take(table, one(detail))
            give(table, one(GOLD))
            table.paid[detail] -= 1
            table.min_colour = detail
            if count(table.tokens[table.turn], GOLD):
                return
        for i in range(GOLD):
            table.paid[i] = 0
    elif kind == NOBLE_STEP:
        end_turn(box, table, 1 << detail)
        return
    elif kind == DRAW_STEP or kind == REVEAL_STEP:
        if kind == DRAW_STEP:
            table.market[table.waiting - 1] = detail
            table.deck_sizes[(table.waiting - 1) >> 2] -= 1
            table.waiting = 0
        else:
            table.hands[table.turn][first_unknown(table, table.turn)] = HIDDEN_CARD + detail
        flip_unseen(table, detail)
        await_mover(table)
        return

    if total(table.tokens[table.turn]) > TOKEN_LIMIT:
        table.phase = RETURNING
    else:
        receive_noble(box, table)
