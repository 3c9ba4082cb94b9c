# Splendor: what the network sees of a table.
from solver._core.bits cimport Counts, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell2, cell3, cell4, cells2, cells3, cells4, check_features, part
)
from solver._core.games.splendor.distances cimport (
    ALONE, COLOURS, FAR, NO_NOBLE, Distances, Offer, Reach, appeal, clamp, coarse_lanes, find_reach,
    in_hand, keep_nobles, needing, seat_after
)
from solver._core.games.splendor.plans cimport Outlook, PlanBlocks, lay_out_plans, plan_features
from solver._core.games.splendor.race cimport RaceBlocks, lay_out_duel, lay_out_race, race_features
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
    PlanBlocks plans
    RaceBlocks races


cdef inline tuple lay_out(Blocks* at, int seats):
    """A leading 4 is the seat, counted from the mover."""
    cdef list blocks = []
    cdef Blocks unused
    at.card = add_block(blocks, "card", (4, 5, 18, 8))  # colour, rank, tokens short
    # Reserved, points, price after bonuses, worst colour.
    at.price = add_block(blocks, "price", (4, 2, 6, 9, 5))
    at.race = add_block(blocks, "race", (6, 5, 5))  # points, the mover's turns, the nearest rival's
    at.unknown = add_block(blocks, "unknown", (4, 3))  # level
    at.tokens = add_block(blocks, "tokens", (4, 6, 8))
    at.bonuses = add_block(blocks, "bonuses", (4, 5, 8))
    at.wealth = add_block(blocks, "wealth", (4, 5, 10))
    at.demand = add_block(blocks, "demand", (4, 5, 12))  # colour, how much near cards need it
    at.noble = add_block(blocks, "noble", (4, 32, 9))  # colours lacking, cards missing
    # Colour, cards to a noble that needs it, near cards that give it.
    at.wanted = add_block(blocks, "wanted", (4, 5, 6, 3))
    at.needed = add_block(blocks, "needed", (4, 2, 20))  # has played this round, points to win
    # The same after the best purchase now, or after one more turn.
    at.reach = add_block(blocks, "reach", (4, 2, 2, 16))
    at.lead = add_block(blocks, "lead", (4, 17))
    at.hand = add_block(blocks, "hand", (4, 14, 4))  # tokens, reserved cards
    at.cards = add_block(blocks, "cards", (4, 21))
    at.tiebreak = add_block(blocks, "tiebreak", (4, 5))
    at.bank = add_block(blocks, "bank", (3, 6, 8))  # seat count, colour, tokens
    at.phase = add_block(blocks, "phase", (7, 6))
    at.order = add_block(blocks, "order", (3, 4))  # seat count, the mover's seat
    at.house = add_block(blocks, "house", (2, 2))
    at.waiting = add_block(blocks, "waiting", (4,))
    # Two seats have blocks of their own, and three and four share the rest.
    cdef Blocks* duel = at if seats == 2 else &unused
    cdef Blocks* multi = &unused if seats == 2 else at
    lay_out_plans(blocks, &duel.plans, "", 2)
    lay_out_duel(blocks, &duel.races)
    lay_out_plans(blocks, &multi.plans, "multi_", 4)
    lay_out_race(blocks, &multi.races)
    return tuple(blocks)


cdef inline Feature* card_features(
    const Blocks* at, const Offer* offer, const Distances* to, int after, Feature* out
) noexcept nogil:
    cdef int real = true_lanes(within(offer.cost[0], 7))
    # A market card that is seven tokens away is not worth a second feature.
    cdef int near = real & (true_lanes(within(to.tokens, 6)) | ~MARKET)
    cdef Wide cells = cells3(part(at.card, after), offer.colour, offer.rank, capped(to.tokens, 7))
    out = keep(out, cells, real)
    cells = cells4(
        part(at.price, after), in_hand(), offer.points, capped(to.price, 8), capped(to.worst, 4)
    )
    return keep(out, cells, near)


cdef inline Feature* by_colour(Block block, Lanes amounts, Feature* out) noexcept nogil:
    """An amount of nothing has no feature, which costs no information."""
    return keep_few(out, cells2(block, counting(), amounts), nonzero(amounts) & COLOURS)


cdef inline Feature* colour_features(
    const Blocks* at, const Reach* its, Counts tokens, Counts bonuses, int after, Feature* out
) noexcept nogil:
    cdef Lanes demands = needing(its.to.lack, halved(appeal(&its.offer, &its.to)))
    cdef Wide cells = cells2(part(at.tokens, after), counting(), lanes_of(tokens))
    out = keep_few(out, cells, nonzero(lanes_of(tokens)) | 1 << GOLD)
    out = by_colour(part(at.bonuses, after), capped(lanes_of(bonuses), 7), out)
    out = by_colour(part(at.wealth, after), capped(lanes_of(tokens + bonuses), 9), out)
    return by_colour(part(at.demand, after), coarse_lanes(demands), out)


cdef inline Feature* noble_features(
    const Box* box, const Blocks* at, const Reach* its, int nobles, int after, Feature* out
) noexcept nogil:
    cdef Lanes near = masked(within(its.to.turns, 1), splat(1)), nearest = its.nobles.nearest
    cdef Lanes giving = capped(needing(its.gives, near), 2), colours = splat(0)
    cdef Wide cells = cells3(part(at.wanted, after), counting(), nearest, giving)
    cdef int i
    out = keep_few(out, cells, true_lanes(within(nearest, NO_NOBLE - 1)) & COLOURS)
    for i in reversed(range(GOLD)):
        colours = plus(plus(colours, colours), capped(its.nobles.lack[i], 1))
    cells = cells2(part(at.noble, after), colours, capped(its.nobles.missing, 8))
    return keep_nobles(box, out, cells, nobles)


cdef inline Feature* seat_features(
    const Box* box, const Blocks* at, const Table* table, const Reach* its, int after, Feature* out
) noexcept nogil:
    """At most 68, of the seat that is `after` the mover, and 66 of the mover."""
    cdef int seat = seat_after(box, table, after), played = seat < table.turn, i, card, lead
    cdef Counts tokens = table.tokens[seat], bonuses = gems(table.bonuses[seat])
    out = card_features(at, &its.offer, &its.to, after, out)
    out = colour_features(at, its, tokens, bonuses, after, out)
    out = noble_features(box, at, its, table.nobles, after, out)
    for i in range(HAND):
        card = table.hands[seat][i]
        out[0] = cell2(at.unknown, after, box.level[card])
        out += is_unknown(card)

    # Points count down to the target, so that a longer game looks familiar as it nears its end.
    cdef int needed = box.target - points(table, seat), gain
    for i in range(2):
        gain = lanes_top(masked(within(its.to.turns, i), its.gains[ALONE]))
        out[i] = cell4(at.reach, after, played, i, clamp(needed - gain + 4, 0, 15))
    out[2] = cell3(at.needed, after, played, clamp(needed + 4, 0, 19))
    out[3] = cell3(at.hand, after, total(tokens), hand_size(table, seat))
    out[4] = cell2(at.cards, after, min(total(bonuses), 20))
    if after == 0:
        return out + 5
    lead = points(table, table.turn) - points(table, seat)
    out[5] = cell2(at.lead, after, clamp(lead + 8, 0, 16))
    lead = total(gems(table.bonuses[table.turn])) - total(bonuses)
    out[6] = cell2(at.tiebreak, after, clamp(lead + 2, 0, 4))
    return out + 7


cdef inline int list_features(
    const Box* box, const Blocks* at, const Table* table, Feature* first
) noexcept nogil:
    """At most 509: the seats have 270, their plans 188, the race 29 and the table 22."""
    cdef Outlook outlooks[4]
    cdef Reach its
    cdef Lanes mover = splat(FAR), rivals = mover
    cdef Feature* out = first
    cdef int after
    for after in range(box.seats):
        find_reach(box, table, seat_after(box, table, after), &its)
        out = seat_features(box, at, table, &its, after, out)
        out = plan_features(box, &at.plans, table, &its, after, &outlooks[after], out)
        if after:
            rivals = smaller(rivals, its.to.turns)
        else:
            mover = its.to.turns
    out = race_features(box, &at.races, table, outlooks, its.offer.points, out)
    cdef int near = true_lanes(within(smaller(mover, rivals), FAR - 1)) & MARKET
    out = keep(out, cells3(at.race, its.offer.points, mover, rivals), near)
    out = keep_few(out, cells2(part(at.bank, box.seats - 2), counting(), lanes_of(table.bank)), 63)
    # These come last, since they fill the four places that keep() may spoil.
    out[0] = cell2(at.phase, table.phase, table.floor)
    out[1] = cell2(at.order, box.seats - 2, table.turn)
    out[2] = cell2(at.house, box.fewer, box.cap)
    out[3] = cell1(at.waiting, (table.gap + 3) >> 2)
    return check_features(first, out + 4 - first)
