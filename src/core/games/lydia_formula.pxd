# Lions of Lydia: the hand formula, and the greedy player that follows it.
from libc.math cimport sqrtf

from solver._core.bits cimport Rng, count, lowest_bit, popcount, random_unit, total
from solver._core.games.lydia_table cimport (
    BAGGED, COIN, COLOURS, CONVERTING, CRAFTSMAN, DRAWING, ENDED, HELD, LYDIAN,
    NOTHING, PLACING, RESOURCE_CAP, SHOPPING, TAKING, Box, Card, Cards, Seat, Table, card_points,
    coins_needed, convertible, payouts, room, score
)
from solver._core.games.lydia_turn cimport (
    BUY, DEVELOP, detail_of, list_steps, play_step, subject_of, verb_of
)
from solver._core.rules cimport MAX_STEPS, ROUND_LIMIT, Step


cdef inline float rounds_left(const Box* box, const Table* table) noexcept nogil:
    """A guess, from the seat that is nearest to triggering the end."""
    cdef float least = ROUND_LIMIT + 1 - table.round
    cdef int seat, unbought, undeveloped
    if table.trigger:
        return 0
    for seat in range(box.seats):
        unbought = max(box.target - popcount(table.seats[seat].cards), 0)
        undeveloped = box.target - popcount(table.seats[seat].developed)
        least = min(least, <float>(1 + 1.2 * unbought + 1.0 * undeveloped))
    return least


cdef inline bint plays_again(const Box* box, const Table* table, int seat) noexcept nogil:
    """Whether the seat may yet place a merchant, or is at the fountain now."""
    if table.phase == ENDED:
        return False
    if seat == table.turn and (table.phase <= PLACING or table.phase == SHOPPING):
        return True
    if not table.trigger:
        return True
    cdef int waits = (seat - table.turn + box.seats) % box.seats
    return 0 < waits <= (table.trigger - 2 - table.turn + 2 * box.seats) % box.seats


cdef inline float goods_promise(const Seat* own) noexcept nogil:
    """Resources gain worth as they near a bonus, and lose it at the cap, where income is lost."""
    cdef int colour, held, coins = count(own.goods, COIN)
    cdef float worth = coins * (0.85 - 0.015 * coins)
    for colour in range(COLOURS):
        held = count(own.goods, colour)
        worth += 1.6 if held == RESOURCE_CAP else held * (0.3 + 0.025 * held)
    return worth


cdef inline float cards_promise(
    const Box* box, const Table* table, int seat, float rounds
) noexcept nogil:
    """Points still to come from developing, from purple cards growing, and from payouts."""
    cdef const Seat* own = &table.seats[seat]
    cdef const Card* card
    cdef Cards cards = own.cards
    cdef float worth = 0, points, growth, far = min(rounds / 8, <float>1)
    cdef int index, sides
    while cards:
        index = lowest_bit(cards)
        cards &= cards - 1
        card = &box.cards[index]
        sides = 1 + ((own.developed >> index) & 1)
        points = card_points(box, table, seat, index)
        if card.measure == NOTHING:
            growth = 0.04 * rounds * (total(card.payout) + count(card.payout, COIN))
        elif card.measure == BAGGED or card.measure == HELD:
            growth = far * (4.5 - 0.8 * points)  # what is held now says little about the end
        else:
            growth = far * 2.0
        worth += growth * sides + (1.0 if sides == 2 else 0.5 + 0.4 * (points + growth))
    return worth


cdef inline float bag_promise(const Box* box, const Seat* own) noexcept nogil:
    cdef float worth = 0.5 * min(count(own.bag, LYDIAN), 1) + 0.2 * count(own.bag, CRAFTSMAN)
    cdef int merchant, gate, best
    for merchant in range(CRAFTSMAN):
        if count(own.bag, merchant):
            best = 0
            for gate in range(COLOURS):
                best = max(best, total(payouts(box, own, merchant, gate)))
            worth += 0.1 * best * count(own.bag, merchant)
    return worth


cdef inline float turn_promise(const Box* box, const Table* table, int seat) noexcept nogil:
    """The worth of moving sooner, and of what the mover has earned and not yet chosen."""
    cdef int waits = (seat - table.turn + box.seats) % box.seats
    if table.phase <= PLACING:
        return 2.5 * (box.seats - waits) / box.seats
    if waits:
        return 2.5 * (box.seats - waits + 1) / box.seats
    cdef float worth = 2.5 / box.seats + 2.5 * table.bonuses
    if table.phase == CONVERTING:
        worth += 0.3 * convertible(table.seats[seat].goods, table.gate)
    return worth + (1 if table.phase == SHOPPING and not table.side else 0)


cdef inline float prospects(
    const Box* box, const Table* table, int seat, float rounds
) noexcept nogil:
    """The seat's score, and the points that it can hope to add."""
    cdef const Seat* own = &table.seats[seat]
    cdef float points = score(box, table, seat)
    if not plays_again(box, table, seat):
        return points + (2 * table.bonuses if seat == table.turn else 0)
    cdef int influence = table.influence[seat]
    # The track's points lie at its far end, so spread them over the steps that lead there.
    cdef float climb = (
        (box.track[box.top].points + 6.0) * influence / box.top - box.track[influence].points
    )
    cdef float promise = (
        goods_promise(own) + cards_promise(box, table, seat, rounds) + bag_promise(box, own)
        + min(rounds / 6, <float>1) * (climb + 0.3 * min(room(box, table, seat), 2))
    )
    return points + min(0.5 + 0.15 * rounds, 1.0) * promise + turn_promise(box, table, seat)


cdef inline void fill_logits(const Box* box, const Table* table, float* logits) noexcept nogil:
    cdef float rounds = rounds_left(box, table)
    cdef float scale = 0.5 / sqrtf(1 + rounds)  # a lead counts for more as the end nears
    cdef int seat
    for seat in range(box.seats):
        logits[seat] = scale * prospects(box, table, seat, rounds)


cdef inline bint wastes_coins(const Box* box, const Table* table, Step step) noexcept nogil:
    if verb_of(step) != BUY and verb_of(step) != DEVELOP:
        return False
    cdef int card = subject_of(step)
    cdef int needed = coins_needed(box.cards[card].cost, table.seats[table.turn].goods)
    return count(box.payments[card][detail_of(step)], COIN) > needed


cdef inline Step best_step(
    const Box* box, const Table* table, float rounds, bint whole_turn, Rng* rng
) noexcept nogil:
    """The step that most raises the mover's prospects: at once, or when the turn is played out."""
    cdef Step steps[MAX_STEPS]
    cdef Table after
    cdef int legal = list_steps(box, table, steps), best = 0, i
    cdef double value, best_value = -1e9
    for i in range(legal if legal > 1 else 0):
        if wastes_coins(box, table, steps[i]):
            continue
        after = table[0]
        play_step(box, &after, steps[i])
        while whole_turn and after.phase != DRAWING and after.phase < TAKING:
            play_step(box, &after, best_step(box, &after, rounds, False, rng))
        value = own_prospects(box, &after, table.turn, rounds) + 1e-3 * random_unit(rng)
        if value > best_value:
            best, best_value = i, value
    return steps[best]


cdef inline float own_prospects(
    const Box* box, Table* table, int seat, float rounds
) noexcept nogil:
    """As if the seat would play on, so that greedy never shies from triggering the end."""
    cdef int trigger = table.trigger, phase = table.phase
    if trigger and not rounds:
        return score(box, table, seat) + 2 * table.bonuses + 0.01 * total(table.seats[seat].goods)
    table.trigger = 0
    if phase == SHOPPING:
        table.phase = TAKING
    cdef float value = prospects(box, table, seat, rounds)
    table.trigger, table.phase = trigger, phase
    return value + (2 if trigger else 0)
