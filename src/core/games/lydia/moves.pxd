# Lions of Lydia: the legal steps of a turn, and what each one does.
from solver._core.bits cimport (
    Counts, Rng, at_least, bit, count, covers, lowest_bit, one, popcount, random_below, reaching,
    total
)
from solver._core.games.lydia.state cimport (
    BAG_SIZE, BONUS, COIN, COLOURS, CONVERTING, COURTYARDS, CRAFTSMAN, CROESUS, DRAWING, ENDED,
    FOUNTAIN, GOLD, LYDIAN, MOVING_KING, PAIRS_FIRST, PLACING, SHOPPING, SWAPPING, TAKING, TRIBUTE,
    Box, Cards, Seat, Stage, Table, affordable, after_income, basic, capped, convertible, full,
    on_sale, seat_after
)
from solver._core.rules cimport ROUND_LIMIT, Step

# A step is verb << 12 | detail << 6 | subject.
cdef enum Verb:  # subject, detail
    DRAW  # merchant
    KEEP
    SWAP
    PLACE  # place, the merchant that it acts as
    ACCEPT
    DECLINE
    MOVE_KING  # gate
    ADVANCE
    DEVELOP_FREE  # card
    CONVERT  # amount
    BUY  # card, payment
    DEVELOP  # card, payment
    STOP
    TAKE  # place, merchant
    VERBS


cdef inline Step step_of(int verb, int subject, int detail) noexcept nogil:
    return verb << 12 | detail << 6 | subject


cdef inline int verb_of(Step step) noexcept nogil:
    return step >> 12


cdef inline int subject_of(Step step) noexcept nogil:
    return step & 63


cdef inline int detail_of(Step step) noexcept nogil:
    return (step >> 6) & 63


cdef inline Step random_draw(const Table* table, Rng* rng) noexcept nogil:
    # Each byte of the product counts the merchants up to its type; the ticket passes some of them.
    cdef Counts running = table.seats[table.turn].bag * 0x0101010101010101ULL
    return step_of(DRAW, 8 - total(reaching(running, random_below(rng, BAG_SIZE) + 1)), 0)


cdef inline Step* list_merchants(int verb, int place, Counts there, Step* out) noexcept nogil:
    cdef int types = at_least(there, 1)
    while types:
        out[0] = step_of(verb, place, lowest_bit(types))
        out += 1
        types &= types - 1
    return out


cdef inline Step* list_places(const Table* table, Step* out) noexcept nogil:
    cdef int gate
    for gate in range(COLOURS):
        if table.drawn == CRAFTSMAN:
            out = list_merchants(PLACE, gate, table.places[gate], out)
        else:
            out[0] = step_of(PLACE, gate, table.drawn)
            out += 1
    out[0] = step_of(PLACE, FOUNTAIN, table.drawn)
    return out + 1


cdef inline Step* list_bonuses(const Box* box, const Table* table, Step* out) noexcept nogil:
    cdef Cards cards = basic(&table.seats[table.turn])
    if table.influence[table.turn] < box.top:
        out[0] = step_of(ADVANCE, 0, 0)
        out += 1
    while cards:
        out[0] = step_of(DEVELOP_FREE, lowest_bit(cards), 0)
        out += 1
        cards &= cards - 1
    return out


cdef inline Step* list_payments(
    const Box* box, int verb, Cards cards, Counts goods, Step* out
) noexcept nogil:
    cdef int card, way
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        for way in range(box.cards[card].ways):
            out[0] = step_of(verb, card, way)  # kept only if affordable; STOP always follows
            out += covers(goods, box.payments[card][way])
    return out


cdef inline int list_steps(const Box* box, const Table* table, Step* first) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef Step* out = first
    cdef Cards means
    cdef int i
    if table.phase == PLACING:
        out = list_places(table, out)
    elif table.phase == TAKING:
        out = list_merchants(TAKE, FOUNTAIN, table.places[FOUNTAIN], out)
        if out == first:
            for i in range(COLOURS):
                out = list_merchants(TAKE, i, table.places[i], out)
    elif table.phase == SHOPPING:
        means = affordable(box, own.goods)
        out = list_payments(box, BUY, on_sale(box, table) & means, own.goods, out)
        out = list_payments(box, DEVELOP, basic(own) & means, own.goods, out)
        out[0] = step_of(STOP, 0, 0)
        out += 1
    elif table.phase == BONUS:
        out = list_bonuses(box, table, out)
    elif table.phase == CONVERTING:
        for i in range(convertible(own.goods, table.gate) + 1):
            out[0] = step_of(CONVERT, i, 0)
            out += 1
    elif table.phase == MOVING_KING:
        for i in range(COLOURS - 1):
            out[i] = step_of(MOVE_KING, i + (i >= table.king), 0)
        out += COLOURS - 1
    elif table.phase == SWAPPING:
        out[0], out[1] = step_of(KEEP, 0, 0), step_of(SWAP, 0, 0)
        out += 2
    elif table.phase == TRIBUTE:
        out[0], out[1] = step_of(ACCEPT, 0, 0), step_of(DECLINE, 0, 0)
        out += 2
    return out - first


cdef inline void clear_pairs(Table* table) noexcept nogil:
    cdef Counts pair
    cdef int gate
    for gate in range(COLOURS):
        pair = 2 * reaching(table.places[gate], 2)
        if count(table.places[gate], CRAFTSMAN):
            pair = one(CRAFTSMAN) + one(table.copied)
        table.places[gate] -= pair
        table.places[FOUNTAIN] += pair
    table.copied = 0


cdef inline void begin_taking(const Box* box, Table* table) noexcept nogil:
    table.phase = TAKING
    table.gate = table.side = 0
    if box.options[<int>PAIRS_FIRST] or not table.places[FOUNTAIN]:
        clear_pairs(table)


cdef inline bint has_bonus_option(const Box* box, const Table* table) noexcept nogil:
    return table.influence[table.turn] < box.top or basic(&table.seats[table.turn]) != 0


cdef inline bint may_convert(const Table* table) noexcept nogil:
    return (
        count(table.places[table.gate], LYDIAN) != 0
        and convertible(table.seats[table.turn].goods, table.gate) > 0
    )


cdef inline void resolve_gate(const Box* box, Table* table) noexcept nogil:
    """Goes on to the next decision after the income: a bonus, coins, or the new merchant."""
    if table.bonuses and has_bonus_option(box, table):
        table.phase = BONUS
        return
    table.bonuses = 0
    if may_convert(table):
        table.phase = CONVERTING
    else:
        begin_taking(box, table)


cdef inline void gain(Table* table, Seat* own, Counts goods) noexcept nogil:
    table.bonuses += full(goods) - full(own.goods)
    own.goods = goods


cdef inline void place(const Box* box, Table* table, int where, int acting) noexcept nogil:
    cdef Seat* own = &table.seats[table.turn]
    cdef int merchant = table.drawn
    table.drawn = 0
    if where == FOUNTAIN:
        table.places[FOUNTAIN] += one(merchant)
        table.phase = SHOPPING
        return
    gain(table, own, after_income(box, table, own, acting, where))
    table.places[where] += one(merchant)
    table.gate = where
    table.copied = acting if merchant == CRAFTSMAN else 0
    if box.options[<int>CROESUS] and table.king == where:
        table.phase = TRIBUTE
    else:
        resolve_gate(box, table)


cdef inline void advance(const Box* box, Table* table) noexcept nogil:
    cdef Seat* own = &table.seats[table.turn]
    table.influence[table.turn] += 1
    cdef const Stage* stage = &box.track[table.influence[table.turn]]
    own.goods = capped(own.goods + stage.coins * one(COIN))
    table.places[FOUNTAIN] += stage.lydians * one(LYDIAN)


cdef inline void develop(const Box* box, Table* table, int card) noexcept nogil:
    cdef Seat* own = &table.seats[table.turn]
    own.developed |= bit(card)
    if not table.trigger and popcount(own.developed) >= box.target:
        table.trigger = table.turn + 1


cdef inline void buy(const Box* box, Table* table, int card) noexcept nogil:
    cdef int side = 0
    while not table.sides[side] & bit(card):
        side += 1
    table.sides[side] ^= bit(card)
    table.side = side + 1
    table.seats[table.turn].cards |= bit(card)
    if box.of_kind[<int>GOLD] & bit(card):
        table.places[FOUNTAIN] += one(LYDIAN)


cdef inline void take(const Box* box, Table* table, int where, int merchant) noexcept nogil:
    table.places[where] -= one(merchant)
    table.seats[table.turn].bag += one(merchant)
    clear_pairs(table)
    table.turn = seat_after(box, table.turn)
    table.round += table.turn == 0
    if table.trigger == table.turn + 1 or (table.round > ROUND_LIMIT and not table.trigger):
        table.phase = ENDED
    else:
        table.phase = DRAWING


cdef inline void play_step(const Box* box, Table* table, Step step) noexcept nogil:
    cdef Seat* own = &table.seats[table.turn]
    cdef int verb = verb_of(step), subject = subject_of(step), detail = detail_of(step)
    if verb == DRAW:
        own.bag -= one(subject)
        table.drawn = subject
        table.phase = PLACING
        if box.options[<int>COURTYARDS] and table.courtyard[table.turn] != subject:
            table.phase = SWAPPING
    elif verb == PLACE:
        place(box, table, subject, detail)
    elif verb == TAKE:
        take(box, table, subject, detail)
    elif verb == BUY:
        own.goods -= box.payments[subject][detail]
        buy(box, table, subject)
    elif verb == DEVELOP:
        own.goods -= box.payments[subject][detail]
        develop(box, table, subject)
    elif verb == STOP:
        begin_taking(box, table)
    elif verb == CONVERT:
        own.goods += subject * (one(COIN) - one(table.gate))
        begin_taking(box, table)
    elif verb == ADVANCE or verb == DEVELOP_FREE:
        if verb == ADVANCE:
            advance(box, table)
        else:
            develop(box, table, subject)
        table.bonuses -= 1
        resolve_gate(box, table)
    elif verb == MOVE_KING:
        table.king = subject
        resolve_gate(box, table)
    elif verb == ACCEPT or verb == DECLINE:
        if verb == ACCEPT:
            gain(table, own, capped(own.goods + one(table.gate)))
        table.phase = MOVING_KING
    else:
        if verb == SWAP:
            table.drawn, table.courtyard[table.turn] = table.courtyard[table.turn], table.drawn
        table.phase = PLACING
