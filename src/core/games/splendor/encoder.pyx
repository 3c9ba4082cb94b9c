"""Splendor in the batched environment: action numbers and observations (see docs/env.md)."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from solver._core.bits cimport Rng, count, lowest_bit, nth_bit, popcount, random_below
from solver._core.env.encoder cimport Action, Encoder, put_counts, seat_from
from solver._core.games.splendor.moves cimport (
    BLIND_STEP, BUY_STEP, DRAW_STEP, FIRST_BUY, FIRST_RESERVE, GOLD_STEP, NOBLE_STEP, PAID_STEP,
    PASS_STEP, RESERVE_STEP, RETURN_STEP, TAKE_STEP, TAKE_TWO_STEP
)
from solver._core.games.splendor.state cimport (
    CARDS, CHOOSING_NOBLE, GOLD, HAND, HIDDEN_CARD, MAX_NOBLES, SLOTS, UNKNOWN_CARD, Box, Table,
    flip_unseen, hand_size, points, shortfall, unseen_cards, wealth
)
from solver._core.rules cimport State, Step

cdef enum:
    NOBLES = 5  # on the table at most

# The actions start with the bits of legal_actions(), and go on with these.
cdef enum:
    PASS = FIRST_BUY + SLOTS + HAND
    FIRST_RETURN = PASS + 1
    FIRST_GOLD = FIRST_RETURN + GOLD + 1
    PAID = FIRST_GOLD + GOLD
    FIRST_NOBLE = PAID + 1
    ACTIONS = FIRST_NOBLE + NOBLES

# A card's columns, after the five of its cost.
cdef enum:
    BONUS = 5  # one-hot
    WORTH = 10
    LEVEL = 11  # one-hot
    BLIND = 14
    SHORT = 15
    COLUMNS = 16

# Where each block starts.
cdef struct Blocks:
    int market, reserved, nobles, tokens, bonuses, points, bank, decks, unseen
    int phase, paid, lowest, passes, seat, turn


@cython.final
cdef class SplendorEncoder(Encoder):
    cdef Box box
    cdef Blocks starts
    cdef uint8_t numbers[<int>DRAW_STEP][128]  # actions by step kind and detail; add the slot
    cdef uint8_t faces[256][COLUMNS]  # a card's columns, by its slot byte
    cdef uint8_t bit_bytes[256][8]  # expands a byte's eight bits into eight bytes
    cdef int earlier[MAX_NOBLES]  # for each noble, the set of those that sort before it

    def __cinit__(self, rules, game):
        self.copy_box(&self.box, sizeof(Box))
        seats = self.box.seats
        self.actions = ACTIONS
        self.starts = self.lay_out((
            ("market", (SLOTS, COLUMNS)),
            ("reserved", (seats, HAND, COLUMNS)),
            ("nobles", (NOBLES, GOLD)),
            ("tokens", (seats, GOLD + 1)),
            ("bonuses", (seats, GOLD)),
            ("points", (seats,)),
            ("bank", (GOLD + 1,)),
            ("decks", (3,)),
            ("unseen", (CARDS,)),
            ("phase", (CHOOSING_NOBLE + 1,)),
            ("paid", (GOLD,)),
            ("lowest", (1,)),
            ("passes", (1,)),
            ("seat", (seats,)),
            ("turn", (seats,)),
        ))
        self.list_numbers()
        self.list_faces()
        self.sort_nobles()

    cdef void list_numbers(self) noexcept:
        cdef int i
        for i in range(FIRST_RESERVE):
            self.numbers[self.box.actions[i] >> 12][self.box.actions[i] & 127] = i
        for i in range(CARDS):
            self.numbers[<int>RESERVE_STEP][i] = FIRST_RESERVE
            self.numbers[<int>BUY_STEP][i] = FIRST_BUY
        for i in range(GOLD + 1):
            self.numbers[<int>RETURN_STEP][i] = FIRST_RETURN + i
            self.numbers[<int>GOLD_STEP][i] = FIRST_GOLD + i
        self.numbers[<int>PASS_STEP][0], self.numbers[<int>PAID_STEP][0] = PASS, PAID

    cdef void list_faces(self) noexcept:
        cdef uint8_t* face
        cdef int held, i
        for held in range(256):
            face = self.faces[held]
            if held & 127 < CARDS:
                put_counts(face, self.box.cost[held], GOLD)
                face[BONUS + self.box.colour[held]], face[WORTH] = 1, self.box.points[held]
            if held & 127 < UNKNOWN_CARD + 3:
                face[LEVEL + self.box.level[held]], face[BLIND] = 1, held >= HIDDEN_CARD
            for i in range(8):
                self.bit_bytes[held][i] = held >> i & 1

    cdef int sort_nobles(self) except -1:
        """Sorts by requirement, so that a policy never sees the order in which they were dealt."""
        cdef int noble, before = 0
        needs = [
            ([count(self.box.nobles[noble], colour) for colour in range(<int>GOLD)], noble)
            for noble in range(self.box.noble_count)
        ]
        for _, noble in sorted(needs):
            self.earlier[noble] = before
            before |= 1 << noble
        return 0

    cdef inline int noble_row(self, const Table* table, int noble) noexcept nogil:
        return popcount(table.nobles & self.earlier[noble])

    cdef void number(
        self, const State* state, const Step* steps, int length, Action* out
    ) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int i
        if steps[0] >> 12 == NOBLE_STEP:
            for i in range(length):
                out[i] = FIRST_NOBLE + self.noble_row(table, steps[i] & 127)
            return
        for i in range(length):
            out[i] = self.numbers[steps[i] >> 12][steps[i] & 127] + (steps[i] >> 7 & 31)

    cdef int seat_score(self, const State* state, int seat) noexcept nogil:
        return points(<const Table*>state, seat)

    cdef int kind(self, Step step) noexcept nogil:
        if step >> 12 == TAKE_TWO_STEP:
            return TAKE_STEP
        return RESERVE_STEP if step >> 12 == BLIND_STEP else step >> 12

    cdef void describe(self, const State* state, int seat, uint8_t* out) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef Blocks starts = self.starts
        cdef int seats = self.box.seats, nobles = table.nobles, i, owner
        self.put_cards(table, seat, table.market, SLOTS, out + starts.market)
        for i in range(seats):
            owner = seat_from(seat, i, seats)
            self.put_cards(
                table, owner, table.hands[owner], HAND, out + starts.reserved + i * HAND * COLUMNS
            )
            put_counts(out + starts.tokens + i * (GOLD + 1), table.tokens[owner], GOLD + 1)
            put_counts(out + starts.bonuses + i * GOLD, table.bonuses[owner], GOLD)
            out[starts.points + i], out[starts.turn + i] = points(table, owner), owner == table.turn
        while nobles:
            i = lowest_bit(nobles)
            put_counts(
                out + starts.nobles + self.noble_row(table, i) * GOLD, self.box.nobles[i], GOLD
            )
            nobles &= nobles - 1
        put_counts(out + starts.bank, table.bank, GOLD + 1)
        memcpy(out + starts.decks, table.deck_sizes, 3)
        self.put_bits(table.unseen[0], 40, out + starts.unseen)
        self.put_bits(table.unseen[1], CARDS - 40, out + starts.unseen + 40)
        if table.phase <= CHOOSING_NOBLE:
            out[starts.phase + table.phase] = 1
        memcpy(out + starts.paid, table.paid, GOLD)
        out[starts.lowest], out[starts.passes] = table.min_colour, table.passes
        out[starts.seat + seat] = 1

    cdef inline void put_cards(
        self, const Table* table, int buyer, const uint8_t* cards, int length, uint8_t* out
    ) noexcept nogil:
        cdef uint64_t means = wealth(table, buyer)
        cdef int gold = count(table.tokens[buyer], GOLD), i, card, missing
        for i in range(length):
            card = cards[i]
            missing = shortfall(self.box.cost[card], means, gold)
            memcpy(out + i * COLUMNS, self.faces[card], COLUMNS)
            out[i * COLUMNS + SHORT] = missing * (card & 127 < CARDS)

    cdef inline void put_bits(self, uint64_t bits, int length, uint8_t* out) noexcept nogil:
        cdef int i
        for i in range(length >> 3):
            memcpy(out + 8 * i, self.bit_bytes[bits >> 8 * i & 255], 8)
        for i in range(length & ~7, length):
            out[i] = bits >> i & 1

    cdef void draw_secrets(self, State* state, int seat, Step first, Rng* rng) noexcept nogil:
        cdef Table* table = <Table*>state
        cdef int level = first & 127, card
        cdef uint64_t cards
        if first >> 12 == BLIND_STEP:
            cards = unseen_cards(table, level)
            card = nth_bit(cards, random_below(rng, popcount(cards))) + 40 * (level > 0)
            table.hands[seat][hand_size(table, seat) - 1] = HIDDEN_CARD + card
            flip_unseen(table, card)
