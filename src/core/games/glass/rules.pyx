"""The rules of City of Glass, as the searchers and Python use them. Every move is one step.

In the functions that Python calls, seats and slots count from 1, as on a `Board`.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memset

from solver._core.bits cimport (
    Counts, Rng, bit, count, lacking, lowest_bit, one, popcount, random_below, total
)
from solver._core.games.glass.features cimport Blocks, lay_out, list_features
from solver._core.games.glass.formula cimport estimate_seats, turns_after_taking
from solver._core.games.glass.moves cimport (
    BEFRIEND, BID, BRIBE, COMPLETE, DRAW, MOVE, PAY, REROLL, ROLL, TAKE, cannot_bid, end_turn,
    list_payments, list_steps, pick_up_dice, play_step, run_out, sample_outcome, step_of
)
from solver._core.games.glass.state cimport (
    BIDDING, BRIBE_PER_FAME, CHOOSING, CONTRACT_ROW, CONTRACT_SLOTS, DICE, ENDED, FIRST_NOBLE,
    MAX_CARDS, MAX_DIE_FACES, MAX_HELD, MAX_KINDS, NOBLE_ROW, PAYING, ROLLING, SOLO_TURNS, WORKERS,
    Box, Deck, Pile, Seat, Table, actor_of, add_copy, copies_in, dice_counts, max_costs, pile_size,
    remove_copy, total_held
)
from solver._core.games.glass.step_features cimport StepBlocks, describe_steps, lay_out_steps
from solver._core.rules cimport (
    CHANCE, MAX_SEATS, MAX_STEPS, OVER, ROUND_LIMIT, Feature, Rules, State, Step
)

from bisect import bisect

# These C constants are exported to Python under the same names.
globals().update(
    DICE=DICE, WORKERS=WORKERS, SOLO_TURNS=SOLO_TURNS, BRIBE_PER_FAME=BRIBE_PER_FAME,
    MAX_CARDS=MAX_CARDS, MAX_DIE_FACES=MAX_DIE_FACES, MAX_HELD=MAX_HELD, MAX_KINDS=MAX_KINDS,
)
# These limits on one card keep every sum that the core forms within a byte of Counts.
MAX_COST, MAX_GAIN, MAX_NEED, MAX_FAME = 30, 6, 18, 9
SOLO_FAME = {"easy": 3, "normal": 4, "hard": 5}
EMPTY, WAITING = -1, -2
ROLL_STEPS = range(step_of(ROLL, 0), step_of(DRAW, 0))
# `draw -`: a real deck has run out. after() accepts this step, but chances() never lists it.
RUN_OUT = step_of(DRAW, 0xFFF)

# The names of each Verb and each Phase, in order.
cdef tuple ACTIONS = (
    "bid", "move", "stay", "take", "reroll", "complete", "befriend", "bribe", "pay", "pass", "roll",
    "draw",
)
cdef tuple PHASES = ("bidding", "rolling", "choosing", "acting", "paying", "ended")
# The boundaries of the buckets of a material's probability on a die; see Box.feature_index.
cdef tuple ODDS_BUCKETS = (0.11, 0.15, 0.19, 0.27, 0.4)


def row_lengths(int seats):
    return {"nobles": seats + 1, "contracts": 3 * (seats + 1)}


def fame_to_win(int seats, str difficulty):
    return seats + 1 if seats > 1 else SOLO_FAME[difficulty]


def action_of(Step step):
    return ACTIONS[step >> 12] if step >> 12 <= DRAW else None


def make_step(str action, int target=0, int from_slot=1):
    cdef int verb = ACTIONS.index(action)
    if verb in (BID, MOVE, COMPLETE):
        return step_of(verb, (from_slot - 1) << 5 | (target - 1))
    return step_of(verb, FIRST_NOBLE + target - 1 if verb in (BEFRIEND, BRIBE) else target)


def roll_step(dice):
    require(len(dice) <= MAX_KINDS and all([0 <= n <= DICE for n in dice]), "wrong dice")
    return step_of(ROLL, sum([n << 2 * material for material, n in enumerate(dice)]))


cdef int require(bint holds, str what) except -1:
    if not holds:
        raise ValueError(f"City of Glass cannot hold this: {what}")
    return 0


cdef Counts pack_counts(counts, int length, int least, int most) except? 0:
    require(len(counts) == length and least <= sum(counts) <= most, "a wrong count")
    require(all(0 <= n <= MAX_HELD for n in counts), "a wrong count")
    return int.from_bytes(bytes(counts), "little")


cdef tuple unpack_counts(Counts counts, int length):
    return tuple([count(counts, i) for i in range(length)])


cdef int add_design(Deck* deck, int copies, int sides) except -1:
    cdef int card, cards = pile_size(&deck.whole), design = deck.designs
    require(0 < copies <= MAX_CARDS - cards and 1 <= sides <= 2, "too many cards")
    for card in range(cards, cards + copies):
        deck.design[card] = design
        if card < 64:
            deck.copies[design].low |= bit(card)
        else:
            deck.copies[design].high |= bit(card - 64)
        add_copy(&deck.whole, &deck.copies[design])
    deck.sides[design] = sides
    deck.designs += 1
    return design


cdef int pack_pile(Pile* pile, const Deck* deck, designs) except -1:
    for design in designs:
        require(0 <= design < deck.designs, "an unknown card")
        add_copy(pile, &deck.copies[<int>design])
    return 0


cdef list unpack_pile(const Pile* pile, const Deck* deck):
    return [
        design
        for design in range(deck.designs)
        for _ in range(copies_in(pile, &deck.copies[design]))
    ]


cdef int pack_row(Table* table, int first, int length, cards, int choices) except -1:
    require(len(cards) == length, "a row of the wrong length")
    for slot, card in enumerate(cards, first):
        require(WAITING <= card < choices, "an unknown card")
        if card == WAITING:
            table.waiting |= bit(slot)
        elif card != EMPTY:
            table.shown |= bit(slot)
            table.slots[<int>slot] = card
    return 0


cdef list unpack_row(const Table* table, int first, int length):
    cdef int slot
    return [
        table.slots[slot] if table.shown >> slot & 1
        else WAITING if table.waiting >> slot & 1 else EMPTY
        for slot in range(first, first + length)
    ]


cdef bint is_drawing(const Table* table) noexcept:
    return table.waiting != 0 and actor_of(table) == CHANCE


cdef void find_departed(
    const Box* box, const Table* table, Pile* completed, Pile* befriended
) noexcept:
    """The cards that have left the game: those that are neither on show nor in a pile."""
    cdef uint32_t slots = table.shown
    cdef int design, slot
    completed[0], befriended[0] = box.contracts.whole, box.nobles.whole
    for design in range(box.contracts.designs):
        for _ in range(copies_in(&table.contracts, &box.contracts.copies[design])):
            remove_copy(completed, &box.contracts.copies[design])
    for design in range(box.nobles.designs):
        for _ in range(copies_in(&table.nobles, &box.nobles.copies[design])):
            remove_copy(befriended, &box.nobles.copies[design])
        for _ in range(copies_in(&table.bribed, &box.nobles.copies[design])):
            remove_copy(befriended, &box.nobles.copies[design])
    while slots:
        slot = lowest_bit(slots)
        if slot < FIRST_NOBLE:
            remove_copy(completed, &box.contracts.copies[table.slots[slot] >> 1])
        else:
            remove_copy(befriended, &box.nobles.copies[table.slots[slot]])
        slots &= slots - 1


cdef bint has_exact_decks(const Box* box, const Table* table) noexcept:
    """Whether the cards that have left account for all the seats' experience and Fame."""
    cdef Pile completed, befriended
    cdef int design, seat, gain, experience = 0, fame = 0
    find_departed(box, table, &completed, &befriended)
    for design in range(box.contracts.designs):
        gain = max(total(box.gain[2 * design]), total(box.gain[2 * design + 1]))
        experience += gain * copies_in(&completed, &box.contracts.copies[design])
    for design in range(box.nobles.designs):
        fame += box.fame[design] * copies_in(&befriended, &box.nobles.copies[design])
    for seat in range(box.seats):
        experience -= total_held(table.seats[seat].experience)
        fame -= table.seats[seat].fame
    return experience >= 0 and fame >= 0


cdef bint may_run_out(const Box* box, const Table* table) noexcept:
    """Whether a real deck could be empty now, although the state still has cards in it."""
    if not is_drawing(table):
        return False
    if not table.waiting & CONTRACT_ROW and pile_size(&table.bribed):
        return False  # bribed nobles would refill the deck
    # Spent experience leaves no trace of the contracts that gave it.
    return box.spend or not has_exact_decks(box, table)


cdef int list_draws(
    const Pile* pile, const Deck* deck, int faces, Step* out, uint32_t* weights
) noexcept nogil:
    """`faces` is the most faces that a card of this deck has."""
    cdef int n = 0, design, side, copies
    for design in range(deck.designs):
        copies = copies_in(pile, &deck.copies[design])
        for side in range(deck.sides[design] if copies else 0):
            out[n] = step_of(DRAW, faces * design + side)
            weights[n] = copies * faces // deck.sides[design]
            n += 1
    return n


@cython.final
cdef class GlassRules(Rules):
    cdef Box box
    cdef Blocks blocks
    cdef StepBlocks step_layout
    # Every roll of one, two and three dice, and the number of ways to make it.
    cdef int roll_count[DICE]
    cdef Step rolls[DICE][56]
    cdef uint32_t ways[DICE][56]

    def __init__(
        self, materials, kinds, die, contracts, nobles, seats, target, spend, any_set=False
    ):
        require(self.size == 0, "a second set of components")
        require(1 <= seats <= MAX_SEATS and 1 <= target <= 7, "the seats or the target")
        require(1 <= materials <= MAX_KINDS and 1 <= kinds <= MAX_KINDS, "too many kinds")
        require(len(contracts) > 0 and len(nobles) > 0, "an empty deck")
        memset(&self.box, 0, sizeof(Box))
        self.box.seats, self.box.target, self.box.spend = seats, target, spend
        self.box.materials, self.box.kinds, self.box.any_set = materials, kinds, any_set
        self.add_die(die)
        self.add_contracts(contracts)
        self.add_nobles(nobles)
        if any_set:
            materials = kinds = MAX_KINDS
        self.feature_blocks = lay_out(&self.blocks, materials, kinds, any_set)
        self.step_blocks = lay_out_steps(&self.step_layout, materials, kinds)
        require(pile_size(&self.box.contracts.whole) >= 3 * (seats + 1), "few contracts")
        require(pile_size(&self.box.nobles.whole) >= seats + 1, "too few nobles")
        self.seats = seats
        self.size = sizeof(Table) - (MAX_SEATS - seats) * sizeof(Seat)

    cdef int add_die(self, die) except -1:
        cdef int dice, i
        require(1 <= len(die) <= MAX_DIE_FACES, "too many die faces")
        for i, material in enumerate(die):
            require(0 <= material < self.box.materials, "an unknown material")
            self.box.die[i] = material
        self.box.die_faces = len(die)
        for i in range(self.box.materials):
            odds = max(die.count(i) / len(die), 0.01)
            self.box.feature_index[i] = bisect(ODDS_BUCKETS, odds) if self.box.any_set else i
            self.box.roll_time[i] = round(4 / (DICE * odds))
        ways = {0: 1}
        for dice in range(DICE):
            fewer, ways = ways, {}
            for roll, weight in fewer.items():
                for material in die:
                    longer = roll + (1 << 2 * material)
                    ways[longer] = ways.get(longer, 0) + weight
            self.roll_count[dice] = len(ways)
            for i, roll in enumerate(ways):
                self.rolls[dice][i] = step_of(ROLL, roll)
                self.ways[dice][i] = ways[roll]
        return 0

    cdef int add_contracts(self, contracts) except -1:
        cdef Box* box = &self.box
        cdef int face, all_cost = 0, all_gain = 0
        for copies, faces in contracts:
            face = 2 * add_design(&box.contracts, copies, len(faces))
            for cost, gain in faces:
                box.cost[face] = pack_counts(cost, box.materials, 1, MAX_COST)
                box.gain[face] = pack_counts(gain, box.kinds, 1, MAX_GAIN)
                box.max_gain = max(box.max_gain, total(box.gain[face]))
                all_cost += copies * sum(cost)
                all_gain += copies * sum(gain)
                face += 1
        box.mean_cost = (all_cost + all_gain // 2) // all_gain
        return 0

    cdef int add_nobles(self, nobles) except -1:
        cdef Box* box = &self.box
        cdef int noble, all_need = 0, all_fame = 0
        box.min_need = MAX_NEED
        for copies, fame, need in nobles:
            require(1 <= fame <= MAX_FAME, "a noble's Fame")
            noble = add_design(&box.nobles, copies, 1)
            box.fame[noble] = fame
            box.need[noble] = pack_counts(need, box.kinds, 1, MAX_NEED)
            box.max_fame = max(box.max_fame, <int>fame)
            box.min_need = min(box.min_need, total(box.need[noble]))
            all_need += copies * sum(need)
            all_fame += copies * fame
        box.mean_need = (all_need + all_fame // 2) // all_fame
        return 0

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef Table* table = <Table*>state
        self.set_up(state)
        while self.size and table.waiting:
            play_step(&self.box, table, sample_outcome(&self.box, table, rng))

    cdef void set_up(self, State* state) noexcept nogil:
        cdef Table* table = <Table*>state
        cdef int nobles = self.seats + 1
        memset(state, 0, sizeof(State))
        table.contracts, table.nobles = self.box.contracts.whole, self.box.nobles.whole
        table.waiting = (bit(3 * nobles) - 1) | (bit(nobles) - 1) << FIRST_NOBLE

    cdef int actor(self, const State* state) noexcept nogil:
        return actor_of(<const Table*>state)

    cdef int mover(self, const State* state) noexcept nogil:
        return (<const Table*>state).turn

    cdef int steps(self, const State* state, Step* out) noexcept nogil:
        return list_steps(&self.box, <const Table*>state, out)

    cdef int candidates(self, const State* state, Step* out) noexcept nogil:
        """A bribe is paid first with materials that none of the mover's bids needs."""
        cdef const Table* table = <const Table*>state
        cdef const Seat* seat = &table.seats[table.turn]
        cdef Counts spare
        if table.phase == PAYING:
            spare = lacking(seat.materials, max_costs(&self.box, table, seat.bids))
            if spare:
                return list_payments(spare, out)
        return list_steps(&self.box, table, out)

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int i, dice = table.in_hand - 1
        if table.waiting & CONTRACT_ROW:
            return list_draws(&table.contracts, &self.box.contracts, 2, out, weights)
        if table.waiting:
            return list_draws(&table.nobles, &self.box.nobles, 1, out, weights)
        for i in range(self.roll_count[dice]):
            out[i], weights[i] = self.rolls[dice][i], self.ways[dice][i]
        return self.roll_count[dice]

    cdef Step sample(self, const State* state, Rng* rng) noexcept nogil:
        return sample_outcome(&self.box, <const Table*>state, rng)

    cdef void play(self, State* state, Step step) noexcept nogil:
        play_step(&self.box, <Table*>state, step)

    cdef void result(self, const State* state, float* shares) noexcept nogil:
        """The most Fame wins, then the most experience. A solo player must reach the target."""
        cdef const Seat* seats = &(<const Table*>state).seats[0]
        cdef int ranks[MAX_SEATS]
        cdef int seat, leaders = 0, best = self.box.target << 10 if self.seats == 1 else 0
        for seat in range(self.seats):
            ranks[seat] = seats[seat].fame << 10 | total_held(seats[seat].experience)
            best = max(best, ranks[seat])
        for seat in range(self.seats):
            leaders += ranks[seat] == best
        for seat in range(self.seats):
            shares[seat] = 1.0 / leaders if ranks[seat] == best else 0

    cdef void estimate(self, const State* state, float* logits) noexcept nogil:
        estimate_seats(&self.box, <const Table*>state, logits)

    cdef int features(self, const State* state, Feature* out) noexcept nogil:
        return list_features(&self.box, &self.blocks, <const Table*>state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int n, Feature* out
    ) noexcept nogil:
        describe_steps(&self.box, &self.step_layout, <const Table*>state, steps, n, out)

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        """Finds the fewest main actions in which each seat could win, and the moves they take."""
        cdef const Table* table = <const Table*>state
        cdef const Box* box = &self.box
        cdef const Seat* seat
        cdef int offset, actions, missing
        # A turn has three decisions, or two if a worker may find no contract to bid on.
        cdef int cards = pile_size(&table.contracts)
        cards += popcount(table.shown & CONTRACT_ROW)
        cdef int each = 3 if cards - moves >= WORKERS else 2
        cdef int first = 1 + (table.phase <= CHOOSING) + (table.phase == BIDDING)
        if table.phase == ENDED:
            return True
        first -= table.phase == ROLLING and table.in_hand == 1
        if self.seats == 1 and first + each * (SOLO_TURNS - 1 - table.round) <= moves:
            return True
        for offset in range(self.seats):
            seat = &table.seats[(table.turn + offset) % self.seats]
            missing = max(box.min_need - total_held(seat.experience), 0)
            actions = (box.target - seat.fame + box.max_fame - 1) // box.max_fame
            actions += (missing + box.max_gain - 1) // box.max_gain
            if first + each * (offset + (actions - 1) * self.seats) <= moves:
                return True
        return False

    cdef Step greedy(self, const State* state, Rng* rng) noexcept nogil:
        """Looks one step ahead, but compares the dice on show with the mean of every reroll."""
        cdef const Table* table = <const Table*>state
        cdef int i, fewer = table.in_hand - 2
        cdef float shown, gain = 0
        if table.phase != CHOOSING:
            return Rules.greedy(self, state, rng)
        shown = turns_after_taking(&self.box, table, table.dice)
        for i in range(self.roll_count[fewer]):
            gain += self.ways[fewer][i] * (
                shown - turns_after_taking(&self.box, table, self.rolls[fewer][i] & 0xFFF)
            )
        return step_of(REROLL if gain > 0 else TAKE, 0)

    cdef int playout(self, State* state, Rng* rng) noexcept nogil:
        cdef Table* table = <Table*>state
        cdef Step steps[MAX_STEPS]
        cdef Step step
        cdef int moves = 0, turns = 0, last, actor = actor_of(table)
        while actor != OVER and turns < ROUND_LIMIT * self.seats:
            if actor == CHANCE:
                step = sample_outcome(&self.box, table, rng)
            else:
                step = steps[random_below(rng, list_steps(&self.box, table, steps))]
                moves += 1
            last = table.turn
            play_step(&self.box, table, step)
            turns += table.turn != last
            actor = actor_of(table)
        return moves

    cdef int follow(self, State* state, object steps) except -1:
        if steps == (RUN_OUT,) and may_run_out(&self.box, <Table*>state):
            run_out(<Table*>state)
            return 0
        return Rules.follow(self, state, steps)

    def box_bytes(self):
        """A copy of the Box, for the encoder."""
        return (<const char*>&self.box)[:sizeof(Box)]

    def undealt(self):
        cdef State state
        self.set_up(&state)
        return self.dump(&state)

    def pack(
        self, *, nobles, contracts, noble_deck, bribed, contract_deck, seats, mover, round,
        phase="bidding", dice_in_hand=0, dice=(), owes=0,
    ):
        cdef State state
        cdef Table* table = <Table*>&state
        cdef const Box* box = &self.box
        require(self.size != 0, "no components")
        memset(&state, 0, sizeof(State))
        pack_row(table, FIRST_NOBLE, self.seats + 1, nobles, box.nobles.designs)
        pack_row(table, 0, 3 * (self.seats + 1), contracts, 2 * box.contracts.designs)
        require(all(face < 0 or box.gain[face] for face in contracts), "an unknown face")
        pack_pile(&table.nobles, &box.nobles, noble_deck)
        pack_pile(&table.bribed, &box.nobles, bribed)
        pack_pile(&table.contracts, &box.contracts, contract_deck)
        require(nobles.count(WAITING) <= pile_size(&table.nobles), "too many draws")
        require(contracts.count(WAITING) <= pile_size(&table.contracts), "too many draws")
        require(len(seats) == self.seats and 1 <= mover <= self.seats, "a wrong seat")
        require(1 <= round <= (SOLO_TURNS + 1 if self.seats == 1 else 1), "a wrong round")
        table.turn, table.round = mover - 1, round - 1
        for i, seat in enumerate(seats):
            self.pack_seat(table, &table.seats[<int>i], seat)
        if table.round == SOLO_TURNS or any(seat[2] >= box.target for seat in seats):
            table.phase = ENDED
        else:
            self.pack_progress(table, PHASES.index(phase), dice_in_hand, dice, owes)
        return self.dump(&state)

    cdef int pack_seat(self, const Table* table, Seat* seat, holdings) except -1:
        materials, experience, fame, bids = holdings
        seat.materials = pack_counts(materials, self.box.materials, 0, 1024)
        seat.experience = pack_counts(experience, self.box.kinds, 0, 1024)
        require(0 <= fame < self.box.target + MAX_FAME and len(bids) <= WORKERS, "a seat")
        seat.fame = fame
        for slot in bids:
            require(1 <= slot <= CONTRACT_SLOTS and table.shown & bit(slot - 1), "a wrong bid")
            seat.bids |= bit(slot - 1)
        return 0

    cdef int pack_progress(self, Table* table, phase, in_hand, dice, owed) except -1:
        require(BIDDING <= phase < ENDED, "a wrong phase")
        table.phase = phase
        if phase == BIDDING and cannot_bid(table):
            pick_up_dice(table)
        elif phase == ROLLING:
            require(1 <= in_hand <= DICE, "wrong dice")
            table.in_hand = in_hand
        elif phase == CHOOSING:
            table.in_hand = total(pack_counts(dice, self.box.materials, 2, DICE))
            table.dice = roll_step(dice) & 0xFFF
        elif phase == PAYING:
            held = total_held(table.seats[table.turn].materials)
            require(1 <= owed <= min(held, BRIBE_PER_FAME * MAX_FAME), "an unpayable bribe")
            table.owed = owed
        return 0

    # Reading a state. The stub, rules.pyi, describes what each method returns.

    cdef Table* read(self, bytes packed, State* state) except NULL:
        self.load(packed, state)
        return <Table*>state

    def rows(self, bytes packed):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        cdef int nobles = self.seats + 1
        return unpack_row(table, FIRST_NOBLE, nobles), unpack_row(table, 0, 3 * nobles)

    def holdings(self, bytes packed):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        cdef int i, slot
        return [
            (
                unpack_counts(table.seats[i].materials, self.box.materials),
                unpack_counts(table.seats[i].experience, self.box.kinds),
                table.seats[i].fame,
                tuple([slot + 1 for slot in range(32) if table.seats[i].bids >> slot & 1]),
            )
            for i in range(self.seats)
        ]

    def progress(self, bytes packed):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        dice = unpack_counts(dice_counts(table.dice), self.box.materials)
        return PHASES[table.phase], table.turn + 1, table.round + 1, table.in_hand, dice, table.owed

    def is_drawing(self, bytes packed):
        cdef State state
        return is_drawing(self.read(packed, &state))

    def pile_sizes(self, bytes packed):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        return pile_size(&table.nobles), pile_size(&table.bribed), pile_size(&table.contracts)

    def discards(self, bytes packed):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        cdef Pile completed, befriended
        find_departed(&self.box, table, &completed, &befriended)
        return (
            unpack_pile(&completed, &self.box.contracts),
            unpack_pile(&befriended, &self.box.nobles),
            unpack_pile(&table.bribed, &self.box.nobles),
        )

    def has_exact_decks(self, bytes packed):
        cdef State state
        return has_exact_decks(&self.box, self.read(packed, &state))

    def may_run_out(self, bytes packed):
        cdef State state
        return may_run_out(&self.box, self.read(packed, &state))

    def drawable_faces(self, bytes packed):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        cdef const Deck* deck = &self.box.contracts
        cdef int design, side
        if not table.waiting & CONTRACT_ROW:
            return unpack_pile(&table.nobles, &self.box.nobles)
        return [
            2 * design + side % deck.sides[design]
            for design in unpack_pile(&table.contracts, deck)
            for side in range(2)
        ]

    def decode(self, bytes packed, Step step):
        cdef State state
        cdef const Table* table = self.read(packed, &state)
        cdef int verb = step >> 12, detail = step & 0xFFF, slot = detail & 31
        cdef int face = table.slots[slot]
        cdef Counts payment = 0
        require(verb <= DRAW and (verb != PAY or detail < self.box.materials), "an unknown step")
        if verb == DRAW:
            require(table.waiting != 0, "a draw with no slot to fill")
            slot, face = lowest_bit(table.waiting), EMPTY if step == RUN_OUT else detail
        elif verb == COMPLETE:
            payment = self.box.cost[face]
        elif verb == PAY:
            payment = one(detail)
        if verb not in (BID, MOVE, COMPLETE, BEFRIEND, BRIBE, DRAW):
            row, number, face = None, None, EMPTY
        elif bit(slot) & NOBLE_ROW:
            row, number = "nobles", slot - FIRST_NOBLE + 1
        else:
            row, number = "contracts", slot + 1
        from_slot = (detail >> 5) + 1 if verb == MOVE else None
        cdef Counts dice = dice_counts(detail if verb == ROLL else 0 if row else table.dice)
        return (
            ACTIONS[verb], row, number, from_slot, face,
            unpack_counts(payment, self.box.materials), unpack_counts(dice, self.box.materials),
        )

    def after_null_move(self, bytes packed):
        cdef State state
        cdef Table* table = self.read(packed, &state)
        if table.phase != ENDED:
            table.dice = table.in_hand = table.owed = 0
            end_turn(&self.box, table)
        return self.dump(&state)
