from libc.stdint cimport int16_t

from solver._core.bits cimport Rng
from solver._core.rules cimport MAX_SEATS, Rules, State, Step

# The network's hidden units for the policy head. MCTS stores them, to compute priors later.
cdef struct PolicyInput:
    int16_t units[32]

cdef struct Evaluation:
    float shares[MAX_SEATS]  # of the win
    PolicyInput policy_input


# Evaluates unfinished states. It keeps no state between calls, so threads can share it.
cdef class Evaluator:
    cdef readonly Rules rules
    cdef bint deterministic  # a state always gets the same evaluation, so it may be cached

    # Each seat's share of the win. The actor may be chance.
    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil
    # The prior of each of `steps`, given the PolicyInput that value() wrote for this state.
    cdef void policy(
        self, const State* state, const PolicyInput* policy_input,
        const Step* steps, int count, float* priors,
    ) noexcept nogil
    # value() and then policy(). If `count` is 0, only the shares are written.
    cdef void evaluate(
        self, const State* state, Rng* rng, float* shares,
        const Step* steps, int count, float* priors,
    ) noexcept nogil
