# City of Glass: what a network sees of each step. glass.pyx gives each block's axes.
from libc.stdint cimport uint32_t

from solver._core.bits cimport (
    Counts, at_least, count, covers, lacking, lowest_bit, one, popcount, total,
)
from solver._core.games.glass_features cimport (
    PRIZES, Grid, cell, contest_of, nearest_rival, prize_of,
)
from solver._core.games.glass_plan cimport Plan, plan_of, towards, use_of
from solver._core.games.glass_table cimport (
    BEFRIEND, BID, BRIBE, COMPLETE, MOVE, NOBLE_ROW, PAY, REROLL, TAKE, Box, Seat, Table, amount,
    rolled,
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

cdef enum StepBlock:
    VERB
    TARGET
    TARGET_FIT
    TARGET_KIND
    SOURCE
    BEST_BID
    DICE_HELP
    DICE_GAP
    FINISH
    FINISH_PRICE
    COURT
    COURT_RIVAL
    BRIBE_PRICE
    PIECE
    PIECE_LOSS
    STEP_BLOCKS

# What all the steps of one decision are measured against.
cdef struct Outlook:
    const Seat* seat
    Plan plan
    Counts committed  # of each material, the most that any one bid costs
    int nearest, nearest_use  # the bid that lacks the least
    int friends  # nobles within reach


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


cdef inline Counts committed_to(const Box* box, const Table* table, uint32_t slots) noexcept nogil:
    cdef Counts most = 0
    while slots:
        most += lacking(box.cost[table.slots[lowest_bit(slots)]], most)
        slots &= slots - 1
    return most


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
    const Box* box, const Grid* grids, const Table* table, const Outlook* mover, Step step,
    Feature* out,
) noexcept nogil:
    cdef int slot = step & 31, source = step >> 5 & 31, face = table.slots[slot]
    cdef Counts lack = lacking(box.cost[face], mover.seat.materials), gain = box.gain[face]
    cdef int gap = min(total(lack), 5), size = min(total(gain), 3) - 1
    out[0] = cell(
        &grids[<int>TARGET], gap, use_of(&mover.plan, gain),
        contest_of(box, table, table.turn, slot, gap), size,
    )
    out[1] = cell(
        &grids[<int>TARGET_FIT], gap, popcount(at_least(lack, 1)) > 1,
        min(towards(box.cost[face], mover.committed), 3), min(towards(gain, mover.plan.next), 2),
    )
    if step >> 12 == BID:
        out[2] = cell(&grids[<int>TARGET_KIND], lowest_bit(gain) >> 3, size, 0, 0)
        return
    face = table.slots[source]
    out[2] = cell(
        &grids[<int>SOURCE], min(total(lacking(box.cost[face], mover.seat.materials)), 5),
        use_of(&mover.plan, box.gain[face]), min(total(box.gain[face]), 3) - 1, 0,
    )


cdef inline void describe_dice(
    const Box* box, const Grid* grids, const Table* table, const Outlook* mover, bint again,
    Feature* out,
) noexcept nogil:
    cdef Counts dice = rolled(table.dice), materials = mover.seat.materials
    cdef int after = nearest_bid(box, table, &mover.plan, mover.seat.bids, materials + dice)
    cdef int helping = towards(dice, lacking(mover.committed, materials))
    out[1] = cell(&grids[<int>DICE_HELP], again, table.in_hand - 2, helping, mover.friends > 0)
    out[2] = cell(&grids[<int>DICE_GAP], again, mover.nearest, after >> 3, after & 7)


cdef inline void describe_completion(
    const Box* box, const Grid* grids, const Table* table, const Outlook* mover, int slot,
    Feature* out,
) noexcept nogil:
    cdef Counts cost = box.cost[table.slots[slot]], gain = box.gain[table.slots[slot]]
    cdef uint32_t others = mover.seat.bids & ~(<uint32_t>1 << slot)
    out[1] = cell(
        &grids[<int>FINISH], use_of(&mover.plan, gain), min(total(gain), 3) - 1,
        contest_of(box, table, table.turn, slot, 1), 0,
    )
    out[2] = cell(
        &grids[<int>FINISH_PRICE], min(total(cost), 7), setback(box, table, others, cost),
        min(towards(gain, mover.plan.next), 2), 0,
    )


cdef inline void describe_noble(
    const Box* box, const Grid* grids, const Table* table, const Outlook* mover, Step step,
    Feature* out,
) noexcept nogil:
    cdef int noble = table.slots[step & 31], rival = nearest_rival(box, table, noble)
    cdef int missing = min(total(lacking(box.need[noble], mover.seat.experience)), 5)
    cdef int spare = amount(lacking(mover.seat.materials, mover.committed)) - 2 * box.fame[noble]
    cdef bint bribing = step >> 12 == BRIBE
    if bribing:
        out[0] = cell(
            &grids[<int>BRIBE_PRICE], min(box.fame[noble], 3) - 1, min(max(spare, -3), 2) + 3,
            mover.nearest == 0, mover.friends > 0,
        )
    out[1] = cell(&grids[<int>COURT], bribing, prize_of(box, mover.seat, noble), missing, 0)
    out[2] = cell(&grids[<int>COURT_RIVAL], bribing, rival % PRIZES, rival // PRIZES, 0)


cdef inline void describe_piece(
    const Box* box, const Grid* grids, const Table* table, const Outlook* mover, int material,
    Feature* out,
) noexcept nogil:
    cdef const Seat* seat = mover.seat
    cdef int after = nearest_bid(box, table, &mover.plan, seat.bids, seat.materials - one(material))
    out[1] = cell(
        &grids[<int>PIECE], box.looks[material], min(count(seat.materials, material), 5) - 1, 0, 0
    )
    out[2] = cell(
        &grids[<int>PIECE_LOSS], setback(box, table, seat.bids, one(material)),
        after >> 3 > mover.nearest, min(count(mover.committed, material), 3), 0,
    )


cdef inline void describe_steps(
    const Box* box, const Grid* grids, const Table* table, const Step* steps, int n, Feature* out
) noexcept nogil:
    cdef Outlook mover = outlook_of(box, table)
    cdef int i, verb, lacks, use = mover.nearest_use
    for i in range(n):
        verb = steps[i] >> 12
        out[0] = cell(&grids[<int>VERB], verb, mover.friends > 0, mover.nearest == 0, 0)
        if verb == BID or verb == MOVE:
            describe_worker(box, grids, table, &mover, steps[i], out)
        elif verb == TAKE or verb == REROLL:
            describe_dice(box, grids, table, &mover, verb == REROLL, out)
        elif verb == COMPLETE:
            describe_completion(box, grids, table, &mover, steps[i] & 31, out)
        elif verb == BEFRIEND or verb == BRIBE:
            describe_noble(box, grids, table, &mover, steps[i], out)
        elif verb == PAY:
            describe_piece(box, grids, table, &mover, steps[i] & 31, out)
        else:  # staying or passing keeps the bids as they are
            lacks = min(total(lacking(mover.committed, mover.seat.materials)), 5)
            out[1] = cell(&grids[<int>BEST_BID], verb > COMPLETE, 0, mover.nearest, use)
            out[2] = cell(&grids[<int>BEST_BID], verb > COMPLETE, 1, lacks, use)
        out += STEP_FEATURES
