# Lions of Lydia: the hand formula, and the greedy player that follows it.
# A seat's logit is a weighted sum of a few terms. The weights slide as the end comes nearer.
from solver._core.bits cimport Counts, Rng, count, lowest_bit, popcount, random_unit, total
from solver._core.games.lydia.moves cimport (
    BUY, DEVELOP, detail_of, list_steps, play_step, subject_of, verb_of
)
from solver._core.games.lydia.state cimport (
    BAGGED, COIN, COLOURS, CONVERTING, CRAFTSMAN, DRAWING, ENDED, HELD, LYDIAN, NOTHING, PLACING,
    RESOURCE_CAP, SHOPPING, TAKING, Box, Card, Cards, Seat, Table, card_points, coins_needed,
    convertible, payouts, room, score
)
from solver._core.rules cimport MAX_STEPS, ROUND_LIMIT, Step

# set_weights() gives the meaning of each.
cdef enum Term:
    POINTS, LOOSE_POINTS, BAG_CARDS, GOODS_CARDS, GROWING_CARDS, BASIC_POINTS, PAYOUTS, BAG_FIT
    NEEDED_LYDIAN, RESOURCES, NEAR_BONUS, AT_CAP, COINS, ENDING_COINS, CLIMBED
    ROOM, BOUGHT, BUILT, TEMPO, BONUSES, TO_CONVERT, TO_SPEND, TERMS

cdef struct Formula:
    float late[<int>TERMS]  # two rounds before the trigger
    float early[<int>TERMS]  # at the deal
    float last[<int>TERMS]  # after the trigger


cdef inline int set_weights(Formula* formula) except -1:
    # For each Term: at the deal, just before the trigger, and after it.
    # They predict the results of greedy's two-player games against itself, on the stand-in set,
    # but goods and tempo count for about a third less: at full worth, search puts off spending.
    weights = (
        (0.102, 0.315, 0.523),  # points that cannot be lost
        (0.000, 0.157, 0.487),  # points for what is in the bag or in stock
        (0.003, 0.515, 0.149),  # cards that count the bag; a developed card is two, here and below
        (0.017, 0.834, 0.089),  # cards that count goods
        (0.150, 0.001, 0.000),  # other purple cards
        (0.097, 0.170, 0.148),  # points that developing would add
        (0.043, 0.004, 0.000),  # goods that the cards can pay
        (0.025, 0.000, 0.000),  # what they pay for the merchants in the bag
        (0.030, 0.030, 0.000),  # colours at the cap, with a Lydian in the bag; this prevents stalls
        (0.086, 0.059, 0.014),  # resources
        (0.011, 0.122, 0.122),  # resources above 2 in colours below the cap
        (-0.093, -0.129, 0.000),  # colours at the cap, where income is lost
        (0.092, 0.112, 0.292),  # coins
        (0.000, 0.043, 0.000),  # coins, when the fountain bonus is near
        (0.120, 0.083, 0.000),  # influence, up to the points
        (0.035, 0.073, 0.000),  # room for cards, up to 2
        (0.093, 0.000, 0.000),  # cards, up to the number that ends the game
        (0.000, 0.269, 0.000),  # developed cards
        (0.036, 0.084, 0.002),  # moving soon, in twelfths of a round
        (0.286, 1.035, 1.570),  # bonuses still to choose
        (0.032, 0.124, 0.000),  # resources that may be converted now
        (0.028, 0.052, 0.001),  # goods in hand at the fountain
    )
    for term, (early, late, last) in enumerate(weights):
        formula.early[term], formula.late[term], formula.last[term] = early, late, last
    return 0


cdef inline float rounds_left(const Box* box, const Table* table) noexcept nogil:
    """A guess, from the seat that is nearest to triggering the end."""
    cdef int seat, unbought, unbuilt, least = ROUND_LIMIT + 2 - table.round
    for seat in range(box.seats):
        unbought = max(box.target - popcount(table.seats[seat].cards), 0)
        unbuilt = box.target - popcount(table.seats[seat].developed)
        least = min(least, 1 + unbought + unbuilt)
    return least


cdef inline void weigh(
    const Formula* formula, const Box* box, const Table* table, float* weights
) noexcept nogil:
    cdef float earliness = 0, rounds = rounds_left(box, table)
    cdef int term
    if rounds > 2:
        earliness = min((rounds - 2) / (rounds + 6) * 22 / 14, <float>1)  # 1 at 16 rounds
    for term in range(<int>TERMS):
        if table.trigger:
            weights[term] = formula.last[term]
        else:
            weights[term] = earliness * formula.early[term] + (1 - earliness) * formula.late[term]


cdef inline int turns_to_wait(const Box* box, const Table* table, int seat) noexcept nogil:
    return seat - table.turn + (box.seats if seat < table.turn else 0)


cdef inline bint plays_again(const Box* box, const Table* table, int seat) noexcept nogil:
    """Whether the seat may yet place a merchant, or is at the fountain now."""
    if table.phase == ENDED:
        return False
    if not table.trigger:
        return True
    if seat == table.turn:
        return table.phase <= PLACING or table.phase == SHOPPING
    return (
        table.trigger == table.turn + 1
        or turns_to_wait(box, table, seat) < turns_to_wait(box, table, table.trigger - 1)
    )


cdef inline void count_cards(
    const Box* box, const Table* table, int seat, int* terms
) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef const Card* card
    cdef Cards cards = own.cards
    cdef int index, sides, points
    while cards:
        index = lowest_bit(cards)
        cards &= cards - 1
        card = &box.cards[index]
        sides = 1 + ((own.developed >> index) & 1)
        points = card_points(box, table, seat, index)
        if card.measure == BAGGED or card.measure == HELD:
            terms[<int>LOOSE_POINTS] += sides * points
            terms[<int>BAG_CARDS if card.measure == BAGGED else <int>GOODS_CARDS] += sides
        else:
            terms[<int>POINTS] += sides * points
            terms[<int>GROWING_CARDS] += sides * (card.measure != NOTHING)
        terms[<int>PAYOUTS] += sides * total(card.payout)
        terms[<int>BASIC_POINTS] += points * (sides == 1)
    terms[<int>BOUGHT] = min(popcount(own.cards), box.target)
    terms[<int>BUILT] = popcount(own.developed)
    terms[<int>ROOM] = min(room(box, table, seat), 2)


cdef inline void count_pieces(const Box* box, const Seat* own, int* terms) noexcept nogil:
    cdef int colour, held, merchant, gate, best
    for colour in range(COLOURS):
        held = count(own.goods, colour)
        terms[<int>RESOURCES] += held
        terms[<int>AT_CAP] += held == RESOURCE_CAP
        terms[<int>NEAR_BONUS] += max(held - 2, 0) * (held < RESOURCE_CAP)
    terms[<int>COINS] = count(own.goods, COIN)
    terms[<int>NEEDED_LYDIAN] = terms[<int>AT_CAP] if count(own.bag, LYDIAN) else 0
    for merchant in range(CRAFTSMAN):
        best = 0
        for gate in range(COLOURS if count(own.bag, merchant) else 0):
            best = max(best, total(payouts(box, own, merchant, gate)))
        terms[<int>BAG_FIT] += best * count(own.bag, merchant)


cdef inline void count_turn(
    const Box* box, const Table* table, int seat, int* terms
) noexcept nogil:
    """How soon the seat moves, and what the mover has earned and not yet chosen."""
    cdef int waits = turns_to_wait(box, table, seat)
    cdef Counts goods = table.seats[seat].goods
    if table.phase > PLACING:
        waits = waits - 1 if waits else box.seats - 1
    terms[<int>TEMPO] = 1 if table.trigger else 12 - 12 * waits // box.seats
    if seat != table.turn:
        return
    terms[<int>BONUSES] = table.bonuses
    if table.phase == CONVERTING:
        terms[<int>TO_CONVERT] = convertible(goods, table.gate)
    elif table.phase == SHOPPING:
        terms[<int>TO_SPEND] = min(total(goods) + count(goods, COIN), 18)


cdef inline void count_terms(
    const Box* box, const Table* table, int seat, int* terms
) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef int term, influence = table.influence[seat]
    for term in range(<int>TERMS):
        terms[term] = 0
    if not plays_again(box, table, seat):
        terms[<int>POINTS] = score(box, table, seat)
        terms[<int>BONUSES] = table.bonuses if seat == table.turn else 0
        return
    count_cards(box, table, seat, terms)
    count_pieces(box, own, terms)
    count_turn(box, table, seat, terms)
    terms[<int>POINTS] += box.track[influence].points
    terms[<int>CLIMBED] = min(influence, 3)
    if table.trigger == seat + 1:
        terms[<int>POINTS] += terms[<int>COINS]
    elif not table.trigger and terms[<int>BUILT] + 2 >= box.target:
        terms[<int>ENDING_COINS] = terms[<int>COINS]


cdef inline float prospects(
    const Box* box, const Table* table, int seat, const float* weights
) noexcept nogil:
    cdef int terms[<int>TERMS]
    cdef int term
    cdef float logit = 0
    count_terms(box, table, seat, terms)
    for term in range(<int>TERMS):
        logit += weights[term] * terms[term]
    return logit


cdef inline bint wastes_coins(const Box* box, const Table* table, Step step) noexcept nogil:
    if verb_of(step) != BUY and verb_of(step) != DEVELOP:
        return False
    cdef int card = subject_of(step)
    cdef int needed = coins_needed(box.cards[card].cost, table.seats[table.turn].goods)
    return count(box.payments[card][detail_of(step)], COIN) > needed


cdef inline float appeal(
    const Box* box, Table after, const Table* before, const float* weights
) noexcept nogil:
    """What greedy makes of a step. It looks at its own seat only, and never delays the end."""
    cdef int seat = before.turn
    if before.trigger:
        return score(box, &after, seat) + 2 * after.bonuses + 0.01 * total(after.seats[seat].goods)
    cdef bint ends = after.trigger
    after.trigger = 0
    if after.phase == SHOPPING:
        after.phase = TAKING
    return prospects(box, &after, seat, weights) + ends


cdef inline Step best_step(
    const Box* box, const Table* table, const float* weights, bint whole_turn, Rng* rng
) noexcept nogil:
    """The most appealing step: at once, or when the turn is played out one step at a time."""
    cdef Step steps[MAX_STEPS]
    cdef Table after
    cdef int legal = list_steps(box, table, steps), best = 0, i
    cdef double value, best_value = -1e9
    for i in range(legal if legal > 1 else 0):
        if wastes_coins(box, table, steps[i]):
            continue
        after = table[0]
        play_step(box, &after, steps[i])
        while whole_turn and DRAWING < after.phase < TAKING:
            play_step(box, &after, best_step(box, &after, weights, False, rng))
        value = appeal(box, after, table, weights) + 1e-4 * random_unit(rng)
        if value > best_value:
            best, best_value = i, value
    return steps[best]
