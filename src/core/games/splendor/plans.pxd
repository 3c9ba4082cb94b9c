# Splendor's network features about plans. A plan is one seat's next one or two purchases.
from libc.stdint cimport uint64_t

from solver._core.bits cimport Counts, lowest_bit, total
from solver._core.games.blocks cimport Block, add_block, cells2, cells3, cells4, part
from solver._core.games.splendor.distances cimport (
    ALONE, Distances, Reach, coarse_lanes, in_hand, keep_nobles, seat_after, weight_by_colour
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
    HORIZON = 6  # the longest plan in turns, purchases included
    NEVER = HORIZON + 1
    NEAR = 2  # the most turns of collecting for the first of two purchases
    DETAILED = 2  # this many seats, from the mover, get every block; the later ones get fewer
    BRIEF_HORIZON = 3  # for those later seats

cdef struct PlanBlocks:
    Block hindered, threat, stepping, use, courting, left

# The turns of collecting for each card, estimated more exactly than in Distances.
cdef struct Collecting:
    Lanes crowded  # true where the tokens would not fit in a hand
    Lanes turns
    # Once a card of each colour is bought, and its price is back in the bank:
    Lanes costs_after[GOLD][GOLD]
    Lanes unbanked_after[GOLD]
    Lanes delay_after[GOLD]  # extra turns if the price is above the token limit

# What one or two purchases can bring.
cdef struct Plans:
    Lanes gains  # in lane i, the most points within i + 1 turns
    Lanes second  # the fewest turns of collecting for a card together with one bought first
    int firsts  # the cards that are near enough to be bought first
    # Indexed by the first card, with the second card in each lane:
    Lanes pair_turns[SLOTS + HAND]  # of collecting
    Lanes pair_gains[SLOTS + HAND]

# A summary of one seat's plans, which race.pxd compares between the seats.
cdef struct Outlook:
    Lanes turns  # of collecting for each card
    Lanes noble_turns  # turns to each noble, at most 11
    Counts scores  # the most points after each number of turns
    int finish  # turns to reach the target
    int blocked_finish  # the same without a key card; set only if `finish` < NEVER
    int key_cards  # a bit for each market card whose loss would delay the win that much


cdef inline int lay_out_plans(list blocks, PlanBlocks* layout, str prefix, int seats) except -1:
    """The first axis is the seat, counted from the mover. Each comment names the other axes."""
    # Each card that is hard to collect for: is reserved, points, tokens short, the obstacle (the
    # bank lacks one token, lacks several, or the tokens would not fit in a hand).
    layout.hindered = add_block(blocks, prefix + "hindered", (DETAILED, 2, 6, 7, 3))
    # Each card that would bring the seat near the target: is reserved, points still needed after
    # it, turns to it.
    layout.threat = add_block(blocks, prefix + "threat", (seats, 2, 9, NEVER))
    # Each scoring card: is reserved, points, turns to it alone, turns to it with another card
    # bought first as a stepping stone.
    layout.stepping = add_block(blocks, prefix + "stepping", (DETAILED, 2, 6, 7, 5))
    # Each card near enough to be bought first: turns to it, half its price, the value of its bonus.
    layout.use = add_block(blocks, prefix + "use", (DETAILED, NEAR + 1, 3, 12))
    # Each nearby noble: cards missing, turns to buy them.
    layout.courting = add_block(blocks, prefix + "courting", (seats, 6, 12))
    # Has played this round, turns from now, points still needed after the best plan of that length.
    layout.left = add_block(blocks, prefix + "left", (seats, 2, HORIZON, 12))
    return 0


cdef inline int lanes_least(Lanes x) noexcept nogil:
    return 255 - lanes_top(beyond(splat(255), x))


cdef inline Lanes collect_turns(Lanes tokens, Lanes unbanked, Lanes worst) noexcept nogil:
    """Three tokens a turn, one of a colour, and a turn for each that the bank lacks."""
    return larger(plus(thirds(beyond(tokens, unbanked)), unbanked), worst)


cdef inline void estimate_collecting(
    const Box* box, const Distances* dist, Counts tokens, Collecting* effort
) noexcept nogil:
    cdef Lanes fits, turns
    cdef int i, colour
    for colour in range(GOLD):
        for i in range(GOLD):
            effort.costs_after[colour][i] = dist.cost[i]
        effort.costs_after[colour][colour] = beyond(dist.cost[colour], splat(1))
        effort.unbanked_after[colour] = beyond(dist.unbanked, capped(dist.beyond_bank[colour], 1))
        fits = within(beyond(dist.price, capped(dist.cost[colour], 1)), TOKEN_LIMIT)
        effort.delay_after[colour] = unless(fits, splat(2))
    fits = within(dist.price, TOKEN_LIMIT)
    if box.cap:  # tokens that the card cannot use cannot be swapped away either
        fits = masked(fits, within(dist.tokens, max(TOKEN_LIMIT - total(tokens), 0)))
    effort.crowded = unless(fits, splat(255))
    turns = collect_turns(dist.tokens, dist.unbanked, beyond(dist.worst, dist.held[GOLD]))
    effort.turns = capped(plus(turns, unless(fits, splat(2))), NEVER)


cdef inline Lanes collect_turns_for_pair(
    const Distances* dist, const Collecting* effort, int colour, const Lanes* first
) noexcept nogil:
    """For each card, the turns of collecting that it and a first card need together.

    `first` holds that card's cost in each colour, and then its own turns.
    """
    cdef Lanes tokens = splat(0), worst = splat(0), gold = dist.held[GOLD], lack, turns
    cdef int i
    for i in range(GOLD):
        lack = beyond(plus(effort.costs_after[colour][i], first[i]), dist.held[i])
        tokens, worst = plus(tokens, lack), larger(worst, lack)
    turns = collect_turns(beyond(tokens, gold), effort.unbanked_after[colour], beyond(worst, gold))
    return plus(larger(turns, first[GOLD]), effort.delay_after[colour])


cdef inline void make_plans(
    const Reach* reach, const Collecting* effort, Plans* plans
) noexcept nogil:
    """Tries every pair of cards, assuming that nobody else moves and no card is drawn."""
    cdef Lanes best[8]
    cdef Lanes of_first[8]
    cdef Lanes second = splat(NEVER), turns, gains
    cdef int firsts = true_lanes(within(effort.turns, NEAR)), first, colour, i
    cdef uint64_t facts[16]  # of each card, in the order of `of_first`
    for i in range(GOLD):
        of_first[i] = reach.dist.cost[i]
    of_first[GOLD], of_first[6], of_first[7] = effort.turns, reach.gains[ALONE], counting()
    turn_rows(of_first, facts)
    plans.firsts = firsts
    for i in range(8):
        best[i] = masked(within(effort.turns, i), reach.gains[ALONE]) if i < HORIZON else splat(0)
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        colour = reach.faces.colour.at[first]
        spread(facts[first], of_first)
        turns = collect_turns_for_pair(&reach.dist, effort, colour, of_first)
        plans.pair_turns[first] = turns = larger(turns, equal(counting(), of_first[7]))
        plans.pair_gains[first] = gains = plus(reach.gains[colour], of_first[6])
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


cdef inline void find_key_cards(
    const Reach* reach, const Plans* plans, int needed, Outlook* outlook
) noexcept nogil:
    """The market cards that matter most to a seat's quickest win."""
    cdef Lanes wins[SLOTS + HAND]
    cdef Lanes alone = turns_to_win(outlook.turns, 1, reach.gains[ALONE], needed)
    cdef int finish = outlook.finish, firsts = plans.firsts, first, seconds, turns
    # Only a card that is in every quickest plan can matter.
    cdef int cards = common_cards(true_lanes(within(alone, finish))) & MARKET
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        wins[first] = turns_to_win(plans.pair_turns[first], 2, plans.pair_gains[first], needed)
        seconds = true_lanes(within(wins[first], finish))
        cards &= common_cards(seconds) | 1 << first
    outlook.blocked_finish, outlook.key_cards = finish, 0
    while cards:
        turns = quickest_win(wins, plans.firsts, alone, lowest_bit(cards))
        outlook.key_cards *= turns <= outlook.blocked_finish
        outlook.key_cards |= (cards & -cards) * (turns >= outlook.blocked_finish)
        outlook.blocked_finish = max(outlook.blocked_finish, turns)
        cards &= cards - 1


cdef inline int common_cards(int choices) noexcept nogil:
    """The cards that every one-card choice from a bit set includes.

    That is the card itself if there is one, no card if there are several, and all if none.
    """
    return (choices | -(choices == 0)) & -(choices & choices - 1 == 0)


cdef inline Lanes bonus_values(const Reach* reach) noexcept nogil:
    """Values a bonus by the cheap scoring cards that need it. Reserved cards count twice."""
    cdef Lanes uses[8]
    cdef Lanes worth = reach.faces.points, found = splat(0)
    cdef int i
    worth = plus(worth, unless(within(counting(), SLOTS - 1), worth))
    worth = weight_by_colour(
        reach.dist.cost, times(beyond(splat(TOKEN_LIMIT), reach.dist.price), worth)
    )
    spread(word_of(coarse_lanes(halved(halved(worth)))), uses)
    for i in range(GOLD):
        found = plus(found, masked(reach.gives[i], uses[i]))
    return found


cdef inline Feature* card_plans(
    const PlanBlocks* layout, const Reach* reach, const Collecting* effort, const Plans* plans,
    int offset,
    Feature* out,
) noexcept nogil:
    cdef Lanes worth = reach.faces.points, tokens = reach.dist.tokens
    cdef Lanes hindrance = larger(capped(reach.dist.unbanked, 2), masked(effort.crowded, splat(3)))
    cdef Wide cells = cells4(
        part(layout.hindered, offset), in_hand(), worth, tokens, beyond(hindrance, splat(1))
    )
    out = keep(out, cells, nonzero(masked(within(tokens, 6), hindrance)))
    cells = cells4(
        part(layout.stepping, offset), in_hand(), worth, capped(effort.turns, 6), plans.second
    )
    out = keep(out, cells, nonzero(masked(within(plans.second, 4), worth)))
    cells = cells3(
        part(layout.use, offset), effort.turns, capped(halved(reach.dist.price), 2),
        bonus_values(reach),
    )
    return keep(out, cells, plans.firsts)


cdef inline Lanes turns_to_nobles(const Reach* reach, Lanes turns) noexcept nogil:
    """For each colour lacking: the turns to its nearest card, plus one for each further card."""
    cdef Lanes rows[8]
    cdef Lanes delay = plus(turns, unless(within(reach.dist.price, 3), splat(1))), lack
    cdef int i
    for i in range(8):
        rows[i] = larger(delay, equal(reach.gives[i], splat(0))) if i < GOLD else splat(0)
    spread(word_of(capped(row_leasts(rows), 5)), rows)
    turns = splat(0)
    for i in range(GOLD):
        lack = reach.nobles.lack[i]
        turns = plus(turns, plus(beyond(lack, splat(1)), unless(equal(lack, splat(0)), rows[i])))
    return capped(turns, 11)


cdef inline Feature* plan_features(
    const Box* box, const PlanBlocks* layout, const Table* table, const Reach* reach, int offset,
    Outlook* outlook, Feature* out,
) noexcept nogil:
    """Fills `outlook`, and writes at most 71 features, or 23 for a seat that is not DETAILED."""
    cdef Collecting effort
    cdef Plans plans
    cdef int seat = seat_after(box, table, offset), needed = box.target - points(table, seat)
    cdef int horizon = HORIZON if offset < DETAILED else BRIEF_HORIZON
    estimate_collecting(box, &reach.dist, table.tokens[seat], &effort)
    make_plans(reach, &effort, &plans)
    if offset < DETAILED:
        out = card_plans(layout, reach, &effort, &plans, offset, out)

    cdef Lanes left = beyond(splat(max(needed, 0)), reach.gains[ALONE])
    cdef Lanes soon = masked(within(effort.turns, HORIZON), within(left, 8))
    cdef Wide cells = cells3(part(layout.threat, offset), in_hand(), left, effort.turns)
    out = keep(out, cells, nonzero(masked(soon, reach.gains[ALONE])))

    outlook.turns, outlook.noble_turns = effort.turns, turns_to_nobles(reach, effort.turns)
    cells = cells2(part(layout.courting, offset), reach.nobles.missing, outlook.noble_turns)
    out = keep_nobles(box, out, cells, true_lanes(within(reach.nobles.missing, 5)))

    left = beyond(splat(max(needed + 3, 0)), plans.gains)  # up to 3 points to spare are counted
    cells = cells2(part(part(layout.left, offset), seat < table.turn), counting(), left)
    out = keep_few(out, cells, true_lanes(within(left, 11)) & (1 << horizon) - 1)

    outlook.scores = (word_of(plans.gains) << 8) + points(table, seat) * 0x0101010101010101ULL
    outlook.finish = lowest_bit((needed <= 0) | true_lanes(within(left, 3)) << 1 | 1 << NEVER)
    if 0 < outlook.finish < NEVER:
        find_key_cards(reach, &plans, needed, outlook)
    return out
