"""The evaluator contract, and the two evaluators that need no training."""

from libc.stdint cimport uint64_t

from solver._core.bits cimport Rng, mix
from solver._core.rules cimport MAX_SEATS, OVER, Rules, State, Step


cdef class Evaluator:
    """The game's hand formula, with no preference among steps."""

    def __cinit__(self, Rules rules not None, *args, **kwargs):
        self.rules, self.deterministic = rules, True

    @property
    def search_constants(self):
        """The MCTS constants that override the defaults for this evaluator."""
        return {}

    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil:
        self.rules.shares(state, out.shares)

    cdef void policy(
        self, const State* state, const PolicyInput* policy_input,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        cdef int i
        for i in range(count):
            priors[i] = <float>1 / count

    cdef void evaluate(
        self, const State* state, Rng* rng, float* shares,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        cdef Evaluation found
        cdef int seat
        self.value(state, rng, &found)
        for seat in range(self.rules.seats):
            shares[seat] = found.shares[seat]
        if count:
            self.policy(state, &found.policy_input, steps, count, priors)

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

    def __cinit__(self, Rules rules not None):
        self.deterministic = False

    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil:
        cdef State end = state[0]
        self.rules.playout(&end, rng)
        self.rules.result(&end, out.shares)
