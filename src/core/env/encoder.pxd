# What a game supplies to the batched environment: a number for each step, and an observation.
from libc.stdint cimport uint8_t, uint16_t, uint64_t

from solver._core.bits cimport Counts, Rng, count, lowest_bit
from solver._core.rules cimport Rules, State, Step

# A step's number. It names a place on the table, where a Step may name the card that lies there.
ctypedef uint16_t Action


# For one variant of a game. Immutable, so threads can share it.
cdef class Encoder:
    cdef readonly object game  # whatever the caller knows the variant by
    cdef readonly Rules rules
    cdef readonly int actions
    cdef readonly int size  # bytes in an observation
    cdef readonly tuple blocks  # of an observation, in order: (name, shape)

    # Every game supplies these. No two legal steps of a state may share a number.
    cdef void number(
        self, const State* state, const Step* steps, int length, Action* out
    ) noexcept nogil
    # `state` is already the seat's view, and `out` is all zeros.
    cdef void describe(self, const State* state, int seat, uint8_t* out) noexcept nogil

    # These have defaults.
    # Names what a whole move by the seat drew in secret, which the rules leave unknown.
    cdef void draw_secrets(self, State* state, int seat, Step first, Rng* rng) noexcept nogil
    # For a game that is over: whether the rules' own round limit ended it.
    cdef bint stalled(self, const State* state) noexcept nogil

    cdef void observe(self, const State* state, int seat, uint8_t* out) noexcept nogil
    # For each action, 1 if it is legal, and 1 + its step; otherwise 0 in both.
    cdef void list_legal(self, const State* state, uint8_t* mask, Step* by_action) noexcept nogil
    cdef int copy_box(self, void* box, size_t size) except -1
    cdef dict lay_out(self, tuple blocks)


cdef inline int seat_from(int seat, int after, int seats) noexcept nogil:
    return seat + after - seats * (seat + after >= seats)


cdef inline void put_counts(uint8_t* out, Counts counts, int length) noexcept nogil:
    cdef int i
    for i in range(length):
        out[i] = count(counts, i)


cdef inline void put_members(uint8_t* out, uint64_t members) noexcept nogil:
    """Adds 1 in the place of each member."""
    while members:
        out[lowest_bit(members)] += 1
        members &= members - 1
