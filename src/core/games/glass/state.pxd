# City of Glass: the packed table, its legal steps and what they do.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, Rng, bit, count, covers, highest_bit, lacking, lowest_bit, nth_bit, one, popcount,
    random_below,
)
from solver._core.rules cimport CHANCE, MAX_SEATS, OVER, Step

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

# A step is verb << 12 | detail.
cdef enum Verb:
    BID  # a slot
    MOVE  # from << 5 | to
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


cdef inline Step step_of(int verb, int detail) noexcept nogil:
    return verb << 12 | detail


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


cdef inline int list_slots(int verb, int detail, uint32_t slots, Step* out) noexcept nogil:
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
    cdef uint32_t slots = seat.bids, friends = 0, bribable = 0
    cdef int n = 0, slot, purse = amount(seat.materials)
    while slots:
        slot = lowest_bit(slots)
        out[n] = step_of(COMPLETE, slot)
        n += covers(seat.materials, box.cost[table.slots[slot]])
        slots &= slots - 1
    slots = table.shown & NOBLE_ROW
    while slots:
        slot = lowest_bit(slots)
        friends |= <uint32_t>covers(seat.experience, box.need[table.slots[slot]]) << slot
        bribable |= <uint32_t>(purse >= 2 * box.fame[table.slots[slot]]) << slot
        slots &= slots - 1
    n += list_slots(BEFRIEND, 0, friends, out + n)
    if table.nobles.low | table.nobles.high | table.bribed.low | table.bribed.high:
        n += list_slots(BRIBE, 0, bribable, out + n)
    out[n] = step_of(PASS, 0)
    return n + 1


cdef inline int list_payments(Counts materials, Step* out) noexcept nogil:
    cdef int n = 0, material
    for material in range(SORTS):
        out[n] = step_of(PAY, material)
        n += count(materials, material) > 0
    return n


cdef inline int list_steps(const Box* box, const Table* table, Step* out) noexcept nogil:
    """Workers and bribe pieces go in any order, so no order can strand one."""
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
    seat.materials = gained(seat.materials, rolled(dice))
    table.phase = ACTING
    table.dice = 0
    table.in_hand = 0


cdef inline bint stranded(const Table* table) noexcept nogil:
    """The mover has a free worker, and no contract is left to put it on."""
    cdef uint32_t bids = table.seats[table.turn].bids
    return popcount(bids) < WORKERS and not (table.shown | table.waiting) & CONTRACT_ROW & ~bids


cdef inline void end_turn(const Box* box, Table* table) noexcept nogil:
    table.turn = 0 if table.turn + 1 == box.seats else table.turn + 1
    table.round += box.seats == 1
    table.phase = BIDDING
    if table.round == CLOCK:
        table.phase = ENDED
    elif stranded(table):
        pick_up_dice(table)


cdef inline void vacate(Table* table, int slot, const Pile* deck) noexcept nogil:
    table.slots[slot] = 0
    table.shown ^= bit(slot)
    if deck.low | deck.high:
        table.waiting |= bit(slot)


cdef inline void dismiss_noble(Table* table, int slot) noexcept nogil:
    """Rebuilds an empty deck now, so that a noble bribed next cannot replace itself."""
    if not table.nobles.low | table.nobles.high:
        table.nobles = table.bribed
        table.bribed = Pile(0, 0)
    vacate(table, slot, &table.nobles)


cdef inline void complete(const Box* box, Table* table, int slot) noexcept nogil:
    cdef Seat* seat = &table.seats[table.turn]
    cdef int bidder
    seat.materials -= box.cost[table.slots[slot]]
    seat.experience = gained(seat.experience, box.gain[table.slots[slot]])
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
    table.owed = 2 * box.fame[noble]


cdef inline void fill_slot(const Box* box, Table* table, int card) noexcept nogil:
    cdef int slot = lowest_bit(table.waiting)
    table.slots[slot] = card
    table.waiting ^= bit(slot)
    table.shown |= bit(slot)
    if slot < FIRST_NOBLE:
        remove_copy(&table.contracts, &box.contracts.copies[card >> 1])
    else:
        remove_copy(&table.nobles, &box.nobles.copies[card])


cdef inline void play_step(const Box* box, Table* table, Step step) noexcept nogil:
    cdef Seat* seat = &table.seats[table.turn]
    cdef int verb = step >> 12, detail = step & 0xFFF
    if verb == BID:
        seat.bids |= bit(detail)
        if popcount(seat.bids) == WORKERS or stranded(table):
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
