# The policy's second input for Splendor: three more features for each legal step, which say what
# the step does to the mover's plans and to a rival's. plans.pxd finds the plans.
from solver._core.bits cimport Counts, count, lacking, lowest_bit, one, reaching, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell3, cell4, cells4, check_features, part
)
from solver._core.games.splendor.distances cimport ALONE, Reach, find_reach, seat_after
from solver._core.games.splendor.moves cimport (
    BLIND_STEP, BUY_STEP, RESERVE_STEP, RETURN_STEP, TAKE_STEP, TAKE_TWO_STEP
)
from solver._core.games.splendor.plans cimport (
    HORIZON, NEVER, Collecting, Outlook, Plans, bonus_values, collect_turns, estimate_collecting,
    find_finish, make_plans
)
from solver._core.games.splendor.state cimport (
    GOLD, HAND, SLOTS, TOKEN_LIMIT, Box, Table, card_at, gems, hand_size, points
)
from solver._core.lanes cimport (
    Lanes, beyond, capped, counting, equal, halved, lanes_of, lanes_top, lanes_where, larger,
    masked, plus, row_tops, splat, spread, true_lanes, unless, wide_store, within, word_of
)
from solver._core.rules cimport STEP_FEATURES, Feature, Step

# A card's importance to a seat runs from 0 to KEY. It is 3 if the card is in the seat's best plan,
# and one less for each turn or point by which its own best plan falls short of that.
cdef enum:
    BEST = 3
    KEY = 4  # the seat's quickest win is delayed without this card
    IMPORTANCES = KEY + 1
    FINISHES = NEVER + 1  # the values of Outlook.finish

cdef struct DetailBlocks:
    Block progress, denial, supply, block, keep, spoil, snatch, advance, follow, gamble, forgo
    Block relieve, nothing

# One seat's plans, as the features need them.
cdef struct Intentions:
    Reach reach
    Collecting effort
    Plans plans
    Outlook outlook
    Lanes importance  # of each card
    Lanes importance_first  # the same, counting only the plans that begin with the card
    Counts price  # of the best plan's cards, after bonuses
    Counts lack  # the gems still to collect for them


cdef inline tuple lay_out_details(DetailBlocks* layout, tuple step_blocks):
    """Numbers the blocks after `step_blocks`. Each comment names the kind of step, then the axes.

    "Finish" is a seat's turns to reach the target, and the rival is the one with the most points.
    """
    cdef list blocks = list(step_blocks)
    # A take: the greatest importance among the cards that it brings a turn nearer, the most points
    # that one more take then makes affordable, the mover's finish.
    layout.progress = add_block(blocks, "progress", (IMPORTANCES, 7, FINISHES))
    # A take: the importance to the rival of a card for which it leaves too few gems, piles emptied
    # that the rival's best plan needs, the rival's finish, the mover's.
    layout.denial = add_block(blocks, "denial", (IMPORTANCES, 3, FINISHES, FINISHES))
    # A take: its size (one to three gems, or a pair), its gems that the mover's best plan needs,
    # the tokens which that plan lacks, needs a return, its gems that the rival's best plan needs.
    layout.supply = add_block(blocks, "supply", (4, 4, 8, 2, 4))
    # A reserve: importance to the rival, the rival's turns to it, the rival's finish, the mover's.
    layout.block = add_block(blocks, "block", (IMPORTANCES, 4, FINISHES, FINISHES))
    # A reserve: cards reserved so far, brings a gold, importance to the mover, the mover's turns
    # to it alone, and after a stepping stone.
    layout.keep = add_block(blocks, "keep", (HAND, 2, IMPORTANCES, 8, 5))
    # A reserve, all for the rival: turns to it alone, and after a stepping stone, the value of its
    # bonus, its points with a noble's.
    layout.spoil = add_block(blocks, "spoil", (6, 5, 6, 7))
    # A buy: is reserved, importance to the rival, the rival's finish, the mover's.
    layout.snatch = add_block(blocks, "snatch", (2, IMPORTANCES, FINISHES, FINISHES))
    # A buy: reaches the target, importance to the mover, points with a noble's, its bonus's value.
    layout.advance = add_block(blocks, "advance", (2, IMPORTANCES, 9, 12))
    # A buy: 1 + the most points that are affordable next turn (or 0), the same after one take, the
    # importance to the rival of a card that waits for a gem which is paid.
    layout.follow = add_block(blocks, "follow", (7, 7, IMPORTANCES))
    # A blind reserve: level, the rival's finish, the mover's.
    layout.gamble = add_block(blocks, "gamble", (3, FINISHES, FINISHES))
    # A return: is gold, the best plan needs the token, the greatest importance among the cards
    # that need it, the mover's finish.
    layout.forgo = add_block(blocks, "forgo", (2, 2, IMPORTANCES, FINISHES))
    # A return: the importance to the rival of a card that waits for it, the tokens in its pile,
    # the rival's finish.
    layout.relieve = add_block(blocks, "relieve", (IMPORTANCES, 4, FINISHES))
    # In place of a feature that a step does not have.
    layout.nothing = add_block(blocks, "nothing", (1,))
    return tuple(blocks[len(step_blocks):])


cdef inline Lanes plan_scores(Lanes waiting, int buying, Lanes gains, int needed) noexcept nogil:
    """Rates plans: a turn is worth a point, any win beats any other plan, and 0 is too slow."""
    cdef Lanes wins = unless(within(gains, max(needed, 1) - 1), splat(32))
    cdef Lanes scores = beyond(larger(plus(gains, splat(8)), wins), plus(waiting, splat(buying)))
    return masked(within(waiting, HORIZON - buying), scores)


cdef inline Lanes importance_of(Lanes scores, int best, Lanes key_cards) noexcept nogil:
    cdef Lanes ranked = beyond(splat(BEST), beyond(splat(best), scores))
    return unless(equal(scores, splat(0)), plus(ranked, masked(key_cards, splat(1))))


cdef inline void find_intentions(
    const Box* box, const Table* table, int seat, Intentions* out
) noexcept nogil:
    cdef Lanes pairs[16]  # the scores of plans, by their first card and then their second
    cdef Lanes as_second = splat(0), alone, as_first, key_cards
    cdef int needed = box.target - points(table, seat), firsts, first, best, card, seconds
    find_reach(box, table, seat, &out.reach)
    estimate_collecting(box, &out.reach.dist, table.tokens[seat], &out.effort)
    make_plans(&out.reach, &out.effort, &out.plans)
    out.outlook.turns = out.effort.turns
    find_finish(&out.reach, &out.plans, needed, &out.outlook)

    for first in range(16):
        pairs[first] = splat(0)
    firsts = out.plans.firsts
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        pairs[first] = plan_scores(
            out.plans.pair_turns[first], 2, out.plans.pair_gains[first], needed
        )
        as_second = larger(as_second, pairs[first])
    alone = plan_scores(out.effort.turns, 1, out.reach.gains[ALONE], needed)
    as_first = larger(alone, masked(within(counting(), 7), row_tops(pairs)))
    as_first = larger(as_first, unless(within(counting(), 7), row_tops(pairs + 8)))
    best, key_cards = lanes_top(as_first), lanes_where(out.outlook.key_cards)
    out.importance = importance_of(larger(as_first, as_second), best, key_cards)
    out.importance_first = importance_of(as_first, best, key_cards)

    out.price = 0
    if best:
        first = lowest_bit(true_lanes(equal(as_first, splat(best))))
        card, seconds = card_at(table, seat, first), true_lanes(equal(pairs[first], splat(best)))
        out.price = lacking(box.cost[card], table.bonuses[seat])
        if seconds:
            out.price += lacking(
                box.cost[card_at(table, seat, lowest_bit(seconds))],
                table.bonuses[seat] + one(box.colour[card]),
            )
    out.lack = lacking(out.price, table.tokens[seat])


cdef inline Counts waiting_for(const Intentions* seat, Counts bank) noexcept nogil:
    """By colour, the greatest importance among the cards that lack more gems than `bank` holds."""
    cdef Lanes rows[8]
    cdef int i
    spread(bank, rows)
    for i in range(8):
        rows[i] = splat(0) if i >= GOLD else unless(
            equal(beyond(seat.reach.dist.lack[i], rows[i]), splat(0)), seat.importance
        )
    cdef Counts for_plan = reaching(lacking(seat.lack, bank), 1) * BEST
    return word_of(larger(row_tops(rows), lanes_of(for_plan)))


cdef inline int greatest(Counts values, Counts colours) noexcept nogil:
    """The greatest of the values whose colours have a nonzero count."""
    return lanes_top(lanes_of(values & reaching(colours, 1) * 255))


cdef inline void detail_takes(
    const Box* box, const DetailBlocks* layout, const Table* table, const Intentions* mover,
    const Intentions* rival, const Step* steps, int length, Feature* first,
) noexcept nogil:
    """Describes the takes among the steps."""
    cdef Feature* out
    cdef Lanes gold = mover.reach.dist.held[GOLD], scarcest = splat(0), help, worst, turns
    cdef Lanes before = collect_turns(
        mover.reach.dist.tokens, mover.reach.dist.unbanked, beyond(mover.reach.dist.worst, gold)
    )
    cdef Lanes wanted[GOLD]
    cdef Counts denied = waiting_for(rival, lacking(table.bank, box.one_each[31])), taken, emptied
    cdef Counts tokens = table.tokens[table.turn]
    cdef int plan_lacks = min(max(total(mover.lack) - count(tokens, GOLD), 0), 7)
    cdef int i, colour, colours, size, rest
    for colour in range(GOLD):
        wanted[colour] = capped(mover.reach.dist.lack[colour], 1)
        # For each card, a bit for each colour of which it lacks the most.
        worst = equal(mover.reach.dist.lack[colour], mover.reach.dist.worst)
        scarcest = plus(scarcest, masked(worst, splat(1 << colour)))
    for i in range(length):
        if steps[i] >> 12 == TAKE_STEP:
            colours = rest = steps[i] & 31
            taken, help = box.one_each[colours], splat(0)
            size = total(taken) - 1
            while rest:
                help = plus(help, wanted[lowest_bit(rest)])
                rest &= rest - 1
        elif steps[i] >> 12 == TAKE_TWO_STEP:
            colour = steps[i] & 127
            colours, taken, size = 1 << colour, 2 * one(colour), 3
            help = capped(mover.reach.dist.lack[colour], 2)
        else:
            continue
        out = first + STEP_FEATURES * i
        worst = masked(equal(masked(scarcest, splat(31 - colours)), splat(0)), splat(1 + size // 3))
        turns = collect_turns(
            beyond(mover.reach.dist.tokens, help), mover.reach.dist.unbanked,
            beyond(mover.reach.dist.worst, plus(worst, gold)),
        )
        emptied = reaching(taken, 1) & ~reaching(table.bank - taken, 1) & reaching(rival.lack, 1)
        out[0] = cell3(
            layout.progress, lanes_top(unless(equal(turns, before), mover.importance)),
            min(lanes_top(masked(within(turns, 1), mover.reach.gains[ALONE])), 6),
            mover.outlook.finish,
        )
        out[1] = cell4(
            layout.denial, greatest(denied, taken), min(total(emptied), 2), rival.outlook.finish,
            mover.outlook.finish,
        )
        out[2] = cell4(
            part(layout.supply, size), total(taken - lacking(taken, mover.lack)), plan_lacks,
            total(tokens + taken) > TOKEN_LIMIT, total(taken - lacking(taken, rival.lack)),
        )


cdef inline void detail_reserves(
    const DetailBlocks* layout, const Table* table, const Intentions* mover,
    const Intentions* rival, Feature* by_slot,
) noexcept nogil:
    """Writes a row of 16 for each of a reserve's three features. The hand must have room."""
    cdef Lanes turns = rival.effort.turns
    wide_store(by_slot, cells4(
        layout.block, rival.importance, capped(turns, 3), splat(rival.outlook.finish),
        splat(mover.outlook.finish),
    ))
    wide_store(by_slot + 16, cells4(
        part(layout.keep, hand_size(table, table.turn)), splat(count(table.bank, GOLD) > 0),
        mover.importance, mover.effort.turns, capped(mover.plans.second, 4),
    ))
    wide_store(by_slot + 32, cells4(
        layout.spoil, capped(turns, 5), capped(rival.plans.second, 4),
        halved(bonus_values(&rival.reach)), capped(rival.reach.gains[ALONE], 6),
    ))


cdef inline int best_follow_up(const Plans* plans, int first, int gain, int turns) noexcept nogil:
    """1 + the most points of a second card within these turns of collecting, or 0 for none."""
    cdef Lanes worth = beyond(plus(plans.pair_gains[first], splat(1)), splat(gain))
    return min(lanes_top(masked(within(plans.pair_turns[first], turns), worth)), 6)


cdef inline void detail_buy(
    const Box* box, const DetailBlocks* layout, const Table* table, const Intentions* mover,
    const Intentions* rival, Counts awaited, Step step, Feature* out,
) noexcept nogil:
    cdef int slot = step >> 7 & 31, gain = mover.reach.gains[ALONE].at[slot]
    cdef Counts price = lacking(box.cost[step & 127], table.bonuses[table.turn])
    cdef Counts paid = price - lacking(price, table.tokens[table.turn])
    cdef Lanes values = bonus_values(&mover.reach)
    out[0] = cell4(
        layout.snatch, slot >= SLOTS, rival.importance.at[slot] if slot < SLOTS else 0,
        rival.outlook.finish, mover.outlook.finish,
    )
    out[1] = cell4(
        layout.advance, points(table, table.turn) + gain >= box.target,
        mover.importance_first.at[slot], gain, values.at[slot],
    )
    # A card that is affordable is among Plans.firsts, so its pairs are known.
    out[2] = cell3(
        layout.follow, best_follow_up(&mover.plans, slot, gain, 0),
        best_follow_up(&mover.plans, slot, gain, 1), greatest(awaited, paid),
    )


cdef inline void detail_return(
    const DetailBlocks* layout, const Table* table, const Intentions* mover,
    const Intentions* rival, Counts awaited, int colour, Feature* out,
) noexcept nogil:
    cdef int held = count(table.tokens[table.turn], colour)
    cdef Lanes needing = mover.importance
    if colour != GOLD:
        needing = unless(within(mover.reach.dist.cost[colour], held - 1), needing)
    out[0] = cell4(
        layout.forgo, colour == GOLD, count(gems(mover.price), colour) >= held, lanes_top(needing),
        mover.outlook.finish,
    )
    out[1] = cell3(
        layout.relieve, count(awaited, colour), min(count(table.bank, colour), 3),
        rival.outlook.finish,
    )


cdef inline int leading_rival(const Box* box, const Table* table) noexcept nogil:
    """The rival with the most points, and of several, the first to move."""
    cdef int leader = seat_after(box, table, 1), offset, seat
    for offset in range(2, box.seats):
        seat = seat_after(box, table, offset)
        leader = seat if points(table, seat) > points(table, leader) else leader
    return leader


cdef inline void detail_steps(
    const Box* box, const DetailBlocks* layout, const Table* table, const Step* steps, int length,
    Feature* first,
) noexcept nogil:
    cdef Intentions mover, rival
    cdef Feature reserves[STEP_FEATURES * 16]
    cdef Feature* out = first
    cdef int i, k, kind
    find_intentions(box, table, table.turn, &mover)
    find_intentions(box, table, leading_rival(box, table), &rival)
    cdef Counts awaited = waiting_for(&rival, table.bank)
    if hand_size(table, table.turn) < HAND:
        detail_reserves(layout, table, &mover, &rival, reserves)
    detail_takes(box, layout, table, &mover, &rival, steps, length, first)
    for i in range(length):
        kind = steps[i] >> 12
        if kind == RESERVE_STEP:
            for k in range(STEP_FEATURES):
                out[k] = reserves[16 * k + (steps[i] >> 7 & 31)]
        elif kind == BUY_STEP:
            detail_buy(box, layout, table, &mover, &rival, awaited, steps[i], out)
        elif kind > TAKE_TWO_STEP:
            out[0] = out[1] = out[2] = cell1(layout.nothing, 0)
            if kind == BLIND_STEP:
                out[0] = cell3(
                    layout.gamble, steps[i] & 127, rival.outlook.finish, mover.outlook.finish
                )
            elif kind == RETURN_STEP:
                detail_return(layout, table, &mover, &rival, awaited, steps[i] & 127, out)
        out += STEP_FEATURES
    check_features(first, STEP_FEATURES * length)
