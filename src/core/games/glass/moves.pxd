# City of Glass: the legal steps of a turn, and what each one does.
from libc.stdint cimport uint32_t

from solver._core.bits cimport (
    Counts, Rng, bit, count, covers, lowest_bit, one, popcount, random_below
)
from solver._core.games.glass.state cimport (
    ACTING, BIDDING, BRIBE_PER_FAME, CHOOSING, CONTRACT_ROW, DICE, ENDED, FIRST_NOBLE, MAX_KINDS,
    NOBLE_ROW, PAYING, ROLLING, SOLO_TURNS, WORKERS, Box, Pile, Seat, Table, add_capped, add_copy,
    dice_counts, random_design, remove_copy, rival_bids, total_held
)
from solver._core.rules cimport Step

# A step is verb << 12 | detail. The comment on each verb says what its detail is.
cdef enum Verb:
    BID  # a slot
    MOVE  # the slot that the worker leaves << 5 | the slot that it goes to
    STAY
    TAKE
    REROLL
    COMPLETE  # a slot
    BEFRIEND  # a slot
    BRIBE  # a slot
    PAY  # a material
    PASS
    ROLL  # two bits a material: how many dice show it
    DRAW  # a contract's face or a noble, for the first waiting slot


cdef inline Step step_of(int verb, int detail) noexcept nogil:
    return verb << 12 | detail


cdef inline int list_slots(int verb, int detail, uint32_t slots, Step* out) noexcept nogil:
    """Writes one step for each slot, with the slot in the low bits of `detail`."""
    cdef int n = 0
    while slots:
        out[n] = step_of(verb, detail | lowest_bit(slots))
        n += 1
        slots &= slots - 1
    return n


cdef inline int list_bids(const Box* box, const Table* table, Step* out) noexcept nogil:
    cdef uint32_t bids = table.seats[table.turn].bids
    cdef uint32_t targets = table.shown & CONTRACT_ROW & ~bids
    cdef int n = 1
    if popcount(bids) < WORKERS:
        return list_slots(BID, 0, targets, out)
    out[0] = step_of(STAY, 0)
    bids &= ~rival_bids(box, table, table.turn)
    while bids:
        n += list_slots(MOVE, lowest_bit(bids) << 5, targets, out + n)
        bids &= bids - 1
    return n


cdef inline int list_actions(const Box* box, const Table* table, Step* out) noexcept nogil:
    cdef const Seat* seat = &table.seats[table.turn]
    cdef uint32_t slots = seat.bids, befriendable = 0, bribable = 0
    cdef int n = 0, slot, held = total_held(seat.materials)
    while slots:
        slot = lowest_bit(slots)
        out[n] = step_of(COMPLETE, slot)
        n += covers(seat.materials, box.cost[table.slots[slot]])
        slots &= slots - 1
    slots = table.shown & NOBLE_ROW
    while slots:
        slot = lowest_bit(slots)
        befriendable |= <uint32_t>covers(seat.experience, box.need[table.slots[slot]]) << slot
        bribable |= <uint32_t>(held >= BRIBE_PER_FAME * box.fame[table.slots[slot]]) << slot
        slots &= slots - 1
    n += list_slots(BEFRIEND, 0, befriendable, out + n)
    if table.nobles.low | table.nobles.high | table.bribed.low | table.bribed.high:
        n += list_slots(BRIBE, 0, bribable, out + n)
    out[n] = step_of(PASS, 0)
    return n + 1


cdef inline int list_payments(Counts materials, Step* out) noexcept nogil:
    cdef int n = 0, material
    for material in range(MAX_KINDS):
        out[n] = step_of(PAY, material)
        n += count(materials, material) > 0
    return n


cdef inline int list_steps(const Box* box, const Table* table, Step* out) noexcept nogil:
    """Workers are placed, and bribes paid, in any order, so no step leads to a dead end."""
    if table.phase == BIDDING:
        return list_bids(box, table, out)
    if table.phase == CHOOSING:
        out[0] = step_of(TAKE, 0)
        out[1] = step_of(REROLL, 0)
        return 2
    if table.phase == ACTING:
        return list_actions(box, table, out)
    return list_payments(table.seats[table.turn].materials, out)


cdef inline Step sample_outcome(const Box* box, const Table* table, Rng* rng) noexcept nogil:
    cdef int design, dice = 0
    if table.waiting & CONTRACT_ROW:
        design = random_design(&table.contracts, &box.contracts, rng)
        return step_of(DRAW, 2 * design + random_below(rng, box.contracts.sides[design]))
    if table.waiting:
        return step_of(DRAW, random_design(&table.nobles, &box.nobles, rng))
    for _ in range(table.in_hand):
        dice += 1 << 2 * box.die[random_below(rng, box.die_faces)]
    return step_of(ROLL, dice)


cdef inline void pick_up_dice(Table* table) noexcept nogil:
    table.phase = ROLLING
    table.in_hand = DICE


cdef inline void take_dice(Table* table, int dice) noexcept nogil:
    cdef Seat* seat = &table.seats[table.turn]
    seat.materials = add_capped(seat.materials, dice_counts(dice))
    table.phase = ACTING
    table.dice = 0
    table.in_hand = 0


cdef inline bint cannot_bid(const Table* table) noexcept nogil:
    """Whether the mover has a free worker, but no contract is left to put it on."""
    cdef uint32_t bids = table.seats[table.turn].bids
    return popcount(bids) < WORKERS and not (table.shown | table.waiting) & CONTRACT_ROW & ~bids


cdef inline void end_turn(const Box* box, Table* table) noexcept nogil:
    table.turn = 0 if table.turn + 1 == box.seats else table.turn + 1
    table.round += box.seats == 1
    table.phase = BIDDING
    if table.round == SOLO_TURNS:
        table.phase = ENDED
    elif cannot_bid(table):
        pick_up_dice(table)


cdef inline void vacate(Table* table, int slot, const Pile* deck) noexcept nogil:
    """Empties the slot. It then waits for a draw, unless the deck has run out."""
    table.slots[slot] = 0
    table.shown ^= bit(slot)
    if deck.low | deck.high:
        table.waiting |= bit(slot)


cdef inline void dismiss_noble(Table* table, int slot) noexcept nogil:
    """An empty deck is rebuilt before this noble is discarded, so it cannot replace itself."""
    if not table.nobles.low | table.nobles.high:
        table.nobles = table.bribed
        table.bribed = Pile(0, 0)
    vacate(table, slot, &table.nobles)


cdef inline void complete(const Box* box, Table* table, int slot) noexcept nogil:
    cdef Seat* seat = &table.seats[table.turn]
    cdef int bidder
    seat.materials -= box.cost[table.slots[slot]]
    seat.experience = add_capped(seat.experience, box.gain[table.slots[slot]])
    for bidder in range(box.seats):
        table.seats[bidder].bids &= ~bit(slot)
    vacate(table, slot, &table.contracts)
    end_turn(box, table)


cdef inline void befriend(const Box* box, Table* table, int slot) noexcept nogil:
    cdef Seat* seat = &table.seats[table.turn]
    seat.fame += box.fame[table.slots[slot]]
    if box.spend:
        seat.experience -= box.need[table.slots[slot]]
    dismiss_noble(table, slot)
    if seat.fame >= box.target:
        table.phase = ENDED
    else:
        end_turn(box, table)


cdef inline void bribe(const Box* box, Table* table, int slot) noexcept nogil:
    cdef int noble = table.slots[slot]
    dismiss_noble(table, slot)
    add_copy(&table.bribed, &box.nobles.copies[noble])
    table.phase = PAYING
    table.owed = BRIBE_PER_FAME * box.fame[noble]


cdef inline void fill_slot(const Box* box, Table* table, int card) noexcept nogil:
    cdef int slot = lowest_bit(table.waiting)
    table.slots[slot] = card
    table.waiting ^= bit(slot)
    table.shown |= bit(slot)
    if slot < FIRST_NOBLE:
        remove_copy(&table.contracts, &box.contracts.copies[card >> 1])
    else:
        remove_copy(&table.nobles, &box.nobles.copies[card])


cdef inline void run_out(Table* table) noexcept nogil:
    """Empties the deck that is about to be drawn from, and leaves its waiting slots empty."""
    if table.waiting & CONTRACT_ROW:
        table.contracts = Pile(0, 0)
        table.waiting &= NOBLE_ROW
    else:
        table.nobles = Pile(0, 0)
        table.waiting = 0
    if table.phase == BIDDING and cannot_bid(table):
        pick_up_dice(table)


cdef inline void play_step(const Box* box, Table* table, Step step) noexcept nogil:
    cdef Seat* seat = &table.seats[table.turn]
    cdef int verb = step >> 12, detail = step & 0xFFF
    if verb == BID:
        seat.bids |= bit(detail)
        if popcount(seat.bids) == WORKERS or cannot_bid(table):
            pick_up_dice(table)
    elif verb == MOVE:
        seat.bids ^= bit(detail >> 5) | bit(detail & 31)
        pick_up_dice(table)
    elif verb == STAY:
        pick_up_dice(table)
    elif verb == ROLL:
        table.phase = CHOOSING
        table.dice = detail
        if table.in_hand == 1:
            take_dice(table, detail)
    elif verb == TAKE:
        take_dice(table, table.dice)
    elif verb == REROLL:
        table.phase = ROLLING
        table.dice = 0
        table.in_hand -= 1
    elif verb == COMPLETE:
        complete(box, table, detail)
    elif verb == BEFRIEND:
        befriend(box, table, detail)
    elif verb == BRIBE:
        bribe(box, table, detail)
    elif verb == PAY:
        seat.materials -= one(detail)
        table.owed -= 1
        if not table.owed:
            end_turn(box, table)
    elif verb == PASS:
        end_turn(box, table)
    else:
        fill_slot(box, table, detail)
