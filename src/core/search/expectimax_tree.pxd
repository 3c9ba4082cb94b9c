from libc.stdint cimport int64_t, uint8_t, uint64_t

from solver._core.bits cimport Rng
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_STEPS, Rules, State, Step
from solver._core.search.budget cimport Budget
from solver._core.search.expectimax_table cimport Entry, Table
from solver._core.search.expectimax_window cimport Window

cdef enum:
    # Depth is a budget of surprise. A step spends UNIT for each factor of e in its odds, so
    # forced lines run deep and unlikely ones end soon.
    UNIT = 16
    MAX_PLY = 48  # steps; it bounds the C stack at some 300 KB

# Where a state stands in the search.
cdef struct Path:
    int depth, ply
    uint64_t luck  # picks the sampled draws; lines of equal length share it

# The steps at a node in the order to try them, with their places in the rules' list.
cdef struct Choices:
    int count
    int least  # the surprise of the likeliest
    Step steps[MAX_STEPS]
    uint8_t places[MAX_STEPS]
    uint8_t surprises[MAX_STEPS]

# The outcomes searched at a chance node. Their weights sum to 1.
cdef struct Draws:
    int count
    bint sampled
    Step steps[MAX_STEPS]
    float weights[MAX_STEPS]
    float leanings[MAX_STEPS]  # the first seat's evaluation, less its mean over the draws


# One thread's depth-first search, and its table.
cdef class Lookahead:
    cdef Rules rules
    cdef Evaluator evaluator
    cdef Budget budget
    cdef Table table
    cdef void* memory
    cdef Rng rng
    cdef bint exact  # every legal step and outcome, to a depth that counts whole moves
    cdef bint halted  # from then on values mean nothing, and none is stored
    cdef int64_t nodes, limit

    cdef int reserve(self, double entries, double memory) except -1
    cdef void search(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil
    cdef bint challenge(
        self, const State* after, int actor, Path path, int reduction, Window window,
        const float* best, float* shares,
    ) noexcept nogil
    cdef int surprise(self, const State* state, Step step) noexcept nogil
    cdef int line(self, const State* state, Step* out) noexcept nogil

    cdef uint64_t key(self, const State* state) noexcept nogil
    cdef int list_steps(self, const State* state, Step* out) noexcept nogil
    cdef Entry* judge(self, const State* state, uint64_t key, bint ranked) noexcept nogil
    cdef void list_choices(self, const State* state, Entry* entry, Choices* out) noexcept nogil
    cdef int decide(
        self, const State* state, Entry* entry, Path path, Window window, float* shares
    ) noexcept nogil
    cdef Path descend(self, const State* after, Path path, int doubt) noexcept nogil
    cdef void list_draws(self, const State* state, Path* path, Draws* out) noexcept nogil
    cdef void average(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil
    cdef void preview(self, const State* state, Draws* draws, float* mean) noexcept nogil
    cdef void search_draw(
        self, const State* state, const Draws* draws, int index, Path path, Window window,
        float* shares,
    ) noexcept nogil
    cdef float star(
        self, const State* state, const Draws* draws, Path path, Window window
    ) noexcept nogil
