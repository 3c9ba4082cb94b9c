from libc.stdint cimport int64_t, uint8_t, uint64_t

from solver._core.bits cimport Rng
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_STEPS, Rules, State, Step
from solver._core.search.budget cimport Budget
from solver._core.search.expectimax_table cimport Entry, Table
from solver._core.search.expectimax_window cimport Window

cdef enum:
    # Depth is fractional, as in realisation-probability search. A step costs UNIT for each factor
    # of e by which its prior is below 1, so forced lines run deep and unlikely ones end early.
    UNIT = 16
    MAX_PLY = 48  # steps; it bounds the C stack at some 300 KB

# How much the search trusts the evaluator.
cdef struct Selectivity:
    float reduction  # late move reduction, for each unit of surprise above the likeliest step's
    # The weight of a node's static evaluation, which damps the upward bias of a maximum of noisy
    # values. It compounds along a line, and so hides part of what a deep search finds.
    float static_weight
    float futility_margin, futility_per_depth

# A node's remaining depth and its distance from the root.
cdef struct Path:
    int depth, ply
    uint64_t draw_seed  # picks the sampled outcomes; lines of equal length share it

# A node's steps in search order, with their indices in the rules' list.
cdef struct StepList:
    int count
    int min_surprise  # the surprise of the step with the highest prior
    Step steps[MAX_STEPS]
    uint8_t indices[MAX_STEPS]
    uint8_t surprises[MAX_STEPS]

# The outcomes searched at a chance node. Their weights sum to 1.
cdef struct Draws:
    int count
    bint sampled
    Step steps[MAX_STEPS]
    float weights[MAX_STEPS]
    float deviations[MAX_STEPS]  # the first seat's evaluation after each outcome, minus the mean


# One thread's depth-first search, and its transposition table.
cdef class TreeSearch:
    cdef Rules rules
    cdef Evaluator evaluator
    cdef Budget budget
    cdef Table table
    cdef void* memory
    cdef Rng rng
    cdef Selectivity selectivity
    cdef bint exact  # for tests: every legal step and outcome, to a depth in whole moves
    cdef bint stopped  # a limit was reached, so returned values are meaningless and are not stored
    cdef int64_t nodes, limit

    cdef int allocate_table(self, double entries, double memory) except -1
    cdef void search(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil
    cdef bint beats_best(
        self, const State* after, int actor, Path path, int reduction, Window window,
        const float* best, float* shares,
    ) noexcept nogil
    cdef int surprise(self, const State* state, Step step) noexcept nogil
    cdef int line(self, const State* state, Step* out) noexcept nogil

    cdef uint64_t key(self, const State* state) noexcept nogil
    cdef int list_steps(self, const State* state, Step* out) noexcept nogil
    cdef Entry* evaluate(self, const State* state, uint64_t key, bint ranked) noexcept nogil
    cdef void order_steps(self, const State* state, Entry* entry, StepList* out) noexcept nogil
    cdef int search_decision(
        self, const State* state, Entry* entry, Path path, Window window, float* shares
    ) noexcept nogil
    cdef Path descend(self, const State* after, Path path, int min_surprise) noexcept nogil
    cdef void list_draws(self, const State* state, Path* path, Draws* out) noexcept nogil
    cdef void search_chance(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil
    cdef void evaluate_draws(self, const State* state, Draws* draws, float* mean) noexcept nogil
    cdef void search_draw(
        self, const State* state, const Draws* draws, int index, Path path, Window window,
        float* shares,
    ) noexcept nogil
    cdef float star(
        self, const State* state, const Draws* draws, Path path, Window window
    ) noexcept nogil
