# Lions of Lydia: what the network sees. Seats count from the mover's.
from libc.stdint cimport uint8_t

from solver._core.bits cimport at_least, count, lowest_bit, popcount, total
from solver._core.games.blocks cimport (
    Block, add_block, cell1, cell2, cell3, cell4, check_features, part
)
from solver._core.games.lydia.income cimport Harvests, best_harvest, find_harvests, harvest
from solver._core.games.lydia.state cimport (
    CARD_ROWS, COIN, COLOURS, CONVERTING, COURTYARDS, CRAFTSMAN, CROESUS, FOUNTAIN, LYDIAN,
    MERCHANT_TYPES, MOST_SEATS, OPTIONS, PLACING, PURPLE, SIDES, SWAPPING, TRIBUTE, Box, Card,
    Cards, Seat, Table, basic, card_points, cards_within, convertible, find_shortfalls, market,
    room, score, seat_after
)
from solver._core.lanes cimport Lanes
from solver._core.rules cimport Feature

cdef enum:
    DETAILED = 2  # seats, from the mover's; the table will have changed before later ones move

cdef struct Blocks:
    Block phase, option, round, king, drawn, offer, at_gate, gates, fountain, market, score, lead
    Block ending, progress, influence, space, resources, coins, bag, courtyard, cards, upside
    Block income, wanted, basket, bargain, growth

# What a seat lacks for each card, and what merchants would bring it.
cdef struct Means:
    Lanes short_of[CARD_ROWS]
    Cards affordable
    Harvests harvests  # only of a DETAILED seat


cdef inline tuple lay_out(Blocks* at, int designs, int track, bint general):
    cdef list blocks = []
    seat, merchant, colour, phase, bonuses, goods, lead = MOST_SEATS, 6, 4, 10, 3, 8, 37
    at.phase = add_block(blocks, "phase", (3, phase))  # by seat count
    at.option = add_block(blocks, "option", (OPTIONS,))
    at.round = add_block(blocks, "round", (20,))
    at.king = add_block(blocks, "king", (colour,))
    at.drawn = add_block(blocks, "drawn", (merchant, bonuses, goods))  # at its best gate
    # The drawn merchant at each gate; a Lydian there.
    at.offer = add_block(blocks, "offer", (colour, 2, bonuses, goods))
    # Bonuses to choose, resources to convert.
    at.at_gate = add_block(blocks, "at gate", (colour, 4, 7))
    at.gates = add_block(blocks, "gates", (colour, merchant, 2))
    at.fountain = add_block(blocks, "fountain", (merchant, 4))
    # A rival can pay; the mover's shortfall, or closed.
    at.market = add_block(blocks, "market", (2, designs, colour, 5))
    at.score = add_block(blocks, "score", (seat, 48))
    at.lead = add_block(blocks, "lead", (seat, 4, lead))  # by nearness of the end
    at.ending = add_block(blocks, "ending", (phase, lead))
    at.progress = add_block(blocks, "progress", (seat, 9, 9))  # cards still to develop, and to buy
    at.influence = add_block(blocks, "influence", (seat, track))
    at.space = add_block(blocks, "space", (seat, 4, 6))  # room for cards, basic cards
    at.resources = add_block(blocks, "resources", (seat, colour, 7))
    at.coins = add_block(blocks, "coins", (seat, 5, 13))  # by the seat's part in the ending
    at.bag = add_block(blocks, "bag", (seat, merchant, 4))
    at.courtyard = add_block(blocks, "courtyard", (seat, merchant))
    # Shortfall for developing, or developed.
    at.cards = add_block(blocks, "cards", (seat, designs, colour, 5))
    # A basic purple card: affordable, points.
    at.upside = add_block(blocks, "upside", (seat, 2, 12))
    # Each merchant in the bag, by its number there.
    at.income = add_block(blocks, "income", (2, 4, bonuses, goods))
    # The two best purple cards on sale: affordable, points.
    at.wanted = add_block(blocks, "wanted", (seat, 2, 2, 12))
    # Affordable cards on one side, and of its own.
    at.basket = add_block(blocks, "basket", (seat, 4, 4))
    if general:  # shortfall, cost, points
        at.bargain = add_block(blocks, "bargain", (2, 3, 7, 8))
        at.growth = add_block(blocks, "growth", (seat, 3, 7, 8))
    return tuple(blocks)


cdef inline int lack_of(const Means* its, int card) noexcept nogil:
    return (<const uint8_t*>its.short_of)[card]


cdef inline Feature* add_turn(
    const Box* box, const Blocks* at, const Table* table, const Harvests* harvests, Feature* out
) noexcept nogil:
    cdef const Seat* own = &table.seats[table.turn]
    cdef int i, gains, best, trade
    out[0] = cell2(at.phase, box.seats - 2, table.phase)
    out[1] = cell1(at.round, min(table.round // 2, 19))
    out += 2
    for i in range(<int>OPTIONS):
        out[0] = cell1(at.option, i)
        out += box.options[i]
    out[0] = cell1(at.king, table.king)
    out += box.options[<int>CROESUS]
    if table.phase == SWAPPING or table.phase == PLACING:
        for i in range(COLOURS if table.drawn != CRAFTSMAN else 0):
            gains = harvest(harvests, table.drawn, i)
            trade = table.drawn == LYDIAN or count(table.places[i], LYDIAN) > 0
            out[0] = cell4(at.offer, i, trade, gains >> 3, gains & 7)
            out += 1
        best = best_harvest(harvests, table, table.drawn)
        out[0] = cell3(at.drawn, table.drawn, best >> 3, best & 7)
        out += 1
    elif TRIBUTE <= table.phase <= CONVERTING:
        trade = convertible(own.goods, table.gate) if count(table.places[table.gate], LYDIAN) else 0
        out[0] = cell3(at.at_gate, table.gate, min(table.bonuses, 3), trade)
        out += 1
    return out


cdef inline Feature* add_merchants(
    const Blocks* at, const Table* table, Feature* out
) noexcept nogil:
    cdef int gate, merchant, types
    for gate in range(COLOURS):
        types = at_least(table.places[gate], 1)
        while types:
            merchant = lowest_bit(types)
            out[0] = cell3(at.gates, gate, merchant, count(table.places[gate], merchant) > 1)
            out += 1
            types &= types - 1
    for merchant in range(MERCHANT_TYPES):
        types = count(table.places[FOUNTAIN], merchant)
        out[0] = cell2(at.fountain, merchant, min(types - 1, 3))
        out += types > 0
    return out


cdef inline Feature* add_market(
    const Box* box, const Blocks* at, const Table* table, const Means* means, Feature* out
) noexcept nogil:
    """Each card with the mover's shortfall, and whether a rival has the means for it."""
    cdef Cards cards = market(table), contested = 0
    cdef Cards closed = ~table.sides[table.side - 1] if table.side else 0
    cdef const Card* face
    cdef int card, order, lack
    for order in range(1, box.seats):
        contested |= means[order].affordable
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        face = &box.cards[card]
        lack = 4 if closed >> card & 1 else min(lack_of(means, card), 3)
        out[0] = cell4(at.market, contested >> card & 1, face.design, face.colour, lack)
        out += 1
    return out


cdef inline Feature* add_holdings(
    const Box* box, const Blocks* at, const Table* table, int seat, int order, const Means* its,
    Feature* out,
) noexcept nogil:
    cdef const Seat* own = &table.seats[seat]
    cdef int i, gains, types = at_least(own.bag, 1)
    for i in range(COLOURS):
        out[i] = cell3(at.resources, order, i, count(own.goods, i))
    out[4] = cell2(at.influence, order, box.track[table.influence[seat]].look)
    out[5] = cell3(
        at.space, order, min(room(box, table, seat), 3), min(popcount(basic(own)), 5)
    )
    out[6] = cell2(at.courtyard, order, table.courtyard[seat])
    out += 6 + box.options[<int>COURTYARDS]
    while types:
        i = lowest_bit(types)
        types &= types - 1
        out[0] = cell3(at.bag, order, i, count(own.bag, i) - 1)
        out += 1
        if order < DETAILED:
            gains = best_harvest(&its.harvests, table, i)
            out[0] = cell4(at.income, order, count(own.bag, i) - 1, gains >> 3, gains & 7)
            out += 1
    return out


cdef inline Feature* add_cards(
    const Box* box, const Blocks* at, const Table* table, int seat, int order, const Means* its,
    Feature* out,
) noexcept nogil:
    """The seat's own cards, the purple ones that it could use, and its best side of the market."""
    cdef const Seat* own = &table.seats[seat]
    cdef Cards cards = own.cards
    cdef int card, lack, points, best = 0, second = 0, side
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        lack = 4 if own.developed >> card & 1 else min(lack_of(its, card), 3)
        out[0] = cell4(at.cards, order, box.cards[card].design, box.cards[card].colour, lack)
        out += 1
    cards = basic(own) & box.of_kind[<int>PURPLE]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        points = min(card_points(box, table, seat, card), 11)
        out[0] = cell3(at.upside, order, its.affordable >> card & 1, points)
        out += 1
    cards = market(table) & box.of_kind[<int>PURPLE]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        points = 2 * min(card_points(box, table, seat, card), 11) + (its.affordable >> card & 1)
        best, second = max(best, points), max(second, min(best, points))
    out[0] = cell4(at.wanted, order, 0, best & 1, best >> 1)
    out[1] = cell4(at.wanted, order, 1, second & 1, second >> 1)
    best = 0
    for side in range(SIDES):
        best = max(best, popcount(its.affordable & table.sides[side]))
    best = min(best, room(box, table, seat), 3)
    out[2] = cell3(at.basket, order, best, min(popcount(its.affordable & basic(own)), 3))
    return out + 3


cdef inline Feature* add_prices(
    const Box* box, Block block, const Table* table, int seat, const Means* its, Cards cards,
    Feature* out,
) noexcept nogil:
    """What a general look leaves out: cost and points."""
    cdef int card
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        out[0] = cell3(
            block, min(lack_of(its, card), 2), min(total(box.cards[card].cost), 6),
            min(card_points(box, table, seat, card), 7),
        )
        out += 1
    return out


cdef inline int lead_band(int lead) noexcept nogil:
    """0 to 36: single points up to a lead of 10, then threes."""
    cdef int size = lead if lead > 0 else -lead
    size = size if size <= 10 else min(10 + (size - 8) // 3, 18)
    return 18 + size if lead > 0 else 18 - size


cdef inline Feature* add_race(
    const Box* box, const Blocks* at, const Table* table, Feature* out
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
        out[0] = cell2(at.score, order, min(scores[seat] // 2, 47))
        out[1] = cell3(at.lead, order, stage, lead_band(scores[seat] - best))
        out[2] = cell3(at.progress, order, unbuilt, unbought)
        out[3] = cell3(
            at.coins, order, role + 1 if role else unbuilt <= 2,
            count(table.seats[seat].goods, COIN)
        )
        out += 4
        if order == 0 and table.trigger:
            out[0] = cell2(at.ending, table.phase, lead_band(scores[seat] - best))
            out += 1
        seat = seat_after(box, seat)
    return out


cdef inline int list_features(
    const Box* box, const Blocks* at, const Table* table, Feature* first
) noexcept nogil:
    cdef Means means[MOST_SEATS]
    cdef Means* its
    cdef Cards cards
    cdef Feature* out = add_race(box, at, table, add_merchants(at, table, first))
    cdef int seat = table.turn, order
    for order in range(box.seats):
        its = &means[order]
        find_shortfalls(box, table.seats[seat].goods, its.short_of)
        its.affordable = cards_within(its.short_of, 0)
        if order < DETAILED:
            find_harvests(box, table, &table.seats[seat], &its.harvests)
        out = add_holdings(box, at, table, seat, order, its, out)
        out = add_cards(box, at, table, seat, order, its, out)
        if box.general:
            cards = basic(&table.seats[seat])
            out = add_prices(box, part(at.growth, order), table, seat, its, cards, out)
            cards = market(table) & cards_within(its.short_of, 1) if order < DETAILED else 0
            out = add_prices(box, part(at.bargain, order), table, seat, its, cards, out)
        seat = seat_after(box, seat)
    out = add_turn(box, at, table, &means[0].harvests, out)
    out = add_market(box, at, table, means, out)
    return check_features(first, out - first)
