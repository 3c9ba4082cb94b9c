"""City of Glass on the rules contract. A move is one step."""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memset

from solver._core.bits cimport Counts, Rng, bit, count, lacking, popcount, random_below, total
from solver._core.games.glass.features cimport Blocks, lay_out, list_features
from solver._core.games.glass.formula cimport estimate_seats, turns_after_taking
from solver._core.games.glass.moves cimport (
    DRAW, REROLL, ROLL, TAKE, list_payments, list_steps, pick_up_dice, play_step, sample_outcome,
    step_of, stranded
)
from solver._core.games.glass.state cimport (
    BIDDING, CARDS, CHOOSING, CLOCK, CONTRACT_ROW, CONTRACT_SLOTS, DICE, DIE_FACES, ENDED,
    FIRST_NOBLE, HOLDING, PAYING, ROLLING, SORTS, WORKERS, Box, Deck, Pile, Seat, Table, actor_of,
    add_copy, amount, committed_to, copies_in, pile_size, rolled
)
from solver._core.games.glass.step_features cimport StepBlocks, describe_steps, lay_out_steps
from solver._core.rules cimport (
    CHANCE, MAX_SEATS, MAX_STEPS, OVER, ROUND_LIMIT, Feature, Rules, State, Step
)

from bisect import bisect

EMPTY, WAITING = -1, -2
MOST_SORTS = SORTS
MOST_HELD = HOLDING
MOST_CARDS = CARDS
MOST_DIE_FACES = DIE_FACES
# These keep every sum that the core forms within a byte of Counts.
MOST_COST, MOST_GAIN, MOST_NEED, MOST_FAME = 30, 6, 18, 9
SOLO_TURNS = CLOCK
NOBLE_SLOT = FIRST_NOBLE
cdef tuple ODDS_BANDS = (0.11, 0.15, 0.19, 0.27, 0.4)  # that part a material's general looks


cdef int require(bint holds, str what) except -1:
    if not holds:
        raise ValueError(f"City of Glass cannot hold this: {what}")
    return 0


cdef Counts pack_counts(counts, int length, int least, int most) except? 0:
    require(len(counts) == length and least <= sum(counts) <= most, "a wrong count")
    require(all(0 <= n <= HOLDING for n in counts), "a wrong count")
    return int.from_bytes(bytes(counts), "little")


cdef tuple unpack_counts(Counts counts, int length):
    return tuple([count(counts, i) for i in range(length)])


cdef int add_design(Deck* deck, int copies, int sides) except -1:
    cdef int card, cards = pile_size(&deck.whole), design = deck.designs
    require(0 < copies <= CARDS - cards and 1 <= sides <= 2, "too many cards")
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


cdef int list_draws(
    const Pile* pile, const Deck* deck, int faces, Step* out, uint32_t* weights
) noexcept nogil:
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
    cdef StepBlocks of_steps
    # Every roll of one, two and three dice, and the number of ways to make it.
    cdef int roll_count[DICE]
    cdef Step rolls[DICE][56]
    cdef uint32_t ways[DICE][56]

    def __init__(
        self, materials, kinds, die, contracts, nobles, seats, target, spend, general=False
    ):
        require(self.size == 0, "a second set of components")
        require(1 <= seats <= MAX_SEATS and 1 <= target <= 7, "the seats or the target")
        require(1 <= materials <= SORTS and 1 <= kinds <= SORTS, "too many sorts")
        require(len(contracts) > 0 and len(nobles) > 0, "an empty deck")
        memset(&self.box, 0, sizeof(Box))
        self.box.seats, self.box.target, self.box.spend = seats, target, spend
        self.box.materials, self.box.kinds, self.box.general = materials, kinds, general
        self.add_die(die)
        self.add_contracts(contracts)
        self.add_nobles(nobles)
        if general:
            materials = kinds = SORTS
        self.feature_blocks = lay_out(&self.blocks, materials, kinds, general)
        self.step_blocks = lay_out_steps(&self.of_steps, materials, kinds)
        require(pile_size(&self.box.contracts.whole) >= 3 * (seats + 1), "few contracts")
        require(pile_size(&self.box.nobles.whole) >= seats + 1, "too few nobles")
        self.seats = seats
        self.size = sizeof(Table) - (MAX_SEATS - seats) * sizeof(Seat)

    cdef int add_die(self, die) except -1:
        cdef int dice, i
        require(1 <= len(die) <= DIE_FACES, "too many die faces")
        for i, material in enumerate(die):
            require(0 <= material < self.box.materials, "an unknown material")
            self.box.die[i] = material
        self.box.die_faces = len(die)
        for i in range(self.box.materials):
            odds = max(die.count(i) / len(die), 0.01)
            self.box.looks[i] = bisect(ODDS_BANDS, odds) if self.box.general else i
            self.box.rolls_for[i] = round(4 / (DICE * odds))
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
                box.cost[face] = pack_counts(cost, box.materials, 1, MOST_COST)
                box.gain[face] = pack_counts(gain, box.kinds, 1, MOST_GAIN)
                box.most_gain = max(box.most_gain, total(box.gain[face]))
                all_cost += copies * sum(cost)
                all_gain += copies * sum(gain)
                face += 1
        box.usual_cost = (all_cost + all_gain // 2) // all_gain
        return 0

    cdef int add_nobles(self, nobles) except -1:
        cdef Box* box = &self.box
        cdef int noble, all_need = 0, all_fame = 0
        box.least_need = MOST_NEED
        for copies, fame, need in nobles:
            require(1 <= fame <= MOST_FAME, "a noble's Fame")
            noble = add_design(&box.nobles, copies, 1)
            box.fame[noble] = fame
            box.need[noble] = pack_counts(need, box.kinds, 1, MOST_NEED)
            box.most_fame = max(box.most_fame, <int>fame)
            box.least_need = min(box.least_need, total(box.need[noble]))
            all_need += copies * sum(need)
            all_fame += copies * fame
        box.usual_need = (all_need + all_fame // 2) // all_fame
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
            spare = lacking(seat.materials, committed_to(&self.box, table, seat.bids))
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
        """Most Fame, then most experience. Only a winner has reached the target."""
        cdef const Seat* seats = &(<const Table*>state).seats[0]
        cdef int ranks[MAX_SEATS]
        cdef int seat, leaders = 0, best = self.box.target << 10 if self.seats == 1 else 0
        for seat in range(self.seats):
            ranks[seat] = seats[seat].fame << 10 | amount(seats[seat].experience)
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
        describe_steps(&self.box, &self.of_steps, <const Table*>state, steps, n, out)

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        """Counts the main actions that each seat needs at best, and the moves until the last."""
        cdef const Table* table = <const Table*>state
        cdef const Box* box = &self.box
        cdef const Seat* seat
        cdef int later, actions, missing
        # A turn has three decisions, unless so few contracts are left that a worker is stranded.
        cdef int cards = pile_size(&table.contracts)
        cards += popcount(table.shown & CONTRACT_ROW)
        cdef int each = 3 if cards - moves >= WORKERS else 2
        cdef int first = 1 + (table.phase <= CHOOSING) + (table.phase == BIDDING)
        if table.phase == ENDED:
            return True
        first -= table.phase == ROLLING and table.in_hand == 1
        if self.seats == 1 and first + each * (CLOCK - 1 - table.round) <= moves:
            return True
        for later in range(self.seats):
            seat = &table.seats[(table.turn + later) % self.seats]
            missing = max(box.least_need - amount(seat.experience), 0)
            actions = (box.target - seat.fame + box.most_fame - 1) // box.most_fame
            actions += (missing + box.most_gain - 1) // box.most_gain
            if first + each * (later + (actions - 1) * self.seats) <= moves:
                return True
        return False

    cdef Step greedy(self, const State* state, Rng* rng) noexcept nogil:
        """One step ahead, except that the dice on show are weighed against every next roll."""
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

    def box_bytes(self):
        """A copy of the Box, for another compiled module that reads this game's tables."""
        return (<const char*>&self.box)[:sizeof(Box)]

    def undealt(self):
        cdef State state
        self.set_up(&state)
        return self.dump(&state)

    def pack(self, layout):
        cdef State state
        cdef Table* table = <Table*>&state
        cdef const Box* box = &self.box
        require(self.size != 0, "no components")
        nobles, contracts, noble_deck, bribed, contract_deck, seats, turn, round_, progress = layout
        memset(&state, 0, sizeof(State))
        pack_row(table, FIRST_NOBLE, self.seats + 1, nobles, box.nobles.designs)
        pack_row(table, 0, 3 * (self.seats + 1), contracts, 2 * box.contracts.designs)
        require(all(face < 0 or box.gain[face] for face in contracts), "an unknown face")
        pack_pile(&table.nobles, &box.nobles, noble_deck)
        pack_pile(&table.bribed, &box.nobles, bribed)
        pack_pile(&table.contracts, &box.contracts, contract_deck)
        require(nobles.count(WAITING) <= pile_size(&table.nobles), "too many draws")
        require(contracts.count(WAITING) <= pile_size(&table.contracts), "too many draws")
        require(len(seats) == self.seats and 0 <= turn < self.seats, "a wrong seat")
        require(0 <= round_ <= (CLOCK if self.seats == 1 else 0), "a wrong round")
        table.turn, table.round = turn, round_
        for i, seat in enumerate(seats):
            self.pack_seat(table, &table.seats[<int>i], seat)
        if round_ == CLOCK or any(seat[2] >= box.target for seat in seats):
            table.phase = ENDED
        else:
            self.pack_progress(table, progress)
        return self.dump(&state)

    cdef int pack_seat(self, const Table* table, Seat* seat, holdings) except -1:
        materials, experience, fame, bids = holdings
        seat.materials = pack_counts(materials, self.box.materials, 0, 1024)
        seat.experience = pack_counts(experience, self.box.kinds, 0, 1024)
        require(0 <= fame < self.box.target + MOST_FAME and len(bids) <= WORKERS, "a seat")
        seat.fame = fame
        for slot in bids:
            require(0 <= slot < CONTRACT_SLOTS and table.shown & bit(slot), "a wrong bid")
            seat.bids |= bit(slot)
        return 0

    cdef int pack_progress(self, Table* table, progress) except -1:
        phase, in_hand, dice, owed = progress
        require(BIDDING <= phase < ENDED, "a wrong phase")
        table.phase = phase
        if phase == BIDDING and stranded(table):
            pick_up_dice(table)
        elif phase == ROLLING:
            require(1 <= in_hand <= DICE, "wrong dice")
            table.in_hand = in_hand
        elif phase == CHOOSING:
            table.in_hand = total(pack_counts(dice, self.box.materials, 2, DICE))
            table.dice = sum([n << 2 * material for material, n in enumerate(dice)])
        elif phase == PAYING:
            purse = amount(table.seats[table.turn].materials)
            require(1 <= owed <= min(purse, 2 * MOST_FAME), "a bribe that cannot be paid")
            table.owed = owed
        return 0

    def unpack(self, bytes packed):
        cdef State state
        cdef const Table* table = <const Table*>&state
        cdef const Box* box = &self.box
        cdef int i, slot
        self.load(packed, &state)
        dice = unpack_counts(rolled(table.dice), box.materials)
        return (
            unpack_row(table, FIRST_NOBLE, self.seats + 1),
            unpack_row(table, 0, 3 * (self.seats + 1)),
            unpack_pile(&table.nobles, &box.nobles),
            unpack_pile(&table.bribed, &box.nobles),
            unpack_pile(&table.contracts, &box.contracts),
            [
                (
                    unpack_counts(table.seats[i].materials, box.materials),
                    unpack_counts(table.seats[i].experience, box.kinds),
                    table.seats[i].fame,
                    [slot for slot in range(32) if table.seats[i].bids >> slot & 1],
                )
                for i in range(self.seats)
            ],
            table.turn,
            table.round,
            (table.phase, table.in_hand, dice, table.owed),
        )
