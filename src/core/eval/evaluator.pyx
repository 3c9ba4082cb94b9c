"""The evaluator contract, and the two evaluators that need no training."""

from libc.stdint cimport uint64_t

from solver._core.bits cimport Rng, mix
from solver._core.rules cimport MAX_SEATS, OVER, Rules, State, Step


cdef class Evaluator:
    """The game's hand formula, with no preference among steps."""

    def __cinit__(self, Rules rules not None, *args, **kwargs):
        self.rules = rules

    @property
    def tuning(self):
        """The MCTS constants that suit this evaluator better than the general ones."""
        return {}

    cdef void evaluate(
        self, const State* state, Rng* rng, float* shares,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        self.rules.shares(state, shares)
        spread_evenly(priors, count)

    def shares(self, bytes packed, uint64_t seed=0):
        """Each seat's win share, without search."""
        cdef State state
        cdef float shares[MAX_SEATS]
        cdef Rng rng = mix(seed)
        self.rules.load(packed, &state)
        if self.rules.actor(&state) == OVER:
            self.rules.result(&state, shares)
        else:
            self.evaluate(&state, &rng, shares, NULL, 0, NULL)
        return [shares[seat] for seat in range(self.rules.seats)]


cdef class Rollout(Evaluator):
    """The result of one random game."""

    cdef void evaluate(
        self, const State* state, Rng* rng, float* shares,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        cdef State end = state[0]
        self.rules.playout(&end, rng)
        self.rules.result(&end, shares)
        spread_evenly(priors, count)


cdef inline void spread_evenly(float* priors, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        priors[i] = <float>1 / count
