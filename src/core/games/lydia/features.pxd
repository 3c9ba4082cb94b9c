# Lions of Lydia: what the network sees. Seats count from the mover's.
# The shapes of the blocks are in lydia.pyx, in the order of the enums here.
from solver._core.bits cimport Counts, at_least, bit, count, lowest_bit, popcount, total
from solver._core.games.lydia_table cimport (
    COIN, COLOURS, CONVERTING, COURTYARDS, CRAFTSMAN, CROESUS, FOUNTAIN, LYDIAN,
    MERCHANT_TYPES, MOST_SEATS, OPTIONS, PLACING, PURPLE, SIDES, SWAPPING, TRIBUTE, Box,
    Cards, Seat, Table, after_income, basic, card_points, convertible, full, market,
    room, score, seat_after, shortfall
)
from solver._core.rules cimport Feature

cdef enum Block:
    PHASE, OPTION, ROUND, KING, DRAWN, OFFER, AT_GATE, GATES, POOL, ON_OFFER
    SCORE, LEAD, ENDING, PROGRESS, TRACK, SPACE, STOCK, PURSE, BAG, YARD, CARDS, UPSIDE, INCOME
    WANTED, BASKET, BARGAIN, GROWTH
    # These describe steps.
    PLAIN, PLACED, YIELD, LEFT, CHOICE, WEALTH, CARD, GAINED, PAID, TAKEN, FIT, TRADE, COINS
    CLIMB, HOLDING, BLOCKS

cdef struct Grid:
    int start
    int strides[3]  # of every axis but the last, and 0 beyond them


# The feature of one cell, in a block of one to four axes.
cdef inline Feature cell1(const Grid* grid, int a) noexcept nogil:
    return grid.start + a


cdef inline Feature cell2(const Grid* grid, int a, int b) noexcept nogil:
    return grid.start + a * grid.strides[0] + b


cdef inline Feature cell3(const Grid* grid, int a, int b, int c) noexcept nogil:
    return grid.start + a * grid.strides[0] + b * grid.strides[1] + c


cdef inline Feature cell4(const Grid* grid, int a, int b, int c, int d) noexcept nogil:
    return grid.start + a * grid.strides[0] + b * grid.strides[1] + c * grid.strides[2] + d


cdef inline Feature card_cell(const Grid* grid, int a, int look, int d) noexcept nogil:
    """In a block whose middle axes are a card's design and its colour."""
    return grid.start + a * grid.strides[0] + look * grid.strides[2] + d


cdef inline int harvest(Counts before, Counts after) noexcept nogil:
    """Bonuses earned, up to 2, times 8, plus goods gained, up to 7."""
    return 8 * min(full(after) - full(before), 2) + min(total(after - before), 7)


cdef inline int best_harvest(
    const Box* box, const Table* table, const Seat* own, int merchant
) noexcept nogil:
    cdef int best = 0, gate, copies
    if merchant != CRAFTSMAN:
        for gate in range(COLOURS):
            best = max(best, harvest(own.goods, after_income(box, table, own, merchant, gate)))
        return best
    for gate in range(COLOURS):
        copies = at_least(table.places[gate], 1) & ~bit(CRAFTSMAN)
        while copies:
            merchant = lowest_bit(copies)
            best = max(best, harvest(own.goods, after_income(box, table, own, merchant, gate)))
            copies &= copies - 1
    return best


cdef inline Cards affordable(const Box* box, Cards cards, Counts goods) noexcept nogil:
    cdef Cards found = 0
    cdef int card
    while cards:
        card = lowest_bit(cards)
        found |= <Cards>(shortfall(box.cards[card].cost, goods) == 0) << card
        cards &= cards - 1
    return found


cdef inline Feature* add_turn(
    const Box* box, const Grid* grids, const Table* table, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef int i, gains, best, trade
    out[0] = cell2(grids + PHASE, box.seats - 2, table.phase)
    out[1] = cell1(grids + ROUND, min(table.round // 2, 19))
    out += 2
    for i in range(<int>OPTIONS):
        out[0] = cell1(grids + OPTION, i)
        out += box.options[i]
    out[0] = cell1(grids + KING, table.king)
    out += box.options[<int>CROESUS]
    if table.phase == SWAPPING or table.phase == PLACING:
        best = best_harvest(box, table, own, CRAFTSMAN) if table.drawn == CRAFTSMAN else 0
        for i in range(COLOURS if table.drawn != CRAFTSMAN else 0):
            gains = harvest(own.goods, after_income(box, table, own, table.drawn, i))
            trade = table.drawn == LYDIAN or count(table.places[i], LYDIAN) > 0
            out[0] = cell4(grids + OFFER, i, trade, gains >> 3, gains & 7)
            out += 1
            best = max(best, gains)
        out[0] = cell3(grids + DRAWN, table.drawn, best >> 3, best & 7)
        out += 1
    elif TRIBUTE <= table.phase <= CONVERTING:
        trade = convertible(own.goods, table.gate) if count(table.places[table.gate], LYDIAN) else 0
        out[0] = cell3(grids + AT_GATE, table.gate, min(table.bonuses, 3), trade)
        out += 1
    return out


cdef inline Feature* add_merchants(
    const Grid* grids, const Table* table, Feature* out
) noexcept nogil:
    cdef int gate, merchant, types
    for gate in range(COLOURS):
        types = at_least(table.places[gate], 1)
        while types:
            merchant = lowest_bit(types)
            out[0] = cell3(grids + GATES, gate, merchant, count(table.places[gate], merchant) > 1)
            out += 1
            types &= types - 1
    for merchant in range(MERCHANT_TYPES):
        types = count(table.places[FOUNTAIN], merchant)
        out[0] = cell2(grids + POOL, merchant, min(types - 1, 3))
        out += types > 0
    return out


cdef inline Feature* add_market(
    const Box* box, const Grid* grids, const Table* table, Cards* within_reach, Feature* out
) noexcept nogil:
    """Each card with the mover's shortfall, and whether a rival has the means for it."""
    cdef Cards cards = market(table), closed = 0, contested = 0, reached = 0
    cdef Counts goods = table.seats[table.turn].goods
    cdef int card, seat, lack
    if table.side:
        closed = cards & ~table.sides[table.side - 1]
    for seat in range(box.seats):
        if seat != table.turn:
            within_reach[seat] = affordable(box, cards, table.seats[seat].goods)
            contested |= within_reach[seat]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        lack = min(shortfall(box.cards[card].cost, goods), 3)
        reached |= <Cards>(lack == 0) << card
        lack = 4 if (closed >> card) & 1 else lack
        out[0] = card_cell(grids + ON_OFFER, (contested >> card) & 1, box.cards[card].look, lack)
        out += 1
    within_reach[table.turn] = reached
    return out


cdef inline Feature* add_holdings(
    const Box* box, const Grid* grids, const Table* table, int seat, int order, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef int i, gains, types = at_least(own.bag, 1)
    for i in range(COLOURS):
        out[i] = cell3(grids + STOCK, order, i, count(own.goods, i))
    out[4] = cell2(grids + TRACK, order, box.track[table.influence[seat]].look)
    out[5] = cell3(
        grids + SPACE, order, min(room(box, table, seat), 3), min(popcount(basic(own)), 5)
    )
    out[6] = cell2(grids + YARD, order, table.courtyard[seat])
    out += 6 + box.options[<int>COURTYARDS]
    while types:
        i = lowest_bit(types)
        types &= types - 1
        out[0] = cell3(grids + BAG, order, i, count(own.bag, i) - 1)
        out += 1
        if order < 2:  # the gates will have changed before later seats move
            gains = best_harvest(box, table, own, i)
            out[0] = cell4(grids + INCOME, order, count(own.bag, i) - 1, gains >> 3, gains & 7)
            out += 1
    return out


cdef inline Feature* add_cards(
    const Box* box, const Grid* grids, const Table* table, int seat, int order, Cards within_reach,
    Feature* out
) noexcept nogil:
    """The seat's own cards, the purple ones that it could use, and its best side of the market."""
    cdef const Seat* own = &table.seats[seat]
    cdef Cards cards = own.cards
    cdef int card, lack, points, best = 0, second = 0, side, ready = 0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        lack = 4
        if not (own.developed >> card) & 1:
            lack = min(shortfall(box.cards[card].cost, own.goods), 3)
            ready += lack == 0
            if (box.of_kind[<int>PURPLE] >> card) & 1:
                points = min(card_points(box, table, seat, card), 11)
                out[0] = cell3(grids + UPSIDE, order, lack == 0, points)
                out += 1
        out[0] = card_cell(grids + CARDS, order, box.cards[card].look, lack)
        out += 1
    cards = market(table) & box.of_kind[<int>PURPLE]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        points = 2 * min(card_points(box, table, seat, card), 11) + ((within_reach >> card) & 1)
        best, second = max(best, points), max(second, min(best, points))
    out[0] = cell4(grids + WANTED, order, 0, best & 1, best >> 1)
    out[1] = cell4(grids + WANTED, order, 1, second & 1, second >> 1)
    best = 0
    for side in range(SIDES):
        best = max(best, popcount(within_reach & table.sides[side]))
    out[2] = cell3(grids + BASKET, order, min(best, min(room(box, table, seat), 3)), min(ready, 3))
    return out + 3


cdef inline Feature* add_prices(
    const Box* box, const Grid* grids, const Table* table, int seat, int order, Feature* out
) noexcept nogil:
    """What a general look leaves out: cost and points, of basic cards and of those in reach."""
    cdef const Seat* own = &table.seats[seat]
    cdef Cards cards = basic(own) | (market(table) if order < 2 else 0)
    cdef int card, lack, owned
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        owned = (own.cards >> card) & 1
        lack = shortfall(box.cards[card].cost, own.goods)
        out[0] = cell4(
            grids + GROWTH if owned else grids + BARGAIN, order, min(lack, 2),
            min(total(box.cards[card].cost), 6), min(card_points(box, table, seat, card), 7)
        )
        out += owned | (lack < 2)
    return out


cdef inline int lead_band(int lead) noexcept nogil:
    """0 to 36: single points up to a lead of 10, then threes."""
    cdef int size = lead if lead > 0 else -lead
    size = size if size <= 10 else min(10 + (size - 8) // 3, 18)
    return 18 + size if lead > 0 else 18 - size


cdef inline Feature* add_race(
    const Box* box, const Grid* grids, const Table* table, Feature* out
) noexcept nogil:
    """Scores, leads, and how near the end is."""
    cdef int scores[MOST_SEATS]
    cdef int seat, order, rival, best, unbuilt, unbought, role, nearest = box.target
    for seat in range(box.seats):
        scores[seat] = score(box, table, seat)
        nearest = min(nearest, box.target - popcount(table.seats[seat].developed))
    cdef int stage = 0 if table.trigger else 1 + (nearest > 1) + (nearest > 3)
    cdef bint finished = False  # the seat has had its last turn
    seat = table.turn
    for order in range(box.seats):
        best = 0
        for rival in range(box.seats):
            best = max(best, scores[rival] if rival != seat else 0)
        finished |= order > 0 and table.trigger == seat + 1
        role = 0 if not table.trigger else 1 if table.trigger == seat + 1 else 2 + finished
        unbuilt = max(box.target - popcount(table.seats[seat].developed), 0)
        unbought = max(box.target - popcount(table.seats[seat].cards), 0)
        out[0] = cell2(grids + SCORE, order, min(scores[seat] // 2, 47))
        out[1] = cell3(grids + LEAD, order, stage, lead_band(scores[seat] - best))
        out[2] = cell3(grids + PROGRESS, order, unbuilt, unbought)
        out[3] = cell3(
            grids + PURSE, order, role + 1 if role else unbuilt <= 2,
            count(table.seats[seat].goods, COIN)
        )
        out += 4
        if order == 0 and table.trigger:
            out[0] = cell2(grids + ENDING, table.phase, lead_band(scores[seat] - best))
            out += 1
        seat = seat_after(box, seat)
    return out


cdef inline int list_features(
    const Box* box, const Grid* grids, const Table* table, Feature* first
) noexcept nogil:
    cdef Cards within_reach[MOST_SEATS]
    cdef Feature* out = add_turn(box, grids, table, first)
    cdef int seat = table.turn, order
    out = add_merchants(grids, table, out)
    out = add_market(box, grids, table, within_reach, out)
    out = add_race(box, grids, table, out)
    for order in range(box.seats):
        out = add_holdings(box, grids, table, seat, order, out)
        out = add_cards(box, grids, table, seat, order, within_reach[seat], out)
        if box.general:
            out = add_prices(box, grids, table, seat, order, out)
        seat = seat_after(box, seat)
    return out - first
