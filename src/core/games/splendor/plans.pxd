# Splendor: what the network sees of a seat's next two purchases.
from libc.stdint cimport uint64_t

from solver._core.bits cimport Counts, lowest_bit, total
from solver._core.games.blocks cimport Block, add_block, cells2, cells3, cells4, part
from solver._core.games.splendor.distances cimport (
    ALONE, Distances, Reach, coarse_lanes, in_hand, keep_nobles, needing, seat_after
)
from solver._core.games.splendor.state cimport (
    GOLD, HAND, MARKET, SLOTS, TOKEN_LIMIT, Box, Table, points
)
from solver._core.lanes cimport (
    Lanes, Wide, beyond, capped, counting, equal, halved, keep, keep_few, lanes_top, larger, masked,
    nonzero, plus, row_leasts, row_tops, smaller, splat, spread, thirds, times, true_lanes,
    turn_rows, unless, within, word_of
)
from solver._core.rules cimport Feature

cdef enum:
    HORIZON = 6  # turns, purchases included
    NEVER = HORIZON + 1
    NEAR = 2  # turns of collecting for the first of two purchases
    DETAILED = 2  # seats, from the mover; the later ones are described briefly
    BRIEF_HORIZON = 3

cdef struct PlanBlocks:
    Block hindered, threat, stepping, use, courting, left

# What collecting for each card would take, counted more closely than in Distances.
cdef struct Prospects:
    Lanes crowded  # true where the tokens would not fit in a hand
    Lanes turns
    # Once a card of each colour is bought, and its price is back in the bank:
    Lanes costs_after[GOLD][GOLD]
    Lanes unbanked_after[GOLD]
    Lanes delay_after[GOLD]  # turns lost to a price that no hand holds

# What one or two purchases can bring.
cdef struct Plans:
    Lanes gains  # in lane i, the most within i + 1 turns
    Lanes second  # turns of collecting for a card and another that is bought first
    int firsts  # the cards that are near enough to be bought first
    # By the first card and the second:
    Lanes pair_turns[SLOTS + HAND]  # of collecting
    Lanes pair_gains[SLOTS + HAND]

# What a seat's rivals have to reckon with.
cdef struct Outlook:
    Lanes turns  # of collecting for each card
    Lanes courting  # turns to each noble, at most 11
    Counts scores  # the most points after each number of turns
    int finish  # turns to reach the target
    int slowest  # the same without a key card; set only if `finish` is within the horizon
    int keys  # the market's slots whose loss would cost that much


cdef inline int lay_out_plans(list blocks, PlanBlocks* at, str prefix, int seats) except -1:
    """The first axis is the seat, counted from the mover."""
    # Reserved, points, tokens short, by the bank or a full hand.
    at.hindered = add_block(blocks, prefix + "hindered", (DETAILED, 2, 6, 7, 3))
    # Reserved, points still needed after it, turns to it.
    at.threat = add_block(blocks, prefix + "threat", (seats, 2, 9, NEVER))
    # Reserved, points, turns to it, turns to it after another.
    at.stepping = add_block(blocks, prefix + "stepping", (DETAILED, 2, 6, 7, 5))
    # Turns to it, price, the use of its bonus.
    at.use = add_block(blocks, prefix + "use", (DETAILED, NEAR + 1, 3, 12))
    # Cards missing for a noble, turns to them.
    at.courting = add_block(blocks, prefix + "courting", (seats, 6, 12))
    # Has played this round, turns, points still needed after them.
    at.left = add_block(blocks, prefix + "left", (seats, 2, HORIZON, 12))
    return 0


cdef inline int lanes_least(Lanes x) noexcept nogil:
    return 255 - lanes_top(beyond(splat(255), x))


cdef inline Lanes collecting(Lanes tokens, Lanes unbanked, Lanes worst) noexcept nogil:
    """Three tokens a turn, one of a colour, and a turn for each that the bank lacks."""
    return larger(plus(thirds(beyond(tokens, unbanked)), unbanked), worst)


cdef inline void survey(
    const Box* box, const Distances* to, Counts tokens, Prospects* ahead
) noexcept nogil:
    cdef Lanes fits, turns
    cdef int i, colour
    for colour in range(GOLD):
        for i in range(GOLD):
            ahead.costs_after[colour][i] = to.cost[i]
        ahead.costs_after[colour][colour] = beyond(to.cost[colour], splat(1))
        ahead.unbanked_after[colour] = beyond(to.unbanked, capped(to.beyond_bank[colour], 1))
        fits = within(beyond(to.price, capped(to.cost[colour], 1)), TOKEN_LIMIT)
        ahead.delay_after[colour] = unless(fits, splat(2))
    fits = within(to.price, TOKEN_LIMIT)
    if box.cap:  # tokens that the card cannot use cannot be swapped away either
        fits = masked(fits, within(to.tokens, max(TOKEN_LIMIT - total(tokens), 0)))
    ahead.crowded = unless(fits, splat(255))
    turns = collecting(to.tokens, to.unbanked, beyond(to.worst, to.held[GOLD]))
    ahead.turns = capped(plus(turns, unless(fits, splat(2))), NEVER)


cdef inline Lanes collecting_both(
    const Distances* to, const Prospects* ahead, int colour, const Lanes* first
) noexcept nogil:
    """For each card, the turns of collecting that it and a first card need together.

    `first` holds that card's cost in each colour, and then its own turns.
    """
    cdef Lanes tokens = splat(0), worst = splat(0), gold = to.held[GOLD], lack, turns
    cdef int i
    for i in range(GOLD):
        lack = beyond(plus(ahead.costs_after[colour][i], first[i]), to.held[i])
        tokens, worst = plus(tokens, lack), larger(worst, lack)
    turns = collecting(beyond(tokens, gold), ahead.unbanked_after[colour], beyond(worst, gold))
    return plus(larger(turns, first[GOLD]), ahead.delay_after[colour])


cdef inline void make_plans(const Reach* its, const Prospects* ahead, Plans* plans) noexcept nogil:
    """Nobody else moves and no card is drawn, so these are hopes and not proofs."""
    cdef Lanes best[8]
    cdef Lanes of_first[8]
    cdef Lanes second = splat(NEVER), turns, gains
    cdef int firsts = true_lanes(within(ahead.turns, NEAR)), first, colour, i
    cdef uint64_t facts[16]  # of each card, in the order of `of_first`
    for i in range(GOLD):
        of_first[i] = its.to.cost[i]
    of_first[GOLD], of_first[6], of_first[7] = ahead.turns, its.gains[ALONE], counting()
    turn_rows(of_first, facts)
    plans.firsts = firsts
    for i in range(8):
        best[i] = masked(within(ahead.turns, i), its.gains[ALONE]) if i < HORIZON else splat(0)
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        colour = its.offer.colour.at[first]
        spread(facts[first], of_first)
        turns = collecting_both(&its.to, ahead, colour, of_first)
        plans.pair_turns[first] = turns = larger(turns, equal(counting(), of_first[7]))
        plans.pair_gains[first] = gains = plus(its.gains[colour], of_first[6])
        second = smaller(second, turns)
        for i in range(1, HORIZON):
            best[i] = larger(best[i], masked(within(turns, i - 1), gains))
    plans.gains, plans.second = row_tops(best), second


cdef inline Lanes turns_to_win(Lanes waiting, int buying, Lanes gains, int needed) noexcept nogil:
    cdef Lanes turns = plus(capped(waiting, NEVER - buying), splat(buying))
    return larger(turns, masked(within(gains, needed - 1), splat(NEVER)))


cdef inline int quickest_win(
    const Lanes* wins, int firsts, Lanes alone, int without
) noexcept nogil:
    """Turns to reach the target if the card at one place is taken away."""
    cdef Lanes turns = alone
    firsts &= ~(1 << without)
    while firsts:
        turns = smaller(turns, wins[lowest_bit(firsts)])
        firsts &= firsts - 1
    return lanes_least(larger(turns, equal(counting(), splat(without))))


cdef inline void find_keys(
    const Reach* its, const Plans* plans, int needed, Outlook* outlook
) noexcept nogil:
    """The market cards that matter most to a seat's quickest win."""
    cdef Lanes wins[SLOTS + HAND]
    cdef Lanes alone = turns_to_win(outlook.turns, 1, its.gains[ALONE], needed)
    cdef int finish = outlook.finish, firsts = plans.firsts, first, seconds, turns
    # Only a card that is in every quickest plan can matter.
    cdef int cards = in_all(true_lanes(within(alone, finish))) & MARKET
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        wins[first] = turns_to_win(plans.pair_turns[first], 2, plans.pair_gains[first], needed)
        seconds = true_lanes(within(wins[first], finish))
        cards &= in_all(seconds) | 1 << first
    outlook.slowest, outlook.keys = finish, 0
    while cards:
        turns = quickest_win(wins, plans.firsts, alone, lowest_bit(cards))
        outlook.keys *= turns <= outlook.slowest
        outlook.keys |= (cards & -cards) * (turns >= outlook.slowest)
        outlook.slowest = max(outlook.slowest, turns)
        cards &= cards - 1


cdef inline int in_all(int choices) noexcept nogil:
    """The cards that every choice of one from a set holds."""
    return (choices | -(choices == 0)) & -(choices & choices - 1 == 0)


cdef inline Lanes bonus_uses(const Reach* its) noexcept nogil:
    """A bonus is of use if cheap cards with points need its colour, and twice so if held."""
    cdef Lanes uses[8]
    cdef Lanes worth = its.offer.points, found = splat(0)
    cdef int i
    worth = plus(worth, unless(within(counting(), SLOTS - 1), worth))
    worth = needing(its.to.cost, times(beyond(splat(TOKEN_LIMIT), its.to.price), worth))
    spread(word_of(coarse_lanes(halved(halved(worth)))), uses)
    for i in range(GOLD):
        found = plus(found, masked(its.gives[i], uses[i]))
    return found


cdef inline Feature* card_plans(
    const PlanBlocks* at, const Reach* its, const Prospects* ahead, const Plans* plans, int after,
    Feature* out,
) noexcept nogil:
    cdef Lanes worth = its.offer.points, tokens = its.to.tokens
    cdef Lanes hindrance = larger(capped(its.to.unbanked, 2), masked(ahead.crowded, splat(3)))
    cdef Wide cells = cells4(
        part(at.hindered, after), in_hand(), worth, tokens, beyond(hindrance, splat(1))
    )
    out = keep(out, cells, nonzero(masked(within(tokens, 6), hindrance)))
    cells = cells4(part(at.stepping, after), in_hand(), worth, capped(ahead.turns, 6), plans.second)
    out = keep(out, cells, nonzero(masked(within(plans.second, 4), worth)))
    cells = cells3(
        part(at.use, after), ahead.turns, capped(halved(its.to.price), 2), bonus_uses(its)
    )
    return keep(out, cells, plans.firsts)


cdef inline Lanes turns_to_nobles(const Reach* its, Lanes turns) noexcept nogil:
    """Each colour's first card as the market offers it, and a turn for each further one."""
    cdef Lanes rows[8]
    cdef Lanes effort = plus(turns, unless(within(its.to.price, 3), splat(1))), lack
    cdef int i
    for i in range(8):
        rows[i] = larger(effort, equal(its.gives[i], splat(0))) if i < GOLD else splat(0)
    spread(word_of(capped(row_leasts(rows), 5)), rows)
    turns = splat(0)
    for i in range(GOLD):
        lack = its.nobles.lack[i]
        turns = plus(turns, plus(beyond(lack, splat(1)), unless(equal(lack, splat(0)), rows[i])))
    return capped(turns, 11)


cdef inline Feature* plan_features(
    const Box* box, const PlanBlocks* at, const Table* table, const Reach* its, int after,
    Outlook* outlook, Feature* out,
) noexcept nogil:
    """At most 71 features, or 23 if brief."""
    cdef Prospects ahead
    cdef Plans plans
    cdef int seat = seat_after(box, table, after), needed = box.target - points(table, seat)
    cdef int horizon = HORIZON if after < DETAILED else BRIEF_HORIZON
    survey(box, &its.to, table.tokens[seat], &ahead)
    make_plans(its, &ahead, &plans)
    if after < DETAILED:
        out = card_plans(at, its, &ahead, &plans, after, out)

    cdef Lanes left = beyond(splat(max(needed, 0)), its.gains[ALONE])
    cdef Lanes soon = masked(within(ahead.turns, HORIZON), within(left, 8))
    cdef Wide cells = cells3(part(at.threat, after), in_hand(), left, ahead.turns)
    out = keep(out, cells, nonzero(masked(soon, its.gains[ALONE])))

    outlook.turns, outlook.courting = ahead.turns, turns_to_nobles(its, ahead.turns)
    cells = cells2(part(at.courting, after), its.nobles.missing, outlook.courting)
    out = keep_nobles(box, out, cells, true_lanes(within(its.nobles.missing, 5)))

    left = beyond(splat(max(needed + 3, 0)), plans.gains)  # up to 3 points to spare are counted
    cells = cells2(part(part(at.left, after), seat < table.turn), counting(), left)
    out = keep_few(out, cells, true_lanes(within(left, 11)) & (1 << horizon) - 1)

    outlook.scores = (word_of(plans.gains) << 8) + points(table, seat) * 0x0101010101010101ULL
    outlook.finish = lowest_bit((needed <= 0) | true_lanes(within(left, 3)) << 1 | 1 << NEVER)
    if 0 < outlook.finish < NEVER:
        find_keys(its, &plans, needed, outlook)
    return out
