"""Lions of Lydia on the rules contract, and what Python may ask of its states and steps.

Python gives and gets merchants and goods as a count for each type, in the order of state.pxd.
rules.pyi describes the other plain data.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from solver._core.bits cimport (
    Counts, Rng, bit, count, lowest_bit, one, popcount, random_below, total
)
from solver._core.games.dealer cimport Dealer, pick
from solver._core.games.lydia.features cimport Blocks, lay_out, list_features
from solver._core.games.lydia.formula cimport (
    TERMS, Formula, best_step, blend_weights, seat_logit, set_weights
)
from solver._core.games.lydia.income cimport tabulate_payouts
from solver._core.games.lydia.moves cimport (
    ACCEPT, BUY, CONVERT, DECLINE, DEVELOP, DEVELOP_FREE, DRAW, KEEP, MOVE_KING, PLACE, SWAP, TAKE,
    VERBS, detail_of, extra_coins, has_bonus_option, list_steps, play_step, random_draw, step_of,
    subject_of, verb_of
)
from solver._core.games.lydia.state cimport (
    BAG_SIZE, BONUS, COIN, COIN_CAP, COLOURS, COURTYARDS, CRAFTSMAN, CROESUS, DEVELOPED, DRAWING,
    ENDED, FOUNTAIN, GOLD, GUILD, HELD, INFLUENCE, IN_BAG, KINDS, LYDIAN, MERCHANT_TYPES,
    MOST_CARDS, MOST_PAYMENTS, MOST_SEATS, MOST_TRACK, NOTHING, OWNED, PURPLE, RESOURCE_CAP, SIDES,
    SILVER, START, Board, Box, Card, Cards, Seat, Stage, capped, card_points, card_room,
    coins_needed, craftsman_at_gate, dealt_to_side, holds_merchant, market, rank, resolves_gate,
    score
)
from solver._core.games.lydia.step_features cimport StepBlocks, describe_steps, lay_out_steps
from solver._core.rules cimport CHANCE, MAX_STEPS, OVER, ROUND_LIMIT, Feature, Rules, State, Step

from itertools import permutations, product

cdef enum:
    ONE_OF_EACH = 0x01010101  # a merchant of each colour
    # What an opening is dealt from, numbered after the deck of each Kind.
    GATE_PILE = 4
    KING_PILE = 5

BAG_LIMIT, RESOURCE_LIMIT, COIN_LIMIT, MARKET_SIDES = BAG_SIZE, RESOURCE_CAP, COIN_CAP, SIDES
CARD_LIMIT, PAYMENT_LIMIT, TRACK_LIMIT = MOST_CARDS, MOST_PAYMENTS, MOST_TRACK
STEP_LIMIT = MAX_STEPS
DRAW_STEPS = range(step_of(KEEP, 0, 0))

# What Python calls each Verb.
cdef tuple ACTIONS = (
    "draw", "keep", "swap", "place", "accept", "decline", "king", "influence", "develop", "convert",
    "buy", "develop", "stop", "take",
)
# The merchants that an opening may put at the gates: one of each colour, none at its own gate.
cdef list GATE_ORDERS = [
    order for order in permutations(range(COLOURS))
    if all([merchant != gate for gate, merchant in enumerate(order)])
]
# For each `counts` of a component file: its Measure, and the kinds of card that it counts.
cdef dict COUNTS = {
    "": (NOTHING, ()),
    "cards": (OWNED, (START, SILVER, GOLD)),
    "silver": (OWNED, (START, SILVER)),
    "gold": (OWNED, (GOLD,)),
    "purple": (OWNED, (PURPLE,)),
    "bag": (IN_BAG, ()),
    "goods": (HELD, ()),
    "influence": (INFLUENCE, ()),
    "developed": (DEVELOPED, ()),
}


def cards_on_side(int kind, int seats):
    return 0 if kind == START else dealt_to_side(kind, seats)


def cards_dealt(int kind, int seats):
    return seats if kind == START else SIDES * dealt_to_side(kind, seats)


def shortfall(cost, goods):
    """The goods still needed for the cost, once coins have stood in for resources."""
    cdef Counts held = packed_counts(goods)
    return max(coins_needed(packed_counts(cost), held) - count(held, COIN), 0)


def payments(cost):
    """Every split of the cost between resources and coins, fewest coins first."""
    *resources, coins = cost
    replacements = sorted(product(*[range(amount + 1) for amount in resources]), key=sum)
    return [
        (*[amount - less for amount, less in zip(resources, replaced)], coins + sum(replaced))
        for replaced in replacements
    ]


def card_gained(Step step):
    """(card, whether it is developed) for a step that buys or develops; otherwise None."""
    cdef int verb = verb_of(step)
    if verb == BUY or verb == DEVELOP or verb == DEVELOP_FREE:
        return subject_of(step), verb != BUY
    return None


cdef Counts packed_counts(object amounts) except? 0:
    cdef Counts counts = 0
    cdef int index, amount
    for index, amount in enumerate(amounts):
        if not (index < MERCHANT_TYPES and 0 <= amount < 128):
            raise ValueError("a count is outside the limits")
        counts += amount * one(index)
    return counts


cdef bytes unpacked_counts(Counts counts, int length):
    cdef char amounts[MERCHANT_TYPES]
    cdef int index
    for index in range(length):
        amounts[index] = count(counts, index)
    return amounts[:length]


cdef Cards packed_cards(object numbers) except? 0:
    cdef Cards cards = 0
    cdef int card
    for card in numbers:
        if not 0 <= card < MOST_CARDS:
            raise ValueError("no such card")
        cards |= bit(card)
    return cards


cdef list unpacked_cards(Cards cards):
    cdef list numbers = []
    while cards:
        numbers.append(lowest_bit(cards))
        cards &= cards - 1
    return numbers


cdef inline int draw_card(Dealer dealer, int pile, Cards* deck) except -1 nogil:
    cdef int card = pick(dealer, pile, deck[0], 0)
    deck[0] ^= bit(card)
    return card


cdef inline int deal_gates(Board* board, Dealer dealer) except -1 nogil:
    """Deals one of GATE_ORDERS without the GIL: it starts again if a merchant gets its own gate."""
    cdef Cards colours = 0
    cdef int gate = COLOURS, merchant = 0
    while gate:
        if gate == COLOURS:
            colours = bit(COLOURS) - 1
        gate -= 1
        merchant = draw_card(dealer, GATE_PILE, &colours)
        board.places[gate] = one(merchant)
        if merchant == gate:
            gate = COLOURS
    return 0


cdef inline Counts opening_fountain(const Box* box) noexcept nogil:
    return ONE_OF_EACH + box.options[<int>GUILD] * box.seats * one(CRAFTSMAN)


cdef class LydiaRules(Rules):
    cdef Box box
    cdef Formula formula
    cdef Blocks blocks
    cdef StepBlocks of_steps

    def __init__(
        self, cards, track, int seats, options, card_designs, stage_designs, design_counts=None
    ):
        if self.size:
            raise TypeError("rules cannot be changed")
        if not (2 <= seats <= MOST_SEATS and len(cards) <= MOST_CARDS):
            raise ValueError("too many cards, or an impossible number of seats")
        if not 2 <= len(track) <= MOST_TRACK:
            raise ValueError("the track is too short or too long")
        memset(&self.box, 0, sizeof(Box))
        self.box.seats, self.box.target, self.box.top = seats, 10 - seats, len(track) - 1
        self.box.options = [bool(option) for option in options]
        self.box.any_set = design_counts is not None
        designs, stages = design_counts or (1 + max(card_designs)[0], len(track))
        for index, (limit, coins, lydians, points) in enumerate(track):
            if not 0 <= stage_designs[index] < stages <= MOST_CARDS:
                raise ValueError(f"step {index} of the track is outside the limits")
            self.box.track[index] = Stage(limit, coins, lydians, points, stage_designs[index])
        for index in range(len(cards)):
            design, colour = card_designs[index]
            if not (0 <= design < designs <= MOST_CARDS and 0 <= colour < COLOURS):
                raise ValueError(f"card {index} is outside the limits")
            self.box.cards[index].design, self.box.cards[index].colour = design, colour
            self.add_card(index, cards)
        for kind in range(<int>KINDS):
            if popcount(self.box.of_kind[kind]) < cards_dealt(kind, seats):
                raise ValueError("too few cards to deal")
        self.feature_blocks = lay_out(&self.blocks, designs, stages, self.box.any_set)
        self.step_blocks = lay_out_steps(&self.of_steps, designs, stages)
        tabulate_payouts(&self.box)
        set_weights(&self.formula)
        self.seats = seats
        self.size = sizeof(Board) - (MOST_SEATS - seats) * sizeof(Seat)

    cdef int add_card(self, int index, object cards) except -1:
        cdef Card* card = &self.box.cards[index]
        cdef int merchant, gate, good
        given = cards[index]
        card.cost, card.payout, card.points = given.cost, given.pays, given.points
        card.value, card.every = given.value, given.every
        ways = payments(unpacked_counts(card.cost, COIN + 1))
        if not (
            0 <= given.kind < KINDS and len(ways) <= MOST_PAYMENTS
            and card.every > 0 and card.value >= 0 and card.points >= 0
        ):
            raise ValueError(f"card {index} is outside the limits")
        card.payment_count = len(ways)
        for way, payment in enumerate(ways):
            self.box.payments[index][way] = packed_counts(payment)
        for good in range(COIN + 1):
            self.box.costs[good][index] = count(card.cost, good)
        for merchant, gate in product(given.merchants, given.gates):
            if not (0 <= merchant < CRAFTSMAN and 0 <= gate < COLOURS):
                raise ValueError(f"card {index} has an impossible trigger")
            self.box.triggered[merchant][gate] |= bit(index)
        card.measure, kinds = COUNTS[given.counts]
        if card.measure == OWNED:
            card.counted = packed_cards([
                number for number, other in enumerate(cards)
                if other.kind in kinds and (not given.of or other.colour in given.of)
            ])
        else:
            card.counted = 0xFF * packed_counts([i in given.of for i in range(MERCHANT_TYPES)])
        self.box.of_kind[<int>given.kind] |= bit(index)
        self.box.of_measure[card.measure] |= bit(index)
        return 0

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        memset(state, 0, sizeof(Board))
        deal_gates(<Board*>state, Dealer(rng, NULL))
        self.set_up(<Board*>state, Dealer(rng, NULL))

    cdef int set_up(self, Board* board, Dealer dealer) except -1 nogil:
        """Deals everything but the merchants at the gates."""
        cdef const Box* box = &self.box
        cdef Cards deck = box.of_kind[<int>START]
        cdef int seat, card, kind, slot
        board.round = 1
        board.places[FOUNTAIN] = opening_fountain(box)
        for seat in range(box.seats):
            card = draw_card(dealer, START, &deck)
            board.seats[seat].bag, board.seats[seat].cards = ONE_OF_EACH, bit(card)
            if box.options[<int>COURTYARDS]:
                board.courtyard[seat] = box.cards[card].colour
        for kind in range(<int>SILVER, <int>KINDS):
            deck = box.of_kind[kind]
            for slot in range(SIDES * dealt_to_side(kind, box.seats)):
                board.sides[slot % SIDES] |= bit(draw_card(dealer, kind, &deck))
        if box.options[<int>CROESUS]:
            board.king = pick(dealer, KING_PILE, bit(COLOURS) - 1, 0)
        return 0

    cdef int actor(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        if board.phase == DRAWING:
            return CHANCE
        if board.phase == ENDED:
            return OVER
        return board.turn

    cdef int mover(self, const State* state) noexcept nogil:
        return (<const Board*>state).turn

    cdef int steps(self, const State* state, Step* out) noexcept nogil:
        return list_steps(&self.box, <const Board*>state, out)

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int merchant, length = 0
        for merchant in range(MERCHANT_TYPES):
            out[length] = step_of(DRAW, merchant, 0)
            weights[length] = count(board.seats[board.turn].bag, merchant)
            length += weights[length] > 0
        return length

    cdef Step sample(self, const State* state, Rng* rng) noexcept nogil:
        return random_draw(<const Board*>state, rng)

    cdef void play(self, State* state, Step step) noexcept nogil:
        play_step(&self.box, <Board*>state, step)

    cdef void result(self, const State* state, float* shares) noexcept nogil:
        cdef int ranks[MOST_SEATS]
        cdef int seat, best = 0, winners = 0
        for seat in range(self.seats):
            ranks[seat] = rank(&self.box, <const Board*>state, seat)
            best = max(best, ranks[seat])
        for seat in range(self.seats):
            winners += ranks[seat] == best
        for seat in range(self.seats):
            shares[seat] = <float>(ranks[seat] == best) / winners

    cdef void estimate(self, const State* state, float* logits) noexcept nogil:
        cdef float weights[<int>TERMS]
        cdef int seat
        blend_weights(&self.formula, &self.box, <const Board*>state, weights)
        for seat in range(self.seats):
            logits[seat] = seat_logit(&self.box, <const Board*>state, seat, weights)

    cdef int features(self, const State* state, Feature* out) noexcept nogil:
        return list_features(&self.box, &self.blocks, <const Board*>state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int length, Feature* out
    ) noexcept nogil:
        describe_steps(&self.box, &self.of_steps, <const Board*>state, steps, length, out)

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        # A lower bound: a move develops at most one card, and a turn takes at least two moves.
        cdef const Board* board = <const Board*>state
        cdef int seat, later_turns, most = 0
        if board.phase == ENDED:
            return True
        if board.trigger:
            later_turns = (board.trigger - 2 - board.turn + 2 * self.seats) % self.seats
            return moves > 2 * later_turns
        for seat in range(self.seats):
            most = max(most, popcount(board.seats[seat].developed))
        return moves > min(
            self.box.target - most + 2 * (self.seats - 1),
            2 * self.seats * (ROUND_LIMIT - board.round),
        )

    cdef Step greedy(self, const State* state, Rng* rng) noexcept nogil:
        cdef float weights[<int>TERMS]
        blend_weights(&self.formula, &self.box, <const Board*>state, weights)
        return best_step(&self.box, <const Board*>state, weights, True, rng)

    cdef int playout(self, State* state, Rng* rng) noexcept nogil:
        cdef Board* board = <Board*>state
        cdef Step steps[MAX_STEPS]
        cdef int moves = 0
        while board.phase != ENDED:
            if board.phase == DRAWING:
                play_step(&self.box, board, random_draw(board, rng))
            play_step(
                &self.box, board, steps[random_below(rng, list_steps(&self.box, board, steps))]
            )
            moves += 1
        return moves

    cdef int load(self, bytes packed, State* state) except -1:
        Rules.load(self, packed, state)
        if not (self.turn_is_valid(<Board*>state) and self.pieces_are_valid(<Board*>state)):
            raise ValueError("the state is outside the limits of the game")
        return 0

    cdef bint turn_is_valid(self, const Board* board) noexcept:
        """With pieces_are_valid(), keeps every index in range. The notation checks the rest."""
        return (
            board.phase <= ENDED and board.turn < self.seats and board.trigger <= self.seats
            and board.round <= ROUND_LIMIT + 1 and board.drawn < MERCHANT_TYPES
            and board.gate < COLOURS and board.king < COLOURS and board.copied < CRAFTSMAN
            and board.side <= SIDES and board.bonuses <= COLOURS
            and (board.phase != BONUS or (board.bonuses and has_bonus_option(&self.box, board)))
        )

    cdef bint pieces_are_valid(self, const Board* board) noexcept:
        cdef const Seat* player
        cdef Cards in_play = market(board), known = 0
        cdef Counts merchants = 0
        cdef bint has_drawn = DRAWING < board.phase < ENDED
        cdef int i, ways = 0, held = popcount(in_play)
        for i in range(<int>KINDS):
            known |= self.box.of_kind[i]
        for i in range(FOUNTAIN + 1):
            if board.places[i] & ~0x3F3F3F3F3F3FULL:
                return False
            merchants |= board.places[i]
        for i in range(self.seats):
            player = &board.seats[i]
            if (
                player.bag & ~0x070707070707ULL or player.goods & ~0x0F07070707ULL
                or player.goods != capped(player.goods) or player.developed & ~player.cards
                or total(player.bag) != BAG_SIZE - (i == board.turn and has_drawn)
                or board.influence[i] > self.box.top or board.courtyard[i] >= MERCHANT_TYPES
                or card_room(&self.box, board, i) < 0
            ):
                return False
            in_play |= player.cards
            held += popcount(player.cards)
        for i in range(MOST_CARDS):
            ways += self.box.cards[i].payment_count if (in_play >> i) & 1 else 0
        return (
            merchants != 0 and not in_play & ~known and held == popcount(in_play)
            and held <= SIDES * 6 + MOST_SEATS and ways < MAX_STEPS
        )

    def box_bytes(self):
        """A copy of the Box, for another compiled module that reads this game's states."""
        return (<const char*>&self.box)[:sizeof(Box)]

    @property
    def target(self):
        return self.box.target

    def opening_by(self, choose):
        cdef State state
        cdef Board* board = <Board*>&state
        memset(&state, 0, sizeof(State))
        order = GATE_ORDERS[choose(GATE_PILE, range(len(GATE_ORDERS)))]
        for gate, merchant in enumerate(order):
            board.places[gate] = one(merchant)
        self.set_up(board, Dealer(NULL, <void*>choose))
        return self.dump(&state)

    def merchants_in_play(self, owned_cards, influences):
        """How many of each type a position must have, given what all its players have gained."""
        cdef const Box* box = &self.box
        cdef Cards owned = packed_cards(owned_cards)
        # Each bag, and the four gates together, begin with one merchant of each colour.
        cdef Counts merchants = opening_fountain(box) + (box.seats + 1) * <Counts>ONE_OF_EACH
        cdef int card, influence, stage
        merchants += popcount(owned & box.of_kind[<int>GOLD]) * one(LYDIAN)
        for card in unpacked_cards(owned & box.of_kind[<int>START]):
            merchants += box.options[<int>COURTYARDS] * one(box.cards[card].colour)
        for influence in influences:
            for stage in range(min(influence, box.top) + 1):
                merchants += box.track[stage].lydians * one(LYDIAN)
        return unpacked_counts(merchants, MERCHANT_TYPES)

    def pack(
        self, *, places, sides, players, phase, turn, round, trigger, drawn, gate, copied, bonuses,
        side, king,
    ):
        cdef State state
        cdef Board* board = <Board*>&state
        cdef Seat* player
        cdef int seat
        memset(&state, 0, sizeof(State))
        board.places = [packed_counts(merchants) for merchants in places]
        board.sides = [packed_cards(cards) for cards in sides]
        for seat in range(self.seats):
            player = &board.seats[seat]
            bag, goods, cards, developed, board.influence[seat], courtyard = players[seat]
            player.bag, player.goods = packed_counts(bag), packed_counts(goods)
            player.cards, player.developed = packed_cards(cards), packed_cards(developed)
            board.courtyard[seat] = courtyard or 0
        board.phase, board.turn, board.round, board.bonuses = phase, turn, round, bonuses
        board.trigger, board.side, board.king = trigger or 0, side or 0, king or 0
        board.drawn, board.gate, board.copied = drawn or 0, gate or 0, copied or 0
        packed = self.dump(&state)
        self.load(packed, &state)
        return packed

    def unpack(self, bytes packed):
        cdef State state
        cdef const Board* board = <const Board*>&state
        cdef int i
        self.load(packed, &state)
        return {
            "places": [
                unpacked_counts(board.places[i], MERCHANT_TYPES) for i in range(FOUNTAIN + 1)
            ],
            "sides": [unpacked_cards(board.sides[i]) for i in range(SIDES)],
            "players": [self.unpack_player(board, i) for i in range(self.seats)],
            "phase": board.phase,
            "turn": board.turn,
            "round": board.round,
            "trigger": board.trigger if board.trigger else None,
            "drawn": board.drawn if holds_merchant(board) else None,
            "gate": board.gate if resolves_gate(board) else None,
            "copied": board.copied if craftsman_at_gate(board) else None,
            "bonuses": board.bonuses,
            "side": board.side if board.side else None,
            "king": board.king if self.box.options[<int>CROESUS] else None,
        }

    cdef dict unpack_player(self, const Board* board, int seat):
        cdef const Seat* player = &board.seats[seat]
        cdef list cards = [], points = []
        cdef int card
        cdef bint developed
        for card in unpacked_cards(player.cards):
            developed = player.developed >> card & 1
            cards.append((card, developed))
            points.append(card_points(&self.box, board, seat, card) << developed)
        return {
            "points": score(&self.box, board, seat),
            "goods": unpacked_counts(player.goods, COIN + 1),
            "bag": unpacked_counts(player.bag, MERCHANT_TYPES),
            "courtyard": board.courtyard[seat] if self.box.options[<int>COURTYARDS] else None,
            "influence": board.influence[seat],
            "cards": cards,
            "card_points": points,
        }

    def step_parts(self, bytes packed, Step step):
        """What a step chooses and what it does. A step that is not legal gains nothing."""
        cdef State state
        cdef const Board* board = <const Board*>&state
        cdef int verb = verb_of(step), subject = subject_of(step), detail = detail_of(step)
        cdef int i, extra = 0
        cdef Counts payment = 0
        self.load(packed, &state)
        if verb >= VERBS:
            raise ValueError(f"{step} is not a step")
        merchant = place = copies = card = side = None
        if verb == DRAW:
            merchant = subject
        elif verb == KEEP or verb == SWAP:
            merchant = board.drawn if verb == KEEP else board.courtyard[board.turn]
        elif verb == PLACE:
            merchant, place = board.drawn, subject
            copies = detail if board.drawn == CRAFTSMAN and subject != FOUNTAIN else None
        elif verb == TAKE:
            merchant, place = detail, subject
        elif verb == MOVE_KING:
            place = subject
        elif verb == ACCEPT or verb == DECLINE:
            place = board.gate
        elif verb == CONVERT:
            place, payment = board.gate, subject * one(board.gate)
        elif verb == DEVELOP_FREE:
            card = subject
        elif verb == BUY or verb == DEVELOP:
            card, payment = subject, self.box.payments[subject][detail]
            extra = extra_coins(&self.box, board, step)
            for i in range(SIDES):
                if board.sides[i] & bit(subject):
                    side = i + 1
        choice = ACTIONS[verb], merchant, place, copies, card, side
        paid = unpacked_counts(payment, COIN + 1), extra
        return choice + paid + self.gains(board, step, payment)

    cdef tuple gains(self, const Board* before, Step step, Counts payment):
        """Plays the step on a copy: (income, bonuses earned, whether it triggers the end)."""
        cdef Step steps[MAX_STEPS]
        cdef Board after = before[0]
        cdef Counts income = 0
        cdef int i, seat = before.turn
        for i in range(list_steps(&self.box, before, steps)):  # a draw gains nothing
            if steps[i] == step:
                play_step(&self.box, &after, step)
                income = after.seats[seat].goods + payment - before.seats[seat].goods
        bonuses = max(<int>after.bonuses - <int>before.bonuses, 0)
        return unpacked_counts(income, COIN + 1), bonuses, after.trigger != before.trigger

    def scores(self, bytes packed):
        cdef State state
        self.load(packed, &state)
        return [score(&self.box, <Board*>&state, seat) for seat in range(self.seats)]
