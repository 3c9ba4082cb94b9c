"""Splendor's rules: the `Rules` contract for search, and the queries that Python asks.

rules.pyi documents the Python side. Steps are taken apart only here, never in Python.
"""

from libc.stdint cimport uint32_t, uint64_t

from solver._core.bits cimport (
    Counts, Rng, count, lacking, lowest_bit, nth_bit, one, popcount, random_below, total
)
from solver._core.games.dealer cimport Dealer
from solver._core.games.splendor.features cimport Blocks, lay_out, list_features
from solver._core.games.splendor.formula cimport hand_formula
from solver._core.games.splendor.moves cimport (
    BLIND_STEP, BUY_STEP, DRAW_STEP, GOLD_STEP, NOBLE_STEP, PAID_STEP, PASS_STEP, RESERVE_STEP,
    RETURN_STEP, REVEAL_STEP, TAKE_STEP, TAKE_TWO_STEP, action_step, await_mover, begin_turn,
    chance_step, choice_step, eligible_nobles, legal_actions, legal_choices, list_actions,
    make_step, play_step
)
from solver._core.games.splendor.setup cimport (
    NOBLES_PILE, POINTS_LIMIT, checked_gems, clear_table, count_deck, fill_card_tables, full_bank,
    mark_seen, number_actions, pack_counts, pack_player, set_up, unpack_counts
)
from solver._core.games.splendor.state cimport (
    ACTING, CARDS, DRAWING, ENDED, GOLD, HAND, HIDDEN_CARD, MAX_NOBLES, NOBLE_POINTS, NO_CARD,
    PAYING, REVEALING, SLOTS, TAKE_LIMIT, TOKEN_LIMIT, UNKNOWN_CARD, WAITING_SLOT, Box, Table,
    chance_level, flip_unseen, gems, hand_size, in_mid_turn, is_unknown, is_unseen, least_payment,
    points, shortfall, top_score, unseen_cards, wealth
)
from solver._core.games.splendor.step_features cimport StepBlocks, describe_steps, lay_out_steps
from solver._core.rules cimport CHANCE, OVER, ROUND_LIMIT, Feature, Rules, State, Step

# A third of a search's time goes to these three functions, which are defined below the
# class. dispatch.h compiles them for each instruction set.
cdef extern from "dispatch.h" nogil:
    """
    VERSIONS(actions, (void *rules, const void *state, uint16_t *out), (rules, state, out))
    VERSIONS(features, (void *rules, const void *state, uint16_t *out), (rules, state, out))
    VERSIONS(
        step_features,
        (void *rules, const void *state, const uint16_t *steps, int length, uint16_t *out),
        (rules, state, steps, length, out)
    )
    """
    int actions_fastest(void*, const void*, Step*)
    int features_fastest(void*, const void*, Feature*)
    int step_features_fastest(void*, const void*, const Step*, int, Feature*)
    int use_version(int wanted)
    enum:
        WITH_AVX512

use_version(WITH_AVX512)

EMPTY, WAITING, HIDDEN, UNKNOWN = NO_CARD, WAITING_SLOT, HIDDEN_CARD, UNKNOWN_CARD
MAX_TOKENS, MAX_RESERVED, MAX_TAKEN, MAX_POINTS = TOKEN_LIMIT, HAND, TAKE_LIMIT, POINTS_LIMIT
POINTS_PER_NOBLE = NOBLE_POINTS
NOBLE_PILE = NOBLES_PILE

cdef dict ACTION_NAMES = {
    TAKE_STEP: "take", TAKE_TWO_STEP: "take", RESERVE_STEP: "reserve", BLIND_STEP: "reserve",
    BUY_STEP: "buy", DRAW_STEP: "draw", REVEAL_STEP: "draw",
}


def use_instructions(int version):
    return use_version(version)


def starting_bank(int seats):
    return unpack_counts(full_bank(seats))


def purchase(cost, bonuses, tokens):
    cdef Counts price = lacking(pack_counts(cost), pack_counts(bonuses)), held = pack_counts(tokens)
    return (
        unpack_counts(price),
        unpack_counts(lacking(price, held)),
        shortfall(price, gems(held), count(held, GOLD)),
        unpack_counts(least_payment(price, held)),
    )


def draw_step(int card):
    return make_step(DRAW_STEP, 0, card & 127)


def decode(tuple steps):
    cdef Step step = steps[0]
    cdef int kind = step >> 12, detail = step & 127, colour
    cdef Counts taken = 0, returned = 0
    cdef bint extra_gold = False
    action = ACTION_NAMES.get(kind, "pass")
    card = place = deck = noble = None
    if kind == TAKE_STEP:
        for colour in range(GOLD):
            taken += (detail >> colour & 1) * one(colour)
    elif kind == TAKE_TWO_STEP:
        taken = 2 * one(detail)
    elif kind == BLIND_STEP:
        deck = detail
    elif kind == RESERVE_STEP or kind == BUY_STEP:
        card, place = detail, step >> 7 & 31
    elif kind >= DRAW_STEP and detail != NO_CARD:
        card = detail
    for step in steps[1:]:
        kind, detail = step >> 12, step & 127
        extra_gold |= kind == GOLD_STEP
        if kind == RETURN_STEP:
            returned += one(detail)
        elif kind == NOBLE_STEP:
            noble = detail
    return (
        action, unpack_counts(taken), card, place, deck, extra_gold, unpack_counts(returned), noble
    )


cdef class SplendorRules(Rules):
    """The base game. An expansion would be another Rules class with the same Python methods."""

    cdef Box box
    cdef Blocks blocks
    cdef StepBlocks of_steps

    def __cinit__(self, cards, nobles, int seats, int target, bint fewer, bint cap):
        cdef int noble, colour
        if not (2 <= seats <= 4 and 1 <= target <= POINTS_LIMIT and len(nobles) <= MAX_NOBLES):
            raise ValueError("no such variant of Splendor")
        self.seats, self.size = seats, sizeof(Table)
        self.feature_blocks = lay_out(&self.blocks, seats)
        self.step_blocks = lay_out_steps(&self.of_steps)
        self.box.seats, self.box.target, self.box.fewer, self.box.cap = seats, target, fewer, cap
        self.box.noble_count = len(nobles)
        for noble in range(len(nobles)):
            self.box.nobles[noble] = checked_gems(nobles[noble], 18 * 0x0101010101ULL)
            for colour in range(GOLD):
                self.box.noble_needs[colour][noble] = count(self.box.nobles[noble], colour)
        fill_card_tables(&self.box, cards)
        number_actions(&self.box)

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        set_up(&self.box, <Table*>state, Dealer(rng, NULL))

    cdef int actor(self, const State* state) noexcept nogil:
        cdef const Table* table = <const Table*>state
        if table.phase < DRAWING:
            return table.turn
        return OVER if table.phase == ENDED else CHANCE

    cdef int mover(self, const State* state) noexcept nogil:
        return (<const Table*>state).turn

    cdef int steps(self, const State* state, Step* out) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef uint64_t legal
        cdef int n = 0
        if table.phase == ACTING:
            return actions_fastest(<void*>self, table, out)
        legal = legal_choices(&self.box, table)
        while legal:
            out[n] = choice_step(table, lowest_bit(legal))
            legal &= legal - 1
            n += 1
        return n

    cdef int candidates(self, const State* state, Step* out) noexcept nogil:
        # Paying extra gold is seldom right, so only the root of a search and proofs consider it.
        if (<const Table*>state).phase == PAYING:
            out[0] = make_step(PAID_STEP, 0, 0)
            return 1
        return self.steps(state, out)

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int level = chance_level(table), n = 0
        cdef uint64_t cards = unseen_cards(table, level)
        while cards:
            out[n], weights[n] = chance_step(table, level, lowest_bit(cards)), 1
            cards &= cards - 1
            n += 1
        return n

    cdef Step sample(self, const State* state, Rng* rng) noexcept nogil:
        return random_card(<const Table*>state, rng)

    cdef void play(self, State* state, Step step) noexcept nogil:
        play_step(&self.box, <Table*>state, step)

    cdef bint midway(self, const State* state) noexcept nogil:
        return in_mid_turn(<const Table*>state)

    cdef void result(self, const State* state, float* shares) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int ranks[4]  # by points, then by the fewest cards
        cdef int seat, best = -256, winners = 0
        for seat in range(self.seats):
            ranks[seat] = points(table, seat) * 256 - total(gems(table.bonuses[seat]))
            best = max(best, ranks[seat])
        for seat in range(self.seats):
            winners += ranks[seat] == best
        for seat in range(self.seats):
            shares[seat] = <float>(ranks[seat] == best) / winners

    cdef void estimate(self, const State* state, float* logits) noexcept nogil:
        hand_formula(&self.box, <const Table*>state, logits)

    cdef int features(self, const State* state, Feature* out) noexcept nogil:
        return features_fastest(<void*>self, state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int length, Feature* out
    ) noexcept nogil:
        step_features_fastest(<void*>self, state, steps, length, out)

    cdef void view(self, State* state, int seat) noexcept nogil:
        cdef Table* table = <Table*>state
        cdef int rival, place, card
        for rival in range(self.seats):
            for place in range(HAND if rival != seat else 0):
                card = table.hands[rival][place]
                if card >= HIDDEN_CARD and not is_unknown(card):
                    flip_unseen(table, card - HIDDEN_CARD)
                    table.hands[rival][place] = HIDDEN_CARD + UNKNOWN_CARD + self.box.level[card]
                    if rival == table.turn and table.phase == ACTING:
                        table.phase = REVEALING

    cdef void defer_secrets(self, State* state) noexcept nogil:
        if (<Table*>state).phase == REVEALING:
            (<Table*>state).phase = ACTING

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int rounds = (moves + table.turn) // self.seats, seat, turns
        if table.phase == ENDED or all_may_pass(&self.box, table, moves):
            return True
        for seat in range(self.seats if rounds else 0):
            turns = rounds - (seat < table.turn)
            if may_score(&self.box, table, seat, turns, self.box.target - points(table, seat)):
                return True
        return False

    cdef int playout(self, State* state, Rng* rng) noexcept nogil:
        # Local copies let the compiler keep the table and the generator in registers.
        cdef Table table = (<Table*>state)[0]
        cdef Rng random = rng[0]
        cdef const Box* box = &self.box
        cdef int turns = 0
        cdef uint64_t legal
        cdef Step step
        while table.phase != ENDED:
            if table.phase == ACTING:
                if turns == ROUND_LIMIT * box.seats:
                    break
                turns += 1
                legal = legal_actions(box, &table)
                step = make_step(PASS_STEP, 0, 0)
                if legal:
                    step = action_step(box, &table, random_member(legal, &random))
            elif table.phase >= DRAWING:
                step = random_card(&table, &random)
            else:
                step = choice_step(&table, random_member(legal_choices(box, &table), &random))
            play_step(box, &table, step)
        (<Table*>state)[0], rng[0] = table, random
        return turns

    def box_bytes(self):
        """A copy of the Box, for another compiled module that reads this game's tables."""
        return (<const char*>&self.box)[:sizeof(Box)]

    def opening_by(self, choose):
        cdef State state
        set_up(&self.box, <Table*>&state, Dealer(NULL, <void*>choose))
        return self.dump(&state)

    def unseen(self, bytes packed, int level):
        cdef State state
        cdef int i
        self.load(packed, &state)
        cdef uint64_t cards = unseen_cards(<Table*>&state, level)
        return [i + 40 * (level > 0) for i in range(64) if cards >> i & 1]

    def pack(self, market, nobles, seats, int turn, int passes, gone):
        """Checks only what keeps the core safe; the notation explains faults to users."""
        cdef State state
        cdef Table* table = <Table*>&state
        cdef int seat, slot, level, card
        if len(market) != SLOTS or len(seats) != self.seats or not 0 <= turn < self.seats:
            raise ValueError("the table has the wrong shape")
        clear_table(&self.box, table)
        table.turn, table.passes = turn, min(passes, self.seats)
        for noble in nobles:
            if not 0 <= noble < self.box.noble_count:
                raise ValueError("no such noble")
            table.nobles |= 1 << noble
        if popcount(table.nobles) > 5:
            raise ValueError("more than five nobles")
        for card in gone:
            mark_seen(table, card)
        for slot in range(SLOTS):
            card = market[slot]
            if card == WAITING_SLOT and not table.waiting:
                table.waiting = slot + 1
            elif card != NO_CARD:
                mark_seen(table, card)
            table.market[slot] = card
        for seat in range(self.seats):
            pack_player(table, seat, seats[seat])
        for level in range(3):
            count_deck(&self.box, table, level)
        begin_turn(&self.box, table)
        self.defer_secrets(&state)
        return self.dump(&state)

    def unpack(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        cdef int i, seat, card
        self.load(packed, &state)
        market = [table.market[i] for i in range(SLOTS)]
        seats = [
            (
                unpack_counts(table.tokens[seat]),
                unpack_counts(table.bonuses[seat]),
                points(table, seat),
                [table.hands[seat][i] for i in range(hand_size(table, seat))],
            )
            for seat in range(self.seats)
        ]
        # What is neither unseen nor in play has been bought.
        for i in range(SLOTS + self.seats * HAND):
            card = table.market[i] if i < SLOTS else table.hands[(i - SLOTS) // HAND][i % HAND]
            if card & 127 < CARDS:
                flip_unseen(table, card & 127)
        gone = [i for i in range(CARDS) if not is_unseen(table, i)]
        return market, list_nobles(table.nobles), seats, table.turn, table.passes, gone

    def supply(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        return unpack_counts(table.bank), (
            table.deck_sizes[0], table.deck_sizes[1], table.deck_sizes[2]
        )

    def scores(self, bytes packed):
        cdef State state
        cdef int seat
        self.load(packed, &state)
        return [points(<Table*>&state, seat) for seat in range(self.seats)]

    def last_round(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        return table.phase != ENDED and top_score(&self.box, table) >= self.box.target

    def waiting_slot(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        return table.waiting - 1 if table.waiting else None

    def effects(self, bytes packed, tuple steps):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        cdef int seat = table.turn, nobles = table.nobles
        cdef Counts before = table.tokens[seat], gained, paid = 0
        self.follow(&state, steps[:1])
        gained = lacking(table.tokens[seat], before)
        self.follow(&state, steps[1:])
        if <Step>steps[0] >> 12 == BUY_STEP:
            paid = before - table.tokens[seat]
        nobles = eligible_nobles(&self.box, table) if in_mid_turn(table) else nobles ^ table.nobles
        return unpack_counts(gained), unpack_counts(paid), list_nobles(nobles)

    def secret_drawer(self, bytes packed, Step step):
        cdef State state
        cdef Table* table = <Table*>&state
        if step >> 12 != DRAW_STEP:
            return None
        self.load(packed, &state)
        return None if table.waiting else self.previous_seat(table)

    def after_draw(self, bytes packed, int card):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        self.draw_card(table, self.previous_seat(table), card)
        if table.phase != ENDED:
            table.phase = ACTING
        return self.dump(&state)

    def with_bank_at_most(self, bytes packed, counts):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        table.bank -= lacking(table.bank, pack_counts(counts))
        return self.dump(&state)

    def name_card(self, bytes packed, int seat, int place, int card):
        cdef State state
        self.load(packed, &state)
        self.name_reserved(<Table*>&state, seat, place, card)
        return self.dump(&state)

    def before_last_choice(self, bytes packed, tuple steps, bytes after):
        cdef State state, later_state
        cdef Table* table = <Table*>&state
        cdef const Table* later = <const Table*>&later_state
        cdef int card
        cdef Step step
        self.load(packed, &state)
        self.load(after, &later_state)
        cdef int seat = table.turn
        for step in steps:
            if step >> 12 != RETURN_STEP and step >> 12 != NOBLE_STEP:
                self.follow(&state, (step,))
        if table.waiting and not later.waiting:
            self.draw_card(table, seat, later.market[table.waiting - 1])
        elif <Step>steps[0] >> 12 == BLIND_STEP:
            card = later.hands[seat][hand_size(table, seat) - 1]
            if not is_unknown(card):
                self.draw_card(table, seat, card - HIDDEN_CARD)
        return self.dump(&state)

    def with_secret_pending(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        if table.phase == ACTING:
            await_mover(table)
        return self.dump(&state)

    def after_null_move(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        table.turn, table.passes = (table.turn + 1) % self.seats, 0
        begin_turn(&self.box, table)
        self.defer_secrets(&state)
        return self.dump(&state)

    cdef int previous_seat(self, const Table* table) noexcept:
        return (table.turn + self.seats - 1) % self.seats

    cdef int draw_card(self, Table* table, int seat, int card) except -1:
        """Fills the waiting slot. If none waits, it names the seat's latest blind reserve."""
        cdef int level = (table.waiting - 1) >> 2
        if not table.waiting:
            return self.name_reserved(table, seat, hand_size(table, seat) - 1, card)
        if card == NO_CARD:
            table.deck_sizes[level] = 0
        else:
            self.take_unseen(table, level, card)
            table.deck_sizes[level] -= 1
        table.market[table.waiting - 1] = card
        table.waiting = 0
        return 0

    cdef int name_reserved(self, Table* table, int seat, int place, int card) except -1:
        if not (0 <= seat < self.seats and 0 <= place < HAND):
            raise ValueError("no such reserved card")
        self.take_unseen(table, table.hands[seat][place] - HIDDEN_CARD - UNKNOWN_CARD, card)
        table.hands[seat][place] = HIDDEN_CARD + card
        return 0

    cdef int take_unseen(self, Table* table, int level, int card) except -1:
        if not (0 <= card < CARDS and self.box.level[card] == level):
            raise ValueError("the card is not from that deck")
        return mark_seen(table, card)


cdef int actions "actions"(void* rules, const void* state, Step* out) noexcept nogil:
    return list_actions(&(<SplendorRules>rules).box, <Table*>state, out)


cdef int features "features"(void* rules, const void* state, Feature* out) noexcept nogil:
    cdef const Blocks* layout = &(<SplendorRules>rules).blocks
    return list_features(&(<SplendorRules>rules).box, layout, <Table*>state, out)


cdef int step_features "step_features"(
    void* rules, const void* state, const Step* steps, int length, Feature* out
) noexcept nogil:
    cdef const StepBlocks* layout = &(<SplendorRules>rules).of_steps
    describe_steps(&(<SplendorRules>rules).box, layout, <Table*>state, steps, length, out)
    return 0


cdef list list_nobles(int nobles):
    cdef int noble
    return [noble for noble in range(MAX_NOBLES) if nobles >> noble & 1]


cdef inline int random_member(uint64_t members, Rng* rng) noexcept nogil:
    return nth_bit(members, random_below(rng, popcount(members)))


cdef inline Step random_card(const Table* table, Rng* rng) noexcept nogil:
    cdef int level = chance_level(table)
    return chance_step(table, level, random_member(unseen_cards(table, level), rng))


cdef bint may_score(
    const Box* box, const Table* table, int seat, int turns, int needed
) noexcept nogil:
    """False only if the seat cannot gain that many points in that many turns."""
    cdef int nobles = table.nobles, visits = 0, i, card
    if needed <= 0 or turns == 0:
        return needed <= 0
    while nobles:
        visits += total(lacking(box.nobles[lowest_bit(nobles)], table.bonuses[seat])) <= turns
        nobles &= nobles - 1
    needed -= NOBLE_POINTS * min(visits, turns) + 5 * (turns - 1)
    for i in range(CARDS if needed > 0 else 0):
        card = box.by_points[i]
        if box.points[card] < needed:
            break
        if total(lacking(box.cost[card], wealth(table, seat))) <= count(table.tokens[seat], GOLD):
            return True
    return needed <= 0


cdef bint all_may_pass(const Box* box, const Table* table, int moves) noexcept nogil:
    """False only if the game cannot end by a round of passes within that many moves."""
    cdef int spare = moves - box.seats, room = 0, cards = 0, bank = 0, tokens = 0, pile, takes, i
    cdef bint may_empty = True
    if table.passes or spare < 0:
        return table.passes + moves >= box.seats
    # A seat passes only if it can neither reserve nor take. So of the spare moves before the
    # passes, some must fill every hand or clear the market, and only the others can be takes.
    for i in range(box.seats):
        room += HAND - hand_size(table, i)
        tokens += max(TOKEN_LIMIT - 2 - total(table.tokens[i]), 0)
    for i in range(SLOTS):
        cards += table.market[i] != NO_CARD
    takes = spare - min(room, cards)
    if takes < 0:
        return False
    # Under the cap, a seat with eight tokens may be unable to take. A reserve adds one token.
    if box.cap and tokens <= spare + 2 * takes:
        return True
    # Otherwise the takes must empty the bank. One removes two of a colour only from four or more.
    for i in range(GOLD):
        pile = count(table.bank, i) - table.paid[i]  # gold may yet replace what was just paid
        may_empty &= pile - max(pile - 2, 0) // 2 <= takes
        bank += pile
    return may_empty and bank <= TAKE_LIMIT * takes
