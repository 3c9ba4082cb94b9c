# What the network and the hand formula see of a Splendor table.
# The index arithmetic here follows the shapes in splendor.pyx.
from libc.stdint cimport uint64_t

from solver._core.bits cimport (
    Counts, at_least, count, lacking, lowest_bit, one, popcount, reaching, total
)
from solver._core.games.splendor_table cimport (
    BLIND_STEP, BUY_STEP, GOLD, HAND, NO_CARD, NOBLE_POINTS, RESERVE_STEP, RETURN_STEP, SLOTS,
    TAKE_STEP, TAKE_TWO_STEP, TOKEN_LIMIT, Box, Table, gems, hand_size, in_mid_turn, is_unknown,
    points, top_score, wealth
)
from solver._core.lanes cimport (
    Lanes, beyond, capped, equal, halved, lanes_of, lanes_sum, lanes_top, larger, masked, plus,
    smaller, splat, thirds, true_lanes, turn_words, unless, within
)
from solver._core.rules cimport Feature, Step

cdef enum:
    FAR = 4  # this many turns, or more
    NO_NOBLE = 6  # no noble within five cards needs the colour

# The first feature of each block.
cdef struct Blocks:
    int card, price, race, unknown, tokens, bonuses, wealth, demand, noble, wanted
    int needed, reach, lead, hand, cards, tiebreak, bank, phase, order, house, waiting

cdef struct StepBlocks:
    int take, opens, useful, reserve, contest, outlay, buy, payment, purpose, give, closes, other

# The cards that a seat could buy, one to a lane: the market's slots, then its hand.
cdef struct Offer:
    Lanes cost[5]
    Lanes points, colour, rank

# How far a seat is from each of them.
cdef struct Distances:
    Lanes lack[5]  # by colour, before gold
    Lanes gems  # in all, before gold
    Lanes tokens  # in all, after gold
    Lanes worst  # in one colour, before gold; at most 5
    Lanes turns  # of collecting, roughly; at most FAR


cdef inline int clamp(int value, int least, int most) noexcept nogil:
    return min(max(value, least), most)


cdef inline int coarse(int amount) noexcept nogil:
    """0 to 11, finer at the low end."""
    return min(amount, 2 + (amount >> 1), 5 + (amount >> 2), 11)


cdef inline int buyable(const Table* table, int seat, int place) noexcept nogil:
    return table.market[place] if place < SLOTS else table.hands[seat][place - SLOTS]


cdef inline void list_offer(
    const Box* box, const Table* table, int seat, Offer* offer
) noexcept nogil:
    cdef uint64_t faces[16]
    cdef int place
    for place in range(SLOTS + HAND):
        faces[place] = box.face[buyable(table, seat, place)]
    faces[SLOTS + HAND] = box.face[NO_CARD]
    turn_words(faces, <Lanes*>offer)


cdef inline void measure(
    const Offer* offer, Counts tokens, Counts bonuses, Counts bank, Distances* to
) noexcept nogil:
    cdef Lanes gold = splat(count(tokens, GOLD)), unbanked = splat(0), turns
    cdef int i
    to.gems = to.worst = splat(0)
    for i in range(GOLD):
        to.lack[i] = beyond(offer.cost[i], splat(count(tokens + bonuses, i)))
        to.gems, to.worst = plus(to.gems, to.lack[i]), larger(to.worst, to.lack[i])
        unbanked = plus(unbanked, beyond(to.lack[i], splat(count(bank, i))))
    to.tokens, to.worst = beyond(to.gems, gold), capped(to.worst, 5)
    # Three tokens a turn, one of a colour, and a wait if the bank lacks them.
    turns = larger(thirds(to.tokens), beyond(to.worst, gold))
    to.turns = capped(plus(turns, capped(beyond(unbanked, gold), 1)), FAR)


cdef inline Lanes prices(const Offer* offer, Counts bonuses) noexcept nogil:
    cdef Lanes price = splat(0)
    cdef int colour
    for colour in range(GOLD):
        price = plus(price, beyond(offer.cost[colour], splat(count(bonuses, colour))))
    return price


cdef inline Lanes appeal(const Offer* offer, const Distances* to) noexcept nogil:
    """(points + 1) * (FAR - turns)."""
    cdef Lanes worth = plus(offer.points, splat(1)), result = splat(0)
    cdef int turns
    for turns in range(FAR):
        result = plus(result, masked(within(to.turns, turns), worth))
    return result


cdef inline int demand(const Distances* to, Lanes appeals, int colour) noexcept nogil:
    """How much the cards that lack a colour make it worth taking."""
    return lanes_sum(unless(equal(to.lack[colour], splat(0)), appeals))


cdef inline Lanes noble_distances(const Box* box, const Table* table, int seat) noexcept nogil:
    """For each colour, the cards missing for the nearest noble that needs it."""
    cdef Lanes nearest = splat(NO_NOBLE)
    cdef int nobles = table.nobles
    cdef Counts lack
    while nobles:
        lack = lacking(box.nobles[lowest_bit(nobles)], table.bonuses[seat])
        nobles &= nobles - 1
        nearest = smaller(nearest, larger(splat(total(lack)), equal(lanes_of(lack), splat(0))))
    return nearest


cdef inline int card_features(
    const Blocks* at, const Offer* offer, const Distances* to, Counts bonuses, int after,
    Feature* out,
) noexcept nogil:
    cdef Lanes tokens = capped(to.tokens, 7), worst = capped(to.worst, 4)
    cdef Lanes price = capped(prices(offer, bonuses), 8)
    cdef Feature by_card[16]
    cdef Feature by_price[16]
    cdef Feature cards = at.card + after * 5 * 18 * 8, priced = at.price + after * 2 * 6 * 9 * 5
    cdef int real = true_lanes(within(offer.cost[0], 7)), n = 0, i
    # A market card that is seven tokens away is not worth a second feature.
    cdef int near = real & (true_lanes(within(tokens, 6)) | 7 << SLOTS)
    for i in range(16):
        by_card[i] = cards + offer.colour.at[i] * (18 * 8) + offer.rank.at[i] * 8 + tokens.at[i]
        by_price[i] = priced + offer.points.at[i] * (9 * 5) + price.at[i] * 5 + worst.at[i]
    for i in range(SLOTS + HAND):
        out[n] = by_card[i]
        out[n + 1] = by_price[i] + (i >= SLOTS) * 6 * 9 * 5
        n += (real >> i & 1) + (near >> i & 1)
    return n


cdef inline int seat_features(
    const Box* box, const Blocks* at, const Table* table, int after, Lanes* turns, Feature* out
) noexcept nogil:
    """Of the seat that is `after` the mover. Also gives its turns to each card."""
    cdef int seat = table.turn + after - box.seats * (table.turn + after >= box.seats)
    cdef Counts tokens = table.tokens[seat], bonuses = gems(table.bonuses[seat]), lack
    cdef int gold = count(tokens, GOLD), held = hand_size(table, seat), nobles = table.nobles
    cdef int n, now, soon, place, card, colour, value, needed
    cdef Lanes nearest = noble_distances(box, table, seat), gains, appeals, gives
    cdef Offer offer
    cdef Distances to
    list_offer(box, table, seat, &offer)
    measure(&offer, tokens, bonuses, table.bank, &to)
    turns[0], gains, appeals = to.turns, offer.points, halved(appeal(&offer, &to))
    n = card_features(at, &offer, &to, bonuses, after, out)
    for place in range(HAND):
        card = table.hands[seat][place]
        out[n] = at.unknown + after * 3 + box.level[card]
        n += is_unknown(card)

    # A count of nothing has no feature, which costs no information.
    for colour in range(GOLD):
        place = after * 5 + colour
        value = count(tokens, colour)
        out[n] = at.tokens + (after * 6 + colour) * 8 + value
        n += value > 0
        value = count(bonuses, colour)
        out[n] = at.bonuses + place * 8 + min(value, 7)
        n += value > 0
        value = count(tokens + bonuses, colour)
        out[n] = at.wealth + place * 10 + min(value, 9)
        n += value > 0
        value = demand(&to, appeals, colour)
        out[n] = at.demand + place * 12 + coarse(value)
        n += value > 0
        gives = equal(offer.colour, splat(colour))
        value = popcount(true_lanes(masked(gives, within(to.turns, 1))))
        out[n] = at.wanted + (place * 6 + nearest.at[colour]) * 3 + min(value, 2)
        n += nearest.at[colour] < NO_NOBLE
        gains = plus(gains, masked(gives, splat(NOBLE_POINTS * (nearest.at[colour] == 1))))
    now = lanes_top(masked(within(to.turns, 0), gains))
    soon = lanes_top(masked(within(to.turns, 1), gains))
    while nobles:
        lack = lacking(box.nobles[lowest_bit(nobles)], bonuses)
        nobles &= nobles - 1
        out[n] = at.noble + (after * 32 + at_least(lack, 1)) * 9 + min(total(lack), 8)
        n += 1

    # Points count down to the target, so that a longer game looks familiar as it nears its end.
    needed = box.target - points(table, seat)
    place = after * 2 + (seat < table.turn)
    out[n] = at.tokens + (after * 6 + GOLD) * 8 + gold
    out[n + 1] = at.needed + place * 20 + clamp(needed + 4, 0, 19)
    out[n + 2] = at.reach + place * 2 * 16 + clamp(needed - now + 4, 0, 15)
    out[n + 3] = at.reach + (place * 2 + 1) * 16 + clamp(needed - soon + 4, 0, 15)
    out[n + 4] = at.hand + (after * 14 + total(tokens)) * 4 + held
    out[n + 5] = at.cards + after * 21 + min(total(bonuses), 20)
    if after == 0:
        return n + 6
    value = points(table, table.turn) - points(table, seat)
    out[n + 6] = at.lead + after * 17 + clamp(value + 8, 0, 16)
    value = total(gems(table.bonuses[table.turn])) - total(bonuses)
    out[n + 7] = at.tiebreak + after * 5 + clamp(value + 2, 0, 4)
    return n + 8


cdef inline int table_features(
    const Box* box, const Blocks* at, const Table* table, Feature* out
) noexcept nogil:
    cdef Lanes turns[4]
    cdef Lanes rivals = splat(FAR)
    cdef int n = 0, after, slot, colour, near
    for after in range(box.seats):
        n += seat_features(box, at, table, after, &turns[after], out + n)
    for after in range(1, box.seats):
        rivals = smaller(rivals, turns[after])
    near = true_lanes(within(smaller(turns[0], rivals), FAR - 1))
    for slot in range(SLOTS):
        out[n] = (
            at.race + (box.points[table.market[slot]] * 5 + turns[0].at[slot]) * 5 + rivals.at[slot]
        )
        n += near >> slot & 1
    for colour in range(GOLD + 1):
        out[n + colour] = at.bank + ((box.seats - 2) * 6 + colour) * 8 + count(table.bank, colour)
    n += GOLD + 1
    out[n] = at.phase + table.phase * 6 + table.floor
    out[n + 1] = at.order + (box.seats - 2) * 4 + table.turn
    out[n + 2] = at.house + box.fewer * 2 + box.cap
    out[n + 3] = at.waiting + ((table.gap + 3) >> 2)
    return n + 4


cdef inline void give_features(
    const StepBlocks* at, const Table* table, const Offer* offer, int colour, Feature* out
) noexcept nogil:
    cdef Counts tokens = table.tokens[table.turn] - one(colour)
    cdef Distances to
    measure(offer, tokens, table.bonuses[table.turn], table.bank + one(colour), &to)
    cdef int best = lanes_top(masked(within(to.tokens, 0), plus(offer.points, splat(1))))
    cdef int wanted = 0 if colour == GOLD else demand(&to, appeal(offer, &to), colour)
    cdef int excess = total(tokens) - TOKEN_LIMIT
    out[0] = at.give + (colour * 3 + excess) * 4 + min(count(tokens, colour), 3)
    out[1] = at.closes + best * 12 + coarse(wanted >> 1)
    out[2] = at.other + RETURN_STEP * 4


cdef inline void take_features(
    const StepBlocks* at, const Offer* offer, const Distances* to,
    Counts tokens, Counts taken, Counts demands, int kind, Feature* out,
) noexcept nogil:
    """The second and third features of a take."""
    cdef Lanes left = splat(0), opened
    cdef int excess = max(total(tokens + taken) - TOKEN_LIMIT, 0), colour, best
    cdef int size = total(taken) - 1 if kind == TAKE_STEP else 3
    for colour in range(GOLD):
        left = plus(left, beyond(to.lack[colour], splat(count(taken, colour))))
    opened = masked(equal(to.turns, splat(1)), within(left, count(tokens, GOLD)))
    best = lanes_top(masked(opened, plus(offer.points, splat(1))))
    out[1] = at.opens + (excess * 7 + best) * 4 + min(popcount(true_lanes(opened)), 3)
    out[2] = at.useful + size * 12 + coarse(total(demands & reaching(taken, 1) * 255))


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Table* table,
    const Step* steps, int step_count, Feature* out,
) noexcept nogil:
    cdef Counts tokens = table.tokens[table.turn], bonuses = table.bonuses[table.turn]
    cdef Counts demands = 0, taken
    cdef Lanes nearest = noble_distances(box, table, table.turn), rivals = splat(FAR)
    cdef Lanes price, appeals
    cdef Offer offer
    cdef Distances to
    cdef int i, kind, slot, detail, race
    list_offer(box, table, table.turn, &offer)
    for i in range(box.seats):
        if i != table.turn:
            measure(&offer, table.tokens[i], table.bonuses[i], table.bank, &to)
            rivals = smaller(rivals, to.turns)
    measure(&offer, tokens, bonuses, table.bank, &to)
    price, appeals = prices(&offer, bonuses), halved(appeal(&offer, &to))
    for i in range(GOLD):
        demands += (demand(&to, appeals, i) >> 1) * one(i)

    for i in range(step_count):
        kind, slot, detail = steps[i] >> 12, steps[i] >> 7 & 31, steps[i] & 127
        if kind == TAKE_STEP or kind == TAKE_TWO_STEP:
            taken = box.spread[detail] if kind == TAKE_STEP else 2 * one(detail)
            out[0] = at.take + detail + 32 * (kind == TAKE_TWO_STEP)
            take_features(at, &offer, &to, tokens, taken, demands, kind, out)
        elif kind == RESERVE_STEP:
            race = (box.points[detail] * 5 + to.turns.at[slot]) * 5 + rivals.at[slot]
            out[0] = at.reserve + box.colour[detail] * 18 + box.rank[detail]
            out[1] = at.contest + race * 2 + (to.tokens.at[slot] == 1)
            out[2] = at.outlay + (
                (box.rank[detail] * 10 + min(price.at[slot], 9)) * 6 + to.worst.at[slot]
            )
        elif kind == BUY_STEP:
            race = box.level[detail] * 6 + (rivals.at[slot] if slot < SLOTS else FAR + 1)
            out[0] = at.buy + box.colour[detail] * 18 + box.rank[detail]
            out[1] = at.payment + (
                (box.points[detail] * 8 + min(price.at[slot], 7)) * 3 + min(to.gems.at[slot], 2)
            )
            out[2] = at.purpose + race * 7 + nearest.at[box.colour[detail]]
        elif kind == RETURN_STEP:
            give_features(at, table, &offer, detail, out)
        else:
            out[0] = at.other + kind * 4 + (detail + 1) * (kind == BLIND_STEP)
            out[1] = out[2] = at.other + kind * 4
        out += 3


cdef inline void hand_formula(const Box* box, const Table* table, float* logits) noexcept nogil:
    """Points, plus what will turn into points, weighed more sharply as the end nears."""
    cdef float early = max(1 - <float>top_score(box, table) / box.target, 0), score, prospect
    cdef int seat, gold, place, card, nobles, missing
    cdef int waiting = (table.turn + in_mid_turn(table)) % box.seats  # the next to take an action
    cdef Counts means
    for seat in range(box.seats):
        gold, means, prospect = count(table.tokens[seat], GOLD), wealth(table, seat), 0
        score = points(table, seat) + total(gems(table.bonuses[seat])) * (0.15 + 0.85 * early)
        score += 0.14 * min(total(table.tokens[seat]), TOKEN_LIMIT) + 0.06 * gold
        score -= 0.25 * hand_size(table, seat)
        for place in range(SLOTS + HAND):
            card = buyable(table, seat, place)
            if card != NO_CARD:
                missing = max(total(lacking(box.cost[card], means)) - gold, 0)
                prospect = max(prospect, (box.points[card] + early) / (2.5 + missing))
        nobles = table.nobles
        while nobles:
            missing = total(lacking(box.nobles[lowest_bit(nobles)], table.bonuses[seat]))
            nobles &= nobles - 1
            score += 2.0 / (1 + missing)
        # A seat that has yet to play this round is half a turn behind in the count.
        logits[seat] = (score + prospect + 0.4 * (seat >= waiting)) * (0.8 - 0.5 * early)
