# City of Glass: the policy's input features for each legal step. features.pxd defines the terms.
from libc.stdint cimport uint32_t

from solver._core.bits cimport (
    Counts, at_least, count, covers, lacking, lowest_bit, one, popcount, total
)
from solver._core.games.blocks cimport Block, add_block, cell2, cell3, cell4, check_features
from solver._core.games.glass.features cimport REWARDS, contest_of, nearest_rival, noble_reward
from solver._core.games.glass.moves cimport (
    BEFRIEND, BID, BRIBE, COMPLETE, MOVE, PASS, PAY, REROLL, TAKE
)
from solver._core.games.glass.plan cimport USE_LEVELS, Plan, plan_of, towards, usefulness
from solver._core.games.glass.state cimport (
    BRIBE_PER_FAME, NOBLE_ROW, Box, Seat, Table, dice_counts, max_costs, total_held
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

# Each field has the name of its block. lay_out_steps() describes them.
cdef struct StepBlocks:
    Block verb, target, target_fit, target_kind, source, best_bid, dice_help, dice_gap, finish
    Block finish_price, court, court_rival, bribe_price, piece, piece_loss

# Facts about the mover that are worked out once for all the steps of a decision.
cdef struct MoverFacts:
    const Seat* seat
    Plan plan
    Counts max_costs  # of each material, the most that any one bid costs
    int nearest, nearest_use  # the least gap of any bid, and that bid's usefulness
    int befriendable  # how many nobles it could befriend now


cdef inline tuple lay_out_steps(StepBlocks* at, int materials, int kinds):
    """Numbers the blocks. The comment above each names its steps, and then lists its axes."""
    cdef list blocks = []
    # Most steps. Verb; whether a noble can be befriended; whether a bid can be completed.
    at.verb = add_block(blocks, "verb", (PASS + 1, 2, 2))
    # Bid, move. The target's gap; usefulness; contest; experience given - 1.
    at.target = add_block(blocks, "target", (6, USE_LEVELS, 4, 3))
    # Bid, move. The target's gap; whether several materials are lacking; materials that the
    # mover's bids cost too; experience that it gives towards the plan's next noble.
    at.target_fit = add_block(blocks, "target fit", (6, 2, 4, 3))
    # Bid. The first kind of experience that the target gives; experience given - 1.
    at.target_kind = add_block(blocks, "target kind", (kinds, 3))
    # Move. The gap of the contract that is left; its usefulness; experience given - 1.
    at.source = add_block(blocks, "source", (6, USE_LEVELS, 3))
    # Stay, pass. Which of the two; whether the gap is the nearest bid's or that of all bids; the
    # gap; the nearest bid's usefulness.
    at.best_bid = add_block(blocks, "best bid", (2, 2, 6, USE_LEVELS))
    # Take, reroll. Which; dice - 2; dice that a bid needs; whether a noble can be befriended.
    at.dice_help = add_block(blocks, "dice help", (2, 2, 4, 2))
    # Take, reroll. Which; the least gap without the dice; with them; that bid's usefulness.
    at.dice_gap = add_block(blocks, "dice gap", (2, 6, 6, USE_LEVELS))
    # Complete. Usefulness; experience given - 1; contest.
    at.finish = add_block(blocks, "finish", (USE_LEVELS, 3, 4))
    # Complete. Its cost; setback() to the other bids; experience towards the plan's next noble.
    at.finish_price = add_block(blocks, "finish price", (8, 4, 3))
    # Befriend, bribe. Which; the noble's reward for the mover; the mover's gap.
    at.court = add_block(blocks, "court", (2, REWARDS, 6))
    # The same for the nearest rival.
    at.court_rival = add_block(blocks, "court rival", (2, REWARDS, 6))
    # Bribe. Fame - 1; materials that no bid needs, minus the price, + 3; whether a bid can be
    # completed; whether a noble can be befriended.
    at.bribe_price = add_block(blocks, "bribe price", (3, 6, 2, 2))
    # Pay. The material; how many the mover holds - 1.
    at.piece = add_block(blocks, "piece", (materials, 5))
    # Pay. setback() to the bids; whether the least gap grows; the most of it that one bid costs.
    at.piece_loss = add_block(blocks, "piece loss", (4, 2, 4))
    return tuple(blocks)


cdef inline int nearest_bid(
    const Box* box, const Table* table, const Plan* plan, uint32_t slots, Counts materials
) noexcept nogil:
    """8 * gap + usefulness, for the bid with the least gap (capped at 5), then the most useful."""
    cdef int face, lack, best = 5 * 8 + 7
    while slots:
        face = table.slots[lowest_bit(slots)]
        lack = min(total(lacking(box.cost[face], materials)), 5)
        best = min(best, 8 * lack + (usefulness(plan, box.gain[face]) ^ 7))
        slots &= slots - 1
    return best ^ 7


cdef inline int setback(
    const Box* box, const Table* table, uint32_t slots, Counts paid
) noexcept nogil:
    """How many more materials the mover's bids on these slots lack after a payment, up to 3."""
    cdef Counts materials = table.seats[table.turn].materials, cost
    cdef int more = 0
    while slots:
        cost = box.cost[table.slots[lowest_bit(slots)]]
        more += total(lacking(cost, materials - paid) - lacking(cost, materials))
        slots &= slots - 1
    return min(more, 3)


cdef inline MoverFacts mover_facts(const Box* box, const Table* table) noexcept nogil:
    cdef const Seat* seat = &table.seats[table.turn]
    cdef Plan plan = plan_of(box, table, seat)
    cdef int best = nearest_bid(box, table, &plan, seat.bids, seat.materials), befriendable = 0
    cdef uint32_t slots = table.shown & NOBLE_ROW
    while slots:
        befriendable += covers(seat.experience, box.need[table.slots[lowest_bit(slots)]])
        slots &= slots - 1
    cdef Counts costs = max_costs(box, table, seat.bids)
    return MoverFacts(seat, plan, costs, best >> 3, best & 7, befriendable)


cdef inline void describe_worker(
    const Box* box, const StepBlocks* at, const Table* table, const MoverFacts* mover, Step step,
    Feature* out,
) noexcept nogil:
    cdef int slot = step & 31, source = step >> 5 & 31, face = table.slots[slot]
    cdef Counts lack = lacking(box.cost[face], mover.seat.materials), gain = box.gain[face]
    cdef int gap = min(total(lack), 5), size = min(total(gain), 3) - 1
    out[0] = cell4(
        at.target, gap, usefulness(&mover.plan, gain),
        contest_of(box, table, table.turn, slot, gap), size,
    )
    out[1] = cell4(
        at.target_fit, gap, popcount(at_least(lack, 1)) > 1,
        min(towards(box.cost[face], mover.max_costs), 3), min(towards(gain, mover.plan.next), 2),
    )
    if step >> 12 == BID:
        out[2] = cell2(at.target_kind, lowest_bit(gain) >> 3, size)
        return
    face = table.slots[source]
    out[2] = cell3(
        at.source, min(total(lacking(box.cost[face], mover.seat.materials)), 5),
        usefulness(&mover.plan, box.gain[face]), min(total(box.gain[face]), 3) - 1,
    )


cdef inline void describe_dice(
    const Box* box, const StepBlocks* at, const Table* table, const MoverFacts* mover, bint reroll,
    Feature* out,
) noexcept nogil:
    cdef Counts dice = dice_counts(table.dice), materials = mover.seat.materials
    cdef int after = nearest_bid(box, table, &mover.plan, mover.seat.bids, materials + dice)
    cdef int helping = towards(dice, lacking(mover.max_costs, materials))
    out[1] = cell4(at.dice_help, reroll, table.in_hand - 2, helping, mover.befriendable > 0)
    out[2] = cell4(at.dice_gap, reroll, mover.nearest, after >> 3, after & 7)


cdef inline void describe_completion(
    const Box* box, const StepBlocks* at, const Table* table, const MoverFacts* mover, int slot,
    Feature* out,
) noexcept nogil:
    cdef Counts cost = box.cost[table.slots[slot]], gain = box.gain[table.slots[slot]]
    cdef uint32_t others = mover.seat.bids & ~(<uint32_t>1 << slot)
    out[1] = cell3(
        at.finish, usefulness(&mover.plan, gain), min(total(gain), 3) - 1,
        contest_of(box, table, table.turn, slot, 1),
    )
    out[2] = cell3(
        at.finish_price, min(total(cost), 7), setback(box, table, others, cost),
        min(towards(gain, mover.plan.next), 2),
    )


cdef inline void describe_noble(
    const Box* box, const StepBlocks* at, const Table* table, const MoverFacts* mover, Step step,
    Feature* out,
) noexcept nogil:
    cdef int noble = table.slots[step & 31], rival = nearest_rival(box, table, noble)
    cdef int missing = min(total(lacking(box.need[noble], mover.seat.experience)), 5)
    cdef int price = BRIBE_PER_FAME * box.fame[noble]
    cdef int spare = total_held(lacking(mover.seat.materials, mover.max_costs)) - price
    cdef bint bribing = step >> 12 == BRIBE
    if bribing:
        out[0] = cell4(
            at.bribe_price, min(box.fame[noble], 3) - 1, min(max(spare, -3), 2) + 3,
            mover.nearest == 0, mover.befriendable > 0,
        )
    out[1] = cell3(at.court, bribing, noble_reward(box, mover.seat, noble), missing)
    out[2] = cell3(at.court_rival, bribing, rival % REWARDS, rival // REWARDS)


cdef inline void describe_payment(
    const Box* box, const StepBlocks* at, const Table* table, const MoverFacts* mover, int material,
    Feature* out,
) noexcept nogil:
    cdef const Seat* seat = mover.seat
    cdef int after = nearest_bid(box, table, &mover.plan, seat.bids, seat.materials - one(material))
    cdef int held = min(count(seat.materials, material), 5)
    out[1] = cell2(at.piece, box.feature_index[material], held - 1)
    out[2] = cell3(
        at.piece_loss, setback(box, table, seat.bids, one(material)), after >> 3 > mover.nearest,
        min(count(mover.max_costs, material), 3),
    )


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Table* table, const Step* steps, int n, Feature* out
) noexcept nogil:
    cdef MoverFacts mover = mover_facts(box, table)
    cdef int i, verb, lacks, use = mover.nearest_use
    for i in range(n):
        verb = steps[i] >> 12
        out[0] = cell3(at.verb, verb, mover.befriendable > 0, mover.nearest == 0)
        if verb == BID or verb == MOVE:
            describe_worker(box, at, table, &mover, steps[i], out)
        elif verb == TAKE or verb == REROLL:
            describe_dice(box, at, table, &mover, verb == REROLL, out)
        elif verb == COMPLETE:
            describe_completion(box, at, table, &mover, steps[i] & 31, out)
        elif verb == BEFRIEND or verb == BRIBE:
            describe_noble(box, at, table, &mover, steps[i], out)
        elif verb == PAY:
            describe_payment(box, at, table, &mover, steps[i] & 31, out)
        else:  # staying or passing keeps the bids as they are
            lacks = min(total(lacking(mover.max_costs, mover.seat.materials)), 5)
            out[1] = cell4(at.best_bid, verb > COMPLETE, 0, mover.nearest, use)
            out[2] = cell4(at.best_bid, verb > COMPLETE, 1, lacks, use)
        out += check_features(out, STEP_FEATURES)
