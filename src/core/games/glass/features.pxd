# City of Glass: the network's input features for a state.
#
# Terms used here and in step_features.pxd:
#   gap         how many materials a seat lacks for a contract, or experience points for a noble
#   usefulness  how well a contract serves the seat's plan; see usefulness() in plan.pxd
#   reward      what a noble is worth to a seat; see noble_reward()
#   contest     how the rivals on a contract compare with the seat; see contest_of()
#   actions     a plan's length: experience wanted + nobles + 3 for each unplanned Fame
# A seat's `offset` is its place in turn order after the mover, whose offset is 0.
# An axis that counts something is capped at its last index.
from libc.stdint cimport uint32_t, uint64_t

from solver._core.bits cimport Counts, at_least, count, lacking, lowest_bit, popcount, total
from solver._core.games.blocks cimport (
    Block, add_block, cell2, cell3, cell4, cells3, check_features, part
)
from solver._core.games.glass.plan cimport USE_LEVELS, Plan, plan_of, usefulness, usefulness_lanes
from solver._core.games.glass.state cimport (
    BIDDING, CHOOSING, CONTRACT_ROW, MAX_KINDS, NOBLE_ROW, PAYING, ROLLING, SOLO_TURNS, WORKERS,
    Box, Seat, Table, dice_counts, materials_with_dice, total_held
)
from solver._core.lanes cimport (
    Lanes, beyond, counting, equal, keep_few, lanes_where, larger, masked, plus, row_tops, splat,
    spread, true_lanes, turn_words, within
)
from solver._core.rules cimport MAX_SEATS, Feature

# Each field has the name of its block. lay_out() describes them.
cdef struct Blocks:
    Block variant, stage, clock_fame, clock_plan, supply, race, die, dice_for_bid, fame, plan
    Block plan_lead, wanted, material, stock, experience, noble, noble_kind, bid, bid_shape, bids
    Block outs, offer, box, wait

# Six seats of the widest set have at most 307 features at once.
cdef enum:
    STAGES = 13  # the number of values of stage_of()
    REWARDS = 4  # the number of values of noble_reward()
    DETAILED_SEATS = 3  # the first seats, counted from the mover, get extra features

# The contracts on show as SIMD vectors, with one slot in each lane. The first index picks sixteen
# slots, and the second a material (for costs) or a kind of experience (for gains).
cdef struct ContractLanes:
    Lanes costs[2][8]
    Lanes gains[2][8]
    int rows  # how many groups of sixteen slots are in use


cdef inline tuple lay_out(Blocks* at, int materials, int kinds, bint any_set):
    """Numbers the blocks. Their names are hashed into network files, so they must not change.

    The comment above a block lists its axes. `seat` counts from the mover, who is 0.
    """
    cdef list blocks = []
    cdef int seat = MAX_SEATS
    # The number of seats - 1; whether the `spend` option is on.
    at.variant = add_block(blocks, "variant", (MAX_SEATS, 2))
    # The stage of the turn; the row that waits for a draw (none, contracts, nobles).
    at.stage = add_block(blocks, "stage", (STAGES, 3))
    # Solo only. Turns left after this one; Fame still needed - 1.
    at.clock_fame = add_block(blocks, "clock fame", (SOLO_TURNS, 7))
    # Solo only. Turns left after this one; the plan's actions - 1.
    at.clock_plan = add_block(blocks, "clock plan", (SOLO_TURNS, 14))
    # A kind of experience; how much of it the contracts on show give in all.
    at.supply = add_block(blocks, "supply", (kinds, 8))
    # For each noble: its reward and gap for the mover; the same two for the nearest rival.
    at.race = add_block(blocks, "race", (REWARDS, 6, REWARDS, 6))
    # A material that was rolled; the dice that show it - 1.
    at.die = add_block(blocks, "die", (materials, 3))
    # For each of the mover's bids: dice rolled - 2; gap without them; gap with them; usefulness.
    at.dice_for_bid = add_block(blocks, "dice for bid", (2, 5, 5, USE_LEVELS))
    # Seat; Fame still needed - 1; whether the `spend` option is on.
    at.fame = add_block(blocks, "fame", (seat, 7, 2))
    # Seat; the experience that its plan wants; the plan's nobles; its unplanned Fame.
    at.plan = add_block(blocks, "plan", (seat, 10, 4, 3))
    # A rival's seat - 1; its actions minus the mover's, + 4; the fewer actions of the two - 1.
    at.plan_lead = add_block(blocks, "plan lead", (seat - 1, 9, 6))
    # Seat; a kind of experience; how much of it the seat's plan wants.
    at.wanted = add_block(blocks, "wanted", (DETAILED_SEATS, kinds, 5))
    # Seat; a material; how many the seat holds.
    at.material = add_block(blocks, "material", (seat, materials, 6))
    # Seat; its materials in all, less any that it owes.
    at.stock = add_block(blocks, "stock", (seat, 16))
    # Seat; a kind of experience; how much the seat has.
    at.experience = add_block(blocks, "experience", (seat, kinds, 7))
    # For each noble: seat; reward; gap; gap if the seat completed all its bids.
    at.noble = add_block(blocks, "noble", (seat, REWARDS, 7, 4))
    # For each noble with a gap up to 3: seat; reward; a kind that is lacking; how much - 1.
    at.noble_kind = add_block(blocks, "noble kind", (DETAILED_SEATS, REWARDS, kinds, 3))
    # For each bid: seat; gap; usefulness; contest.
    at.bid = add_block(blocks, "bid", (seat, 6, USE_LEVELS, 4))
    # For each bid: seat; gap; whether several materials are lacking; experience given - 1.
    at.bid_shape = add_block(blocks, "bid shape", (DETAILED_SEATS, 6, 2, 3))
    # Seat; its free workers; its gap for all its bids together.
    at.bids = add_block(blocks, "bids", (seat, 4, 10))
    # Seat; bids with no gap; different materials that would close a gap of 1; bids with a gap of 2.
    at.outs = add_block(blocks, "outs", (seat, 3, 4, 4))
    # Seat; usefulness; the least gap of such a contract that the seat has not bid on; whether the
    # seat has a free worker.
    at.offer = add_block(blocks, "offer", (DETAILED_SEATS, USE_LEVELS, 5, 2))
    if any_set:
        # A fact about the set (materials, kinds, mean_need, mean_cost); its value.
        at.box = add_block(blocks, "set", (4, 8))
        # For each bid: seat; half turns until the dice bring what it lacks; usefulness.
        at.wait = add_block(blocks, "wait", (DETAILED_SEATS, 16, USE_LEVELS))
    return tuple(blocks)


cdef inline int noble_reward(const Box* box, const Seat* seat, int noble) noexcept nogil:
    """0, 1 or 2 for a noble of 1, 2 or more Fame; 3 if it would win the seat the game."""
    cdef int fame = box.fame[noble]
    return 3 if seat.fame + fame >= box.target else min(fame, 3) - 1


cdef inline int nearest_rival(const Box* box, const Table* table, int noble) noexcept nogil:
    """gap * REWARDS + reward, for the rival with the least gap (capped at 5) to a noble.

    The reward's bits are flipped during the search, so that the greater reward breaks a tie.
    """
    cdef int seat, missing, best = 6 * REWARDS - 1
    for seat in range(box.seats):
        if seat != table.turn:
            missing = total(lacking(box.need[noble], table.seats[seat].experience))
            best = min(best, missing * REWARDS + (noble_reward(box, &table.seats[seat], noble) ^ 3))
    return best ^ 3


cdef inline int contest_of(
    const Box* box, const Table* table, int seat, int slot, int lack
) noexcept nogil:
    """0 if no rival has bid; 1, 2 or 3 if the least rival gap is above, at or below `lack`."""
    cdef Counts held
    cdef int rival, rival_gap, contest = 0
    for rival in range(box.seats):
        if table.seats[rival].bids >> slot & (rival != seat):
            held = materials_with_dice(table, rival)
            rival_gap = total(lacking(box.cost[table.slots[slot]], held))
            contest = max(contest, 1 + (rival_gap <= lack) + (rival_gap < lack))
    return contest


cdef inline int stage_of(const Table* table) noexcept nogil:
    """How far the turn has come.

    0-3: bidding, by workers placed. 4-6: rolling 3, 2 or 1 dice. 7-8: choosing with 3 or 2 dice.
    9: acting. 10-12: paying, by the amount owed.
    """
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
            at.race, noble_reward(box, mover, noble), missing, rival % REWARDS, rival // REWARDS
        )
        out += 1
        slots &= slots - 1
    return out


cdef inline Feature* dice_features(
    const Box* box, const Blocks* at, const Table* table, const Plan* plan, Feature* out
) noexcept nogil:
    """The other features count the dice as taken. These say what giving them up would leave."""
    cdef const Seat* mover = &table.seats[table.turn]
    cdef Counts dice = dice_counts(table.dice), lack
    cdef uint32_t slots = mover.bids
    cdef int material, face
    for material in range(box.materials):
        out[0] = cell2(at.die, box.feature_index[material], max(count(dice, material) - 1, 0))
        out += count(dice, material) > 0
    while slots:
        face = table.slots[lowest_bit(slots)]
        lack = lacking(box.cost[face], mover.materials)
        out[0] = cell4(
            at.dice_for_bid, table.in_hand - 2, min(total(lack), 4),
            min(total(lacking(lack, dice)), 4), usefulness(plan, box.gain[face]),
        )
        out += 1
        slots &= slots - 1
    return out


cdef inline Feature* holding_features(
    const Box* box, const Blocks* at, const Table* table, int seat, int offset, const Plan* plan,
    Feature* out,
) noexcept nogil:
    cdef const Seat* player = &table.seats[seat]
    cdef Counts materials = materials_with_dice(table, seat)
    cdef int i, stock = total_held(materials) - (0 if offset else table.owed)
    out[0] = cell3(at.fame, offset, box.target - player.fame - 1, box.spend)
    out[1] = cell4(
        at.plan, offset, min(total(plan.wanted), 9), min(plan.nobles, 3), min(plan.unplanned, 2)
    )
    out[2] = cell2(at.stock, offset, min(stock, 15))
    out += 3
    for i in range(box.materials):
        out[0] = cell3(at.material, offset, box.feature_index[i], min(count(materials, i), 5))
        out += count(materials, i) > 0
    for i in range(box.kinds):
        out[0] = cell3(at.experience, offset, i, min(count(player.experience, i), 6))
        out += 1
        out[0] = cell3(at.wanted, offset, i, min(count(plan.wanted, i), 4))
        out += offset < DETAILED_SEATS and count(plan.wanted, i) > 0
    return out


cdef inline Feature* noble_features(
    const Box* box, const Blocks* at, const Table* table, int seat, int offset, Feature* out
) noexcept nogil:
    cdef const Seat* player = &table.seats[seat]
    cdef Counts promised = 0, missing
    cdef uint32_t slots = player.bids
    cdef int noble, reward, kinds, gap
    while slots:
        promised += box.gain[table.slots[lowest_bit(slots)]]
        slots &= slots - 1
    slots = table.shown & NOBLE_ROW
    while slots:
        noble = table.slots[lowest_bit(slots)]
        reward = noble_reward(box, player, noble)
        missing = lacking(box.need[noble], player.experience)
        gap = total(missing)
        out[0] = cell4(
            at.noble, offset, reward, min(gap, 6), min(total(lacking(missing, promised)), 3)
        )
        out += 1
        kinds = at_least(missing, 1) if offset < DETAILED_SEATS and gap <= 3 else 0
        while kinds:
            out[0] = cell4(
                at.noble_kind, offset, reward, lowest_bit(kinds),
                count(missing, lowest_bit(kinds)) - 1,
            )
            out += 1
            kinds &= kinds - 1
        slots &= slots - 1
    return out


cdef inline int wait_for(const Box* box, Counts lack) noexcept nogil:
    """About how many half turns the dice take to bring the slowest material, up to 15."""
    cdef int wait = 0, i
    for i in range(MAX_KINDS):
        wait = max(wait, count(lack, i) * box.roll_time[i])
    return min((wait + 1) >> 1, 15)


cdef inline Feature* bid_features(
    const Box* box, const Blocks* at, const Table* table, int seat, int offset, const Plan* plan,
    Feature* out,
) noexcept nogil:
    cdef Counts materials = materials_with_dice(table, seat), costs = 0, lack, outs = 0
    cdef uint32_t slots = table.seats[seat].bids
    cdef int slot, face, gap, use, contest, ready = 0, near = 0
    while slots:
        slot = lowest_bit(slots)
        face = table.slots[slot]
        lack = lacking(box.cost[face], materials)
        gap, use = min(total(lack), 5), usefulness(plan, box.gain[face])
        contest = contest_of(box, table, seat, slot, gap)
        out[0] = cell4(at.bid, offset, gap, use, contest)
        out[1] = cell4(
            at.bid_shape, offset, gap, popcount(at_least(lack, 1)) > 1,
            min(total(box.gain[face]), 3) - 1,
        )
        out += 1 + (offset < DETAILED_SEATS)
        if box.any_set and offset < DETAILED_SEATS:
            out[0] = cell3(at.wait, offset, wait_for(box, lack), use)
            out += 1
        costs += box.cost[face]
        ready += gap == 0
        near += gap == 2
        outs |= lack if gap == 1 else 0
        slots &= slots - 1
    out[0] = cell3(
        at.bids, offset, WORKERS - popcount(table.seats[seat].bids),
        min(total(lacking(costs, materials)), 9),
    )
    out[1] = cell4(at.outs, offset, min(ready, 2), total(outs), near)
    return out + 2


cdef inline void list_contracts(
    const Box* box, const Table* table, ContractLanes* offer
) noexcept nogil:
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
    const Blocks* at, const Table* table, const ContractLanes* offer, int seat, int offset,
    const Plan* plan, Feature* out,
) noexcept nogil:
    """For each usefulness, the least gap among the contracts that the seat has not bid on."""
    cdef uint32_t slots = table.shown & CONTRACT_ROW & ~table.seats[seat].bids
    cdef Lanes free = splat(popcount(table.seats[seat].bids) < WORKERS), gaps, uses
    cdef Lanes held[8]
    cdef Lanes nearness[8]  # by usefulness: 5 minus the gap
    cdef int row, i
    spread(materials_with_dice(table, seat), held)
    for i in range(8):
        nearness[i] = splat(0)
    for row in range(offer.rows):
        gaps, uses = splat(0), usefulness_lanes(plan, offer.gains[row])
        for i in range(MAX_KINDS):
            gaps = plus(gaps, beyond(offer.costs[row][i], held[i]))
        gaps = larger(gaps, lanes_where(~slots >> 16 * row))
        for i in range(USE_LEVELS):
            nearness[i] = larger(nearness[i], masked(equal(uses, splat(i)), beyond(splat(5), gaps)))
    gaps = beyond(splat(5), row_tops(nearness))
    return keep_few(
        out, cells3(part(at.offer, offset), counting(), gaps, free), true_lanes(within(gaps, 4))
    )


cdef inline Feature* set_features(const Box* box, const Blocks* at, Feature* out) noexcept nogil:
    out[0] = cell2(at.box, 0, box.materials)
    out[1] = cell2(at.box, 1, box.kinds)
    out[2] = cell2(at.box, 2, min(box.mean_need, 7))
    out[3] = cell2(at.box, 3, min(box.mean_cost, 7))
    return out + 4


cdef inline int list_features(
    const Box* box, const Blocks* at, const Table* table, Feature* first
) noexcept nogil:
    cdef Feature* out = table_features(box, at, table, first)
    cdef Plan plan
    cdef ContractLanes offer
    cdef int offset, seat = table.turn, actions, mover_actions = 0
    cdef int left = SOLO_TURNS - 1 - table.round
    list_contracts(box, table, &offer)
    for offset in range(box.seats):
        plan = plan_of(box, table, &table.seats[seat])
        actions = total(plan.wanted) + plan.nobles + 3 * plan.unplanned
        out = holding_features(box, at, table, seat, offset, &plan, out)
        out = noble_features(box, at, table, seat, offset, out)
        out = bid_features(box, at, table, seat, offset, &plan, out)
        if offset < DETAILED_SEATS:
            out = offer_features(at, table, &offer, seat, offset, &plan, out)
        if offset:
            out[0] = cell3(
                at.plan_lead, offset - 1, min(max(actions - mover_actions, -4), 4) + 4,
                min(min(actions, mover_actions) - 1, 5),
            )
            out += 1
        else:
            mover_actions = actions
            if table.phase == CHOOSING:
                out = dice_features(box, at, table, &plan, out)
        seat = 0 if seat + 1 == box.seats else seat + 1
    if box.seats == 1:
        out[0] = cell2(at.clock_fame, left, box.target - table.seats[0].fame - 1)
        out[1] = cell2(at.clock_plan, left, min(mover_actions - 1, 13))
        out += 2
    if box.any_set:
        out = set_features(box, at, out)
    return check_features(first, out - first)
