"""The rules contract: its defaults, and its checked face towards Python."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport expf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng, mix, random_below, random_unit

from math import prod

ROUNDS = ROUND_LIMIT
CHANCE_ACTOR = CHANCE
NO_ACTOR = OVER


def block_starts(blocks):
    """The number of each block's first feature, by name."""
    starts, start = {}, 0
    for name, shape in blocks:
        starts[name] = start
        start += prod(shape)
    return starts


cdef class Rules:
    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        pass

    cdef int actor(self, const State* state) noexcept nogil:
        return OVER

    cdef int mover(self, const State* state) noexcept nogil:
        return 0

    cdef int steps(self, const State* state, Step* out) noexcept nogil:
        return 0

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        return 0

    cdef void play(self, State* state, Step step) noexcept nogil:
        pass

    cdef void result(self, const State* state, float* shares) noexcept nogil:
        pass

    cdef void estimate(self, const State* state, float* logits) noexcept nogil:
        pass

    cdef int features(self, const State* state, Feature* out) noexcept nogil:
        return 0

    cdef void step_features(
        self, const State* state, const Step* steps, int count, Feature* out
    ) noexcept nogil:
        pass

    cdef int candidates(self, const State* state, Step* out) noexcept nogil:
        return self.steps(state, out)

    cdef Step sample(self, const State* state, Rng* rng) noexcept nogil:
        cdef Step outcomes[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef uint32_t ticket = 0
        cdef int i
        for i in range(self.outcomes(state, outcomes, weights)):
            ticket += weights[i]
        ticket = random_below(rng, ticket)
        i = 0
        while ticket >= weights[i]:
            ticket -= weights[i]
            i += 1
        return outcomes[i]

    cdef bint midway(self, const State* state) noexcept nogil:
        return False

    cdef void view(self, State* state, int seat) noexcept nogil:
        pass

    cdef void defer_secrets(self, State* state) noexcept nogil:
        pass

    cdef bint may_end(self, const State* state, int moves) noexcept nogil:
        return True

    cdef Step greedy(self, const State* state, Rng* rng) noexcept nogil:
        """The step after which the hand formula most favours the mover."""
        cdef Step steps[MAX_STEPS]
        cdef float shares[MAX_SEATS]
        cdef State after
        cdef int seat = self.actor(state), best = 0, i
        cdef double value, best_value = -1
        for i in range(self.candidates(state, steps)):
            after = state[0]
            self.play(&after, steps[i])
            if self.actor(&after) == OVER:
                self.result(&after, shares)
            else:
                self.shares(&after, shares)
            value = shares[seat] * (1 + 1e-6 * random_unit(rng))  # breaks ties at random
            if value > best_value:
                best, best_value = i, value
        return steps[best]

    cdef int playout(self, State* state, Rng* rng) noexcept nogil:
        cdef Step steps[MAX_STEPS]
        cdef int moves = 0, turns = 0, last = self.mover(state), actor = self.actor(state)
        while actor != OVER:
            if actor == CHANCE:
                self.play(state, self.sample(state, rng))
            else:
                turns += actor != last
                if turns >= ROUND_LIMIT * self.seats:
                    break
                last = actor
                self.play(state, steps[random_below(rng, self.steps(state, steps))])
                moves += not self.midway(state)
            actor = self.actor(state)
        return moves

    cdef void shares(self, const State* state, float* out) noexcept nogil:
        cdef int seat
        cdef float top, whole = 0
        self.estimate(state, out)
        if self.seats == 1:
            out[0] = 1 / (1 + expf(-max(out[0], -60)))
            return
        top = out[0]
        for seat in range(1, self.seats):
            top = max(top, out[seat])
        for seat in range(self.seats):
            out[seat] = expf(max(out[seat] - top, -60))
            whole += out[seat]
        for seat in range(self.seats):
            out[seat] /= whole

    cdef int load(self, bytes packed, State* state) except -1:
        if packed is None or self.size == 0 or len(packed) != self.size:
            raise ValueError("the state belongs to another game")
        memset(state, 0, sizeof(State))
        memcpy(state, <const char*>packed, self.size)
        return 0

    cdef bytes dump(self, const State* state):
        return PyBytes_FromStringAndSize(<const char*>state, self.size)

    cdef int follow(self, State* state, object steps) except -1:
        cdef Step legal[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef int actor, count, i
        cdef Step step
        for step in steps:
            actor = self.actor(state)
            if actor == CHANCE:
                count = self.outcomes(state, legal, weights)
            else:
                count = 0 if actor == OVER else self.steps(state, legal)
            for i in range(count):
                if legal[i] == step:
                    break
            else:
                raise ValueError(f"step {step} is not legal here")
            self.play(state, step)
        return 0

    def opening(self, uint64_t seed):
        """A new game. Chance may still have to act."""
        cdef State state
        cdef Rng rng = mix(seed)
        memset(&state, 0, sizeof(State))
        self.deal(&state, &rng)
        self.defer_secrets(&state)
        return self.dump(&state)

    def to_act(self, bytes packed):
        """A seat from 0, CHANCE_ACTOR or NO_ACTOR."""
        cdef State state
        self.load(packed, &state)
        return self.actor(&state)

    def to_decide(self, bytes packed):
        """The seat that decides now, or next once chance has acted."""
        cdef State state
        self.load(packed, &state)
        return self.mover(&state)

    def moves(self, bytes packed):
        """Every legal move as its steps; none unless a seat is to act."""
        cdef State state
        cdef list found = []
        self.load(packed, &state)
        if self.actor(&state) >= 0:
            extend_moves(self, &state, (), found)
        return found

    def chances(self, bytes packed):
        """(step, weight) for each outcome; none unless chance is to act."""
        cdef State state
        cdef Step steps[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        self.load(packed, &state)
        if self.actor(&state) != CHANCE:
            return []
        return [(steps[i], weights[i]) for i in range(self.outcomes(&state, steps, weights))]

    def after(self, bytes packed, steps):
        """The state after one move or one chance outcome."""
        cdef State state
        self.load(packed, &state)
        self.follow(&state, steps)
        self.defer_secrets(&state)
        return self.dump(&state)

    def cut(self, bytes packed, tuple steps):
        """A run of steps as whole moves, each with the state before it. A part move is dropped."""
        cdef State state
        cdef list moves = []
        cdef int start = 0, end
        self.load(packed, &state)
        for end in range(1, len(steps) + 1):
            self.follow(&state, steps[end - 1:end])
            if not self.midway(&state):
                moves.append((packed, steps[start:end]))
                packed, start = self.dump(&state), end
        return moves

    def seen_by(self, bytes packed, int seat):
        cdef State state
        self.load(packed, &state)
        self.view(&state, seat)
        self.defer_secrets(&state)
        return self.dump(&state)

    def with_secret_pending(self, bytes packed):
        """The reverse of defer_secrets(): chance is to settle a secret of the mover's first."""
        return packed

    def standing(self, bytes packed):
        """Each seat's share of the win if the game ended now."""
        cdef State state
        cdef float shares[MAX_SEATS]
        self.load(packed, &state)
        self.result(&state, shares)
        return [shares[seat] for seat in range(self.seats)]

    def greedy_move(self, bytes packed, uint64_t seed):
        cdef State state
        cdef Rng rng = mix(seed)
        cdef Step step
        cdef list steps = []
        self.load(packed, &state)
        if self.actor(&state) < 0:
            raise ValueError("no seat is to move")
        while not steps or self.midway(&state):
            step = self.greedy(&state, &rng)
            self.play(&state, step)
            steps.append(step)
        return tuple(steps)

    def playouts(self, bytes packed, int games, uint64_t seed):
        """Plays random games from the state, and returns the moves made in all."""
        cdef State start, state
        cdef Rng rng = mix(seed)
        cdef uint64_t moves = 0
        self.load(packed, &start)
        with nogil:
            for _ in range(games):
                state = start
                moves += self.playout(&state, &rng)
        return moves

    def inputs(self, bytes packed):
        """What a network sees: the state's features, and those of each legal step."""
        cdef State state
        cdef Step steps[MAX_STEPS]
        cdef Feature active[MAX_FEATURES]
        cdef Feature of_steps[MAX_STEPS * STEP_FEATURES]
        cdef int count = 0
        self.load(packed, &state)
        if self.actor(&state) == OVER:
            return [], []
        if self.actor(&state) >= 0:
            count = self.steps(&state, steps)
            self.step_features(&state, steps, count, of_steps)
        return (
            [active[i] for i in range(self.features(&state, active))],
            [of_steps[i] for i in range(count * STEP_FEATURES)],
        )


cdef int extend_moves(Rules rules, const State* state, tuple begun, list found) except -1:
    cdef Step steps[MAX_STEPS]
    cdef State after
    cdef int i
    for i in range(rules.steps(state, steps)):
        after = state[0]
        rules.play(&after, steps[i])
        if rules.midway(&after):
            extend_moves(rules, &after, begun + (steps[i],), found)
        else:
            found.append(begun + (steps[i],))
    return 0
