"""Lions of Lydia on the rules contract. The lydia_*.pxd files beside this one hold the game."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from solver._core.bits cimport Counts, Rng, bit, count, one, popcount, random_below, total
from solver._core.games.dealer cimport Dealer, pick
from solver._core.games.lydia_formula cimport TERMS, Formula, best_step, prospects, weigh
from solver._core.games.lydia_inputs cimport BLOCKS, PLAIN, Grid, list_features
from solver._core.games.lydia_policy cimport describe_step
from solver._core.games.lydia_table cimport (
    BAG_SIZE, BONUS, COLOURS, COURTYARDS, CRAFTSMAN, CROESUS, DEVELOPED, DRAWING, ENDED,
    FOUNTAIN, GUILD, KINDS, MERCHANT_TYPES, MOST_CARDS, MOST_PAYMENTS, MOST_SEATS, MOST_TRACK,
    OPTIONS, SIDES, SILVER, START, Box, Card, Cards, Seat, Stage, Table, capped, card_points,
    dealt_to_side, market, rank, room, score
)
from solver._core.games.lydia_turn cimport (
    DRAW, VERBS, has_bonus_option, list_steps, play_step, random_draw, step_of
)
from solver._core.rules cimport (
    CHANCE, MAX_STEPS, OVER, ROUND_LIMIT, STEP_FEATURES, Feature, Rules, State, Step
)

from math import prod

from solver._core.rules import block_starts

# Piles to deal from, after those of each Kind of card.
cdef enum:
    GATES = 4
    KING = 5

GATE_PILE, KING_PILE = GATES, KING
CARD_LIMIT = MOST_CARDS
PAYMENT_LIMIT = MOST_PAYMENTS
TRACK_LIMIT = MOST_TRACK
STEP_LIMIT = MAX_STEPS

# The formula's weights for each Term: at the deal, just before the trigger, and after it.
# They predict the results of greedy's two-player games against itself, on the stand-in set, but
# goods and tempo count for about a third less: at full worth, search puts off spending.
cdef tuple WEIGHTS = (
    (0.102, 0.315, 0.523),  # points that cannot be lost
    (0.000, 0.157, 0.487),  # points for what is in the bag or in stock
    (0.003, 0.515, 0.149),  # cards that count the bag; a developed card is two, here and below
    (0.017, 0.834, 0.089),  # cards that count goods
    (0.150, 0.001, 0.000),  # other purple cards
    (0.097, 0.170, 0.148),  # points that developing would add
    (0.043, 0.004, 0.000),  # goods that the cards can pay
    (0.025, 0.000, 0.000),  # what they pay for the merchants in the bag
    (0.030, 0.030, 0.000),  # colours at the cap, with a Lydian in the bag; set to prevent stalls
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


def feature_blocks(int designs, int track):
    seat, merchant, colour, phase, bonuses, goods, lead = MOST_SEATS, 6, 4, 10, 3, 8, 37
    return (
        ("phase", (3, phase)),  # by seat count
        ("option", (OPTIONS,)),
        ("round", (20,)),
        ("king", (colour,)),
        ("drawn", (merchant, bonuses, goods)),  # at its best gate
        ("offer", (colour, 2, bonuses, goods)),  # the drawn merchant at each gate; a Lydian there
        ("at gate", (colour, 4, 7)),  # bonuses to choose, resources to convert
        ("gates", (colour, merchant, 2)),
        ("fountain", (merchant, 4)),
        ("market", (2, designs, colour, 5)),  # a rival can pay; the mover's shortfall, or closed
        ("score", (seat, 48)),
        ("lead", (seat, 4, lead)),  # by nearness of the end
        ("ending", (phase, lead)),
        ("progress", (seat, 9, 9)),  # cards still to develop, and to buy
        ("influence", (seat, track)),
        ("space", (seat, 4, 6)),  # room for cards, basic cards
        ("resources", (seat, colour, 7)),
        ("coins", (seat, 5, 13)),  # by the seat's part in the ending
        ("bag", (seat, merchant, 4)),
        ("courtyard", (seat, merchant)),
        ("cards", (seat, designs, colour, 5)),  # shortfall for developing, or developed
        ("upside", (seat, 2, 12)),  # a basic purple card: affordable, points
        ("income", (2, 4, bonuses, goods)),  # each merchant in the bag, by its number there
        ("wanted", (seat, 2, 2, 12)),  # the two best purple cards on sale: affordable, points
        ("basket", (seat, 4, 4)),  # affordable cards on one side, and of its own
    )


def general_blocks():
    price = (3, 7, 8)  # shortfall, cost, points
    return (("bargain", (2, *price)), ("growth", (MOST_SEATS, *price)))


def step_blocks(int designs, int track):
    merchant, colour, action = 6, 4, 3  # an action is to buy, to develop, or to develop free
    return (
        ("plain", (VERBS, 11)),
        ("placed", (2, merchant, 5)),  # by a craftsman
        ("yield", (3, 3, 8)),  # placed, taken or kept; bonuses, goods
        ("left", (2, 2, 8)),  # makes a pair, meets the king, resources to convert
        ("choice", (2, 3, 4)),  # entering or leaving the fountain; what to buy, and to develop
        ("wealth", (2, 9, 7)),
        ("card", (action, designs, colour)),
        ("gained", (action, 2, 12)),  # triggers the end; points
        ("paid", (5, 3, 3)),  # coins, coins by choice, resources taken off the cap
        ("taken", (merchant, 4, 2)),  # like ones in the bag; another is left
        ("fit", (2, 6, 5)),  # payouts, points in the bag
        ("trade", (7, 7)),
        ("coins", (13,)),
        ("climb", (5, track)),
        ("holding", (colour, 7)),
    )


def cards_on_side(int kind, int seats):
    return 0 if kind == START else dealt_to_side(kind, seats)


cdef inline int draw_card(Dealer dealer, int pile, Cards* deck) except -1 nogil:
    cdef int card = pick(dealer, pile, deck[0], 0)
    deck[0] ^= bit(card)
    return card


cdef inline int deal_gates(Table* table, Dealer dealer) except -1 nogil:
    """One merchant of each colour, and none at its own gate."""
    cdef Cards colours = 0
    cdef int gate = COLOURS, merchant = 0
    while gate:
        if gate == COLOURS:
            colours = bit(COLOURS) - 1
        gate -= 1
        merchant = draw_card(dealer, GATES, &colours)
        table.places[gate] = one(merchant)
        if merchant == gate:
            gate = COLOURS
    return 0


cdef class LydiaRules(Rules):
    cdef Box box
    cdef Formula formula
    cdef Grid grids[<int>BLOCKS]

    def __init__(self, cards, track, int seats, options, general=None):
        if self.size:
            raise TypeError("rules cannot be changed")
        if not (2 <= seats <= MOST_SEATS and len(cards) <= MOST_CARDS):
            raise ValueError("too many cards, or an impossible number of seats")
        if not 2 <= len(track) <= MOST_TRACK:
            raise ValueError("the track is too short or too long")
        memset(&self.box, 0, sizeof(Box))
        self.box.seats, self.box.target, self.box.top = seats, 10 - seats, len(track) - 1
        self.box.options = [bool(option) for option in options]
        self.box.general = general is not None
        designs, looks = general or (1 + max(card[2] for card in cards), len(track))
        for index, (limit, coins, lydians, points, look) in enumerate(track):
            if not 0 <= look < looks <= MOST_CARDS:
                raise ValueError(f"step {index} of the track is outside the limits")
            self.box.track[index] = Stage(limit, coins, lydians, points, look)
        for index, card in enumerate(cards):
            if not card[2] < designs <= MOST_CARDS:
                raise ValueError(f"card {index} is outside the limits")
            self.add_card(index, card)
        for kind in range(<int>KINDS):
            if popcount(self.box.of_kind[kind]) < (
                COLOURS if kind == START else SIDES * dealt_to_side(kind, seats)
            ):
                raise ValueError("too few cards to deal")
        self.lay_out(designs, looks)
        for term, (early, late, last) in enumerate(WEIGHTS):
            self.formula.early[term] = early
            self.formula.late[term] = late
            self.formula.last[term] = last
        self.seats = seats
        self.size = sizeof(Table) - (MOST_SEATS - seats) * sizeof(Seat)

    cdef int add_card(self, int index, object face) except -1:
        cdef Card* card = &self.box.cards[index]
        cdef int kind, design, merchant, gate
        kind, card.colour, design, payments, triggers, card.payout, card.points, scoring = face
        card.measure, card.counted, card.value, card.every = scoring
        if not (
            0 <= kind < KINDS and 0 <= card.colour < COLOURS and 0 <= design < MOST_CARDS
            and 0 < len(payments) <= MOST_PAYMENTS and 0 <= card.measure <= DEVELOPED
            and card.every > 0 and card.value >= 0 and card.points >= 0
        ):
            raise ValueError(f"card {index} is outside the limits")
        card.look = design * COLOURS + card.colour
        card.cost, card.ways = payments[0], len(payments)
        for way, payment in enumerate(payments):
            self.box.payments[index][way] = payment
        for merchant, gate in triggers:
            if not (0 <= merchant < CRAFTSMAN and 0 <= gate < COLOURS):
                raise ValueError(f"card {index} has an impossible trigger")
            self.box.triggered[merchant][gate] |= bit(index)
        self.box.of_kind[kind] |= bit(index)
        return 0

    cdef int lay_out(self, int designs, int track) except -1:
        cdef Grid* grid
        self.feature_blocks = feature_blocks(designs, track) + general_blocks() * self.box.general
        self.step_blocks = step_blocks(designs, track)
        for first, blocks in ((0, self.feature_blocks), (PLAIN, self.step_blocks)):
            grid, starts = self.grids + <int>first, block_starts(blocks)
            for name, shape in blocks:
                grid.start = starts[name]
                for axis in range(1, len(shape)):
                    grid.strides[axis - 1] = prod(shape[axis:])
                grid += 1
        return 0

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        self.set_up(<Table*>state, Dealer(rng, NULL))

    cdef int set_up(self, Table* table, Dealer dealer) except -1 nogil:
        cdef const Box* box = &self.box
        cdef Counts one_of_each = 0x01010101
        cdef Cards deck = box.of_kind[<int>START]
        cdef int seat, card, kind, slot
        memset(table, 0, sizeof(Table))
        table.round = 1
        table.places[FOUNTAIN] = one_of_each + box.options[<int>GUILD] * box.seats * one(CRAFTSMAN)
        deal_gates(table, dealer)
        for seat in range(box.seats):
            card = draw_card(dealer, START, &deck)
            table.seats[seat].bag, table.seats[seat].cards = one_of_each, bit(card)
            if box.options[<int>COURTYARDS]:
                table.courtyard[seat] = box.cards[card].colour
        for kind in range(<int>SILVER, <int>KINDS):
            deck = box.of_kind[kind]
            for slot in range(SIDES * dealt_to_side(kind, box.seats)):
                table.sides[slot % SIDES] |= bit(draw_card(dealer, kind, &deck))
        if box.options[<int>CROESUS]:
            table.king = pick(dealer, KING, bit(COLOURS) - 1, 0)
        return 0

    cdef int actor(self, const State* state) noexcept nogil:
        cdef const Table* table = <const Table*>state
        if table.phase == DRAWING:
            return CHANCE
        if table.phase == ENDED:
            return OVER
        return table.turn

    cdef int mover(self, const State* state) noexcept nogil:
        return (<const Table*>state).turn

    cdef int steps(self, const State* state, Step* out) noexcept nogil:
        return list_steps(&self.box, <const Table*>state, out)

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int merchant, found = 0
        for merchant in range(MERCHANT_TYPES):
            out[found] = step_of(DRAW, merchant, 0)
            weights[found] = count(table.seats[table.turn].bag, merchant)
            found += weights[found] > 0
        return found

    cdef Step sample(self, const State* state, Rng* rng) noexcept nogil:
        return random_draw(<const Table*>state, rng)

    cdef void play(self, State* state, Step step) noexcept nogil:
        play_step(&self.box, <Table*>state, step)

    cdef void result(self, const State* state, float* shares) noexcept nogil:
        cdef int ranks[MOST_SEATS]
        cdef int seat, best = 0, winners = 0
        for seat in range(self.seats):
            ranks[seat] = rank(&self.box, <const Table*>state, seat)
            best = max(best, ranks[seat])
        for seat in range(self.seats):
            winners += ranks[seat] == best
        for seat in range(self.seats):
            shares[seat] = <float>(ranks[seat] == best) / winners

    cdef void estimate(self, const State* state, float* logits) noexcept nogil:
        cdef float weights[<int>TERMS]
        cdef int seat
        weigh(&self.formula, &self.box, <const Table*>state, weights)
        for seat in range(self.seats):
            logits[seat] = prospects(&self.box, <const Table*>state, seat, weights)

    cdef int features(self, const State* state, Feature* out) noexcept nogil:
        return list_features(&self.box, self.grids, <const Table*>state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int length, Feature* out
    ) noexcept nogil:
        cdef int i
        for i in range(length):
            describe_step(
                &self.box, self.grids, <const Table*>state, steps[i], out + STEP_FEATURES * i
            )

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        # A move develops one card at most, and a whole turn takes two moves at least.
        cdef const Table* table = <const Table*>state
        cdef int seat, later_turns, most = 0
        if table.phase == ENDED:
            return True
        if table.trigger:
            later_turns = (table.trigger - 2 - table.turn + 2 * self.seats) % self.seats
            return moves > 2 * later_turns
        for seat in range(self.seats):
            most = max(most, popcount(table.seats[seat].developed))
        return moves > min(
            self.box.target - most + 2 * (self.seats - 1),
            2 * self.seats * (ROUND_LIMIT - table.round),
        )

    cdef Step greedy(self, const State* state, Rng* rng) noexcept nogil:
        cdef float weights[<int>TERMS]
        weigh(&self.formula, &self.box, <const Table*>state, weights)
        return best_step(&self.box, <const Table*>state, weights, True, rng)

    cdef int playout(self, State* state, Rng* rng) noexcept nogil:
        cdef Table* table = <Table*>state
        cdef Step steps[MAX_STEPS]
        cdef int moves = 0
        while table.phase != ENDED:
            if table.phase == DRAWING:
                play_step(&self.box, table, random_draw(table, rng))
            play_step(
                &self.box, table, steps[random_below(rng, list_steps(&self.box, table, steps))]
            )
            moves += 1
        return moves

    cdef int load(self, bytes packed, State* state) except -1:
        Rules.load(self, packed, state)
        if not (self.turn_is_sound(<Table*>state) and self.pieces_are_sound(<Table*>state)):
            raise ValueError("the state is outside the limits of the game")
        return 0

    cdef bint turn_is_sound(self, const Table* table) noexcept:
        """These two keep every index in range. The notation checks the rest of the rules."""
        return (
            table.phase <= ENDED and table.turn < self.seats and table.trigger <= self.seats
            and table.round <= ROUND_LIMIT + 1 and table.drawn < MERCHANT_TYPES
            and table.gate < COLOURS and table.king < COLOURS and table.copied < CRAFTSMAN
            and table.side <= SIDES and table.bonuses <= COLOURS
            and (table.phase != BONUS or (table.bonuses and has_bonus_option(&self.box, table)))
        )

    cdef bint pieces_are_sound(self, const Table* table) noexcept:
        cdef const Seat* own
        cdef Cards in_play = market(table), known = 0
        cdef Counts merchants = 0
        cdef int i, ways = 0, held = popcount(in_play)
        for i in range(<int>KINDS):
            known |= self.box.of_kind[i]
        for i in range(FOUNTAIN + 1):
            if table.places[i] & ~0x3F3F3F3F3F3FULL:
                return False
            merchants |= table.places[i]
        for i in range(self.seats):
            own = &table.seats[i]
            if (
                own.bag & ~0x070707070707ULL or own.goods & ~0x0F07070707ULL
                or own.goods != capped(own.goods) or own.developed & ~own.cards
                or total(own.bag) != BAG_SIZE - (i == table.turn and DRAWING < table.phase < ENDED)
                or table.influence[i] > self.box.top or table.courtyard[i] >= MERCHANT_TYPES
                or room(&self.box, table, i) < 0
            ):
                return False
            in_play |= own.cards
            held += popcount(own.cards)
        for i in range(MOST_CARDS):
            ways += self.box.cards[i].ways if (in_play >> i) & 1 else 0
        return (
            merchants != 0 and not in_play & ~known and held == popcount(in_play)
            and held <= SIDES * 6 + MOST_SEATS and ways < MAX_STEPS
        )

    def box_bytes(self):
        """A copy of the Box, for another compiled module that reads this game's tables."""
        return (<const char*>&self.box)[:sizeof(Box)]

    def opening_by(self, choose):
        cdef State state
        self.set_up(<Table*>&state, Dealer(NULL, <void*>choose))
        return self.dump(&state)

    def pack(self, fields):
        """The state that unpack() describes in this way."""
        cdef State state
        cdef Table* table = <Table*>&state
        cdef Seat* own
        cdef int i
        memset(&state, 0, sizeof(State))
        (
            places, sides, seats, table.phase, table.turn, table.round, table.trigger, table.drawn,
            table.gate, table.copied, table.bonuses, table.side, table.king,
        ) = fields
        table.places, table.sides = places, sides
        for i in range(self.seats):
            own = &table.seats[i]
            own.bag, own.goods, own.cards, own.developed, table.influence[i], table.courtyard[i] = (
                seats[i]
            )
        packed = self.dump(&state)
        self.load(packed, &state)
        return packed

    def unpack(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        cdef Seat* own
        cdef int i
        self.load(packed, &state)
        seats = []
        for i in range(self.seats):
            own = &table.seats[i]
            pieces = own.bag, own.goods, own.cards, own.developed
            seats.append((*pieces, table.influence[i], table.courtyard[i]))
        return (
            table.places, table.sides, seats, table.phase, table.turn, table.round, table.trigger,
            table.drawn, table.gate, table.copied, table.bonuses, table.side, table.king,
        )

    def scores(self, bytes packed):
        cdef State state
        self.load(packed, &state)
        return [score(&self.box, <Table*>&state, seat) for seat in range(self.seats)]

    def card_points(self, bytes packed, int seat, int card):
        """What the card's basic side scores for the seat, or would if the seat owned it."""
        cdef State state
        self.load(packed, &state)
        if not (0 <= seat < self.seats and 0 <= card < MOST_CARDS):
            raise ValueError("no such seat or card")
        return card_points(&self.box, <Table*>&state, seat, card)
