"""Splendor on the rules contract."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from solver._core.bits cimport (
    Counts, Rng, bit, count, covers, lacking, lowest_bit, nth_bit, one, popcount, random_below,
    total
)
from solver._core.games.dealer cimport Dealer, pick
from solver._core.games.splendor.features cimport Blocks, lay_out, list_features
from solver._core.games.splendor.formula cimport hand_formula
from solver._core.games.splendor.moves cimport (
    BLIND_STEP, BUY_STEP, DRAW_STEP, FIRST_TWO, GOLD_STEP, NOBLE_STEP, PAID_STEP, PASS_STEP,
    RESERVE_STEP, RETURN_STEP, REVEAL_STEP, TAKE_STEP, TAKE_TWO_STEP, action_step, begin_turn,
    chance_step, choice_step, legal_actions, legal_choices, list_actions, make_step, play_step
)
from solver._core.games.splendor.state cimport (
    ACTING, CARDS, DRAWING, ENDED, GOLD, HAND, HIDDEN_CARD, MAX_NOBLES, NOBLE_POINTS, NO_CARD,
    PAYING, POINTS, REVEALING, SLOTS, TOKEN_LIMIT, UNKNOWN_CARD, WAITING_SLOT, Box, Table,
    chance_level, flip_unseen, gems, hand_size, in_mid_turn, is_unknown, is_unseen, points,
    unseen_cards, wealth
)
from solver._core.games.splendor.step_features cimport StepBlocks, describe_steps, lay_out_steps
from solver._core.rules cimport CHANCE, OVER, ROUND_LIMIT, Feature, Rules, State, Step

EMPTY, WAITING, HIDDEN, UNKNOWN = NO_CARD, WAITING_SLOT, HIDDEN_CARD, UNKNOWN_CARD
TAKE, TAKE_TWO, RESERVE, RESERVE_BLIND = TAKE_STEP, TAKE_TWO_STEP, RESERVE_STEP, BLIND_STEP
BUY, PASS, RETURN, GOLD_FOR, PAID = BUY_STEP, PASS_STEP, RETURN_STEP, GOLD_STEP, PAID_STEP
NOBLE, DRAW, REVEAL = NOBLE_STEP, DRAW_STEP, REVEAL_STEP
NOBLE_PILE = NOBLES

cdef enum:
    MOST_POINTS = 119  # with a turn's gain, a count still stays below 128
    NOBLES = 3  # as a pile to deal from; the decks have the numbers of their levels


cdef class SplendorRules(Rules):
    cdef Box box
    cdef Blocks blocks
    cdef StepBlocks of_steps

    def __cinit__(self, cards, nobles, int seats, int target, bint fewer, bint cap):
        cdef int noble, colour
        if not (2 <= seats <= 4 and 1 <= target <= MOST_POINTS and len(nobles) <= MAX_NOBLES):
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
        list_cards(&self.box, cards)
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
            return list_actions(&self.box, table, out)
        legal = legal_choices(&self.box, table)
        while legal:
            out[n] = choice_step(table, lowest_bit(legal))
            legal &= legal - 1
            n += 1
        return n

    cdef int candidates(self, const State* state, Step* out) noexcept nogil:
        # Paying extra gold is seldom right. The root of a search still weighs it, as do proofs.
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
        cdef int ranks[4]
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
        return list_features(&self.box, &self.blocks, <const Table*>state, out)

    cdef void step_features(
        self, const State* state, const Step* steps, int length, Feature* out
    ) noexcept nogil:
        describe_steps(&self.box, &self.of_steps, <const Table*>state, steps, length, out)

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

    def pack(self, parts):
        """Checks only what keeps the core safe; the notation explains faults to users."""
        cdef State state
        cdef Table* table = <Table*>&state
        cdef int seat, slot, level, card
        market, nobles, seats, turn, passes, gone = parts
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
            if card == WAITING_SLOT and not table.gap:
                table.gap = slot + 1
            elif card != NO_CARD:
                mark_seen(table, card)
            table.market[slot] = card
        for seat in range(self.seats):
            seat_player(table, seat, seats[seat])
        for level in range(3):
            count_stock(&self.box, table, level)
        begin_turn(&self.box, table)
        self.defer_secrets(&state)
        return self.dump(&state)

    def unpack(self, bytes packed):
        cdef State state
        cdef Table* table = <Table*>&state
        cdef int i, seat
        self.load(packed, &state)
        market = [table.market[i] for i in range(SLOTS)]
        seats = [
            (
                table.tokens[seat], gems(table.bonuses[seat]), points(table, seat),
                [table.hands[seat][i] for i in range(hand_size(table, seat))],
            )
            for seat in range(self.seats)
        ]
        # What is neither unseen nor in play has been bought.
        for card in market + [card for player in seats for card in player[3]]:
            if card & 127 < CARDS:
                flip_unseen(table, card & 127)
        gone = [i for i in range(CARDS) if not is_unseen(table, i)]
        nobles = [i for i in range(MAX_NOBLES) if table.nobles >> i & 1]
        return market, nobles, seats, table.turn, table.passes, gone


cdef inline int random_member(uint64_t members, Rng* rng) noexcept nogil:
    return nth_bit(members, random_below(rng, popcount(members)))


cdef inline Step random_card(const Table* table, Rng* rng) noexcept nogil:
    cdef int level = chance_level(table)
    return chance_step(table, level, random_member(unseen_cards(table, level), rng))


cdef int set_up(const Box* box, Table* table, Dealer dealer) except -1 nogil:
    cdef int slot, level, index, left
    clear_table(box, table)
    table.stock[0], table.stock[1], table.stock[2] = 40, 30, 20
    for slot in range(SLOTS):
        table.gap, table.phase, level = slot + 1, DRAWING, slot >> 2
        index = pick(dealer, level, unseen_cards(table, level), 40 * (level > 0))
        play_step(box, table, chance_step(table, level, index))
    for _ in range(min(box.seats + 1, box.noble_count)):
        left = (1 << box.noble_count) - 1 - table.nobles
        table.nobles |= 1 << pick(dealer, NOBLES, left, 0)
    return 0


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
    cdef int spare = moves - box.seats, room = 0, tokens = 0, cards = 0, i
    if table.passes or spare < 0:
        return table.passes + moves >= box.seats
    # Before the passes, the spare moves must use up all room to reserve and to take.
    for i in range(box.seats):
        room += HAND - hand_size(table, i)
        tokens += max(TOKEN_LIMIT - 2 - total(table.tokens[i]), 0)
    for i in range(SLOTS):
        cards += table.market[i] != NO_CARD
    i = total(gems(table.bank))
    return min(room, cards) <= spare and (min(i, tokens) if box.cap else i) <= 3 * spare + 3


cdef void clear_table(const Box* box, Table* table) noexcept nogil:
    memset(table, 0, sizeof(Table))
    memset(table.hands, NO_CARD, 4 * HAND)
    table.bank = (7 if box.seats == 4 else box.seats + 2) * 0x0101010101ULL + 5 * one(GOLD)
    table.unseen[0], table.unseen[1] = bit(40) - 1, bit(50) - 1


cdef Counts checked_gems(Counts counts, Counts most) except? 0:
    if counts & 0x8080808080808080ULL or not covers(most, counts):
        raise ValueError("more gems than the box holds")
    return counts


cdef int mark_seen(Table* table, int card) except -1:
    if not (0 <= card < CARDS and is_unseen(table, card)):
        raise ValueError("a card is in two places, or is no card")
    flip_unseen(table, card)
    return 0


cdef int seat_player(Table* table, int seat, player) except -1:
    cdef int place, card
    tokens, bonuses, score, reserved = player
    table.tokens[seat] = checked_gems(tokens, table.bank)
    table.bank -= table.tokens[seat]
    if total(table.tokens[seat]) > TOKEN_LIMIT or len(reserved) > HAND:
        raise ValueError("a hand holds too much")
    if not 0 <= score <= MOST_POINTS:
        raise ValueError(f"points go up to {MOST_POINTS}")
    table.bonuses[seat] = checked_gems(bonuses, 18 * 0x0101010101ULL) + <Counts>score * one(POINTS)
    for place in range(len(reserved)):
        card = reserved[place]
        if not HIDDEN_CARD + UNKNOWN_CARD <= card < HIDDEN_CARD + UNKNOWN_CARD + 3:
            mark_seen(table, card - HIDDEN_CARD if card >= HIDDEN_CARD else card)
        table.hands[seat][place] = card
    return 0


cdef int count_stock(const Box* box, Table* table, int level) except -1:
    cdef int stock = popcount(unseen_cards(table, level)), seat, i
    for seat in range(box.seats):
        for i in range(HAND):
            stock -= table.hands[seat][i] == HIDDEN_CARD + UNKNOWN_CARD + level
    if stock < 0:
        raise ValueError("more unknown cards than unseen ones")
    for i in range(4 * level, 4 * level + 4):
        if table.market[i] == NO_CARD:
            stock = 0
    if stock == 0 and (table.gap + 3) >> 2 == level + 1:
        raise ValueError("a slot waits for a draw from an empty deck")
    table.stock[level] = stock
    return 0


cdef int list_cards(Box* box, cards) except -1:
    cdef int card, code, i
    cdef Counts cost
    if [face[0] for face in cards] != [0] * 40 + [1] * 30 + [2] * 20:
        raise ValueError("the decks hold 40, 30 and 20 cards, in that order")
    for code in range(256):
        box.cost[code] = box.face[code] = 40 * 0x0101010101ULL
    for code in range(3):
        box.level[HIDDEN_CARD + UNKNOWN_CARD + code] = code
    shapes = [sorted([face[3] >> 8 * i & 255 for i in range(GOLD)]) for face in cards]
    ranks = [0] * GOLD
    order = sorted([(cards[card][0], cards[card][2], shapes[card], card) for card in range(CARDS)])
    for level, worth, _, card in order:
        colour, cost = cards[card][1], checked_gems(cards[card][3], 7 * 0x0101010101ULL)
        if not (0 <= colour < GOLD and 0 <= worth <= 5 and ranks[colour] < 18):
            raise ValueError("no such card")
        for code in (card, HIDDEN_CARD + card):
            box.cost[code], box.gain[code] = cost, one(colour) + <Counts>worth * one(POINTS)
            box.points[code], box.colour[code] = worth, colour
            box.level[code], box.rank[code] = level, ranks[colour]
            box.face[code] = cost + (worth + (colour << 8) + (ranks[colour] << 16) << 40)
        ranks[colour] += 1
    for i, (_, card) in enumerate(sorted([(-cards[card][2], card) for card in range(CARDS)])):
        box.by_points[i] = card
    return 0


cdef void number_actions(Box* box) noexcept nogil:
    cdef int n = 0, colours, size, bank, i
    for colours in range(1, 32):
        size = popcount(colours)
        for i in range(GOLD):
            box.spread[colours] += (colours >> i & 1) * one(i)
        if size > 3:
            continue
        for bank in range(32):
            if colours & bank == colours and (box.fewer or size == min(popcount(bank), 3)):
                box.takes[bank] |= 1 << n
        for i in range(size, 4):
            box.fitting[i] |= 1 << n
        box.actions[n] = make_step(TAKE_STEP, 0, colours)
        n += 1
    for i in range(2, 4):
        box.fitting[i] |= 31 << FIRST_TWO
    for i in range(GOLD):
        box.actions[n + i] = make_step(TAKE_TWO_STEP, 0, i)
    for i in range(3):
        box.actions[n + GOLD + i] = make_step(BLIND_STEP, 0, i)
    for i in range(SLOTS):
        box.actions[n + GOLD + 3 + i] = make_step(RESERVE_STEP, i, 0)
    for i in range(SLOTS + HAND):
        box.actions[n + GOLD + 3 + SLOTS + i] = make_step(BUY_STEP, i, 0)
