"""City of Glass on the rules contract. A move is one step."""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memset

from solver._core.bits cimport (
    Counts, Rng, bit, count, lacking, popcount, random_below, total,
)
from solver._core.games cimport glass_table as glass
from solver._core.games.glass_choices cimport STEP_BLOCKS, committed_to, describe_steps
from solver._core.games.glass_features cimport (
    BLOCKS, DETAILED, PRIZES, STAGES, Grid, list_features,
)
from solver._core.games.glass_plan cimport USES, estimate_seats, turns_after_taking
from solver._core.games.glass_table cimport (
    Box, Deck, Pile, Seat, Table, actor_of, amount, list_steps, play_step, sample_outcome, step_of,
)
from solver._core.rules cimport (
    CHANCE, MAX_SEATS, MAX_STEPS, OVER, ROUND_LIMIT, Feature, Rules, State, Step,
)

from bisect import bisect

from solver._core.rules import block_starts

EMPTY, WAITING = -1, -2
MOST_SORTS = glass.SORTS
MOST_HELD = glass.HOLDING
MOST_CARDS = glass.CARDS
MOST_DIE_FACES = glass.DIE_FACES
# These keep every sum that the core forms within a byte of Counts.
MOST_COST, MOST_GAIN, MOST_NEED, MOST_FAME = 30, 6, 18, 9
SOLO_TURNS = glass.CLOCK
NOBLE_SLOT = glass.FIRST_NOBLE
cdef tuple ODDS_BANDS = (0.11, 0.15, 0.19, 0.27, 0.4)  # that part a material's general looks


def table_blocks(materials, kinds):
    """In the order of Block. A `seat` counts from the mover's; a `gap` is what is lacking."""
    seat = MAX_SEATS
    return (
        ("variant", (MAX_SEATS, 2)),  # seats, spend
        ("stage", (STAGES, 3)),  # stage of the turn, row that waits for a draw
        ("clock fame", (glass.CLOCK, 7)),  # turns left, Fame needed
        ("clock plan", (glass.CLOCK, 14)),  # turns left, actions planned
        ("supply", (kinds, 8)),  # experience on show
        ("race", (PRIZES, 6, PRIZES, 6)),  # prize and gap for the mover, and for a rival
        ("die", (materials, 3)),
        ("dice for bid", (2, 5, 5, USES)),  # dice, gap without them, gap with them
        ("fame", (seat, 7, 2)),  # Fame needed, spend
        ("plan", (seat, 10, 4, 3)),  # experience wanted, nobles, unplanned Fame
        ("plan lead", (seat - 1, 9, 6)),  # the mover's lead in actions, the leader's actions
        ("wanted", (DETAILED, kinds, 5)),
        ("material", (seat, materials, 6)),
        ("stock", (seat, 16)),
        ("experience", (seat, kinds, 7)),
        ("noble", (seat, PRIZES, 7, 4)),  # gap, gap once the seat's bids are done
        ("noble kind", (DETAILED, PRIZES, kinds, 3)),  # gap in that kind
        ("bid", (seat, 6, USES, 4)),  # gap, use, contest
        ("bid shape", (DETAILED, 6, 2, 3)),  # gap, of several materials, experience
        ("bids", (seat, 4, 10)),  # free workers, gap for all bids together
        ("outs", (seat, 3, 4, 4)),  # bids ready, materials that finish one, bids two short
        ("offer", (DETAILED, USES, 5, 2)),  # gap, a worker is free
    )


def general_blocks():
    return (
        ("set", (4, 8)),  # its materials, kinds, usual need and usual cost
        ("wait", (DETAILED, 16, USES)),
    )


def choice_blocks(materials, kinds):
    """In the order of StepBlock."""
    return (
        ("verb", (glass.PASS + 1, 2, 2)),  # a noble is within reach, a bid is ready
        ("target", (6, USES, 4, 3)),  # gap, use, contest, experience
        ("target fit", (6, 2, 4, 3)),  # gap, of several, shared with bids, for the next noble
        ("target kind", (kinds, 3)),
        ("source", (6, USES, 3)),
        ("best bid", (2, 2, 6, USES)),  # stay or pass, gap of one bid or all, gap
        ("dice help", (2, 2, 4, 2)),  # take or reroll, dice, dice that help, noble within reach
        ("dice gap", (2, 6, 6, USES)),  # take or reroll, gap without them, gap with them
        ("finish", (USES, 3, 4)),  # experience, contest
        ("finish price", (8, 4, 3)),  # cost, setback to other bids, for the next noble
        ("court", (2, PRIZES, 6)),  # befriend or bribe, prize, gap
        ("court rival", (2, PRIZES, 6)),
        ("bribe price", (3, 6, 2, 2)),  # Fame, spare materials, bid ready, noble within reach
        ("piece", (materials, 5)),
        ("piece loss", (4, 2, 4)),  # setback, to the nearest bid, committed
    )


cdef int lay_out(Grid* grids, tuple blocks) except -1:
    starts = block_starts(blocks)
    for i, (name, shape) in enumerate(blocks):
        second, third, fourth = (*shape, 1, 1, 1)[1:4]
        grids[<int>i] = Grid(starts[name], second, third, fourth)
    return 0


cdef int require(bint holds, str what) except -1:
    if not holds:
        raise ValueError(f"City of Glass cannot hold this: {what}")
    return 0


cdef Counts pack_counts(counts, int length, int least, int most) except? 0:
    require(len(counts) == length and least <= sum(counts) <= most, "a wrong count")
    require(all(0 <= n <= glass.HOLDING for n in counts), "a wrong count")
    return int.from_bytes(bytes(counts), "little")


cdef tuple unpack_counts(Counts counts, int length):
    return tuple([count(counts, i) for i in range(length)])


cdef int add_design(Deck* deck, int copies, int sides) except -1:
    cdef int card, cards = glass.pile_size(&deck.whole), design = deck.designs
    require(0 < copies <= glass.CARDS - cards and 1 <= sides <= 2, "too many cards")
    for card in range(cards, cards + copies):
        deck.design[card] = design
        if card < 64:
            deck.copies[design].low |= bit(card)
        else:
            deck.copies[design].high |= bit(card - 64)
        glass.add_copy(&deck.whole, &deck.copies[design])
    deck.sides[design] = sides
    deck.designs += 1
    return design


cdef int pack_pile(Pile* pile, const Deck* deck, designs) except -1:
    for design in designs:
        require(0 <= design < deck.designs, "an unknown card")
        glass.add_copy(pile, &deck.copies[<int>design])
    return 0


cdef list unpack_pile(const Pile* pile, const Deck* deck):
    return [
        design
        for design in range(deck.designs)
        for _ in range(glass.copies_in(pile, &deck.copies[design]))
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
        copies = glass.copies_in(pile, &deck.copies[design])
        for side in range(deck.sides[design] if copies else 0):
            out[n] = step_of(glass.DRAW, faces * design + side)
            weights[n] = copies * faces // deck.sides[design]
            n += 1
    return n


@cython.final
cdef class GlassRules(Rules):
    cdef Box box
    cdef Grid grids[<int>BLOCKS]
    cdef Grid step_grids[<int>STEP_BLOCKS]
    # Every roll of one, two and three dice, and the number of ways to make it.
    cdef int roll_count[glass.DICE]
    cdef Step rolls[glass.DICE][56]
    cdef uint32_t ways[glass.DICE][56]

    def __init__(
        self, materials, kinds, die, contracts, nobles, seats, target, spend, general=False
    ):
        require(self.size == 0, "a second set of components")
        require(1 <= seats <= MAX_SEATS and 1 <= target <= 7, "the seats or the target")
        require(1 <= materials <= glass.SORTS and 1 <= kinds <= glass.SORTS, "too many sorts")
        require(len(contracts) > 0 and len(nobles) > 0, "an empty deck")
        memset(&self.box, 0, sizeof(Box))
        self.box.seats, self.box.target, self.box.spend = seats, target, spend
        self.box.materials, self.box.kinds, self.box.general = materials, kinds, general
        self.add_die(die)
        self.add_contracts(contracts)
        self.add_nobles(nobles)
        if general:
            materials = kinds = glass.SORTS
        self.feature_blocks = table_blocks(materials, kinds) + general_blocks() * self.box.general
        self.step_blocks = choice_blocks(materials, kinds)
        lay_out(self.grids, self.feature_blocks)
        lay_out(self.step_grids, self.step_blocks)
        require(glass.pile_size(&self.box.contracts.whole) >= 3 * (seats + 1), "few contracts")
        require(glass.pile_size(&self.box.nobles.whole) >= seats + 1, "too few nobles")
        self.seats = seats
        self.size = sizeof(Table) - (MAX_SEATS - seats) * sizeof(Seat)

    cdef int add_die(self, die) except -1:
        cdef int dice, i
        require(1 <= len(die) <= glass.DIE_FACES, "too many die faces")
        for i, material in enumerate(die):
            require(0 <= material < self.box.materials, "an unknown material")
            self.box.die[i] = material
        self.box.die_faces = len(die)
        for i in range(self.box.materials):
            odds = max(die.count(i) / len(die), 0.01)
            self.box.looks[i] = bisect(ODDS_BANDS, odds) if self.box.general else i
            self.box.rolls_for[i] = round(4 / (glass.DICE * odds))
        ways = {0: 1}
        for dice in range(glass.DICE):
            fewer, ways = ways, {}
            for roll, weight in fewer.items():
                for material in die:
                    longer = roll + (1 << 2 * material)
                    ways[longer] = ways.get(longer, 0) + weight
            self.roll_count[dice] = len(ways)
            for i, roll in enumerate(ways):
                self.rolls[dice][i] = step_of(glass.ROLL, roll)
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
        table.waiting = (bit(3 * nobles) - 1) | (bit(nobles) - 1) << glass.FIRST_NOBLE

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
        if table.phase == glass.PAYING:
            spare = lacking(seat.materials, committed_to(&self.box, table, seat.bids))
            if spare:
                return glass.list_payments(spare, out)
        return list_steps(&self.box, table, out)

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int i, dice = table.in_hand - 1
        if table.waiting & glass.CONTRACT_ROW:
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
        return list_features(&self.box, self.grids, <const Table*>state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int n, Feature* out
    ) noexcept nogil:
        describe_steps(&self.box, self.step_grids, <const Table*>state, steps, n, out)

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        """Counts the main actions that each seat needs at best, and the moves until the last."""
        cdef const Table* table = <const Table*>state
        cdef const Box* box = &self.box
        cdef const Seat* seat
        cdef int later, actions, missing
        # A turn has three decisions, unless so few contracts are left that a worker is stranded.
        cdef int cards = glass.pile_size(&table.contracts)
        cards += popcount(table.shown & glass.CONTRACT_ROW)
        cdef int each = 3 if cards - moves >= glass.WORKERS else 2
        cdef int first = 1 + (table.phase <= glass.CHOOSING) + (table.phase == glass.BIDDING)
        if table.phase == glass.ENDED:
            return True
        first -= table.phase == glass.ROLLING and table.in_hand == 1
        if self.seats == 1 and first + each * (glass.CLOCK - 1 - table.round) <= moves:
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
        if table.phase != glass.CHOOSING:
            return Rules.greedy(self, state, rng)
        shown = turns_after_taking(&self.box, table, table.dice)
        for i in range(self.roll_count[fewer]):
            gain += self.ways[fewer][i] * (
                shown - turns_after_taking(&self.box, table, self.rolls[fewer][i] & 0xFFF)
            )
        return step_of(glass.REROLL if gain > 0 else glass.TAKE, 0)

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
        pack_row(table, glass.FIRST_NOBLE, self.seats + 1, nobles, box.nobles.designs)
        pack_row(table, 0, 3 * (self.seats + 1), contracts, 2 * box.contracts.designs)
        require(all(face < 0 or box.gain[face] for face in contracts), "an unknown face")
        pack_pile(&table.nobles, &box.nobles, noble_deck)
        pack_pile(&table.bribed, &box.nobles, bribed)
        pack_pile(&table.contracts, &box.contracts, contract_deck)
        require(nobles.count(WAITING) <= glass.pile_size(&table.nobles), "too many draws")
        require(contracts.count(WAITING) <= glass.pile_size(&table.contracts), "too many draws")
        require(len(seats) == self.seats and 0 <= turn < self.seats, "a wrong seat")
        require(0 <= round_ <= (glass.CLOCK if self.seats == 1 else 0), "a wrong round")
        table.turn, table.round = turn, round_
        for i, seat in enumerate(seats):
            self.pack_seat(table, &table.seats[<int>i], seat)
        if round_ == glass.CLOCK or any(seat[2] >= box.target for seat in seats):
            table.phase = glass.ENDED
        else:
            self.pack_progress(table, progress)
        return self.dump(&state)

    cdef int pack_seat(self, const Table* table, Seat* seat, holdings) except -1:
        materials, experience, fame, bids = holdings
        seat.materials = pack_counts(materials, self.box.materials, 0, 1024)
        seat.experience = pack_counts(experience, self.box.kinds, 0, 1024)
        require(0 <= fame < self.box.target + MOST_FAME and len(bids) <= glass.WORKERS, "a seat")
        seat.fame = fame
        for slot in bids:
            require(0 <= slot < glass.CONTRACT_SLOTS and table.shown & bit(slot), "a wrong bid")
            seat.bids |= bit(slot)
        return 0

    cdef int pack_progress(self, Table* table, progress) except -1:
        phase, in_hand, dice, owed = progress
        require(glass.BIDDING <= phase < glass.ENDED, "a wrong phase")
        table.phase = phase
        if phase == glass.BIDDING and glass.stranded(table):
            glass.pick_up_dice(table)
        elif phase == glass.ROLLING:
            require(1 <= in_hand <= glass.DICE, "wrong dice")
            table.in_hand = in_hand
        elif phase == glass.CHOOSING:
            table.in_hand = total(pack_counts(dice, self.box.materials, 2, glass.DICE))
            table.dice = sum([n << 2 * material for material, n in enumerate(dice)])
        elif phase == glass.PAYING:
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
        dice = unpack_counts(glass.rolled(table.dice), box.materials)
        return (
            unpack_row(table, glass.FIRST_NOBLE, self.seats + 1),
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
