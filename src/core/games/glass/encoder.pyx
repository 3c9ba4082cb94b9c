"""City of Glass's actions and observation in the batched environment. docs/env.md lists both."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from solver._core.bits cimport bit, lowest_bit, popcount
from solver._core.env.encoder cimport Action, Encoder, put_counts, put_members, seat_from
from solver._core.games.glass.moves cimport (
    BEFRIEND, BID, BRIBE, COMPLETE, MOVE, PASS, PAY, REROLL, STAY, TAKE
)
from solver._core.games.glass.state cimport (
    ACTING, BIDDING, CHOOSING, CONTRACT_ROW, CONTRACT_SLOTS, FIRST_NOBLE, MAX_KINDS, PAYING,
    WORKERS, Box, Deck, Pile, Seat, Table, actor_of, copies_in, dice_counts
)
from solver._core.rules cimport MAX_SEATS, State, Step

cdef enum:
    NOBLE_SLOTS = MAX_SEATS + 1

# How many actions each verb has, in their order. There is room for six seats and any set.
cdef tuple ACTION_COUNTS = (
    (BID, CONTRACT_SLOTS), (MOVE, WORKERS * CONTRACT_SLOTS), (STAY, 1), (TAKE, 1), (REROLL, 1),
    (COMPLETE, CONTRACT_SLOTS), (BEFRIEND, NOBLE_SLOTS), (BRIBE, NOBLE_SLOTS), (PAY, MAX_KINDS),
    (PASS, 1),
)

# Where each block of the observation starts.
cdef struct Blocks:
    int contracts, nobles, bids, materials, experience, fame, contract_deck, noble_deck, bribed
    int phase, dice, owed, round, seat, turn


cdef inline void put_pile(uint8_t* out, const Pile* pile, const Deck* deck) noexcept nogil:
    cdef int design
    for design in range(deck.designs):
        out[design] = copies_in(pile, &deck.copies[design])


@cython.final
cdef class GlassEncoder(Encoder):
    cdef Box box
    cdef Blocks at
    cdef int first_action[<int>PASS + 1]  # the action of each verb with a detail of 0

    def __cinit__(self, rules, game):
        self.copy_box(&self.box, sizeof(Box))
        seats, materials, kinds = self.box.seats, self.box.materials, self.box.kinds
        for verb, length in ACTION_COUNTS:
            self.first_action[verb] = self.actions - FIRST_NOBLE * (verb in (BEFRIEND, BRIBE))
            self.actions += length
        self.at = self.lay_out((
            ("contracts", (3 * (seats + 1), materials + kinds)),
            ("nobles", (seats + 1, kinds + 1)),
            ("bids", (seats, 3 * (seats + 1))),
            ("materials", (seats, materials)),
            ("experience", (seats, kinds)),
            ("fame", (seats,)),
            ("contract_deck", (self.box.contracts.designs,)),
            ("noble_deck", (self.box.nobles.designs,)),
            ("bribed", (self.box.nobles.designs,)),
            ("phase", (4,)),
            ("dice", (materials,)),
            ("owed", (1,)),
            ("round", (1,)),
            ("seat", (seats,)),
            ("turn", (seats,)),
        ))

    cdef void number(
        self, const State* state, const Step* steps, int length, Action* out
    ) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef uint32_t bids = table.seats[table.turn].bids
        cdef int i, worker
        for i in range(length):
            # A MOVE names the worker by its rank among the mover's, in slot order. Other steps
            # have 0 in these bits, which gives a rank of 0.
            worker = popcount(bids & bit(steps[i] >> 5 & 31) - 1)
            out[i] = self.first_action[steps[i] >> 12] + worker * CONTRACT_SLOTS + (steps[i] & 31)

    cdef int seat_score(self, const State* state, int seat) noexcept nogil:
        return (<const Table*>state).seats[seat].fame

    cdef void describe(self, const State* state, int seat, uint8_t* out) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef const Box* box = &self.box
        cdef const Seat* player
        cdef Blocks at = self.at
        cdef int i, owner
        self.describe_cards(table, out)
        for i in range(box.seats):
            owner = seat_from(seat, i, box.seats)
            player = &table.seats[owner]
            put_members(out + at.bids + i * 3 * (box.seats + 1), player.bids)
            put_counts(out + at.materials + i * box.materials, player.materials, box.materials)
            put_counts(out + at.experience + i * box.kinds, player.experience, box.kinds)
            out[at.fame + i], out[at.turn + i] = player.fame, table.turn == owner
        put_pile(out + at.contract_deck, &table.contracts, &box.contracts)
        put_pile(out + at.noble_deck, &table.nobles, &box.nobles)
        put_pile(out + at.bribed, &table.bribed, &box.nobles)
        if actor_of(table) >= 0:
            out[at.phase], out[at.phase + 1] = table.phase == BIDDING, table.phase == CHOOSING
            out[at.phase + 2], out[at.phase + 3] = table.phase == ACTING, table.phase == PAYING
        put_counts(out + at.dice, dice_counts(table.dice), box.materials)
        out[at.owed], out[at.seat + seat] = table.owed, 1
        out[at.round] = table.round + (box.seats == 1)

    cdef inline void describe_cards(self, const Table* table, uint8_t* out) noexcept nogil:
        cdef int materials = self.box.materials, kinds = self.box.kinds, slot, card
        cdef uint32_t slots = table.shown
        cdef uint8_t* row
        while slots:
            slot = lowest_bit(slots)
            card = table.slots[slot]
            if bit(slot) & CONTRACT_ROW:
                row = out + self.at.contracts + slot * (materials + kinds)
                put_counts(row, self.box.cost[card], materials)
                put_counts(row + materials, self.box.gain[card], kinds)
            else:
                row = out + self.at.nobles + (slot - FIRST_NOBLE) * (kinds + 1)
                put_counts(row, self.box.need[card], kinds)
                row[kinds] = self.box.fame[card]
            slots &= slots - 1
