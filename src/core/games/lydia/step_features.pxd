# Lions of Lydia: three network features for each step, which say what it does and gains.
from solver._core.bits cimport Counts, count, lowest_bit, one, popcount, total
from solver._core.games.blocks cimport Block, add_block, cell1, cell2, cell3, check_features
from solver._core.games.lydia.income cimport Harvests, best_harvest, find_harvests, harvest
from solver._core.games.lydia.moves cimport (
    ADVANCE, BUY, CONVERT, DEVELOP, DEVELOP_FREE, KEEP, MOVE_KING, PLACE, STOP, SWAP, TAKE, VERBS,
    detail_of, subject_of, verb_of
)
from solver._core.games.lydia.state cimport (
    BAGGED, COIN, COLOURS, CRAFTSMAN, CROESUS, FOUNTAIN, LYDIAN, PLACING, PURPLE, TAKING, Box, Card,
    Cards, Seat, Table, affordable, after_income, basic, card_points, coins_needed, convertible,
    full, on_sale, payouts, resources, room, seat_after
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

cdef struct StepBlocks:
    Block plain, placed, harvest, left, choice, wealth, card, gained, paid, taken, fit, trade
    Block coins, climb, holding


cdef inline tuple lay_out_steps(StepBlocks* at, int designs, int track):
    cdef list blocks = []
    merchant, colour, action = 6, 4, 3  # an action is to buy, to develop, or to develop free
    at.plain = add_block(blocks, "plain", (VERBS, 11))
    at.placed = add_block(blocks, "placed", (2, merchant, 5))  # by a craftsman
    at.harvest = add_block(blocks, "yield", (3, 3, 8))  # placed, taken or kept; bonuses, goods
    # Makes a pair, meets the king, resources to convert.
    at.left = add_block(blocks, "left", (2, 2, 8))
    # Entering or leaving the fountain; what to buy, and to develop.
    at.choice = add_block(blocks, "choice", (2, 3, 4))
    at.wealth = add_block(blocks, "wealth", (2, 9, 7))
    at.card = add_block(blocks, "card", (action, designs, colour))
    at.gained = add_block(blocks, "gained", (action, 2, 12))  # triggers the end; points
    # Coins, coins by choice, resources taken off the cap.
    at.paid = add_block(blocks, "paid", (5, 3, 3))
    at.taken = add_block(blocks, "taken", (merchant, 4, 2))  # like ones in the bag; another is left
    at.fit = add_block(blocks, "fit", (2, 6, 5))  # payouts, points in the bag
    at.trade = add_block(blocks, "trade", (7, 7))
    at.coins = add_block(blocks, "coins", (13,))
    at.climb = add_block(blocks, "climb", (5, track))
    at.holding = add_block(blocks, "holding", (colour, 7))
    return tuple(blocks)


cdef inline void describe_means(
    const Box* box, const StepBlocks* at, const Table* table, int stopping, Feature* out
) noexcept nogil:
    """What the mover could do at the fountain."""
    cdef const Seat* own = &table.seats[table.turn]
    cdef Cards means = affordable(box, own.goods), buys = means & on_sale(box, table)
    cdef int kinds = 2 if buys & box.of_kind[<int>PURPLE] else buys != 0
    cdef int develops = popcount(means & basic(own))
    out[0] = cell3(at.choice, stopping, kinds, min(develops, 3))
    out[1] = cell3(
        at.wealth, stopping, total(resources(own.goods)) // 3, count(own.goods, COIN) // 2
    )


cdef inline void describe_place(
    const Box* box, const StepBlocks* at, const Table* table, const Harvests* harvests, int where,
    int acting, Feature* out,
) noexcept nogil:
    out[0] = cell3(at.placed, table.drawn == CRAFTSMAN, acting, where)
    if where == FOUNTAIN:
        describe_means(box, at, table, 0, out + 1)
        return
    cdef int gains = harvest(harvests, acting, where), trade = 0
    if acting == LYDIAN or count(table.places[where], LYDIAN):
        trade = 1 + convertible(
            after_income(box, table, &table.seats[table.turn], acting, where), where
        )
    out[1] = cell3(at.harvest, 0, gains >> 3, gains & 7)
    out[2] = cell3(
        at.left, count(table.places[where], acting) > 0,
        box.options[<int>CROESUS] and table.king == where, trade,
    )


cdef inline void describe_card(
    const Box* box, const StepBlocks* at, const Table* table, Step step, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef int verb = verb_of(step), card = subject_of(step)
    cdef int action = 0 if verb == BUY else 1 if verb == DEVELOP else 2
    cdef bint ends = verb != BUY and not table.trigger and popcount(own.developed) + 1 == box.target
    out[0] = cell3(at.card, action, box.cards[card].design, box.cards[card].colour)
    out[1] = cell3(at.gained, action, ends, min(card_points(box, table, table.turn, card), 11))
    if verb == DEVELOP_FREE:
        out[2] = cell2(at.climb, 4, box.track[table.influence[table.turn]].look)
        return
    cdef Counts paid = box.payments[card][detail_of(step)]
    cdef int spare = count(paid, COIN) - coins_needed(box.cards[card].cost, own.goods)
    out[2] = cell3(
        at.paid, min(count(paid, COIN), 4), min(spare, 2),
        min(full(own.goods) - full(own.goods - paid), 2)
    )


cdef inline int bag_points(const Card* card, Counts bag, int merchant) noexcept nogil:
    """What one more merchant adds to a card that counts the bag."""
    cdef int before = total(bag & card.counted), after = total(bag + one(merchant) & card.counted)
    return card.value * (after // card.every - before // card.every)


cdef inline void describe_merchant(
    const Box* box, const StepBlocks* at, const Table* table, const Harvests* harvests, int use,
    int merchant, Feature* out,
) noexcept nogil:
    """How well a merchant suits the mover: its best income now, and its cards' best payout."""
    cdef const Seat* own = &table.seats[table.turn]
    cdef int gains = best_harvest(harvests, table, merchant), paid = 0, points = 0, gate, card
    cdef Cards cards = own.cards & box.of_measure[<int>BAGGED]
    for gate in range(COLOURS if merchant != CRAFTSMAN else 0):
        paid = max(paid, total(payouts(box, own, merchant, gate)))
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        points += bag_points(&box.cards[card], own.bag, merchant) << (own.developed >> card & 1)
    out[0] = cell3(at.harvest, use, gains >> 3, gains & 7)
    out[1] = cell3(at.fit, use - 1, min(paid, 5), min(points, 4))


cdef inline void describe_step(
    const Box* box, const StepBlocks* at, const Table* table, const Harvests* harvests, Step step,
    Feature* out,
) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef int verb = verb_of(step), subject = subject_of(step), detail = detail_of(step)
    if verb == PLACE:
        describe_place(box, at, table, harvests, subject, detail, out)
    elif verb == TAKE:
        out[0] = cell3(
            at.taken, detail, count(own.bag, detail), count(table.places[subject], detail) > 1
        )
        describe_merchant(box, at, table, harvests, 1, detail, out + 1)
    elif verb == BUY or verb == DEVELOP or verb == DEVELOP_FREE:
        describe_card(box, at, table, step, out)
    elif verb == CONVERT:
        out[0] = cell2(at.trade, count(own.goods, table.gate) - subject, subject)
        out[1] = cell2(at.holding, table.gate, count(own.goods, table.gate) - subject)
        out[2] = cell1(at.coins, count(own.goods, COIN) + subject)
    elif verb == KEEP or verb == SWAP:
        subject = table.drawn if verb == KEEP else table.courtyard[table.turn]
        out[0] = cell2(at.plain, verb, subject)
        describe_merchant(box, at, table, harvests, 2, subject, out + 1)
    elif verb == STOP:
        out[0] = cell2(at.plain, verb, table.side > 0)
        describe_means(box, at, table, 1, out + 1)
    elif verb == ADVANCE:
        out[0] = cell2(at.plain, verb, min(popcount(basic(own)), 5))
        out[1] = cell2(
            at.climb, min(room(box, table, table.turn), 3),
            box.track[table.influence[table.turn]].look
        )
        out[2] = cell1(at.coins, count(own.goods, COIN))
    else:  # the king's: his gate, and what the mover and the next seat hold of its colour
        subject = subject if verb == MOVE_KING else table.gate
        out[0] = cell2(at.plain, verb, count(own.goods, subject))
        out[1] = cell2(at.plain, verb, 7 + subject)
        out[2] = cell2(
            at.holding, subject, count(table.seats[seat_after(box, table.turn)].goods, subject)
        )


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Table* table, const Step* steps, int length,
    Feature* out,
) noexcept nogil:
    cdef Harvests harvests
    cdef int i
    if table.phase <= PLACING or table.phase == TAKING:
        find_harvests(box, table, &table.seats[table.turn], &harvests)
    for i in range(length):
        describe_step(box, at, table, &harvests, steps[i], out + STEP_FEATURES * i)
    check_features(out, STEP_FEATURES * length)
