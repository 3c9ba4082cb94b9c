# City of Glass: what a network sees of a table.
from libc.stdint cimport uint32_t, uint64_t

from solver._core.bits cimport Counts, at_least, count, lacking, lowest_bit, popcount, total
from solver._core.games.blocks cimport (
    Block, add_block, cell2, cell3, cell4, cells3, check_features, part
)
from solver._core.games.glass.plan cimport USES, Plan, plan_of, use_of, uses_of
from solver._core.games.glass.state cimport (
    BIDDING, CHOOSING, CLOCK, CONTRACT_ROW, NOBLE_ROW, PAYING, ROLLING, SORTS, WORKERS, Box, Seat,
    Table, amount, materials_of, rolled
)
from solver._core.lanes cimport (
    Lanes, beyond, counting, equal, keep_few, lanes_where, larger, masked, plus, row_tops, splat,
    spread, true_lanes, turn_words, within
)
from solver._core.rules cimport MAX_SEATS, Feature

cdef struct Blocks:
    Block variant, stage, clock_fame, clock_plan, supply, race, die, dice_for_bid, fame, plan
    Block plan_lead, wanted, material, stock, experience, noble, noble_kind, bid, bid_shape, bids
    Block outs, offer, box, wait

# Six seats of the widest set have at most 307 features at once.
cdef enum:
    STAGES = 13
    PRIZES = 4  # the values of prize_of()
    DETAILED = 3  # seats, from the mover's, whose nobles are described kind by kind

# The contracts on show, a slot to a lane: of each material, and of each kind of experience.
cdef struct Offer:
    Lanes costs[2][8]
    Lanes gains[2][8]
    int rows  # of sixteen slots


cdef inline tuple lay_out(Blocks* at, int materials, int kinds, bint general):
    """A `seat` counts from the mover's; a gap is what is lacking."""
    cdef list blocks = []
    cdef int seat = MAX_SEATS
    at.variant = add_block(blocks, "variant", (MAX_SEATS, 2))  # seats, spend
    # Stage of the turn, row that waits for a draw.
    at.stage = add_block(blocks, "stage", (STAGES, 3))
    at.clock_fame = add_block(blocks, "clock fame", (CLOCK, 7))  # turns left, Fame needed
    # Turns left, actions planned.
    at.clock_plan = add_block(blocks, "clock plan", (CLOCK, 14))
    at.supply = add_block(blocks, "supply", (kinds, 8))  # experience on show
    # Prize and gap for the mover, and for a rival.
    at.race = add_block(blocks, "race", (PRIZES, 6, PRIZES, 6))
    at.die = add_block(blocks, "die", (materials, 3))
    # Dice, gap without them, gap with them.
    at.dice_for_bid = add_block(blocks, "dice for bid", (2, 5, 5, USES))
    at.fame = add_block(blocks, "fame", (seat, 7, 2))  # Fame needed, spend
    # Experience wanted, nobles, unplanned Fame.
    at.plan = add_block(blocks, "plan", (seat, 10, 4, 3))
    # The mover's lead in actions, the leader's actions.
    at.plan_lead = add_block(blocks, "plan lead", (seat - 1, 9, 6))
    at.wanted = add_block(blocks, "wanted", (DETAILED, kinds, 5))
    at.material = add_block(blocks, "material", (seat, materials, 6))
    at.stock = add_block(blocks, "stock", (seat, 16))
    at.experience = add_block(blocks, "experience", (seat, kinds, 7))
    # Gap, gap once the seat's bids are done.
    at.noble = add_block(blocks, "noble", (seat, PRIZES, 7, 4))
    # Gap in that kind.
    at.noble_kind = add_block(blocks, "noble kind", (DETAILED, PRIZES, kinds, 3))
    at.bid = add_block(blocks, "bid", (seat, 6, USES, 4))  # gap, use, contest
    # Gap, of several materials, experience.
    at.bid_shape = add_block(blocks, "bid shape", (DETAILED, 6, 2, 3))
    at.bids = add_block(blocks, "bids", (seat, 4, 10))  # free workers, gap for all bids together
    # Bids ready, materials that finish one, bids two short.
    at.outs = add_block(blocks, "outs", (seat, 3, 4, 4))
    at.offer = add_block(blocks, "offer", (DETAILED, USES, 5, 2))  # gap, a worker is free
    if general:
        at.box = add_block(blocks, "set", (4, 8))  # its materials, kinds, usual need and usual cost
        at.wait = add_block(blocks, "wait", (DETAILED, 16, USES))
    return tuple(blocks)


cdef inline int prize_of(const Box* box, const Seat* seat, int noble) noexcept nogil:
    """What a noble is worth to a seat: 1, 2, or 3 Fame and more, or the game."""
    cdef int fame = box.fame[noble]
    return 3 if seat.fame + fame >= box.target else min(fame, 3) - 1


cdef inline int nearest_rival(const Box* box, const Table* table, int noble) noexcept nogil:
    """The experience that the mover's closest rival lacks for a noble, up to 5, times PRIZES,
    plus what the noble is worth to that rival."""
    cdef int seat, missing, best = 6 * PRIZES - 1
    for seat in range(box.seats):
        if seat != table.turn:
            missing = total(lacking(box.need[noble], table.seats[seat].experience))
            best = min(best, missing * PRIZES + (prize_of(box, &table.seats[seat], noble) ^ 3))
    return best ^ 3


cdef inline int contest_of(
    const Box* box, const Table* table, int seat, int slot, int lack
) noexcept nogil:
    """0 with no rival on a contract; 1 if all lack more than `lack`, 2 if as much, else 3."""
    cdef int rival, theirs, contest = 0
    for rival in range(box.seats):
        if table.seats[rival].bids >> slot & (rival != seat):
            theirs = total(lacking(box.cost[table.slots[slot]], materials_of(table, rival)))
            contest = max(contest, 1 + (theirs <= lack) + (theirs < lack))
    return contest


cdef inline int stage_of(const Table* table) noexcept nogil:
    if table.phase == BIDDING:
        return popcount(table.seats[table.turn].bids)
    if table.phase == ROLLING:
        return 7 - table.in_hand
    if table.phase == CHOOSING:
        return 10 - table.in_hand
    return 10 + min((table.owed - 1) // 2, 2) if table.phase == PAYING else 9


cdef inline Feature* table_features(
    const Box* box, const Blocks* at, const Table* table, Feature* out
) noexcept nogil:
    cdef const Seat* mover = &table.seats[table.turn]
    cdef uint32_t slots = table.shown & CONTRACT_ROW
    cdef Counts supply = 0
    cdef int kind, noble, rival, missing
    cdef int waiting = 2 if table.waiting & NOBLE_ROW else table.waiting != 0
    out[0] = cell2(at.variant, box.seats - 1, box.spend)
    out[1] = cell2(at.stage, stage_of(table), waiting)
    out += 2
    while slots:
        supply += box.gain[table.slots[lowest_bit(slots)]]
        slots &= slots - 1
    for kind in range(box.kinds):
        out[kind] = cell2(at.supply, kind, min(count(supply, kind), 7))
    out += box.kinds
    slots = table.shown & NOBLE_ROW if box.seats > 1 else 0
    while slots:
        noble = table.slots[lowest_bit(slots)]
        rival = nearest_rival(box, table, noble)
        missing = min(total(lacking(box.need[noble], mover.experience)), 5)
        out[0] = cell4(
            at.race, prize_of(box, mover, noble), missing, rival % PRIZES, rival // PRIZES
        )
        out += 1
        slots &= slots - 1
    return out


cdef inline Feature* dice_features(
    const Box* box, const Blocks* at, const Table* table, const Plan* plan, Feature* out
) noexcept nogil:
    """The other features count the dice as taken. These say what giving them up would leave."""
    cdef const Seat* mover = &table.seats[table.turn]
    cdef Counts dice = rolled(table.dice), lack
    cdef uint32_t slots = mover.bids
    cdef int material, face
    for material in range(box.materials):
        out[0] = cell2(at.die, box.looks[material], max(count(dice, material) - 1, 0))
        out += count(dice, material) > 0
    while slots:
        face = table.slots[lowest_bit(slots)]
        lack = lacking(box.cost[face], mover.materials)
        out[0] = cell4(
            at.dice_for_bid, table.in_hand - 2, min(total(lack), 4),
            min(total(lacking(lack, dice)), 4), use_of(plan, box.gain[face]),
        )
        out += 1
        slots &= slots - 1
    return out


cdef inline Feature* holding_features(
    const Box* box, const Blocks* at, const Table* table, int seat, int later, const Plan* plan,
    Feature* out,
) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef Counts materials = materials_of(table, seat)
    cdef int i, stock = amount(materials) - (0 if later else table.owed)
    out[0] = cell3(at.fame, later, box.target - own.fame - 1, box.spend)
    out[1] = cell4(
        at.plan, later, min(total(plan.wanted), 9), min(plan.nobles, 3), min(plan.unplanned, 2)
    )
    out[2] = cell2(at.stock, later, min(stock, 15))
    out += 3
    for i in range(box.materials):
        out[0] = cell3(at.material, later, box.looks[i], min(count(materials, i), 5))
        out += count(materials, i) > 0
    for i in range(box.kinds):
        out[0] = cell3(at.experience, later, i, min(count(own.experience, i), 6))
        out += 1
        out[0] = cell3(at.wanted, later, i, min(count(plan.wanted, i), 4))
        out += later < DETAILED and count(plan.wanted, i) > 0
    return out


cdef inline Feature* noble_features(
    const Box* box, const Blocks* at, const Table* table, int seat, int later, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef Counts promised = 0, missing
    cdef uint32_t slots = own.bids
    cdef int noble, prize, kinds, gap
    while slots:
        promised += box.gain[table.slots[lowest_bit(slots)]]
        slots &= slots - 1
    slots = table.shown & NOBLE_ROW
    while slots:
        noble = table.slots[lowest_bit(slots)]
        prize = prize_of(box, own, noble)
        missing = lacking(box.need[noble], own.experience)
        gap = total(missing)
        out[0] = cell4(
            at.noble, later, prize, min(gap, 6), min(total(lacking(missing, promised)), 3)
        )
        out += 1
        kinds = at_least(missing, 1) if later < DETAILED and gap <= 3 else 0
        while kinds:
            out[0] = cell4(
                at.noble_kind, later, prize, lowest_bit(kinds),
                count(missing, lowest_bit(kinds)) - 1,
            )
            out += 1
            kinds &= kinds - 1
        slots &= slots - 1
    return out


cdef inline int wait_for(const Box* box, Counts lack) noexcept nogil:
    """About how many half turns the dice take to bring the slowest material, up to 15."""
    cdef int wait = 0, i
    for i in range(SORTS):
        wait = max(wait, count(lack, i) * box.rolls_for[i])
    return min((wait + 1) >> 1, 15)


cdef inline Feature* bid_features(
    const Box* box, const Blocks* at, const Table* table, int seat, int later, const Plan* plan,
    Feature* out,
) noexcept nogil:
    cdef Counts materials = materials_of(table, seat), costs = 0, lack, outs = 0
    cdef uint32_t slots = table.seats[seat].bids
    cdef int slot, face, gap, use, contest, ready = 0, near = 0
    while slots:
        slot = lowest_bit(slots)
        face = table.slots[slot]
        lack = lacking(box.cost[face], materials)
        gap, use = min(total(lack), 5), use_of(plan, box.gain[face])
        contest = contest_of(box, table, seat, slot, gap)
        out[0] = cell4(at.bid, later, gap, use, contest)
        out[1] = cell4(
            at.bid_shape, later, gap, popcount(at_least(lack, 1)) > 1,
            min(total(box.gain[face]), 3) - 1,
        )
        out += 1 + (later < DETAILED)
        if box.general and later < DETAILED:
            out[0] = cell3(at.wait, later, wait_for(box, lack), use)
            out += 1
        costs += box.cost[face]
        ready += gap == 0
        near += gap == 2
        outs |= lack if gap == 1 else 0
        slots &= slots - 1
    out[0] = cell3(
        at.bids, later, WORKERS - popcount(table.seats[seat].bids),
        min(total(lacking(costs, materials)), 9),
    )
    out[1] = cell4(at.outs, later, min(ready, 2), total(outs), near)
    return out + 2


cdef inline void list_contracts(const Box* box, const Table* table, Offer* offer) noexcept nogil:
    cdef uint64_t costs[16]
    cdef uint64_t gains[16]
    cdef int row, i
    offer.rows = 1 + (table.shown & CONTRACT_ROW > 0xFFFF)
    for row in range(offer.rows):
        for i in range(16):
            costs[i] = box.cost[table.slots[16 * row + i]]
            gains[i] = box.gain[table.slots[16 * row + i]]
        turn_words(costs, offer.costs[row])
        turn_words(gains, offer.gains[row])


cdef inline Feature* offer_features(
    const Blocks* at, const Table* table, const Offer* offer, int seat, int later, const Plan* plan,
    Feature* out,
) noexcept nogil:
    """For each use, the nearest contract that the seat has no worker on."""
    cdef uint32_t slots = table.shown & CONTRACT_ROW & ~table.seats[seat].bids
    cdef Lanes free = splat(popcount(table.seats[seat].bids) < WORKERS), gaps, uses
    cdef Lanes held[8]
    cdef Lanes nearness[8]  # by use: 5 less the gap
    cdef int row, i
    spread(materials_of(table, seat), held)
    for i in range(8):
        nearness[i] = splat(0)
    for row in range(offer.rows):
        gaps, uses = splat(0), uses_of(plan, offer.gains[row])
        for i in range(SORTS):
            gaps = plus(gaps, beyond(offer.costs[row][i], held[i]))
        gaps = larger(gaps, lanes_where(~slots >> 16 * row))
        for i in range(USES):
            nearness[i] = larger(nearness[i], masked(equal(uses, splat(i)), beyond(splat(5), gaps)))
    gaps = beyond(splat(5), row_tops(nearness))
    return keep_few(
        out, cells3(part(at.offer, later), counting(), gaps, free), true_lanes(within(gaps, 4))
    )


cdef inline Feature* set_features(const Box* box, const Blocks* at, Feature* out) noexcept nogil:
    out[0] = cell2(at.box, 0, box.materials)
    out[1] = cell2(at.box, 1, box.kinds)
    out[2] = cell2(at.box, 2, min(box.usual_need, 7))
    out[3] = cell2(at.box, 3, min(box.usual_cost, 7))
    return out + 4


cdef inline int list_features(
    const Box* box, const Blocks* at, const Table* table, Feature* first
) noexcept nogil:
    cdef Feature* out = table_features(box, at, table, first)
    cdef Plan plan
    cdef Offer offer
    cdef int later, seat = table.turn, actions, own_actions = 0, left = CLOCK - 1 - table.round
    list_contracts(box, table, &offer)
    for later in range(box.seats):
        plan = plan_of(box, table, &table.seats[seat])
        actions = total(plan.wanted) + plan.nobles + 3 * plan.unplanned
        out = holding_features(box, at, table, seat, later, &plan, out)
        out = noble_features(box, at, table, seat, later, out)
        out = bid_features(box, at, table, seat, later, &plan, out)
        if later < DETAILED:
            out = offer_features(at, table, &offer, seat, later, &plan, out)
        if later:
            out[0] = cell3(
                at.plan_lead, later - 1, min(max(actions - own_actions, -4), 4) + 4,
                min(min(actions, own_actions) - 1, 5),
            )
            out += 1
        else:
            own_actions = actions
            if table.phase == CHOOSING:
                out = dice_features(box, at, table, &plan, out)
        seat = 0 if seat + 1 == box.seats else seat + 1
    if box.seats == 1:
        out[0] = cell2(at.clock_fame, left, box.target - table.seats[0].fame - 1)
        out[1] = cell2(at.clock_plan, left, min(own_actions - 1, 13))
        out += 2
    if box.general:
        out = set_features(box, at, out)
    return check_features(first, out - first)
