# Lions of Lydia: the legal steps of a turn, and what each one does.
from solver._core.bits cimport (
    Counts, Rng, at_least, bit, count, covers, lowest_bit, one, popcount, random_below, reaching,
    total
)
from solver._core.games.lydia.state cimport (
    BAG_SIZE, BONUS, COIN, COLOURS, CONVERTING, COURTYARDS, CRAFTSMAN, CROESUS, DRAWING, ENDED,
    FOUNTAIN, GOLD, LYDIAN, MOVING_KING, PAIRS_FIRST, PLACING, SHOPPING, SWAPPING, TAKING, TRIBUTE,
    Board, Box, Cards, Seat, Stage, affordable, after_income, capped, coins_needed, convertible,
    on_sale, resources_at_cap, seat_after, undeveloped
)
from solver._core.rules cimport ROUND_LIMIT, Step

# A step is verb << 12 | detail << 6 | subject. Beside each verb are its subject and its detail.
cdef enum Verb:
    DRAW  # merchant
    KEEP
    SWAP
    PLACE  # place, the merchant that it acts as
    ACCEPT
    DECLINE
    MOVE_KING  # gate
    ADVANCE  # none: a bonus is spent on influence
    DEVELOP_FREE  # card
    CONVERT  # amount
    BUY  # card, index in Box.payments
    DEVELOP  # card, index in Box.payments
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


cdef inline Step random_draw(const Board* board, Rng* rng) noexcept nogil:
    # Byte i of the product is the number of merchants of types 0 to i. The type drawn is the first
    # whose running total reaches a random number from 1 to BAG_SIZE.
    cdef Counts running = board.seats[board.turn].bag * 0x0101010101010101ULL
    return step_of(DRAW, 8 - total(reaching(running, random_below(rng, BAG_SIZE) + 1)), 0)


cdef inline Step* list_merchants(int verb, int place, Counts there, Step* out) noexcept nogil:
    """Writes one step for each type of merchant in `there`, and returns the end of the list."""
    cdef int types = at_least(there, 1)
    while types:
        out[0] = step_of(verb, place, lowest_bit(types))
        out += 1
        types &= types - 1
    return out


cdef inline Step* list_places(const Board* board, Step* out) noexcept nogil:
    cdef int gate
    for gate in range(COLOURS):
        if board.drawn == CRAFTSMAN:
            out = list_merchants(PLACE, gate, board.places[gate], out)
        else:
            out[0] = step_of(PLACE, gate, board.drawn)
            out += 1
    out[0] = step_of(PLACE, FOUNTAIN, board.drawn)
    return out + 1


cdef inline Step* list_bonuses(const Box* box, const Board* board, Step* out) noexcept nogil:
    cdef Cards cards = undeveloped(&board.seats[board.turn])
    if board.influence[board.turn] < box.top:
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
    cdef int card, payment
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        for payment in range(box.cards[card].payment_count):
            # Branch-free: an unaffordable step is overwritten by the next, or at last by STOP.
            out[0] = step_of(verb, card, payment)
            out += covers(goods, box.payments[card][payment])
    return out


cdef inline int list_steps(const Box* box, const Board* board, Step* first) noexcept nogil:
    cdef const Seat* player = &board.seats[board.turn]
    cdef Step* out = first
    cdef Cards payable
    cdef int i
    if board.phase == PLACING:
        out = list_places(board, out)
    elif board.phase == TAKING:
        out = list_merchants(TAKE, FOUNTAIN, board.places[FOUNTAIN], out)
        if out == first:
            for i in range(COLOURS):
                out = list_merchants(TAKE, i, board.places[i], out)
    elif board.phase == SHOPPING:
        payable = affordable(box, player.goods)
        out = list_payments(box, BUY, on_sale(box, board) & payable, player.goods, out)
        out = list_payments(box, DEVELOP, undeveloped(player) & payable, player.goods, out)
        out[0] = step_of(STOP, 0, 0)
        out += 1
    elif board.phase == BONUS:
        out = list_bonuses(box, board, out)
    elif board.phase == CONVERTING:
        for i in range(convertible(player.goods, board.gate) + 1):
            out[0] = step_of(CONVERT, i, 0)
            out += 1
    elif board.phase == MOVING_KING:
        for i in range(COLOURS - 1):
            out[i] = step_of(MOVE_KING, i + (i >= board.king), 0)
        out += COLOURS - 1
    elif board.phase == SWAPPING:
        out[0], out[1] = step_of(KEEP, 0, 0), step_of(SWAP, 0, 0)
        out += 2
    elif board.phase == TRIBUTE:
        out[0], out[1] = step_of(ACCEPT, 0, 0), step_of(DECLINE, 0, 0)
        out += 2
    return out - first


cdef inline int extra_coins(const Box* box, const Board* board, Step step) noexcept nogil:
    """For BUY or DEVELOP, the coins that the step spends beyond the fewest that would do."""
    cdef int card = subject_of(step)
    cdef int needed = coins_needed(box.cards[card].cost, board.seats[board.turn].goods)
    return count(box.payments[card][detail_of(step)], COIN) - needed


cdef inline void clear_pairs(Board* board) noexcept nogil:
    """Sends each pair at a gate to the fountain. A craftsman pairs with the merchant it copies."""
    cdef Counts pair
    cdef int gate
    for gate in range(COLOURS):
        pair = 2 * reaching(board.places[gate], 2)
        if count(board.places[gate], CRAFTSMAN):
            pair = one(CRAFTSMAN) + one(board.copied)
        board.places[gate] -= pair
        board.places[FOUNTAIN] += pair
    board.copied = 0


cdef inline void begin_taking(const Box* box, Board* board) noexcept nogil:
    board.phase = TAKING
    board.gate = board.side = 0
    if box.options[<int>PAIRS_FIRST] or not board.places[FOUNTAIN]:
        clear_pairs(board)


cdef inline bint has_bonus_option(const Box* box, const Board* board) noexcept nogil:
    return board.influence[board.turn] < box.top or undeveloped(&board.seats[board.turn]) != 0


cdef inline bint may_convert(const Board* board) noexcept nogil:
    return (
        count(board.places[board.gate], LYDIAN) != 0
        and convertible(board.seats[board.turn].goods, board.gate) > 0
    )


cdef inline void resolve_gate(const Box* box, Board* board) noexcept nogil:
    """Goes on to the next decision after the income: a bonus, coins, or the new merchant."""
    if board.bonuses and has_bonus_option(box, board):
        board.phase = BONUS
        return
    board.bonuses = 0
    if may_convert(board):
        board.phase = CONVERTING
    else:
        begin_taking(box, board)


cdef inline void gain(Board* board, Seat* player, Counts goods) noexcept nogil:
    """Sets the player's goods. Each resource that newly reaches its cap earns a bonus."""
    board.bonuses += resources_at_cap(goods) - resources_at_cap(player.goods)
    player.goods = goods


cdef inline void place(const Box* box, Board* board, int where, int acting) noexcept nogil:
    cdef Seat* player = &board.seats[board.turn]
    cdef int merchant = board.drawn
    board.drawn = 0
    if where == FOUNTAIN:
        board.places[FOUNTAIN] += one(merchant)
        board.phase = SHOPPING
        return
    gain(board, player, after_income(box, board, player, acting, where))
    board.places[where] += one(merchant)
    board.gate = where
    board.copied = acting if merchant == CRAFTSMAN else 0
    if box.options[<int>CROESUS] and board.king == where:
        board.phase = TRIBUTE
    else:
        resolve_gate(box, board)


cdef inline void advance(const Box* box, Board* board) noexcept nogil:
    cdef Seat* player = &board.seats[board.turn]
    board.influence[board.turn] += 1
    cdef const Stage* stage = &box.track[board.influence[board.turn]]
    player.goods = capped(player.goods + stage.coins * one(COIN))
    board.places[FOUNTAIN] += stage.lydians * one(LYDIAN)


cdef inline void develop(const Box* box, Board* board, int card) noexcept nogil:
    cdef Seat* player = &board.seats[board.turn]
    player.developed |= bit(card)
    if not board.trigger and popcount(player.developed) >= box.target:
        board.trigger = board.turn + 1


cdef inline void buy(const Box* box, Board* board, int card) noexcept nogil:
    cdef int side = 0
    while not board.sides[side] & bit(card):
        side += 1
    board.sides[side] ^= bit(card)
    board.side = side + 1
    board.seats[board.turn].cards |= bit(card)
    if box.of_kind[<int>GOLD] & bit(card):
        board.places[FOUNTAIN] += one(LYDIAN)


cdef inline void take(const Box* box, Board* board, int where, int merchant) noexcept nogil:
    board.places[where] -= one(merchant)
    board.seats[board.turn].bag += one(merchant)
    clear_pairs(board)
    board.turn = seat_after(box, board.turn)
    board.round += board.turn == 0
    if board.trigger == board.turn + 1 or (board.round > ROUND_LIMIT and not board.trigger):
        board.phase = ENDED
    else:
        board.phase = DRAWING


cdef inline void play_step(const Box* box, Board* board, Step step) noexcept nogil:
    cdef Seat* player = &board.seats[board.turn]
    cdef int verb = verb_of(step), subject = subject_of(step), detail = detail_of(step)
    if verb == DRAW:
        player.bag -= one(subject)
        board.drawn = subject
        board.phase = PLACING
        if box.options[<int>COURTYARDS] and board.courtyard[board.turn] != subject:
            board.phase = SWAPPING
    elif verb == PLACE:
        place(box, board, subject, detail)
    elif verb == TAKE:
        take(box, board, subject, detail)
    elif verb == BUY:
        player.goods -= box.payments[subject][detail]
        buy(box, board, subject)
    elif verb == DEVELOP:
        player.goods -= box.payments[subject][detail]
        develop(box, board, subject)
    elif verb == STOP:
        begin_taking(box, board)
    elif verb == CONVERT:
        player.goods += subject * (one(COIN) - one(board.gate))
        begin_taking(box, board)
    elif verb == ADVANCE or verb == DEVELOP_FREE:
        if verb == ADVANCE:
            advance(box, board)
        else:
            develop(box, board, subject)
        board.bonuses -= 1
        resolve_gate(box, board)
    elif verb == MOVE_KING:
        board.king = subject
        resolve_gate(box, board)
    elif verb == ACCEPT or verb == DECLINE:
        if verb == ACCEPT:
            gain(board, player, capped(player.goods + one(board.gate)))
        board.phase = MOVING_KING
    else:
        if verb == SWAP:
            board.drawn, board.courtyard[board.turn] = board.courtyard[board.turn], board.drawn
        board.phase = PLACING
