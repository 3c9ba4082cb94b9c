# City of Glass: what a network sees of each step.
from libc.stdint cimport uint32_t

from solver._core.bits cimport (
    Counts, at_least, count, covers, lacking, lowest_bit, one, popcount, total
)
from solver._core.games.blocks cimport Block, add_block, cell2, cell3, cell4, check_features
from solver._core.games.glass.features cimport PRIZES, contest_of, nearest_rival, prize_of
from solver._core.games.glass.moves cimport (
    BEFRIEND, BID, BRIBE, COMPLETE, MOVE, PASS, PAY, REROLL, TAKE
)
from solver._core.games.glass.plan cimport USES, Plan, plan_of, towards, use_of
from solver._core.games.glass.state cimport (
    NOBLE_ROW, Box, Seat, Table, amount, committed_to, rolled
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

cdef struct StepBlocks:
    Block verb, target, target_fit, target_kind, source, best_bid, dice_help, dice_gap, finish
    Block finish_price, court, court_rival, bribe_price, piece, piece_loss

# What all the steps of one decision are measured against.
cdef struct Outlook:
    const Seat* seat
    Plan plan
    Counts committed  # of each material, the most that any one bid costs
    int nearest, nearest_use  # the bid that lacks the least
    int friends  # nobles within reach


cdef inline tuple lay_out_steps(StepBlocks* at, int materials, int kinds):
    cdef list blocks = []
    # A noble is within reach, a bid is ready.
    at.verb = add_block(blocks, "verb", (PASS + 1, 2, 2))
    at.target = add_block(blocks, "target", (6, USES, 4, 3))  # gap, use, contest, experience
    # Gap, of several, shared with bids, for the next noble.
    at.target_fit = add_block(blocks, "target fit", (6, 2, 4, 3))
    at.target_kind = add_block(blocks, "target kind", (kinds, 3))
    at.source = add_block(blocks, "source", (6, USES, 3))
    # Stay or pass, gap of one bid or all, gap.
    at.best_bid = add_block(blocks, "best bid", (2, 2, 6, USES))
    # Take or reroll, dice, dice that help, noble within reach.
    at.dice_help = add_block(blocks, "dice help", (2, 2, 4, 2))
    # Take or reroll, gap without them, gap with them.
    at.dice_gap = add_block(blocks, "dice gap", (2, 6, 6, USES))
    at.finish = add_block(blocks, "finish", (USES, 3, 4))  # experience, contest
    # Cost, setback to other bids, for the next noble.
    at.finish_price = add_block(blocks, "finish price", (8, 4, 3))
    at.court = add_block(blocks, "court", (2, PRIZES, 6))  # befriend or bribe, prize, gap
    at.court_rival = add_block(blocks, "court rival", (2, PRIZES, 6))
    # Fame, spare materials, bid ready, noble within reach.
    at.bribe_price = add_block(blocks, "bribe price", (3, 6, 2, 2))
    at.piece = add_block(blocks, "piece", (materials, 5))
    # Setback, to the nearest bid, committed.
    at.piece_loss = add_block(blocks, "piece loss", (4, 2, 4))
    return tuple(blocks)


cdef inline int nearest_bid(
    const Box* box, const Table* table, const Plan* plan, uint32_t slots, Counts materials
) noexcept nogil:
    """8 times the fewest materials that a bid lacks, up to 5, plus the best use of such a bid."""
    cdef int face, lack, best = 5 * 8 + 7
    while slots:
        face = table.slots[lowest_bit(slots)]
        lack = min(total(lacking(box.cost[face], materials)), 5)
        best = min(best, 8 * lack + (use_of(plan, box.gain[face]) ^ 7))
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


cdef inline Outlook outlook_of(const Box* box, const Table* table) noexcept nogil:
    cdef const Seat* seat = &table.seats[table.turn]
    cdef Plan plan = plan_of(box, table, seat)
    cdef int best = nearest_bid(box, table, &plan, seat.bids, seat.materials), friends = 0
    cdef uint32_t slots = table.shown & NOBLE_ROW
    while slots:
        friends += covers(seat.experience, box.need[table.slots[lowest_bit(slots)]])
        slots &= slots - 1
    return Outlook(seat, plan, committed_to(box, table, seat.bids), best >> 3, best & 7, friends)


cdef inline void describe_worker(
    const Box* box, const StepBlocks* at, const Table* table, const Outlook* mover, Step step,
    Feature* out,
) noexcept nogil:
    cdef int slot = step & 31, source = step >> 5 & 31, face = table.slots[slot]
    cdef Counts lack = lacking(box.cost[face], mover.seat.materials), gain = box.gain[face]
    cdef int gap = min(total(lack), 5), size = min(total(gain), 3) - 1
    out[0] = cell4(
        at.target, gap, use_of(&mover.plan, gain), contest_of(box, table, table.turn, slot, gap),
        size,
    )
    out[1] = cell4(
        at.target_fit, gap, popcount(at_least(lack, 1)) > 1,
        min(towards(box.cost[face], mover.committed), 3), min(towards(gain, mover.plan.next), 2),
    )
    if step >> 12 == BID:
        out[2] = cell2(at.target_kind, lowest_bit(gain) >> 3, size)
        return
    face = table.slots[source]
    out[2] = cell3(
        at.source, min(total(lacking(box.cost[face], mover.seat.materials)), 5),
        use_of(&mover.plan, box.gain[face]), min(total(box.gain[face]), 3) - 1,
    )


cdef inline void describe_dice(
    const Box* box, const StepBlocks* at, const Table* table, const Outlook* mover, bint again,
    Feature* out,
) noexcept nogil:
    cdef Counts dice = rolled(table.dice), materials = mover.seat.materials
    cdef int after = nearest_bid(box, table, &mover.plan, mover.seat.bids, materials + dice)
    cdef int helping = towards(dice, lacking(mover.committed, materials))
    out[1] = cell4(at.dice_help, again, table.in_hand - 2, helping, mover.friends > 0)
    out[2] = cell4(at.dice_gap, again, mover.nearest, after >> 3, after & 7)


cdef inline void describe_completion(
    const Box* box, const StepBlocks* at, const Table* table, const Outlook* mover, int slot,
    Feature* out,
) noexcept nogil:
    cdef Counts cost = box.cost[table.slots[slot]], gain = box.gain[table.slots[slot]]
    cdef uint32_t others = mover.seat.bids & ~(<uint32_t>1 << slot)
    out[1] = cell3(
        at.finish, use_of(&mover.plan, gain), min(total(gain), 3) - 1,
        contest_of(box, table, table.turn, slot, 1),
    )
    out[2] = cell3(
        at.finish_price, min(total(cost), 7), setback(box, table, others, cost),
        min(towards(gain, mover.plan.next), 2),
    )


cdef inline void describe_noble(
    const Box* box, const StepBlocks* at, const Table* table, const Outlook* mover, Step step,
    Feature* out,
) noexcept nogil:
    cdef int noble = table.slots[step & 31], rival = nearest_rival(box, table, noble)
    cdef int missing = min(total(lacking(box.need[noble], mover.seat.experience)), 5)
    cdef int spare = amount(lacking(mover.seat.materials, mover.committed)) - 2 * box.fame[noble]
    cdef bint bribing = step >> 12 == BRIBE
    if bribing:
        out[0] = cell4(
            at.bribe_price, min(box.fame[noble], 3) - 1, min(max(spare, -3), 2) + 3,
            mover.nearest == 0, mover.friends > 0,
        )
    out[1] = cell3(at.court, bribing, prize_of(box, mover.seat, noble), missing)
    out[2] = cell3(at.court_rival, bribing, rival % PRIZES, rival // PRIZES)


cdef inline void describe_piece(
    const Box* box, const StepBlocks* at, const Table* table, const Outlook* mover, int material,
    Feature* out,
) noexcept nogil:
    cdef const Seat* seat = mover.seat
    cdef int after = nearest_bid(box, table, &mover.plan, seat.bids, seat.materials - one(material))
    out[1] = cell2(at.piece, box.looks[material], min(count(seat.materials, material), 5) - 1)
    out[2] = cell3(
        at.piece_loss, setback(box, table, seat.bids, one(material)), after >> 3 > mover.nearest,
        min(count(mover.committed, material), 3),
    )


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Table* table, const Step* steps, int n, Feature* out
) noexcept nogil:
    cdef Outlook mover = outlook_of(box, table)
    cdef int i, verb, lacks, use = mover.nearest_use
    for i in range(n):
        verb = steps[i] >> 12
        out[0] = cell3(at.verb, verb, mover.friends > 0, mover.nearest == 0)
        if verb == BID or verb == MOVE:
            describe_worker(box, at, table, &mover, steps[i], out)
        elif verb == TAKE or verb == REROLL:
            describe_dice(box, at, table, &mover, verb == REROLL, out)
        elif verb == COMPLETE:
            describe_completion(box, at, table, &mover, steps[i] & 31, out)
        elif verb == BEFRIEND or verb == BRIBE:
            describe_noble(box, at, table, &mover, steps[i], out)
        elif verb == PAY:
            describe_piece(box, at, table, &mover, steps[i] & 31, out)
        else:  # staying or passing keeps the bids as they are
            lacks = min(total(lacking(mover.committed, mover.seat.materials)), 5)
            out[1] = cell4(at.best_bid, verb > COMPLETE, 0, mover.nearest, use)
            out[2] = cell4(at.best_bid, verb > COMPLETE, 1, lacks, use)
        out += check_features(out, STEP_FEATURES)
