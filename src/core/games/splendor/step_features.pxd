# Splendor: three network features for each step, which say what it does and gains.
from solver._core.bits cimport Counts, count, one, popcount, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell2, cell3, cells2, cells3, cells4, check_features
)
from solver._core.games.splendor.distances cimport (
    FAR, Courtship, Distances, Offer, appeal, coarse, court, list_offer, measure, needing,
    seat_after
)
from solver._core.games.splendor.moves cimport (
    BLIND_STEP, BUY_STEP, RESERVE_STEP, RETURN_STEP, TAKE_STEP, TAKE_TWO_STEP
)
from solver._core.games.splendor.state cimport (
    GOLD, RETURNING, SLOTS, TOKEN_LIMIT, Box, Table, in_mid_turn
)
from solver._core.lanes cimport (
    Lanes, beyond, capped, equal, halved, lanes_sum, lanes_top, larger, masked, plus, smaller,
    splat, true_lanes, unless, wide_store, within, word_of
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

cdef struct StepBlocks:
    Block take, opens, useful, reserve, contest, outlay, buy, payment, purpose, give, closes, other

# What the takes of one decision are measured against.
cdef struct Needs:
    Lanes help[32]  # for each set of colours, how many of them a card lacks
    Lanes tokens  # short, for the cards that are one turn away; 255 for the others
    Lanes worth  # a card's points, and 1
    Counts demands


cdef inline tuple lay_out_steps(StepBlocks* at):
    cdef list blocks = []
    at.take = add_block(blocks, "take", (37,))  # each set of colours, then each pair
    # Tokens to return, the best card that it makes affordable, how many.
    at.opens = add_block(blocks, "opens", (4, 7, 4))
    at.useful = add_block(blocks, "useful", (4, 12))  # one to three gems, or a pair; their demand
    at.reserve = add_block(blocks, "reserve", (5, 18))
    # Points, the mover's turns, a rival's, one token short.
    at.contest = add_block(blocks, "contest", (6, 5, 5, 2))
    at.outlay = add_block(blocks, "outlay", (18, 10, 6))  # rank, price, worst colour
    at.buy = add_block(blocks, "buy", (5, 18))
    at.payment = add_block(blocks, "payment", (6, 8, 3))  # points, price, gold
    # Level, a rival's turns to it, cards to a noble that needs it.
    at.purpose = add_block(blocks, "purpose", (3, 6, 7))
    at.give = add_block(blocks, "give", (6, 3, 4))  # colour, more to return, kept
    # The best card still affordable, the colour's demand.
    at.closes = add_block(blocks, "closes", (7, 12))
    at.other = add_block(blocks, "other", (10, 4))
    return tuple(blocks)


cdef inline void find_needs(const Offer* offer, const Distances* to, Needs* needs) noexcept nogil:
    cdef int colour, others
    needs.help[0] = splat(0)
    for colour in range(GOLD):
        for others in range(1 << colour):
            needs.help[1 << colour | others] = plus(needs.help[others], capped(to.lack[colour], 1))
    needs.tokens = larger(to.tokens, unless(equal(to.turns, splat(1)), splat(255)))
    needs.worth = plus(offer.points, splat(1))
    needs.demands = word_of(halved(needing(to.lack, halved(appeal(offer, to)))))


cdef inline void describe_take(
    const StepBlocks* at, const Needs* needs, Lanes help, int tokens, int size, Counts colours,
    Feature* out,
) noexcept nogil:
    """The second and third features of a take that leaves the mover with so many tokens."""
    cdef Lanes opened = equal(beyond(needs.tokens, help), splat(0))
    out[1] = cell3(
        at.opens, max(tokens - TOKEN_LIMIT, 0), lanes_top(masked(opened, needs.worth)),
        min(popcount(true_lanes(opened)), 3),
    )
    out[2] = cell2(at.useful, size, coarse(total(needs.demands & colours * 255)))


cdef inline void describe_other(const StepBlocks* at, Step step, Feature* out) noexcept nogil:
    cdef int kind = step >> 12
    out[0] = cell2(at.other, kind, ((step & 127) + 1) * (kind == BLIND_STEP))
    out[1] = out[2] = cell2(at.other, kind, 0)


cdef inline void describe_actions(
    const Box* box, const StepBlocks* at, const Table* table, const Offer* offer,
    const Step* steps, int length, Feature* out,
) noexcept nogil:
    cdef Feature reserves[STEP_FEATURES][16]
    cdef Lanes rivals = splat(FAR), one_short
    cdef Distances to
    cdef Courtship nobles
    cdef Needs needs
    cdef int held = total(table.tokens[table.turn]), i, k, kind, slot, detail
    for i in reversed(range(box.seats)):  # the mover's distances are left in `to`
        k = seat_after(box, table, i)
        measure(offer, table.tokens[k], table.bonuses[k], table.bank, &to)
        rivals = smaller(rivals, to.turns) if i else rivals
    court(box, table, table.turn, &nobles)
    find_needs(offer, &to, &needs)
    one_short = masked(equal(to.tokens, splat(1)), splat(1))
    wide_store(reserves[0], cells2(at.reserve, offer.colour, offer.rank))
    wide_store(reserves[1], cells4(at.contest, offer.points, to.turns, rivals, one_short))
    wide_store(reserves[2], cells3(at.outlay, offer.rank, capped(to.price, 9), capped(to.worst, 5)))

    for i in range(length):
        kind, slot, detail = steps[i] >> 12, steps[i] >> 7 & 31, steps[i] & 127
        if kind == TAKE_STEP:
            k = popcount(detail)
            out[0] = cell1(at.take, detail)
            describe_take(at, &needs, needs.help[detail], held + k, k - 1, box.spread[detail], out)
        elif kind == RESERVE_STEP:
            for k in range(STEP_FEATURES):
                out[k] = reserves[k][slot]
        elif kind == TAKE_TWO_STEP:
            out[0] = cell1(at.take, 32 + detail)
            describe_take(at, &needs, capped(to.lack[detail], 2), held + 2, 3, one(detail), out)
        elif kind == BUY_STEP:
            out[0] = cell2(at.buy, box.colour[detail], box.rank[detail])
            out[1] = cell3(
                at.payment, box.points[detail], min(to.price.at[slot], 7), min(to.gems.at[slot], 2)
            )
            out[2] = cell3(
                at.purpose, box.level[detail], rivals.at[slot] if slot < SLOTS else FAR + 1,
                nobles.nearest.at[box.colour[detail]],
            )
        else:
            describe_other(at, steps[i], out)
        out += STEP_FEATURES


cdef inline void describe_return(
    const StepBlocks* at, const Table* table, const Offer* offer, int colour, Feature* out
) noexcept nogil:
    cdef Counts tokens = table.tokens[table.turn] - one(colour)
    cdef Distances to
    cdef int wanted = 0
    measure(offer, tokens, table.bonuses[table.turn], table.bank + one(colour), &to)
    cdef int best = lanes_top(masked(within(to.tokens, 0), plus(offer.points, splat(1))))
    if colour != GOLD:
        wanted = lanes_sum(unless(equal(to.lack[colour], splat(0)), appeal(offer, &to)))
    out[0] = cell3(at.give, colour, total(tokens) - TOKEN_LIMIT, min(count(tokens, colour), 3))
    out[1] = cell2(at.closes, best, coarse(wanted >> 1))
    out[2] = cell2(at.other, RETURN_STEP, 0)


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Table* table, const Step* steps, int length,
    Feature* out,
) noexcept nogil:
    cdef Offer offer
    cdef int i
    list_offer(box, table, table.turn, &offer)
    if in_mid_turn(table):
        for i in range(length):
            if table.phase == RETURNING:
                describe_return(at, table, &offer, steps[i] & 127, out + STEP_FEATURES * i)
            else:
                describe_other(at, steps[i], out + STEP_FEATURES * i)
    else:
        describe_actions(box, at, table, &offer, steps, length, out)
    check_features(out, STEP_FEATURES * length)
