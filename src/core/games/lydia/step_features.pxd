# Lions of Lydia: three network features for each step, which say what it does and gains.
from solver._core.bits cimport Counts, count, lowest_bit, one, popcount, total
from solver._core.games.blocks cimport Block, add_block, cell1, cell2, cell3, check_features
from solver._core.games.lydia.income cimport Incomes, best_income, find_incomes, income_at
from solver._core.games.lydia.moves cimport (
    ADVANCE, BUY, CONVERT, DEVELOP, DEVELOP_FREE, KEEP, MOVE_KING, PLACE, STOP, SWAP, TAKE, VERBS,
    detail_of, extra_coins, subject_of, verb_of
)
from solver._core.games.lydia.state cimport (
    COIN, COLOURS, CRAFTSMAN, CROESUS, FOUNTAIN, IN_BAG, LYDIAN, PLACING, PURPLE, TAKING, Board,
    Box, Card, Cards, Seat, affordable, after_income, card_points, card_room, convertible, on_sale,
    payouts, resources, resources_at_cap, seat_after, undeveloped
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

# Where each block of features lies. The functions below call it `at`.
cdef struct StepBlocks:
    Block plain, placed, income, left, choice, wealth, card, gained, paid, taken, fit, trade
    Block coins, climb, holding


cdef inline tuple lay_out_steps(StepBlocks* at, int designs, int stage_designs):
    """Names and shapes are hashed into network files, so they must not change.

    The comment above a block lists its axes. A count is capped at the end of its axis.
    """
    cdef list blocks = []
    merchant, colour, action = 6, 4, 3  # an action is to buy, to develop, or to develop free
    # Verb; a number that describe_step() chooses for that verb.
    at.plain = add_block(blocks, "plain", (VERBS, 11))
    # Whether a craftsman is placed; the merchant that it acts as; place.
    at.placed = add_block(blocks, "placed", (2, merchant, 5))
    # The merchant is 0 placed, 1 taken, or 2 kept or swapped for; bonuses earned; goods gained.
    at.income = add_block(blocks, "yield", (3, 3, 8))
    # Placing at a gate: whether it makes a pair; whether the king is there; 0 without a Lydian,
    # else 1 + the resources that can be converted.
    at.left = add_block(blocks, "left", (2, 2, 8))
    # 0 entering or 1 leaving the fountain; the mover can buy 0 nothing, 1 a card, or 2 a purple
    # card; cards that it can afford to develop.
    at.choice = add_block(blocks, "choice", (2, 3, 4))
    # 0 entering or 1 leaving the fountain; resources // 3; coins // 2.
    at.wealth = add_block(blocks, "wealth", (2, 9, 7))
    # Action; the card's design; its colour.
    at.card = add_block(blocks, "card", (action, designs, colour))
    # Action; whether it triggers the end; points gained.
    at.gained = add_block(blocks, "gained", (action, 2, 12))
    # Coins paid; those paid beyond the fewest possible; resources that drop below their cap.
    at.paid = add_block(blocks, "paid", (5, 3, 3))
    # The merchant taken; how many like it are in the bag; whether another is left behind.
    at.taken = add_block(blocks, "taken", (merchant, 4, 2))
    # The merchant is 0 taken, or 1 kept or swapped for; the most that the mover's cards pay for
    # it; the points that it adds to cards that count the bag.
    at.fit = add_block(blocks, "fit", (2, 6, 5))
    # Converting: resources kept; resources converted.
    at.trade = add_block(blocks, "trade", (7, 7))
    # Coins held after converting, or before gaining influence.
    at.coins = add_block(blocks, "coins", (13,))
    # A bonus: room for cards up to 3 when gaining influence, or 4 when developing; the design of
    # the mover's step of the track.
    at.climb = add_block(blocks, "climb", (5, stage_designs))
    # A colour; how much of it the mover keeps when converting, or the next seat holds for a step
    # that concerns the king.
    at.holding = add_block(blocks, "holding", (colour, 7))
    return tuple(blocks)


cdef inline void describe_shopping(
    const Box* box, const StepBlocks* at, const Board* board, int stopping, Feature* out
) noexcept nogil:
    """What the mover could do at the fountain."""
    cdef const Seat* player = &board.seats[board.turn]
    cdef Cards payable = affordable(box, player.goods), buys = payable & on_sale(box, board)
    cdef int kinds = 2 if buys & box.of_kind[<int>PURPLE] else buys != 0
    cdef int develops = popcount(payable & undeveloped(player))
    out[0] = cell3(at.choice, stopping, kinds, min(develops, 3))
    out[1] = cell3(
        at.wealth, stopping, total(resources(player.goods)) // 3, count(player.goods, COIN) // 2
    )


cdef inline void describe_placement(
    const Box* box, const StepBlocks* at, const Board* board, const Incomes* incomes, int where,
    int acting, Feature* out,
) noexcept nogil:
    out[0] = cell3(at.placed, board.drawn == CRAFTSMAN, acting, where)
    if where == FOUNTAIN:
        describe_shopping(box, at, board, 0, out + 1)
        return
    cdef int income = income_at(incomes, acting, where), exchange = 0
    if acting == LYDIAN or count(board.places[where], LYDIAN):
        exchange = 1 + convertible(
            after_income(box, board, &board.seats[board.turn], acting, where), where
        )
    out[1] = cell3(at.income, 0, income >> 3, income & 7)
    out[2] = cell3(
        at.left, count(board.places[where], acting) > 0,
        box.options[<int>CROESUS] and board.king == where, exchange,
    )


cdef inline void describe_card(
    const Box* box, const StepBlocks* at, const Board* board, Step step, Feature* out
) noexcept nogil:
    cdef const Seat* player = &board.seats[board.turn]
    cdef int verb = verb_of(step), card = subject_of(step)
    cdef int action = 0 if verb == BUY else 1 if verb == DEVELOP else 2
    cdef bint ends = (
        verb != BUY and not board.trigger and popcount(player.developed) + 1 == box.target
    )
    out[0] = cell3(at.card, action, box.cards[card].design, box.cards[card].colour)
    out[1] = cell3(at.gained, action, ends, min(card_points(box, board, board.turn, card), 11))
    if verb == DEVELOP_FREE:
        out[2] = cell2(at.climb, 4, box.track[board.influence[board.turn]].design)
        return
    cdef Counts paid = box.payments[card][detail_of(step)]
    out[2] = cell3(
        at.paid, min(count(paid, COIN), 4), min(extra_coins(box, board, step), 2),
        min(resources_at_cap(player.goods) - resources_at_cap(player.goods - paid), 2)
    )


cdef inline int bag_points(const Card* card, Counts bag, int merchant) noexcept nogil:
    """What one more merchant adds to a card that counts the bag."""
    cdef int before = total(bag & card.counted), after = total(bag + one(merchant) & card.counted)
    return card.value * (after // card.every - before // card.every)


cdef inline void describe_merchant(
    const Box* box, const StepBlocks* at, const Board* board, const Incomes* incomes, int use,
    int merchant, Feature* out,
) noexcept nogil:
    """How well a merchant suits the mover: its best income now, and its cards' best payout."""
    cdef const Seat* player = &board.seats[board.turn]
    cdef int income = best_income(incomes, board, merchant), paid = 0, points = 0
    cdef int gate, card, added
    cdef Cards cards = player.cards & box.of_measure[<int>IN_BAG]
    for gate in range(COLOURS if merchant != CRAFTSMAN else 0):
        paid = max(paid, total(payouts(box, player, merchant, gate)))
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        added = bag_points(&box.cards[card], player.bag, merchant)
        points += added << (player.developed >> card & 1)
    out[0] = cell3(at.income, use, income >> 3, income & 7)
    out[1] = cell3(at.fit, use - 1, min(paid, 5), min(points, 4))


cdef inline void describe_step(
    const Box* box, const StepBlocks* at, const Board* board, const Incomes* incomes, Step step,
    Feature* out,
) noexcept nogil:
    cdef const Seat* player = &board.seats[board.turn]
    cdef int verb = verb_of(step), subject = subject_of(step), detail = detail_of(step)
    if verb == PLACE:
        describe_placement(box, at, board, incomes, subject, detail, out)
    elif verb == TAKE:
        out[0] = cell3(
            at.taken, detail, count(player.bag, detail), count(board.places[subject], detail) > 1
        )
        describe_merchant(box, at, board, incomes, 1, detail, out + 1)
    elif verb == BUY or verb == DEVELOP or verb == DEVELOP_FREE:
        describe_card(box, at, board, step, out)
    elif verb == CONVERT:
        out[0] = cell2(at.trade, count(player.goods, board.gate) - subject, subject)
        out[1] = cell2(at.holding, board.gate, count(player.goods, board.gate) - subject)
        out[2] = cell1(at.coins, count(player.goods, COIN) + subject)
    elif verb == KEEP or verb == SWAP:
        subject = board.drawn if verb == KEEP else board.courtyard[board.turn]
        out[0] = cell2(at.plain, verb, subject)
        describe_merchant(box, at, board, incomes, 2, subject, out + 1)
    elif verb == STOP:
        out[0] = cell2(at.plain, verb, board.side > 0)
        describe_shopping(box, at, board, 1, out + 1)
    elif verb == ADVANCE:
        out[0] = cell2(at.plain, verb, min(popcount(undeveloped(player)), 5))
        out[1] = cell2(
            at.climb, min(card_room(box, board, board.turn), 3),
            box.track[board.influence[board.turn]].design
        )
        out[2] = cell1(at.coins, count(player.goods, COIN))
    else:  # ACCEPT, DECLINE or MOVE_KING: the king's gate, and who holds how much of its colour
        subject = subject if verb == MOVE_KING else board.gate
        out[0] = cell2(at.plain, verb, count(player.goods, subject))
        out[1] = cell2(at.plain, verb, 7 + subject)
        out[2] = cell2(
            at.holding, subject, count(board.seats[seat_after(box, board.turn)].goods, subject)
        )


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Board* board, const Step* steps, int length,
    Feature* out,
) noexcept nogil:
    cdef Incomes incomes
    cdef int i
    if board.phase <= PLACING or board.phase == TAKING:
        find_incomes(box, board, &board.seats[board.turn], &incomes)
    for i in range(length):
        describe_step(box, at, board, &incomes, steps[i], out + STEP_FEATURES * i)
    check_features(out, STEP_FEATURES * length)
