# What a game supplies to the batched environment: a number for each step, and an observation.
from libc.stdint cimport uint8_t, uint16_t, uint64_t

from solver._core.bits cimport Counts, Rng, count, lowest_bit
from solver._core.rules cimport Rules, State, Step

# A step's index in the environment's fixed list of actions. An Action names a slot on the table,
# whereas a Step may name the card that lies in it.
ctypedef uint16_t Action


# Encodes one variant of a game. Immutable, so threads can share it.
cdef class Encoder:
    cdef readonly object game  # the caller's object for the variant; the core only stores it
    cdef readonly Rules rules
    cdef readonly int actions  # how many there are, legal or not
    cdef readonly int size  # bytes in an observation
    cdef readonly tuple blocks  # of an observation, in order: (name, shape)

    # Every game supplies these three.
    # Writes the action of each step. No two legal steps of a state may share an action.
    cdef void number(
        self, const State* state, const Step* steps, int length, Action* out
    ) noexcept nogil
    # Writes the observation. `state` is already the seat's view, and `out` is all zeros.
    cdef void describe(self, const State* state, int seat, uint8_t* out) noexcept nogil
    # The seat's score, as in `Game.scores`.
    cdef int seat_score(self, const State* state, int seat) noexcept nogil

    # These have defaults.
    # A number that two moves' first steps share if `Game.parts` gives the moves the same action.
    cdef int kind(self, Step step) noexcept nogil
    # After a whole move, picks any card that the seat drew in secret, such as a reserve from the
    # deck. The rules leave that card unknown. `first` is the move's first step.
    cdef void draw_secrets(self, State* state, int seat, Step first, Rng* rng) noexcept nogil
    # For a game that is over: whether the rules' own round limit ended it.
    cdef bint stalled(self, const State* state) noexcept nogil

    # Hides what the seat cannot know, and then calls describe().
    cdef void observe(self, const State* state, int seat, uint8_t* out) noexcept nogil
    # For a legal action, `mask` gets 1 and `by_action` 1 + its step. Otherwise both get 0.
    cdef void list_legal(self, const State* state, uint8_t* mask, Step* by_action) noexcept nogil
    # Copies the game's constant data (its components and options) from the rules.
    cdef int copy_box(self, void* box, size_t size) except -1
    # Sets `blocks` and `size`, and returns where each block starts.
    cdef dict lay_out(self, tuple blocks)


cdef inline int seat_from(int seat, int after, int seats) noexcept nogil:
    """(seat + after) % seats, without a division."""
    return seat + after - seats * (seat + after >= seats)


cdef inline void put_counts(uint8_t* out, Counts counts, int length) noexcept nogil:
    cdef int i
    for i in range(length):
        out[i] = count(counts, i)


cdef inline void put_members(uint8_t* out, uint64_t members) noexcept nogil:
    """Adds 1 to out[i] for each bit i that is set."""
    while members:
        out[lowest_bit(members)] += 1
        members &= members - 1
