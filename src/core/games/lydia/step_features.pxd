# Lions of Lydia: three network features for each step, which say what it does and gains.
from solver._core.bits cimport Counts, count, one, popcount, total
from solver._core.games.lydia_inputs cimport (
    CARD, CHOICE, CLIMB, COINS, FIT, GAINED, HOLDING, LEFT, PAID, PLACED, PLAIN, TAKEN, TRADE,
    WEALTH, YIELD, Grid, affordable, best_harvest, cell1, cell2, cell3, harvest
)
from solver._core.games.lydia_table cimport (
    COIN, COLOURS, CRAFTSMAN, CROESUS, FOUNTAIN, LYDIAN, PURPLE, Box, Cards, Seat, Table,
    after_income, basic, card_points, coins_needed, convertible, full, on_sale, payouts, resources,
    room, score, seat_after
)
from solver._core.games.lydia_turn cimport (
    ADVANCE, BUY, CONVERT, DEVELOP, DEVELOP_FREE, KEEP, MOVE_KING, PLACE, STOP, SWAP, TAKE,
    detail_of, subject_of, verb_of
)
from solver._core.rules cimport Feature, Step


cdef inline void describe_means(
    const Box* box, const Grid* grids, const Table* table, int stopping, Feature* out
) noexcept nogil:
    """What the mover could do at the fountain."""
    cdef const Seat* own = &table.seats[table.turn]
    cdef Cards buys = affordable(box, on_sale(box, table), own.goods)
    cdef int kinds = 2 if buys & box.of_kind[<int>PURPLE] else buys != 0
    cdef int develops = popcount(affordable(box, basic(own), own.goods))
    out[0] = cell3(grids + CHOICE, stopping, kinds, min(develops, 3))
    out[1] = cell3(
        grids + WEALTH, stopping, total(resources(own.goods)) // 3, count(own.goods, COIN) // 2
    )


cdef inline void describe_place(
    const Box* box, const Grid* grids, const Table* table, int where, int acting, Feature* out
) noexcept nogil:
    out[0] = cell3(grids + PLACED, table.drawn == CRAFTSMAN, acting, where)
    if where == FOUNTAIN:
        describe_means(box, grids, table, 0, out + 1)
        return
    cdef const Seat* own = &table.seats[table.turn]
    cdef Counts goods = after_income(box, table, own, acting, where)
    cdef int gains = harvest(own.goods, goods)
    cdef bint trade = acting == LYDIAN or count(table.places[where], LYDIAN) > 0
    out[1] = cell3(grids + YIELD, 0, gains >> 3, gains & 7)
    out[2] = cell3(
        grids + LEFT, count(table.places[where], acting) > 0,
        box.options[<int>CROESUS] and table.king == where,
        1 + convertible(goods, where) if trade else 0
    )


cdef inline void describe_card(
    const Box* box, const Grid* grids, const Table* table, Step step, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef int verb = verb_of(step), card = subject_of(step), look = box.cards[card].look
    cdef int action = 0 if verb == BUY else 1 if verb == DEVELOP else 2
    cdef bint ends = verb != BUY and not table.trigger and popcount(own.developed) + 1 == box.target
    out[0] = cell2(grids + CARD, action, 0) + look
    out[1] = cell3(grids + GAINED, action, ends, min(card_points(box, table, table.turn, card), 11))
    if verb == DEVELOP_FREE:
        out[2] = cell2(grids + CLIMB, 4, box.track[table.influence[table.turn]].look)
        return
    cdef Counts paid = box.payments[card][detail_of(step)]
    cdef int spare = count(paid, COIN) - coins_needed(box.cards[card].cost, own.goods)
    out[2] = cell3(
        grids + PAID, min(count(paid, COIN), 4), min(spare, 2),
        min(full(own.goods) - full(own.goods - paid), 2)
    )


cdef inline void describe_merchant(
    const Box* box, const Grid* grids, const Table* table, int use, int merchant, Feature* out
) noexcept nogil:
    """How well a merchant suits the mover: its best income now, and its cards' best payout."""
    cdef const Seat* own = &table.seats[table.turn]
    cdef int gains = best_harvest(box, table, own, merchant), paid = 0, gate
    cdef Table bagged = table[0]
    for gate in range(COLOURS if merchant != CRAFTSMAN else 0):
        paid = max(paid, total(payouts(box, own, merchant, gate)))
    bagged.seats[table.turn].bag += one(merchant)
    cdef int points = score(box, &bagged, table.turn) - score(box, table, table.turn)
    out[0] = cell3(grids + YIELD, use, gains >> 3, gains & 7)
    out[1] = cell3(grids + FIT, use - 1, min(paid, 5), min(points, 4))


cdef inline void describe_step(
    const Box* box, const Grid* grids, const Table* table, Step step, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef int verb = verb_of(step), subject = subject_of(step), detail = detail_of(step)
    if verb == PLACE:
        describe_place(box, grids, table, subject, detail, out)
    elif verb == TAKE:
        out[0] = cell3(
            grids + TAKEN, detail, count(own.bag, detail), count(table.places[subject], detail) > 1
        )
        describe_merchant(box, grids, table, 1, detail, out + 1)
    elif verb == BUY or verb == DEVELOP or verb == DEVELOP_FREE:
        describe_card(box, grids, table, step, out)
    elif verb == CONVERT:
        out[0] = cell2(grids + TRADE, count(own.goods, table.gate) - subject, subject)
        out[1] = cell2(grids + HOLDING, table.gate, count(own.goods, table.gate) - subject)
        out[2] = cell1(grids + COINS, count(own.goods, COIN) + subject)
    elif verb == KEEP or verb == SWAP:
        subject = table.drawn if verb == KEEP else table.courtyard[table.turn]
        out[0] = cell2(grids + PLAIN, verb, subject)
        describe_merchant(box, grids, table, 2, subject, out + 1)
    elif verb == STOP:
        out[0] = cell2(grids + PLAIN, verb, table.side > 0)
        describe_means(box, grids, table, 1, out + 1)
    elif verb == ADVANCE:
        out[0] = cell2(grids + PLAIN, verb, min(popcount(basic(own)), 5))
        out[1] = cell2(
            grids + CLIMB, min(room(box, table, table.turn), 3),
            box.track[table.influence[table.turn]].look
        )
        out[2] = cell1(grids + COINS, count(own.goods, COIN))
    else:  # the king's: his gate, and what the mover and the next seat hold of its colour
        subject = subject if verb == MOVE_KING else table.gate
        out[0] = cell2(grids + PLAIN, verb, count(own.goods, subject))
        out[1] = cell2(grids + PLAIN, verb, 7 + subject)
        out[2] = cell2(
            grids + HOLDING, subject, count(table.seats[seat_after(box, table.turn)].goods, subject)
        )
