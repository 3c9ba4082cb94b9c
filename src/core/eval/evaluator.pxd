from libc.stdint cimport int16_t

from solver._core.bits cimport Rng
from solver._core.rules cimport MAX_SEATS, Rules, State, Step

# What an evaluator keeps of a state, to weigh its steps later.
cdef struct Summary:
    int16_t units[32]

cdef struct Evaluation:
    float shares[MAX_SEATS]  # of the win
    Summary summary


# Judges unfinished states. It keeps nothing between calls, so threads can share it.
cdef class Evaluator:
    cdef readonly Rules rules
    cdef bint repeats  # a state always gets the same answer

    # Chance may be the actor.
    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil
    # The chance that each of `steps` is best.
    cdef void policy(
        self, const State* state, const Summary* summary,
        const Step* steps, int count, float* priors,
    ) noexcept nogil
    # Both of those. With a count of 0, only the shares.
    cdef void evaluate(
        self, const State* state, Rng* rng, float* shares,
        const Step* steps, int count, float* priors,
    ) noexcept nogil
