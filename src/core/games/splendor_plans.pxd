# What the network sees of each seat's next two purchases.
# The index arithmetic here follows the shapes in splendor.pyx.
from solver._core.bits cimport (
    Counts, at_least, count, lacking, lowest_bit, one, popcount, reaching, total
)
from solver._core.games.splendor_features cimport Offer, clamp, coarse, list_offer
from solver._core.games.splendor_table cimport (
    GOLD, HAND, NOBLE_POINTS, SLOTS, TOKEN_LIMIT, Box, Table, gems, hand_size, in_mid_turn,
    points
)
from solver._core.lanes cimport (
    Lanes, beyond, capped, equal, lanes_sum, lanes_top, larger, masked, plus, smaller, splat,
    thirds, true_lanes, unless, within
)
from solver._core.rules cimport Feature

cdef enum:
    HORIZON = 6  # turns, purchases included
    NEVER = HORIZON + 1
    ALONE = GOLD  # in place of the colour of a card that is bought first
    NEAR = 2  # turns of collecting for the first of two purchases
    DETAILED = 2  # seats, from the mover; the later ones are described briefly
    BRIEF_HORIZON = 3

# The first feature of each block.
cdef struct PlanBlocks:
    int hindered, threat, stepping, use, courting, left, blocked, finish

cdef struct RaceBlocks:
    int standing, suitor, claim

# One seat's view of the cards that it could buy, one to a lane.
cdef struct Prospects:
    Offer offer
    Lanes cost[5]  # after bonuses
    Lanes price  # their sum
    Lanes tokens  # short, after gold
    Lanes unbanked  # of those, what the bank lacks
    Lanes crowded  # true where the tokens would not fit in a hand
    Lanes turns  # of collecting
    Lanes held[GOLD + 1]  # the seat's tokens, in every lane
    # Once a card of each colour is bought, and its price is back in the bank:
    Lanes costs_after[GOLD][GOLD]
    Lanes unbanked_after[GOLD]
    Lanes delay_after[GOLD]  # turns lost to a price that no hand holds
    Lanes gains[GOLD + 1]  # points with a noble's, after a card of each colour, or ALONE

# What one or two purchases can bring.
cdef struct Plans:
    Lanes gains[NEVER]  # the most within each number of turns, by the last card
    Lanes second  # turns of collecting for a card and another that is bought first
    Lanes wins[SLOTS + HAND]  # turns to reach the target, by the first card and the second
    int firsts  # the rows of `wins` that are set

# What a seat's rivals have to reckon with.
cdef struct Outlook:
    Lanes turns  # of collecting for each card
    int score[NEVER]  # the most points after each number of turns
    int courting[5]  # turns to each noble, at most 11
    int finish  # turns to reach the target
    int slowest  # the same without a key card; set only if `finish` is within the horizon
    int keys  # the market's slots whose loss would cost that much


cdef inline int lanes_least(Lanes x) noexcept nogil:
    return 255 - lanes_top(beyond(splat(255), x))


cdef inline Lanes collecting(Lanes tokens, Lanes unbanked, Lanes worst) noexcept nogil:
    """Three tokens a turn, one of a colour, and a turn for each that the bank lacks."""
    return larger(plus(thirds(beyond(tokens, unbanked)), unbanked), worst)


cdef inline void count_gains(
    const Box* box, int nobles, Counts bonuses, Prospects* to
) noexcept nogil:
    cdef Lanes visit
    cdef Counts lack
    cdef int colours, first, last
    for first in range(GOLD + 1):
        to.gains[first] = splat(0)
    while nobles:
        lack = lacking(box.nobles[lowest_bit(nobles)], bonuses)
        nobles &= nobles - 1
        if not 1 <= total(lack) <= 2:
            continue
        colours = at_least(lack, 1)
        for first in range(GOLD + 1):
            if (colours >> first & 1) == total(lack) - 1:
                last = lowest_bit(lack - (total(lack) - 1) * one(first)) >> 3
                visit = masked(equal(to.offer.colour, splat(last)), splat(NOBLE_POINTS))
                to.gains[first] = larger(to.gains[first], visit)
    for first in range(GOLD + 1):
        to.gains[first] = plus(to.gains[first], to.offer.points)


cdef inline void survey(const Box* box, const Table* table, int seat, Prospects* to) noexcept nogil:
    cdef Counts tokens = table.tokens[seat], bonuses = gems(table.bonuses[seat])
    cdef Lanes gold = splat(count(tokens, GOLD)), worst = splat(0), lack, fits
    cdef Lanes unbanked[GOLD]
    cdef int i, colour
    list_offer(box, table, seat, &to.offer)
    to.price = to.tokens = to.unbanked = splat(0)
    for i in range(GOLD):
        to.cost[i] = beyond(to.offer.cost[i], splat(count(bonuses, i)))
        to.held[i] = splat(count(tokens, i))
        lack = beyond(to.cost[i], to.held[i])
        to.price, to.tokens = plus(to.price, to.cost[i]), plus(to.tokens, lack)
        unbanked[i] = beyond(lack, splat(count(table.bank, i)))
        to.unbanked, worst = plus(to.unbanked, unbanked[i]), larger(worst, lack)
    to.tokens, to.unbanked = beyond(to.tokens, gold), beyond(to.unbanked, gold)
    to.held[GOLD] = gold
    for colour in range(GOLD):
        for i in range(GOLD):
            to.costs_after[colour][i] = beyond(to.cost[i], splat(i == colour))
        to.unbanked_after[colour] = beyond(to.unbanked, capped(unbanked[colour], 1))
        fits = within(beyond(to.price, capped(to.cost[colour], 1)), TOKEN_LIMIT)
        to.delay_after[colour] = unless(fits, splat(2))
    fits = within(to.price, TOKEN_LIMIT)
    if box.cap:  # tokens that the card cannot use cannot be swapped away either
        fits = masked(fits, within(to.tokens, max(TOKEN_LIMIT - total(tokens), 0)))
    to.crowded = unless(fits, splat(255))
    to.turns = collecting(to.tokens, to.unbanked, beyond(worst, gold))
    to.turns = capped(plus(to.turns, masked(to.crowded, splat(2))), NEVER)
    count_gains(box, table.nobles, bonuses, to)


cdef inline Lanes collecting_both(const Prospects* to, int first) noexcept nogil:
    """For each card, the turns of collecting that it and the first need together."""
    cdef int colour = to.offer.colour.at[first], i
    cdef Lanes tokens = splat(0), worst = splat(0), lack, turns
    for i in range(GOLD):
        lack = plus(to.costs_after[colour][i], splat(to.cost[i].at[first]))
        lack = beyond(lack, to.held[i])
        tokens, worst = plus(tokens, lack), larger(worst, lack)
    turns = collecting(
        beyond(tokens, to.held[GOLD]), to.unbanked_after[colour], beyond(worst, to.held[GOLD])
    )
    turns = larger(turns, splat(to.turns.at[first]))
    return capped(plus(turns, to.delay_after[colour]), NEVER)


cdef inline Lanes lane(int place) noexcept nogil:
    cdef Lanes places
    cdef int i
    for i in range(16):
        places.at[i] = i
    return equal(places, splat(place))


cdef inline void make_plans(const Prospects* to, int needed, Plans* plans) noexcept nogil:
    """Nobody else moves and no card is drawn, so these are hopes and not proofs."""
    cdef Lanes never = splat(NEVER), turns, gains
    cdef int firsts = true_lanes(within(to.turns, NEAR)), first, turn
    plans.second, plans.firsts = never, firsts
    for turn in range(1, NEVER):
        plans.gains[turn] = masked(within(to.turns, turn - 1), to.gains[ALONE])
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        turns = larger(collecting_both(to, first), masked(lane(first), never))
        gains = plus(to.gains[to.offer.colour.at[first]], splat(to.gains[ALONE].at[first]))
        plans.second = smaller(plans.second, turns)
        for turn in range(2, NEVER):
            plans.gains[turn] = larger(plans.gains[turn], masked(within(turns, turn - 2), gains))
        plans.wins[first] = turns_to_win(plus(turns, splat(2)), gains, needed)


cdef inline Lanes turns_to_win(Lanes turns, Lanes gains, int needed) noexcept nogil:
    return larger(capped(turns, NEVER), masked(within(gains, needed - 1), splat(NEVER)))


cdef inline int quickest_win(const Plans* plans, Lanes alone, int without) noexcept nogil:
    """Turns to reach the target if the card at one place is taken away."""
    cdef Lanes turns = alone
    cdef int firsts = plans.firsts & ~(1 << without)
    while firsts:
        turns = smaller(turns, plans.wins[lowest_bit(firsts)])
        firsts &= firsts - 1
    return lanes_least(larger(turns, masked(lane(without), splat(NEVER))))


cdef inline void find_keys(
    const Prospects* to, const Plans* plans, int needed, Outlook* outlook
) noexcept nogil:
    """The market cards that matter most to a seat's quickest win."""
    cdef int finish = outlook.finish, turns
    cdef Lanes alone = turns_to_win(plus(to.turns, splat(1)), to.gains[ALONE], needed)
    cdef int cards = true_lanes(within(alone, finish)), firsts = plans.firsts, first = 0
    outlook.slowest, outlook.keys = finish, 0
    # Only the cards of any one quickest plan can matter.
    while firsts and not cards:
        first = firsts & -firsts
        cards = true_lanes(within(plans.wins[lowest_bit(firsts)], finish))
        firsts &= firsts - 1
    cards = (cards & -cards | first) & (1 << SLOTS) - 1
    while cards:
        turns = quickest_win(plans, alone, lowest_bit(cards))
        if turns > outlook.slowest:
            outlook.slowest, outlook.keys = turns, 0
        if turns == outlook.slowest > finish:
            outlook.keys |= cards & -cards
        cards &= cards - 1


cdef inline int threats(
    const PlanBlocks* at, const Prospects* to, int needed, int after, Feature* out
) noexcept nogil:
    cdef Lanes left = beyond(splat(needed), to.gains[ALONE])
    cdef int n = 0, i, owner, cards
    cards = true_lanes(
        unless(within(to.gains[ALONE], 0), masked(within(to.turns, HORIZON), within(left, 8)))
    )
    while cards:
        i = lowest_bit(cards)
        cards, owner = cards & cards - 1, after * 2 + (i >= SLOTS)
        out[n] = at.threat + (owner * 9 + left.at[i]) * NEVER + to.turns.at[i]
        n += 1
    return n


cdef inline int card_plans(
    const PlanBlocks* at, const Prospects* to, const Plans* plans, int after, Feature* out
) noexcept nogil:
    cdef Lanes worth = to.offer.points, weights
    cdef Lanes hindrance = larger(capped(to.unbanked, 2), masked(to.crowded, splat(3)))
    cdef int scoring = ~true_lanes(within(worth, 0)), n = 0, i, owner, cards
    cdef int uses[GOLD]
    cards = true_lanes(unless(within(hindrance, 0), within(to.tokens, 6)))
    while cards:
        i = lowest_bit(cards)
        cards, owner = cards & cards - 1, after * 2 + (i >= SLOTS)
        out[n] = at.hindered + (
            ((owner * 6 + worth.at[i]) * 7 + to.tokens.at[i]) * 3 + hindrance.at[i] - 1
        )
        n += 1
    cards = scoring & true_lanes(within(plans.second, 4))
    while cards:
        i = lowest_bit(cards)
        cards, owner = cards & cards - 1, after * 2 + (i >= SLOTS)
        out[n] = at.stepping + (
            ((owner * 6 + worth.at[i]) * 7 + min(to.turns.at[i], 6)) * 5 + plans.second.at[i]
        )
        n += 1

    # A bonus is of use if cheap cards with points need its colour, and twice so if they are held.
    weights = beyond(splat(TOKEN_LIMIT), to.price)
    for i in range(16):
        weights.at[i] *= worth.at[i] * (1 + (i >= SLOTS))
    for i in range(GOLD):
        uses[i] = coarse(lanes_sum(unless(within(to.cost[i], 0), weights)) >> 2)
    cards = plans.firsts
    while cards:
        i = lowest_bit(cards)
        cards &= cards - 1
        out[n] = at.use + uses[to.offer.colour.at[i]] + 12 * (
            (after * 3 + to.turns.at[i]) * 3 + min(to.price.at[i] >> 1, 2)
        )
        n += 1
    return n


cdef inline int noble_plans(
    const Box* box, const PlanBlocks* at, const Table* table, int seat, const Prospects* to,
    int after, int* turns, Feature* out,
) noexcept nogil:
    cdef Lanes effort = capped(plus(to.turns, unless(within(to.price, 3), splat(1))), 5)
    cdef Counts cheapest = 0, lack
    cdef int nobles = table.nobles, n = 0, i
    for i in range(GOLD):
        cheapest += one(i) * lanes_least(
            larger(effort, unless(equal(to.offer.colour, splat(i)), splat(5)))
        )
    while nobles:
        lack = lacking(box.nobles[lowest_bit(nobles)], table.bonuses[seat])
        nobles &= nobles - 1
        # Each colour's first card as the market offers it, and a turn for each further one.
        i = total(lack + (cheapest & reaching(lack, 1) * 255) - reaching(lack, 1))
        turns[0] = min(i, 11)
        out[n] = at.courting + (after * 6 + min(total(lack), 5)) * 12 + turns[0]
        turns += 1
        n += total(lack) <= 5
    return n


cdef inline int seat_plans(
    const Box* box, const PlanBlocks* at, const Table* table, int after, Outlook* outlook,
    Feature* out,
) noexcept nogil:
    """At most 71 features, or 23 if brief."""
    cdef Prospects to
    cdef Plans plans
    cdef int seat = (table.turn + after) % box.seats, place = after * 2 + (seat < table.turn)
    cdef int left = box.target - points(table, seat), needed = clamp(left, 1, 64), n, turn
    cdef int horizon = HORIZON if after < DETAILED else BRIEF_HORIZON
    survey(box, table, seat, &to)
    make_plans(&to, needed, &plans)
    outlook.turns, outlook.score[0] = to.turns, points(table, seat)
    outlook.finish = NEVER if left > 0 else 0
    n = threats(at, &to, clamp(left, 0, 64), after, out)
    if after < DETAILED:
        n += card_plans(at, &to, &plans, after, out + n)
    n += noble_plans(box, at, table, seat, &to, after, outlook.courting, out + n)
    for turn in range(1, NEVER):
        outlook.score[turn] = outlook.score[0] + lanes_top(plans.gains[turn])
        left = box.target - outlook.score[turn]
        out[n] = at.left + (place * HORIZON + turn - 1) * 12 + clamp(left + 3, 0, 11)
        n += (left <= 8) & (turn <= horizon)
        outlook.finish = min(outlook.finish, NEVER if left > 0 else turn)
    if 0 < outlook.finish < NEVER:
        find_keys(&to, &plans, needed, outlook)
    return n


cdef inline int duel_features(
    const PlanBlocks* at, const Table* table, const Outlook* outlooks, Feature* out
) noexcept nogil:
    cdef int n = 0, after, place
    for after in range(2):
        if 0 < outlooks[after].finish < NEVER:
            place = after * 2 + (hand_size(table, table.turn ^ after ^ 1) < HAND)
            out[n] = at.blocked + (place * NEVER + outlooks[after].finish) * (NEVER + 1)
            out[n] += outlooks[after].slowest
            n += 1
    place = table.turn * (NEVER + 1) + outlooks[0].finish
    out[n] = at.finish + place * (NEVER + 1) + outlooks[1].finish
    return n + 1


cdef inline int blockers(
    const Table* table, int seats, const Outlook* outlooks, int after
) noexcept nogil:
    """Who can take a seat's key card first: nobody, one by reserving, several so, or a buyer."""
    cdef int first = in_mid_turn(table), found = 0, i, rival
    for i in range(first, first + seats if outlooks[after].keys else 0):
        rival = i % seats
        if rival == after:
            if outlooks[after].finish == 1:
                break
        elif true_lanes(within(outlooks[rival].turns, 0)) & outlooks[after].keys:
            return 3
        else:
            found += hand_size(table, (table.turn + rival) % seats) < HAND
    return min(found, 2)


cdef inline int finish_features(
    const PlanBlocks* at, const RaceBlocks* race, const Table* table, int seats,
    const Outlook* outlooks, Feature* out,
) noexcept nogil:
    """Rounds count from 1 for this one, since a round is always played out."""
    cdef int played[4]
    cdef int rounds[4]
    cdef int scores[4]
    cdef int last = NEVER, n = 0, after, rival, soonest, best, place
    for after in range(seats):
        played[after] = (table.turn + after) % seats < table.turn + in_mid_turn(table)
        rounds[after] = clamp(outlooks[after].finish + played[after], 1, NEVER)
        last = min(last, rounds[after])
    for after in range(seats):
        scores[after] = outlooks[after].score[min(last - played[after], HORIZON)]
    for after in range(seats):
        soonest, best = NEVER, 0
        for rival in range(seats):
            if rival != after:
                soonest, best = min(soonest, rounds[rival]), max(best, scores[rival])
        place = (after * 2 + played[after]) * (NEVER + 1) + outlooks[after].finish
        out[n] = at.finish + place * NEVER + soonest - 1
        place = after * NEVER + last - 1
        out[n + 1] = race.standing + place * 13 + clamp(scores[after] - best + 6, 0, 12)
        n += 2
        if 0 < outlooks[after].finish < NEVER:
            place = (after * 4 + blockers(table, seats, outlooks, after)) * NEVER
            out[n] = at.blocked + (place + outlooks[after].finish) * (NEVER + 1)
            out[n] += outlooks[after].slowest
            n += 1
    return n


cdef inline int prize_features(
    const Box* box, const RaceBlocks* at, const Table* table, const Outlook* outlooks, Feature* out
) noexcept nogil:
    """Who is first to each noble and scoring card, and by how far. Turn order breaks ties."""
    cdef Lanes best = splat(NEVER), second = best, leader = splat(0), turns, behind
    cdef Lanes nearest = splat(11), runner_up = nearest, suitor = splat(0)
    cdef int nobles = popcount(table.nobles), n = 0, after, i, cards, place
    for place in range(box.seats):
        after = (place + in_mid_turn(table)) % box.seats
        turns = outlooks[after].turns
        behind = within(beyond(best, turns), 0)
        leader = larger(masked(behind, leader), unless(behind, splat(after)))
        best, second = smaller(best, turns), smaller(second, larger(best, turns))
        turns = splat(11)
        for i in range(nobles):
            turns.at[i] = outlooks[after].courting[i]
        behind = within(beyond(nearest, turns), 0)
        suitor = larger(masked(behind, suitor), unless(behind, splat(after)))
        nearest, runner_up = smaller(nearest, turns), smaller(runner_up, larger(nearest, turns))
    for i in range(nobles):
        place = suitor.at[i] * 9 + min(nearest.at[i], 8)
        out[n] = at.suitor + place * 5 + min(runner_up.at[i] - nearest.at[i], 4)
        n += nearest.at[i] <= 8
    cards = true_lanes(within(best, NEAR)) & (1 << SLOTS) - 1
    while cards:
        i = lowest_bit(cards)
        cards &= cards - 1
        place = (leader.at[i] * 6 + box.points[table.market[i]]) * (NEAR + 1) + best.at[i]
        out[n] = at.claim + place * 3 + min(second.at[i] - best.at[i], 2)
        n += box.points[table.market[i]] > 0
    return n


cdef inline int plan_features(
    const Box* box, const PlanBlocks* at, const RaceBlocks* race, const Table* table, Feature* out
) noexcept nogil:
    """At most 217: 188 of the seats' own plans, 12 of the finish and 17 of prizes."""
    cdef Outlook outlooks[4]
    cdef int n = 0, after
    for after in range(box.seats):
        n += seat_plans(box, at, table, after, &outlooks[after], out + n)
    if box.seats == 2:
        return n + duel_features(at, table, outlooks, out + n)
    n += finish_features(at, race, table, box.seats, outlooks, out + n)
    return n + prize_features(box, race, table, outlooks, out + n)
