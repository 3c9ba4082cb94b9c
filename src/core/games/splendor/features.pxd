# The network's input features for a Splendor position. blocks.pxd explains blocks.
from solver._core.bits cimport Counts, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell2, cell3, cell4, cells2, cells3, cells4, check_features, part
)
from solver._core.games.splendor.distances cimport (
    ALONE, COLOURS, FAR, NO_NOBLE, CardFaces, Distances, Reach, card_weights, clamp, coarse_lanes,
    find_reach, in_hand, keep_nobles, seat_after, weight_by_colour
)
from solver._core.games.splendor.plans cimport Outlook, PlanBlocks, lay_out_plans, plan_features
from solver._core.games.splendor.race cimport (
    RaceBlocks, lay_out_race, lay_out_two_seat_race, race_features
)
from solver._core.games.splendor.state cimport (
    GOLD, HAND, MARKET, Box, Table, gems, hand_size, is_unknown, points
)
from solver._core.lanes cimport (
    Lanes, Wide, capped, counting, halved, keep, keep_few, lanes_of, lanes_top, masked, nonzero,
    plus, smaller, splat, true_lanes, within
)
from solver._core.rules cimport Feature

cdef struct Blocks:
    Block card, price, race, unknown, tokens, bonuses, wealth, demand, noble, wanted
    Block needed, reach, lead, hand, cards, tiebreak, bank, phase, order, house, waiting
    Block distant
    PlanBlocks plans
    RaceBlocks races


cdef inline tuple lay_out(Blocks* layout, int seats):
    """Numbers the blocks. Each comment names the axes, and a seat is counted from the mover.

    The names and shapes are hashed into network files, so they cannot change.
    """
    cdef list blocks = []
    cdef Blocks unused
    # Each card that a seat could buy: seat, bonus colour, rank (see Box.rank), tokens short.
    layout.card = add_block(blocks, "card", (4, 5, 18, 8))
    # The same cards: seat, is reserved, points, price after bonuses, most gems lacking in one
    # colour.
    layout.price = add_block(blocks, "price", (4, 2, 6, 9, 5))
    # Each market card near any seat: points, the mover's turns to it, the nearest rival's turns.
    layout.race = add_block(blocks, "race", (6, 5, 5))
    # Each unknown reserved card: seat, level.
    layout.unknown = add_block(blocks, "unknown", (4, 3))
    # Seat, colour, tokens held.
    layout.tokens = add_block(blocks, "tokens", (4, 6, 8))
    # Seat, colour, bonuses.
    layout.bonuses = add_block(blocks, "bonuses", (4, 5, 8))
    # Seat, colour, gems plus bonuses.
    layout.wealth = add_block(blocks, "wealth", (4, 5, 10))
    # Seat, colour, the weight of the nearby cards for which that colour is lacking.
    layout.demand = add_block(blocks, "demand", (4, 5, 12))
    # Each noble: seat, the bit set of colours lacking, cards missing.
    layout.noble = add_block(blocks, "noble", (4, 32, 9))
    # Seat, colour, cards missing for the nearest noble that needs it, nearby cards with that bonus.
    layout.wanted = add_block(blocks, "wanted", (4, 5, 6, 3))
    # Seat, has played this round, points still needed to reach the target.
    layout.needed = add_block(blocks, "needed", (4, 2, 20))
    # Seat, has played this round, turns of collecting (0 or 1), points still needed after the best
    # purchase then.
    layout.reach = add_block(blocks, "reach", (4, 2, 2, 16))
    # Each rival: seat, the mover's lead in points.
    layout.lead = add_block(blocks, "lead", (4, 17))
    # Seat, tokens held, cards reserved.
    layout.hand = add_block(blocks, "hand", (4, 14, 4))
    # Seat, cards bought.
    layout.cards = add_block(blocks, "cards", (4, 21))
    # Each rival: seat, how many more cards the mover has bought.
    layout.tiebreak = add_block(blocks, "tiebreak", (4, 5))
    # Seat count, colour, tokens in the bank.
    layout.bank = add_block(blocks, "bank", (3, 6, 8))
    # Table.phase, Table.min_colour.
    layout.phase = add_block(blocks, "phase", (7, 6))
    # Seat count, the mover's seat.
    layout.order = add_block(blocks, "order", (3, 4))
    # The house rules `fewer` and `cap`.
    layout.house = add_block(blocks, "house", (2, 2))
    # The level, from 1, of the slot that waits for a draw, or 0.
    layout.waiting = add_block(blocks, "waiting", (4,))
    # Two-seat games have their own plan and race blocks; games of three and four share the others.
    # Every variant lists both sets, so that all have one layout.
    cdef Blocks* two_seat = layout if seats == 2 else &unused
    cdef Blocks* multi = &unused if seats == 2 else layout
    lay_out_plans(blocks, &two_seat.plans, "", 2)
    lay_out_two_seat_race(blocks, &two_seat.races)
    lay_out_plans(blocks, &multi.plans, "multi_", 4)
    lay_out_race(blocks, &multi.races)
    # Each seat that needs more points than `needed` tells apart: seat, the points beyond that.
    layout.distant = add_block(blocks, "distant", (4, 8))
    return tuple(blocks)


cdef inline Feature* card_features(
    const Blocks* layout, const CardFaces* faces, const Distances* dist, int offset, Feature* out
) noexcept nogil:
    cdef int real = true_lanes(within(faces.cost[0], 7))
    # A market card that is seven tokens away is not worth a second feature.
    cdef int near = real & (true_lanes(within(dist.tokens, 6)) | ~MARKET)
    cdef Wide cells = cells3(
        part(layout.card, offset), faces.colour, faces.rank, capped(dist.tokens, 7)
    )
    out = keep(out, cells, real)
    cells = cells4(
        part(layout.price, offset), in_hand(), faces.points, capped(dist.price, 8),
        capped(dist.worst, 4),
    )
    return keep(out, cells, near)


cdef inline Feature* by_colour(Block block, Lanes amounts, Feature* out) noexcept nogil:
    """A feature for each colour with a nonzero amount. A missing feature implies zero."""
    return keep_few(out, cells2(block, counting(), amounts), nonzero(amounts) & COLOURS)


cdef inline Feature* colour_features(
    const Blocks* layout, const Reach* reach, Counts tokens, Counts bonuses, int offset,
    Feature* out
) noexcept nogil:
    cdef Lanes demands = weight_by_colour(
        reach.dist.lack, halved(card_weights(&reach.faces, &reach.dist))
    )
    cdef Wide cells = cells2(part(layout.tokens, offset), counting(), lanes_of(tokens))
    out = keep_few(out, cells, nonzero(lanes_of(tokens)) | 1 << GOLD)
    out = by_colour(part(layout.bonuses, offset), capped(lanes_of(bonuses), 7), out)
    out = by_colour(part(layout.wealth, offset), capped(lanes_of(tokens + bonuses), 9), out)
    return by_colour(part(layout.demand, offset), coarse_lanes(demands), out)


cdef inline Feature* noble_features(
    const Box* box, const Blocks* layout, const Reach* reach, int nobles, int offset, Feature* out
) noexcept nogil:
    cdef Lanes near = masked(within(reach.dist.turns, 1), splat(1)), nearest = reach.nobles.nearest
    cdef Lanes giving = capped(weight_by_colour(reach.gives, near), 2), colours = splat(0)
    cdef Wide cells = cells3(part(layout.wanted, offset), counting(), nearest, giving)
    cdef int i
    out = keep_few(out, cells, true_lanes(within(nearest, NO_NOBLE - 1)) & COLOURS)
    for i in reversed(range(GOLD)):
        colours = plus(plus(colours, colours), capped(reach.nobles.lack[i], 1))
    cells = cells2(part(layout.noble, offset), colours, capped(reach.nobles.missing, 8))
    return keep_nobles(box, out, cells, nobles)


cdef inline Feature* seat_features(
    const Box* box, const Blocks* layout, const Table* table, const Reach* reach, int offset,
    Feature* out
) noexcept nogil:
    """The features of the seat `offset` places after the mover: at most 68, or 66 for the mover."""
    cdef int seat = seat_after(box, table, offset), played = seat < table.turn, i, card, lead
    cdef Counts tokens = table.tokens[seat], bonuses = gems(table.bonuses[seat])
    out = card_features(layout, &reach.faces, &reach.dist, offset, out)
    out = colour_features(layout, reach, tokens, bonuses, offset, out)
    out = noble_features(box, layout, reach, table.nobles, offset, out)
    for i in range(HAND):
        card = table.hands[seat][i]
        out[0] = cell2(layout.unknown, offset, box.level[card])
        out += is_unknown(card)

    # Points count down to the target, so that a longer game looks familiar as it nears its end.
    cdef int needed = box.target - points(table, seat), gain
    # A seat so far from the target has few `threat` features, which leaves room for this one.
    out[0] = cell2(layout.distant, offset, clamp(needed - 16, 0, 7))
    out += needed > 15
    for i in range(2):
        gain = lanes_top(masked(within(reach.dist.turns, i), reach.gains[ALONE]))
        out[i] = cell4(layout.reach, offset, played, i, clamp(needed - gain + 4, 0, 15))
    out[2] = cell3(layout.needed, offset, played, clamp(needed + 4, 0, 19))
    out[3] = cell3(layout.hand, offset, total(tokens), hand_size(table, seat))
    out[4] = cell2(layout.cards, offset, min(total(bonuses), 20))
    if offset == 0:
        return out + 5
    lead = points(table, table.turn) - points(table, seat)
    out[5] = cell2(layout.lead, offset, clamp(lead + 8, 0, 16))
    lead = total(gems(table.bonuses[table.turn])) - total(bonuses)
    out[6] = cell2(layout.tiebreak, offset, clamp(lead + 2, 0, 4))
    return out + 7


cdef inline int list_features(
    const Box* box, const Blocks* layout, const Table* table, Feature* first
) noexcept nogil:
    """Writes at most 509 features: the seats have 270, plans 188, the race 29, the rest 22."""
    cdef Outlook outlooks[4]
    cdef Reach reach
    cdef Lanes mover = splat(FAR), rivals = mover
    cdef Feature* out = first
    cdef int offset
    for offset in range(box.seats):
        find_reach(box, table, seat_after(box, table, offset), &reach)
        out = seat_features(box, layout, table, &reach, offset, out)
        out = plan_features(box, &layout.plans, table, &reach, offset, &outlooks[offset], out)
        if offset:
            rivals = smaller(rivals, reach.dist.turns)
        else:
            mover = reach.dist.turns
    out = race_features(box, &layout.races, table, outlooks, reach.faces.points, out)
    cdef int near = true_lanes(within(smaller(mover, rivals), FAR - 1)) & MARKET
    out = keep(out, cells3(layout.race, reach.faces.points, mover, rivals), near)
    out = keep_few(
        out, cells2(part(layout.bank, box.seats - 2), counting(), lanes_of(table.bank)), 63
    )
    out[0] = cell2(layout.phase, table.phase, table.min_colour)
    out[1] = cell2(layout.order, box.seats - 2, table.turn)
    out[2] = cell2(layout.house, box.fewer, box.cap)
    out[3] = cell1(layout.waiting, (table.waiting + 3) >> 2)
    return check_features(first, out + 4 - first)
