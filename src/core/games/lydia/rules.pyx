"""Lions of Lydia on the rules contract."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from solver._core.bits cimport Counts, Rng, bit, count, one, popcount, random_below, total
from solver._core.games.dealer cimport Dealer, pick
from solver._core.games.lydia.features cimport Blocks, lay_out, list_features
from solver._core.games.lydia.formula cimport (
    TERMS, Formula, best_step, prospects, set_weights, weigh
)
from solver._core.games.lydia.income cimport list_yields
from solver._core.games.lydia.moves cimport (
    DRAW, has_bonus_option, list_steps, play_step, random_draw, step_of
)
from solver._core.games.lydia.state cimport (
    BAG_SIZE, BONUS, COIN, COLOURS, COURTYARDS, CRAFTSMAN, CROESUS, DEVELOPED, DRAWING, ENDED,
    FOUNTAIN, GUILD, KINDS, MERCHANT_TYPES, MOST_CARDS, MOST_PAYMENTS, MOST_SEATS, MOST_TRACK,
    SIDES, SILVER, START, Box, Card, Cards, Seat, Stage, Table, capped, card_points, dealt_to_side,
    market, rank, room, score
)
from solver._core.games.lydia.step_features cimport StepBlocks, describe_steps, lay_out_steps
from solver._core.rules cimport CHANCE, MAX_STEPS, OVER, ROUND_LIMIT, Feature, Rules, State, Step

# Piles to deal from, after those of each Kind of card.
cdef enum:
    GATES = 4
    KING = 5

GATE_PILE, KING_PILE = GATES, KING
CARD_LIMIT = MOST_CARDS
PAYMENT_LIMIT = MOST_PAYMENTS
TRACK_LIMIT = MOST_TRACK
STEP_LIMIT = MAX_STEPS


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
    cdef Blocks blocks
    cdef StepBlocks of_steps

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
        self.feature_blocks = lay_out(&self.blocks, designs, looks, self.box.general)
        self.step_blocks = lay_out_steps(&self.of_steps, designs, looks)
        list_yields(&self.box)
        set_weights(&self.formula)
        self.seats = seats
        self.size = sizeof(Table) - (MOST_SEATS - seats) * sizeof(Seat)

    cdef int add_card(self, int index, object face) except -1:
        cdef Card* card = &self.box.cards[index]
        cdef int kind, design, merchant, gate, good
        kind, card.colour, design, payments, triggers, card.payout, card.points, scoring = face
        card.measure, card.counted, card.value, card.every = scoring
        if not (
            0 <= kind < KINDS and 0 <= card.colour < COLOURS and 0 <= design < MOST_CARDS
            and 0 < len(payments) <= MOST_PAYMENTS and 0 <= card.measure <= DEVELOPED
            and card.every > 0 and card.value >= 0 and card.points >= 0
        ):
            raise ValueError(f"card {index} is outside the limits")
        card.design, card.cost, card.ways = design, payments[0], len(payments)
        for good in range(COIN + 1):
            self.box.costs[good][index] = count(card.cost, good)
        for way, payment in enumerate(payments):
            self.box.payments[index][way] = payment
        for merchant, gate in triggers:
            if not (0 <= merchant < CRAFTSMAN and 0 <= gate < COLOURS):
                raise ValueError(f"card {index} has an impossible trigger")
            self.box.triggered[merchant][gate] |= bit(index)
        self.box.of_kind[kind] |= bit(index)
        self.box.of_measure[card.measure] |= bit(index)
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
        return list_features(&self.box, &self.blocks, <const Table*>state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int length, Feature* out
    ) noexcept nogil:
        describe_steps(&self.box, &self.of_steps, <const Table*>state, steps, length, out)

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
