# Lions of Lydia: the network's features of a state. games/blocks.pxd explains blocks.
# A seat's `order` is its place in the turn order, counted from the mover, who is 0.
from libc.stdint cimport uint8_t

from solver._core.bits cimport at_least, count, lowest_bit, popcount, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell2, cell3, cell4, check_features, part
)
from solver._core.games.lydia.income cimport Incomes, best_income, find_incomes, income_at
from solver._core.games.lydia.state cimport (
    CARD_ROWS, COIN, COLOURS, COURTYARDS, CRAFTSMAN, CROESUS, FOUNTAIN, LYDIAN, MERCHANT_TYPES,
    MOST_SEATS, OPTIONS, PURPLE, SIDES, Board, Box, Card, Cards, Seat, card_points, card_room,
    cards_within, convertible, find_shortfalls, holds_merchant, market, resolves_gate, score,
    seat_after, undeveloped
)
from solver._core.lanes cimport Lanes
from solver._core.rules cimport Feature

cdef enum:
    # Income is described only for the mover and the next seat. The gates will have changed by the
    # time that later seats move.
    INCOME_SEATS = 2

# Where each block of features lies. The functions below call it `at`.
cdef struct Blocks:
    Block phase, option, round, king, drawn, offer, at_gate, gates, fountain, market, score, lead
    Block ending, progress, influence, space, resources, coins, bag, courtyard, cards, upside
    Block income, wanted, basket, bargain, growth

# What several blocks need to know of one seat, worked out once.
cdef struct SeatSummary:
    Lanes shortfalls[CARD_ROWS]
    Cards affordable
    Incomes incomes  # set only for the first INCOME_SEATS seats


cdef inline tuple lay_out(Blocks* at, int designs, int stage_designs, bint any_set):
    """Names and shapes are hashed into network files, so they must not change.

    The comment above a block lists its axes. A count is capped at the end of its axis. An income
    takes two axes: the bonuses earned and the goods gained.
    """
    cdef list blocks = []
    seat, merchant, colour, phase, bonuses, goods, lead = MOST_SEATS, 6, 4, 10, 3, 8, 37
    # Seats - 2; phase.
    at.phase = add_block(blocks, "phase", (3, phase))
    # Each option in force.
    at.option = add_block(blocks, "option", (OPTIONS,))
    # Round // 2.
    at.round = add_block(blocks, "round", (20,))
    # The king's gate.
    at.king = add_block(blocks, "king", (colour,))
    # The merchant in hand; its income at its best gate.
    at.drawn = add_block(blocks, "drawn", (merchant, bonuses, goods))
    # Each gate; whether a Lydian would be there; the income of the merchant in hand.
    at.offer = add_block(blocks, "offer", (colour, 2, bonuses, goods))
    # The gate being resolved; bonuses to choose; resources that can be converted.
    at.at_gate = add_block(blocks, "at gate", (colour, 4, 7))
    # Each gate; each type of merchant there; whether there are two of it.
    at.gates = add_block(blocks, "gates", (colour, merchant, 2))
    # Each type of merchant at the fountain; their number - 1.
    at.fountain = add_block(blocks, "fountain", (merchant, 4))
    # For each card in the market: whether a rival can afford it; design; colour; the mover's
    # shortfall up to 3, or 4 if the mover has bought from another side this turn.
    at.market = add_block(blocks, "market", (2, designs, colour, 5))
    # Seat; score // 2.
    at.score = add_block(blocks, "score", (seat, 48))
    # Seat; 0 once the end is triggered, else 1 to 3 as it is further off; lead_band().
    at.lead = add_block(blocks, "lead", (seat, 4, lead))
    # Once the end is triggered: phase; the mover's lead_band().
    at.ending = add_block(blocks, "ending", (phase, lead))
    # Seat; cards still to develop to reach the target; cards still to buy.
    at.progress = add_block(blocks, "progress", (seat, 9, 9))
    # Seat; the design of its step of the track.
    at.influence = add_block(blocks, "influence", (seat, stage_designs))
    # Seat; room for more cards; undeveloped cards.
    at.space = add_block(blocks, "space", (seat, 4, 6))
    # Seat; each colour; resources held.
    at.resources = add_block(blocks, "resources", (seat, colour, 7))
    # Seat; its role; coins held. Before the trigger, the role is 1 within two cards of the target,
    # and 0 otherwise. After it: 2 triggered the end, 3 has a turn left, 4 has had its last turn.
    at.coins = add_block(blocks, "coins", (seat, 5, 13))
    # Seat; each type of merchant in its bag; their number - 1.
    at.bag = add_block(blocks, "bag", (seat, merchant, 4))
    # Seat; the merchant in its courtyard.
    at.courtyard = add_block(blocks, "courtyard", (seat, merchant))
    # For each card owned: seat; design; colour; its shortfall up to 3, or 4 if developed.
    at.cards = add_block(blocks, "cards", (seat, designs, colour, 5))
    # For each undeveloped purple card owned: seat; whether it can afford to develop it; points.
    at.upside = add_block(blocks, "upside", (seat, 2, 12))
    # For each type of merchant in a bag: seat; their number - 1; the income at its best gate.
    at.income = add_block(blocks, "income", (2, 4, bonuses, goods))
    # Seat; the best or second-best purple card in the market for it; whether affordable; points.
    at.wanted = add_block(blocks, "wanted", (seat, 2, 2, 12))
    # Seat; cards that it could buy on its best side; cards that it could afford to develop.
    at.basket = add_block(blocks, "basket", (seat, 4, 4))
    if any_set:
        # For each market card with a shortfall of 0 or 1: seat; shortfall; total cost; points.
        at.bargain = add_block(blocks, "bargain", (2, 3, 7, 8))
        # The same for each undeveloped card owned, whatever its shortfall.
        at.growth = add_block(blocks, "growth", (seat, 3, 7, 8))
    return tuple(blocks)


cdef inline int shortfall_of(const SeatSummary* summary, int card) noexcept nogil:
    return (<const uint8_t*>summary.shortfalls)[card]


cdef inline Feature* add_turn(
    const Box* box, const Blocks* at, const Board* board, const Incomes* incomes, Feature* out
) noexcept nogil:
    cdef const Seat* player = &board.seats[board.turn]
    cdef int i, income, best, exchange
    out[0] = cell2(at.phase, box.seats - 2, board.phase)
    out[1] = cell1(at.round, min(board.round // 2, 19))
    out += 2
    for i in range(<int>OPTIONS):
        out[0] = cell1(at.option, i)
        out += box.options[i]
    out[0] = cell1(at.king, board.king)
    out += box.options[<int>CROESUS]
    if holds_merchant(board):
        for i in range(COLOURS if board.drawn != CRAFTSMAN else 0):
            income = income_at(incomes, board.drawn, i)
            exchange = board.drawn == LYDIAN or count(board.places[i], LYDIAN) > 0
            out[0] = cell4(at.offer, i, exchange, income >> 3, income & 7)
            out += 1
        best = best_income(incomes, board, board.drawn)
        out[0] = cell3(at.drawn, board.drawn, best >> 3, best & 7)
        out += 1
    elif resolves_gate(board):
        exchange = 0
        if count(board.places[board.gate], LYDIAN):
            exchange = convertible(player.goods, board.gate)
        out[0] = cell3(at.at_gate, board.gate, min(board.bonuses, 3), exchange)
        out += 1
    return out


cdef inline Feature* add_merchants(
    const Blocks* at, const Board* board, Feature* out
) noexcept nogil:
    cdef int gate, merchant, types
    for gate in range(COLOURS):
        types = at_least(board.places[gate], 1)
        while types:
            merchant = lowest_bit(types)
            out[0] = cell3(at.gates, gate, merchant, count(board.places[gate], merchant) > 1)
            out += 1
            types &= types - 1
    for merchant in range(MERCHANT_TYPES):
        types = count(board.places[FOUNTAIN], merchant)
        out[0] = cell2(at.fountain, merchant, min(types - 1, 3))
        out += types > 0
    return out


cdef inline Feature* add_market(
    const Box* box, const Blocks* at, const Board* board, const SeatSummary* summaries, Feature* out
) noexcept nogil:
    """Each card with the mover's shortfall, and whether a rival can afford it."""
    cdef Cards cards = market(board), contested = 0
    cdef Cards closed = ~board.sides[board.side - 1] if board.side else 0
    cdef const Card* details
    cdef int card, order, shortfall
    for order in range(1, box.seats):
        contested |= summaries[order].affordable
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        details = &box.cards[card]
        shortfall = 4 if closed >> card & 1 else min(shortfall_of(summaries, card), 3)
        out[0] = cell4(at.market, contested >> card & 1, details.design, details.colour, shortfall)
        out += 1
    return out


cdef inline Feature* add_holdings(
    const Box* box, const Blocks* at, const Board* board, int seat, int order,
    const SeatSummary* summary, Feature* out,
) noexcept nogil:
    cdef const Seat* player = &board.seats[seat]
    cdef int i, income, types = at_least(player.bag, 1)
    for i in range(COLOURS):
        out[i] = cell3(at.resources, order, i, count(player.goods, i))
    out[4] = cell2(at.influence, order, box.track[board.influence[seat]].design)
    out[5] = cell3(
        at.space, order, min(card_room(box, board, seat), 3), min(popcount(undeveloped(player)), 5)
    )
    out[6] = cell2(at.courtyard, order, board.courtyard[seat])
    out += 6 + box.options[<int>COURTYARDS]
    while types:
        i = lowest_bit(types)
        types &= types - 1
        out[0] = cell3(at.bag, order, i, count(player.bag, i) - 1)
        out += 1
        if order < INCOME_SEATS:
            income = best_income(&summary.incomes, board, i)
            out[0] = cell4(at.income, order, count(player.bag, i) - 1, income >> 3, income & 7)
            out += 1
    return out


cdef inline Feature* add_cards(
    const Box* box, const Blocks* at, const Board* board, int seat, int order,
    const SeatSummary* summary, Feature* out,
) noexcept nogil:
    """The seat's own cards, the purple ones that it could use, and its best side of the market."""
    cdef const Seat* player = &board.seats[seat]
    cdef Cards cards = player.cards
    cdef int card, shortfall, points, best = 0, second = 0, side
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        shortfall = 4 if player.developed >> card & 1 else min(shortfall_of(summary, card), 3)
        out[0] = cell4(at.cards, order, box.cards[card].design, box.cards[card].colour, shortfall)
        out += 1
    cards = undeveloped(player) & box.of_kind[<int>PURPLE]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        points = min(card_points(box, board, seat, card), 11)
        out[0] = cell3(at.upside, order, summary.affordable >> card & 1, points)
        out += 1
    cards = market(board) & box.of_kind[<int>PURPLE]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        points = 2 * min(card_points(box, board, seat, card), 11) + (summary.affordable >> card & 1)
        best, second = max(best, points), max(second, min(best, points))
    out[0] = cell4(at.wanted, order, 0, best & 1, best >> 1)
    out[1] = cell4(at.wanted, order, 1, second & 1, second >> 1)
    best = 0
    for side in range(SIDES):
        best = max(best, popcount(summary.affordable & board.sides[side]))
    best = min(best, card_room(box, board, seat), 3)
    cards = summary.affordable & undeveloped(player)
    out[2] = cell3(at.basket, order, best, min(popcount(cards), 3))
    return out + 3


cdef inline Feature* add_prices(
    const Box* box, Block block, const Board* board, int seat, const SeatSummary* summary,
    Cards cards, Feature* out,
) noexcept nogil:
    """Cost and points, which a design leaves out when it must suit any set."""
    cdef int card
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        out[0] = cell3(
            block, min(shortfall_of(summary, card), 2), min(total(box.cards[card].cost), 6),
            min(card_points(box, board, seat, card), 7),
        )
        out += 1
    return out


cdef inline int lead_band(int lead) noexcept nogil:
    """A lead in points as 0 to 36, with 18 for level. Beyond 10 points, a band is three wide."""
    cdef int size = lead if lead > 0 else -lead
    size = size if size <= 10 else min(10 + (size - 8) // 3, 18)
    return 18 + size if lead > 0 else 18 - size


cdef inline Feature* add_standings(
    const Box* box, const Blocks* at, const Board* board, Feature* out
) noexcept nogil:
    """Scores, leads, and how near the end is."""
    cdef int scores[MOST_SEATS]
    cdef int seat, order, rival, best, to_develop, to_buy, role, nearest = box.target
    for seat in range(box.seats):
        scores[seat] = score(box, board, seat)
        nearest = min(nearest, box.target - popcount(board.seats[seat].developed))
    cdef int stage = 0 if board.trigger else 1 + (nearest > 1) + (nearest > 3)
    cdef bint finished = False  # the seat has had its last turn
    seat = board.turn
    for order in range(box.seats):
        best = 0
        for rival in range(box.seats):
            best = max(best, scores[rival] if rival != seat else 0)
        finished |= order > 0 and board.trigger == seat + 1
        role = 0 if not board.trigger else 1 if board.trigger == seat + 1 else 2 + finished
        to_develop = max(box.target - popcount(board.seats[seat].developed), 0)
        to_buy = max(box.target - popcount(board.seats[seat].cards), 0)
        out[0] = cell2(at.score, order, min(scores[seat] // 2, 47))
        out[1] = cell3(at.lead, order, stage, lead_band(scores[seat] - best))
        out[2] = cell3(at.progress, order, to_develop, to_buy)
        out[3] = cell3(
            at.coins, order, role + 1 if role else to_develop <= 2,
            count(board.seats[seat].goods, COIN)
        )
        out += 4
        if order == 0 and board.trigger:
            out[0] = cell2(at.ending, board.phase, lead_band(scores[seat] - best))
            out += 1
        seat = seat_after(box, seat)
    return out


cdef inline int list_features(
    const Box* box, const Blocks* at, const Board* board, Feature* first
) noexcept nogil:
    cdef SeatSummary summaries[MOST_SEATS]
    cdef SeatSummary* summary
    cdef Cards cards
    cdef Feature* out = add_standings(box, at, board, add_merchants(at, board, first))
    cdef int seat = board.turn, order
    for order in range(box.seats):
        summary = &summaries[order]
        find_shortfalls(box, board.seats[seat].goods, summary.shortfalls)
        summary.affordable = cards_within(summary.shortfalls, 0)
        if order < INCOME_SEATS:
            find_incomes(box, board, &board.seats[seat], &summary.incomes)
        out = add_holdings(box, at, board, seat, order, summary, out)
        out = add_cards(box, at, board, seat, order, summary, out)
        if box.any_set:
            cards = undeveloped(&board.seats[seat])
            out = add_prices(box, part(at.growth, order), board, seat, summary, cards, out)
            cards = cards_within(summary.shortfalls, 1) if order < INCOME_SEATS else 0
            cards &= market(board)
            out = add_prices(box, part(at.bargain, order), board, seat, summary, cards, out)
        seat = seat_after(box, seat)
    out = add_turn(box, at, board, &summaries[0].incomes, out)
    out = add_market(box, at, board, summaries, out)
    return check_features(first, out - first)
