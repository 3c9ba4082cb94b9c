# What the network and the hand formula see of a Splendor table.
# The index arithmetic here follows the shapes in splendor.pyx.
from libc.stdint cimport uint64_t

from solver._core.bits cimport (
    Counts, at_least, count, lacking, lowest_bit, one, reaching, total
)
from solver._core.games.splendor_table cimport (
    BLIND_STEP, BUY_STEP, CARDS, GOLD, HAND, NO_CARD, NOBLE_POINTS, RESERVE_STEP, RETURN_STEP,
    SLOTS, TAKE_STEP, TAKE_TWO_STEP, TOKEN_LIMIT, Box, Table, gems, hand_size, is_unknown,
    points, top_score, wealth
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

# How far a seat is from a card.
cdef struct Distance:
    Counts lack  # gems, before gold
    int tokens  # short, after gold
    int worst  # in one colour, before gold; at most 5
    int turns  # of collecting, roughly; at most FAR


cdef inline int clamp(int value, int least, int most) noexcept nogil:
    return min(max(value, least), most)


cdef inline Distance distance(Counts cost, Counts means, int gold, Counts bank) noexcept nogil:
    cdef Distance d
    d.lack = lacking(cost, means)
    d.tokens = max(total(d.lack) - gold, 0)
    d.worst = (
        (d.lack != 0) + (reaching(d.lack, 2) != 0) + (reaching(d.lack, 3) != 0)
        + (reaching(d.lack, 4) != 0) + (reaching(d.lack, 5) != 0)
    )
    # Three tokens a turn, one of a colour, and a wait if the bank lacks them.
    d.turns = max((d.tokens + 2) * 43 >> 7, d.worst - gold) + (total(lacking(d.lack, bank)) > gold)
    d.turns = min(d.turns, FAR)
    return d


cdef inline int buyable(const Table* table, int seat, int place) noexcept nogil:
    """The market's slots, then the seat's hand."""
    return table.market[place] if place < SLOTS else table.hands[seat][place - SLOTS]


cdef inline Counts demand_of(Distance d, int worth) noexcept nogil:
    """How much a card makes each colour worth taking."""
    return reaching(d.lack, 1) * ((worth + 1) * (FAR - d.turns) >> 1)


cdef inline int coarse(int amount) noexcept nogil:
    """0 to 11, finer at the low end."""
    return amount if amount < 4 else 2 + (amount >> 1) if amount < 12 else min(5 + (amount >> 2), 11)


cdef inline void noble_distances(
    const Box* box, const Table* table, int seat, int* nearest
) noexcept nogil:
    """For each colour, the cards missing for the nearest noble that needs it."""
    cdef int nobles = table.nobles, colour, missing
    cdef Counts lack
    for colour in range(GOLD):
        nearest[colour] = NO_NOBLE
    while nobles:
        lack = lacking(box.nobles[lowest_bit(nobles)], table.bonuses[seat])
        nobles &= nobles - 1
        missing = total(lack)
        for colour in range(GOLD):
            nearest[colour] = min(nearest[colour], missing if count(lack, colour) else NO_NOBLE)


cdef inline int seat_features(
    const Box* box, const Blocks* at, const Table* table, int after, int* turns, Feature* out
) noexcept nogil:
    """Of the seat that is `after` the mover. Also writes its turns to each market card."""
    cdef int seat = table.turn + after - box.seats * (table.turn + after >= box.seats)
    cdef Counts tokens = table.tokens[seat], bonuses = gems(table.bonuses[seat])
    cdef Counts means = wealth(table, seat), demand = 0, offered = 0, lack
    cdef int gold = count(tokens, GOLD), held = hand_size(table, seat), nobles = table.nobles
    cdef int n = 0, now = 0, soon = 0, place, card, worth, colour, value, needed
    cdef int nearest[5]
    cdef Distance d
    noble_distances(box, table, seat, nearest)

    for place in range(SLOTS + held):
        card = buyable(table, seat, place)
        if card & 127 >= CARDS:
            turns[place] = FAR
            out[n] = at.unknown + after * 3 + box.level[card]
            n += is_unknown(card)
            continue
        d = distance(box.cost[card], means, gold, table.bank)
        turns[place], worth, colour = d.turns, box.points[card], box.colour[card]
        out[n] = at.card + ((after * 5 + colour) * 18 + box.rank[card]) * 8 + min(d.tokens, 7)
        value = min(total(lacking(box.cost[card], bonuses)), 8)
        out[n + 1] = at.price + (
            (((after * 2 + (place >= SLOTS)) * 6 + worth) * 9 + value) * 5 + min(d.worst, 4)
        )
        n += 1 + (d.tokens < 7 or place >= SLOTS)
        demand += demand_of(d, worth)
        offered += one(colour) * (d.turns <= 1)
        worth += NOBLE_POINTS * (nearest[colour] == 1)
        now = max(now, worth * (d.turns == 0))
        soon = max(soon, worth * (d.turns <= 1))

    # A count of nothing has no feature, which costs no information.
    for colour in range(GOLD):
        place = after * 5 + colour
        value = count(tokens, colour)
        out[n] = at.tokens + (after * 6 + colour) * 8 + value
        n += value > 0
        value = count(bonuses, colour)
        out[n] = at.bonuses + place * 8 + min(value, 7)
        n += value > 0
        value = count(means, colour)
        out[n] = at.wealth + place * 10 + min(value, 9)
        n += value > 0
        value = count(demand, colour)
        out[n] = at.demand + place * 12 + coarse(value)
        n += value > 0
        out[n] = at.wanted + (place * 6 + nearest[colour]) * 3 + min(count(offered, colour), 2)
        n += nearest[colour] < NO_NOBLE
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
    cdef int mine[SLOTS + HAND]
    cdef int theirs[SLOTS + HAND]
    cdef int nearest[SLOTS + HAND]
    cdef int n = seat_features(box, at, table, 0, mine, out), after, slot, colour
    n += seat_features(box, at, table, 1, nearest, out + n)
    for after in range(2, box.seats):
        n += seat_features(box, at, table, after, theirs, out + n)
        for slot in range(SLOTS):
            nearest[slot] = min(nearest[slot], theirs[slot])
    for slot in range(SLOTS):
        out[n] = at.race + (box.points[table.market[slot]] * 5 + mine[slot]) * 5 + nearest[slot]
        n += min(mine[slot], nearest[slot]) < FAR
    for colour in range(GOLD + 1):
        out[n + colour] = at.bank + ((box.seats - 2) * 6 + colour) * 8 + count(table.bank, colour)
    n += GOLD + 1
    out[n] = at.phase + table.phase * 6 + table.floor
    out[n + 1] = at.order + (box.seats - 2) * 4 + table.turn
    out[n + 2] = at.house + box.fewer * 2 + box.cap
    out[n + 3] = at.waiting + ((table.gap + 3) >> 2)
    return n + 4


cdef inline int rival_turns(const Box* box, const Table* table, int card) noexcept nogil:
    cdef int seat, turns = FAR
    for seat in range(box.seats):
        if seat != table.turn:
            turns = min(turns, distance(
                box.cost[card], wealth(table, seat), count(table.tokens[seat], GOLD), table.bank
            ).turns)
    return turns


cdef inline void give_features(
    const Box* box, const StepBlocks* at, const Table* table, int colour, Feature* out
) noexcept nogil:
    cdef Counts tokens = table.tokens[table.turn] - one(colour)
    cdef Counts means = gems(tokens + table.bonuses[table.turn])
    cdef int gold = count(tokens, GOLD), best = 0, demand = 0, place, card
    cdef Distance d
    for place in range(SLOTS + HAND):
        card = buyable(table, table.turn, place)
        d = distance(box.cost[card], means, gold, table.bank + one(colour))
        best = max(best, (box.points[card] + 1) * (d.tokens == 0))
        demand += (box.points[card] + 1) * (FAR - d.turns) * (count(d.lack, colour) > 0)
    out[0] = at.give + (colour * 3 + total(tokens) - TOKEN_LIMIT) * 4 + min(count(tokens, colour), 3)
    out[1] = at.closes + best * 12 + coarse(demand >> 1)
    out[2] = at.other + RETURN_STEP * 4


cdef inline void describe_steps(
    const Box* box, const StepBlocks* at, const Table* table,
    const Step* steps, int step_count, Feature* out,
) noexcept nogil:
    cdef Distance to[SLOTS + HAND]
    cdef int nearest[5]
    cdef Counts tokens = table.tokens[table.turn], means = wealth(table, table.turn)
    cdef Counts demand = 0, taken
    cdef int gold = count(tokens, GOLD), i, kind, slot, detail, card, worth, opened, price
    cdef uint64_t near = 0, left
    noble_distances(box, table, table.turn, nearest)
    for slot in range(SLOTS + HAND):
        card = buyable(table, table.turn, slot)
        to[slot] = distance(box.cost[card], means, gold, table.bank)
        demand += demand_of(to[slot], box.points[card])
        near |= (to[slot].turns == 1) << slot

    for i in range(step_count):
        kind, slot, detail = steps[i] >> 12, steps[i] >> 7 & 31, steps[i] & 127
        if kind == TAKE_STEP or kind == TAKE_TWO_STEP:
            taken = box.spread[detail] if kind == TAKE_STEP else 2 * one(detail)
            worth, opened, left = 0, 0, near
            while left:
                slot = lowest_bit(left)
                left &= left - 1
                price = total(lacking(to[slot].lack, taken)) <= gold
                opened += price
                worth = max(worth, price * (1 + box.points[buyable(table, table.turn, slot)]))
            price = max(total(tokens + taken) - TOKEN_LIMIT, 0)
            out[0] = at.take + detail + 32 * (kind == TAKE_TWO_STEP)
            out[1] = at.opens + (price * 7 + worth) * 4 + min(opened, 3)
            worth = total((demand & reaching(taken, 1) * 255) >> 1 & 0x3F3F3F3F3FULL)
            out[2] = at.useful + (total(taken) - 1 if kind == TAKE_STEP else 3) * 12 + coarse(worth)
        elif kind == RESERVE_STEP:
            price = min(total(lacking(box.cost[detail], table.bonuses[table.turn])), 9)
            worth = (box.points[detail] * 5 + to[slot].turns) * 5 + rival_turns(box, table, detail)
            out[0] = at.reserve + box.colour[detail] * 18 + box.rank[detail]
            out[1] = at.contest + worth * 2 + (to[slot].tokens == 1)
            out[2] = at.outlay + (box.rank[detail] * 10 + price) * 6 + to[slot].worst
        elif kind == BUY_STEP:
            price = min(total(lacking(box.cost[detail], table.bonuses[table.turn])), 7)
            worth = (box.points[detail] * 8 + price) * 3 + min(total(to[slot].lack), 2)
            price = rival_turns(box, table, detail) if slot < SLOTS else FAR + 1
            out[0] = at.buy + box.colour[detail] * 18 + box.rank[detail]
            out[1] = at.payment + worth
            out[2] = at.purpose + (box.level[detail] * 6 + price) * 7 + nearest[box.colour[detail]]
        elif kind == RETURN_STEP:
            give_features(box, at, table, detail, out)
        else:
            out[0] = at.other + kind * 4 + (detail + 1) * (kind == BLIND_STEP)
            out[1] = out[2] = at.other + kind * 4
        out += 3


cdef inline void hand_formula(const Box* box, const Table* table, float* logits) noexcept nogil:
    """Points, plus what will turn into points, weighed more sharply as the end nears."""
    cdef float early = max(1 - <float>top_score(box, table) / box.target, 0), score, prospect
    cdef int seat, gold, place, card, nobles, missing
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
        logits[seat] = (score + prospect + 0.4 * (seat >= table.turn)) * (0.8 - 0.5 * early)
