"""The actions and the observation of Lions of Lydia. docs/env.md lists both."""

cimport cython
from libc.stdint cimport uint8_t

from solver._core.bits cimport popcount
from solver._core.env.encoder cimport Action, Encoder, put_counts, put_members, seat_from
from solver._core.games.lydia.moves cimport (
    ACCEPT, ADVANCE, BUY, CONVERT, DECLINE, DEVELOP, DEVELOP_FREE, KEEP, MOVE_KING, PLACE, STOP,
    SWAP, TAKE, VERBS, detail_of, subject_of, verb_of
)
from solver._core.games.lydia.state cimport (
    COIN, COLOURS, COURTYARDS, CRAFTSMAN, CROESUS, DRAWING, ENDED, FOUNTAIN, KINDS, MERCHANT_TYPES,
    MOST_CARDS, RESOURCE_CAP, SIDES, SWAPPING, Board, Box, craftsman_at_gate, holds_merchant,
    resolves_gate, score
)
from solver._core.rules cimport State, Step

# Where each run of actions starts. Those that name a card come last, so that the others have the
# same numbers in every set. No craftsman is at a gate when one is placed or a merchant is taken.
cdef enum:
    FIRST_PLACE = 6  # after the six verbs that have no subject
    FIRST_COPY = FIRST_PLACE + FOUNTAIN + 1
    FIRST_KING = FIRST_COPY + COLOURS * CRAFTSMAN
    FIRST_CONVERT = FIRST_KING + COLOURS
    FIRST_TAKE = FIRST_CONVERT + RESOURCE_CAP + 1  # from each gate, then from the fountain
    FIRST_FREE = FIRST_TAKE + COLOURS * CRAFTSMAN + MERCHANT_TYPES

# Where each block of the observation starts.
cdef struct Blocks:
    int market, cards, places, bag, goods, influence, courtyard, points, trigger
    int phase, drawn, gate, copied, bonuses, side, king, round, seat, turn


@cython.final
cdef class LydiaEncoder(Encoder):
    cdef Box box
    cdef Blocks at
    cdef int cards
    cdef Action first_of[<int>VERBS]  # each verb's first action
    cdef Action payments[MOST_CARDS]  # the action of each card's first payment

    def __cinit__(self, rules, game):
        cdef int card
        self.copy_box(&self.box, sizeof(Box))
        seats = self.box.seats
        self.cards = sum([popcount(self.box.of_kind[kind]) for kind in range(<int>KINDS)])
        for action, verb in enumerate((KEEP, SWAP, ACCEPT, DECLINE, ADVANCE, STOP)):
            self.first_of[verb] = action
        self.first_of[<int>PLACE], self.first_of[<int>MOVE_KING] = FIRST_PLACE, FIRST_KING
        self.first_of[<int>CONVERT], self.first_of[<int>DEVELOP_FREE] = FIRST_CONVERT, FIRST_FREE
        self.actions = FIRST_FREE + self.cards
        for card in range(self.cards):
            self.payments[card] = self.actions
            self.actions += self.box.cards[card].payment_count
        self.at = self.lay_out((
            ("market", (SIDES, self.cards)),
            ("cards", (seats, self.cards)),
            ("places", (FOUNTAIN + 1, MERCHANT_TYPES)),
            ("bag", (seats, MERCHANT_TYPES)),
            ("goods", (seats, COIN + 1)),
            ("influence", (seats,)),
            ("courtyard", (seats, MERCHANT_TYPES)),
            ("points", (seats,)),
            ("trigger", (seats,)),
            ("phase", (ENDED - SWAPPING,)),
            ("drawn", (MERCHANT_TYPES,)),
            ("gate", (COLOURS,)),
            ("copied", (CRAFTSMAN,)),
            ("bonuses", (1,)),
            ("side", (SIDES,)),
            ("king", (COLOURS,)),
            ("round", (1,)),
            ("seat", (seats,)),
            ("turn", (seats,)),
        ))

    cdef void number(
        self, const State* state, const Step* steps, int length, Action* out
    ) noexcept nogil:
        cdef bint copying = (<const Board*>state).drawn == CRAFTSMAN
        cdef int i, verb, subject, detail
        for i in range(length):
            verb, subject, detail = verb_of(steps[i]), subject_of(steps[i]), detail_of(steps[i])
            if verb == BUY or verb == DEVELOP:  # never both for one card, so they share actions
                out[i] = self.payments[subject] + detail
            elif verb == TAKE:
                out[i] = FIRST_TAKE + subject * CRAFTSMAN + detail
            elif verb == PLACE and copying and subject != FOUNTAIN:
                out[i] = FIRST_COPY + subject * CRAFTSMAN + detail
            else:
                out[i] = self.first_of[verb] + subject

    cdef int seat_score(self, const State* state, int seat) noexcept nogil:
        return score(&self.box, <const Board*>state, seat)

    cdef int kind(self, Step step) noexcept nogil:
        return verb_of(step)

    cdef void describe(self, const State* state, int seat, uint8_t* out) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Blocks at = self.at
        cdef int i, owner
        for i in range(SIDES):
            put_members(out + at.market + i * self.cards, board.sides[i])
        for i in range(FOUNTAIN + 1):
            put_counts(out + at.places + i * MERCHANT_TYPES, board.places[i], MERCHANT_TYPES)
        for i in range(self.box.seats):
            owner = seat_from(seat, i, self.box.seats)
            put_members(out + at.cards + i * self.cards, board.seats[owner].cards)
            put_members(out + at.cards + i * self.cards, board.seats[owner].developed)
            put_counts(out + at.bag + i * MERCHANT_TYPES, board.seats[owner].bag, MERCHANT_TYPES)
            put_counts(out + at.goods + i * (COIN + 1), board.seats[owner].goods, COIN + 1)
            out[at.influence + i] = board.influence[owner]
            out[at.courtyard + i * MERCHANT_TYPES + board.courtyard[owner]] = (
                self.box.options[<int>COURTYARDS]
            )
            out[at.points + i] = min(score(&self.box, board, owner), 255)
            out[at.trigger + i], out[at.turn + i] = board.trigger == owner + 1, board.turn == owner
        out[at.king + board.king] = self.box.options[<int>CROESUS]
        out[at.round], out[at.seat + seat] = board.round, 1
        self.describe_turn(board, out)

    cdef inline void describe_turn(self, const Board* board, uint8_t* out) noexcept nogil:
        if DRAWING < board.phase < ENDED:
            out[self.at.phase + board.phase - SWAPPING] = 1
        out[self.at.drawn + board.drawn] = holds_merchant(board)
        out[self.at.gate + board.gate] = resolves_gate(board)
        out[self.at.copied + board.copied] = craftsman_at_gate(board)
        out[self.at.bonuses] = board.bonuses
        if board.side:
            out[self.at.side + board.side - 1] = 1

    cdef bint stalled(self, const State* state) noexcept nogil:
        return not (<const Board*>state).trigger
