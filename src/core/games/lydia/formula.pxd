# Lions of Lydia: the hand formula, and the greedy player that follows it.
# A seat's logit is a weighted sum of a few terms. Each weight is interpolated between an early
# and a late value, by the number of rounds that seem to be left.
from solver._core.bits cimport Counts, Rng, count, lowest_bit, popcount, random_unit, total
from solver._core.games.lydia.moves cimport (
    BUY, DEVELOP, extra_coins, list_steps, play_step, verb_of
)
from solver._core.games.lydia.state cimport (
    COIN, COLOURS, CONVERTING, CRAFTSMAN, DRAWING, ENDED, HELD, IN_BAG, LYDIAN, NOTHING, PLACING,
    RESOURCE_CAP, SHOPPING, TAKING, Board, Box, Card, Cards, Seat, card_points, card_room,
    convertible, payouts, score
)
from solver._core.rules cimport MAX_STEPS, ROUND_LIMIT, Step

# set_weights() gives the meaning of each.
cdef enum Term:
    POINTS, UNSAFE_POINTS, BAG_CARDS, GOODS_CARDS, GROWING_CARDS, BASIC_POINTS, PAYOUTS, BAG_FIT
    NEEDED_LYDIAN, RESOURCES, NEAR_BONUS, AT_CAP, COINS, ENDING_COINS, INFLUENCE_STEPS
    ROOM, OWNED_CARDS, DEVELOPED_CARDS, TEMPO, BONUSES, TO_CONVERT, TO_SPEND, TERMS

cdef struct Formula:
    float late[<int>TERMS]  # two rounds before the trigger
    float early[<int>TERMS]  # at the deal
    float last[<int>TERMS]  # after the trigger


cdef inline int set_weights(Formula* formula) except -1:
    # For each Term: at the deal, just before the trigger, and after it.
    # They were fitted to the results of the greedy player's two-player games against itself, on
    # the stand-in set. Goods and tempo were then cut by about a third, since at their fitted
    # weights search hoards goods.
    weights = (
        (0.102, 0.315, 0.523),  # points that cannot be lost
        (0.000, 0.157, 0.487),  # points for what is in the bag or in stock
        (0.003, 0.515, 0.149),  # cards that count the bag (a developed card always counts twice)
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
        (0.000, 0.043, 0.000),  # coins, when the seat is close to triggering the end
        (0.120, 0.083, 0.000),  # steps of influence up to 3, after which the track scores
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


cdef inline float rounds_left(const Box* box, const Board* board) noexcept nogil:
    """An estimate: one round for each card that the leading seat has yet to buy or develop."""
    cdef int seat, to_buy, to_develop, least = ROUND_LIMIT + 2 - board.round
    for seat in range(box.seats):
        to_buy = max(box.target - popcount(board.seats[seat].cards), 0)
        to_develop = box.target - popcount(board.seats[seat].developed)
        least = min(least, 1 + to_buy + to_develop)
    return least


cdef inline void blend_weights(
    const Formula* formula, const Box* box, const Board* board, float* weights
) noexcept nogil:
    cdef float earliness = 0, rounds = rounds_left(box, board)
    cdef int term
    if rounds > 2:
        earliness = min((rounds - 2) / (rounds + 6) * 22 / 14, <float>1)  # 1 at 16 rounds
    for term in range(<int>TERMS):
        if board.trigger:
            weights[term] = formula.last[term]
        else:
            weights[term] = earliness * formula.early[term] + (1 - earliness) * formula.late[term]


cdef inline int turns_to_wait(const Box* box, const Board* board, int seat) noexcept nogil:
    return seat - board.turn + (box.seats if seat < board.turn else 0)


cdef inline bint plays_again(const Box* box, const Board* board, int seat) noexcept nogil:
    """Whether the seat may yet place a merchant, or is at the fountain now."""
    if board.phase == ENDED:
        return False
    if not board.trigger:
        return True
    if seat == board.turn:
        return board.phase <= PLACING or board.phase == SHOPPING
    return (
        board.trigger == board.turn + 1
        or turns_to_wait(box, board, seat) < turns_to_wait(box, board, board.trigger - 1)
    )


cdef inline void count_cards(
    const Box* box, const Board* board, int seat, int* terms
) noexcept nogil:
    cdef const Seat* player = &board.seats[seat]
    cdef const Card* card
    cdef Cards cards = player.cards
    cdef int index, sides, points
    while cards:
        index = lowest_bit(cards)
        cards &= cards - 1
        card = &box.cards[index]
        sides = 1 + ((player.developed >> index) & 1)
        points = card_points(box, board, seat, index)
        if card.measure == IN_BAG or card.measure == HELD:
            terms[<int>UNSAFE_POINTS] += sides * points
            terms[<int>BAG_CARDS if card.measure == IN_BAG else <int>GOODS_CARDS] += sides
        else:
            terms[<int>POINTS] += sides * points
            terms[<int>GROWING_CARDS] += sides * (card.measure != NOTHING)
        terms[<int>PAYOUTS] += sides * total(card.payout)
        terms[<int>BASIC_POINTS] += points * (sides == 1)
    terms[<int>OWNED_CARDS] = min(popcount(player.cards), box.target)
    terms[<int>DEVELOPED_CARDS] = popcount(player.developed)
    terms[<int>ROOM] = min(card_room(box, board, seat), 2)


cdef inline void count_pieces(const Box* box, const Seat* player, int* terms) noexcept nogil:
    cdef int colour, held, merchant, gate, best
    for colour in range(COLOURS):
        held = count(player.goods, colour)
        terms[<int>RESOURCES] += held
        terms[<int>AT_CAP] += held == RESOURCE_CAP
        terms[<int>NEAR_BONUS] += max(held - 2, 0) * (held < RESOURCE_CAP)
    terms[<int>COINS] = count(player.goods, COIN)
    terms[<int>NEEDED_LYDIAN] = terms[<int>AT_CAP] if count(player.bag, LYDIAN) else 0
    for merchant in range(CRAFTSMAN):
        best = 0
        for gate in range(COLOURS if count(player.bag, merchant) else 0):
            best = max(best, total(payouts(box, player, merchant, gate)))
        terms[<int>BAG_FIT] += best * count(player.bag, merchant)


cdef inline void count_turn(
    const Box* box, const Board* board, int seat, int* terms
) noexcept nogil:
    """How soon the seat moves, and what the mover has earned and not yet chosen."""
    cdef int waits = turns_to_wait(box, board, seat)
    cdef Counts goods = board.seats[seat].goods
    if board.phase > PLACING:
        waits = waits - 1 if waits else box.seats - 1
    terms[<int>TEMPO] = 1 if board.trigger else 12 - 12 * waits // box.seats
    if seat != board.turn:
        return
    terms[<int>BONUSES] = board.bonuses
    if board.phase == CONVERTING:
        terms[<int>TO_CONVERT] = convertible(goods, board.gate)
    elif board.phase == SHOPPING:
        terms[<int>TO_SPEND] = min(total(goods) + count(goods, COIN), 18)


cdef inline void count_terms(
    const Box* box, const Board* board, int seat, int* terms
) noexcept nogil:
    cdef const Seat* player = &board.seats[seat]
    cdef int term, influence = board.influence[seat]
    for term in range(<int>TERMS):
        terms[term] = 0
    if not plays_again(box, board, seat):
        terms[<int>POINTS] = score(box, board, seat)
        terms[<int>BONUSES] = board.bonuses if seat == board.turn else 0
        return
    count_cards(box, board, seat, terms)
    count_pieces(box, player, terms)
    count_turn(box, board, seat, terms)
    terms[<int>POINTS] += box.track[influence].points
    terms[<int>INFLUENCE_STEPS] = min(influence, 3)
    if board.trigger == seat + 1:
        terms[<int>POINTS] += terms[<int>COINS]
    elif not board.trigger and terms[<int>DEVELOPED_CARDS] + 2 >= box.target:
        terms[<int>ENDING_COINS] = terms[<int>COINS]


cdef inline float seat_logit(
    const Box* box, const Board* board, int seat, const float* weights
) noexcept nogil:
    cdef int terms[<int>TERMS]
    cdef int term
    cdef float logit = 0
    count_terms(box, board, seat, terms)
    for term in range(<int>TERMS):
        logit += weights[term] * terms[term]
    return logit


cdef inline float greedy_value(
    const Box* box, Board after, const Board* before, const float* weights
) noexcept nogil:
    """The greedy player's value of a step. It ignores its rivals, and favours ending the game."""
    cdef int seat = before.turn
    if before.trigger:
        return score(box, &after, seat) + 2 * after.bonuses + 0.01 * total(after.seats[seat].goods)
    cdef bint ends = after.trigger
    after.trigger = 0
    if after.phase == SHOPPING:
        after.phase = TAKING
    return seat_logit(box, &after, seat, weights) + ends


cdef inline Step best_step(
    const Box* box, const Board* board, const float* weights, bint whole_turn, Rng* rng
) noexcept nogil:
    """The step of highest greedy_value(). `whole_turn` first finishes the turn greedily."""
    cdef Step steps[MAX_STEPS]
    cdef Board after
    cdef int legal = list_steps(box, board, steps), best = 0, i, verb
    cdef double value, best_value = -1e9
    for i in range(legal if legal > 1 else 0):
        verb = verb_of(steps[i])
        if (verb == BUY or verb == DEVELOP) and extra_coins(box, board, steps[i]) > 0:
            continue
        after = board[0]
        play_step(box, &after, steps[i])
        while whole_turn and DRAWING < after.phase < TAKING:
            play_step(box, &after, best_step(box, &after, weights, False, rng))
        value = greedy_value(box, after, board, weights) + 1e-4 * random_unit(rng)
        if value > best_value:
            best, best_value = i, value
    return steps[best]
