# The policy's input for Splendor: three features for each legal step.
from solver._core.bits cimport Counts, count, one, popcount, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell2, cell3, cells2, cells3, cells4, check_features
)
from solver._core.games.splendor.distances cimport (
    FAR, CardFaces, Distances, NobleDistances, card_weights, coarse, load_faces, measure_cards,
    measure_nobles, seat_after, weight_by_colour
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

# What the mover lacks for each card, worked out once for all the takes of a decision.
cdef struct Needs:
    Lanes help[32]  # for each set of colours, how many of them a card lacks
    Lanes tokens  # tokens short, for the cards that are one turn away; 255 for the others
    Lanes worth  # a card's points plus 1
    Counts demands  # by colour, the weight of the cards for which it is lacking


cdef inline tuple lay_out_steps(StepBlocks* layout):
    """Numbers the blocks. Each comment names the kind of step, then the axes."""
    cdef list blocks = []
    # A take: its bit set of colours, or 32 plus the colour of a pair.
    layout.take = add_block(blocks, "take", (37,))
    # A take: tokens to return, 1 + the points of the best card that it makes affordable (or 0), how
    # many cards it makes affordable.
    layout.opens = add_block(blocks, "opens", (4, 7, 4))
    # A take: its size (one to three gems, or a pair), the demand for its colours.
    layout.useful = add_block(blocks, "useful", (4, 12))
    # A reserve: the card's bonus colour, its rank.
    layout.reserve = add_block(blocks, "reserve", (5, 18))
    # A reserve: points, the mover's turns to the card, the nearest rival's, is one token short.
    layout.contest = add_block(blocks, "contest", (6, 5, 5, 2))
    # A reserve: rank, price after bonuses, most gems lacking in one colour.
    layout.outlay = add_block(blocks, "outlay", (18, 10, 6))
    # A buy: the card's bonus colour, its rank.
    layout.buy = add_block(blocks, "buy", (5, 18))
    # A buy: points, price after bonuses, gold spent.
    layout.payment = add_block(blocks, "payment", (6, 8, 3))
    # A buy: level, the nearest rival's turns to the card (5 if it is reserved), cards missing for
    # the nearest noble that needs its bonus.
    layout.purpose = add_block(blocks, "purpose", (3, 6, 7))
    # A return: colour, tokens still to return, tokens of that colour kept.
    layout.give = add_block(blocks, "give", (6, 3, 4))
    # A return: 1 + the points of the best card still affordable (or 0), the demand for the colour.
    layout.closes = add_block(blocks, "closes", (7, 12))
    # Any other step: its kind, and 1 + the level of a blind reserve (or 0).
    layout.other = add_block(blocks, "other", (10, 4))
    return tuple(blocks)


cdef inline void find_needs(
    const CardFaces* faces, const Distances* dist, Needs* needs
) noexcept nogil:
    cdef int colour, others
    needs.help[0] = splat(0)
    for colour in range(GOLD):
        for others in range(1 << colour):
            needs.help[1 << colour | others] = plus(
                needs.help[others], capped(dist.lack[colour], 1)
            )
    needs.tokens = larger(dist.tokens, unless(equal(dist.turns, splat(1)), splat(255)))
    needs.worth = plus(faces.points, splat(1))
    needs.demands = word_of(halved(weight_by_colour(dist.lack, halved(card_weights(faces, dist)))))


cdef inline void describe_take(
    const StepBlocks* layout, const Needs* needs, Lanes help, int tokens, int size, Counts colours,
    Feature* out,
) noexcept nogil:
    """The second and third features of a take. `tokens` is what the mover then holds."""
    cdef Lanes opened = equal(beyond(needs.tokens, help), splat(0))
    out[1] = cell3(
        layout.opens, max(tokens - TOKEN_LIMIT, 0), lanes_top(masked(opened, needs.worth)),
        min(popcount(true_lanes(opened)), 3),
    )
    out[2] = cell2(layout.useful, size, coarse(total(needs.demands & colours * 255)))


cdef inline void describe_other(const StepBlocks* layout, Step step, Feature* out) noexcept nogil:
    cdef int kind = step >> 12
    out[0] = cell2(layout.other, kind, ((step & 127) + 1) * (kind == BLIND_STEP))
    out[1] = out[2] = cell2(layout.other, kind, 0)


cdef inline void describe_actions(
    const Box* box, const StepBlocks* layout, const Table* table, const CardFaces* faces,
    const Step* steps, int length, Feature* out,
) noexcept nogil:
    cdef Feature reserves[STEP_FEATURES][16]
    cdef Lanes rivals = splat(FAR), one_short
    cdef Distances dist
    cdef NobleDistances nobles
    cdef Needs needs
    cdef int held = total(table.tokens[table.turn]), i, k, kind, slot, detail
    for i in reversed(range(box.seats)):  # the mover's distances are left in `dist`
        k = seat_after(box, table, i)
        measure_cards(faces, table.tokens[k], table.bonuses[k], table.bank, &dist)
        rivals = smaller(rivals, dist.turns) if i else rivals
    measure_nobles(box, table, table.turn, &nobles)
    find_needs(faces, &dist, &needs)
    one_short = masked(equal(dist.tokens, splat(1)), splat(1))
    wide_store(reserves[0], cells2(layout.reserve, faces.colour, faces.rank))
    wide_store(reserves[1], cells4(layout.contest, faces.points, dist.turns, rivals, one_short))
    wide_store(
        reserves[2], cells3(layout.outlay, faces.rank, capped(dist.price, 9), capped(dist.worst, 5))
    )

    for i in range(length):
        kind, slot, detail = steps[i] >> 12, steps[i] >> 7 & 31, steps[i] & 127
        if kind == TAKE_STEP:
            k = popcount(detail)
            out[0] = cell1(layout.take, detail)
            describe_take(
                layout, &needs, needs.help[detail], held + k, k - 1, box.one_each[detail], out
            )
        elif kind == RESERVE_STEP:
            for k in range(STEP_FEATURES):
                out[k] = reserves[k][slot]
        elif kind == TAKE_TWO_STEP:
            out[0] = cell1(layout.take, 32 + detail)
            describe_take(
                layout, &needs, capped(dist.lack[detail], 2), held + 2, 3, one(detail), out
            )
        elif kind == BUY_STEP:
            out[0] = cell2(layout.buy, box.colour[detail], box.rank[detail])
            out[1] = cell3(
                layout.payment, box.points[detail], min(dist.price.at[slot], 7),
                min(dist.gems.at[slot], 2),
            )
            out[2] = cell3(
                layout.purpose, box.level[detail], rivals.at[slot] if slot < SLOTS else FAR + 1,
                nobles.nearest.at[box.colour[detail]],
            )
        else:
            describe_other(layout, steps[i], out)
        out += STEP_FEATURES


cdef inline void describe_return(
    const StepBlocks* layout, const Table* table, const CardFaces* faces, int colour, Feature* out
) noexcept nogil:
    cdef Counts tokens = table.tokens[table.turn] - one(colour)
    cdef Distances dist
    cdef int wanted = 0
    measure_cards(faces, tokens, table.bonuses[table.turn], table.bank + one(colour), &dist)
    cdef int best = lanes_top(masked(within(dist.tokens, 0), plus(faces.points, splat(1))))
    if colour != GOLD:
        wanted = lanes_sum(unless(equal(dist.lack[colour], splat(0)), card_weights(faces, &dist)))
    out[0] = cell3(layout.give, colour, total(tokens) - TOKEN_LIMIT, min(count(tokens, colour), 3))
    out[1] = cell2(layout.closes, best, coarse(wanted >> 1))
    out[2] = cell2(layout.other, RETURN_STEP, 0)


cdef inline void describe_steps(
    const Box* box, const StepBlocks* layout, const Table* table, const Step* steps, int length,
    Feature* out,
) noexcept nogil:
    cdef CardFaces faces
    cdef int i
    load_faces(box, table, table.turn, &faces)
    if in_mid_turn(table):
        for i in range(length):
            if table.phase == RETURNING:
                describe_return(layout, table, &faces, steps[i] & 127, out + STEP_FEATURES * i)
            else:
                describe_other(layout, steps[i], out + STEP_FEATURES * i)
    else:
        describe_actions(box, layout, table, &faces, steps, length, out)
    check_features(out, STEP_FEATURES * length)
