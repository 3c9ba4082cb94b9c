from solver._core.bits cimport Rng
from solver._core.rules cimport Rules, State, Step


# Judges unfinished states. It keeps nothing between calls, so threads can share it.
cdef class Evaluator:
    cdef readonly Rules rules

    # Writes each seat's win share, and the chance that each of `steps` is best. With a count of
    # 0 only the shares are wanted, and chance may be the actor.
    cdef void evaluate(
        self, const State* state, Rng* rng, float* shares,
        const Step* steps, int count, float* priors,
    ) noexcept nogil
