"""Games played out from a position, for plans and rollouts. docs/advice.md gives the method."""

from libc.math cimport log, sqrt
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from solver._core.bits cimport Rng, mix, random_bits, random_unit
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport (
    CHANCE, MAX_SEATS, MAX_STEPS, OVER, ROUND_LIMIT, Rules, State, Step
)
from solver._core.search.budget cimport Budget
from solver._core.search.mcts cimport Branch, Tree
from solver._core.search.walker cimport Walker

from solver._core.eval.network import Network
from solver._core.search.mcts import CONSTANTS

cdef enum:
    COUNTERS = 4096
    LUCK_SAMPLES = 12  # a draw with more outcomes than this is averaged over a sample
    CLOSING = 8  # times the nodes, once the game could end within a round

cdef float LEAST_PRIOR = 0.02  # a step below it is not worth a logarithm
cdef float CAUTION = 0.3


cdef class Playout:
    """One thread's games. A seed gives the same decks and dice, whatever is played.

    Each seat decides in its own view, by a search of `nodes`, or with 0 by the policy alone.
    The outcomes in `personal` come from the mover's dice or bag, and the rest from shared decks.
    """

    cdef Evaluator evaluator
    cdef Rules rules
    cdef Tree tree
    cdef Walker walker
    cdef Budget unlimited
    cdef int nodes, first_personal, end_personal
    cdef bint has_policy

    # The game under way.
    cdef State state
    cdef uint64_t seed
    cdef uint32_t offers[COUNTERS]  # how often each outcome could have come
    cdef int turns[MAX_SEATS]  # that each seat has begun
    cdef int last, decisions, draws  # the seat that decided last, and its decisions that turn

    def __cinit__(self, Evaluator evaluator not None, int nodes, personal):
        if not 0 <= nodes <= 1 << 16:
            raise ValueError("a playout searches from 0 to 65,536 nodes")
        self.evaluator, self.rules, self.nodes = evaluator, evaluator.rules, nodes
        self.first_personal, self.end_personal = personal.start, personal.stop
        self.has_policy = isinstance(evaluator, Network)
        if nodes:
            self.tree = Tree(evaluator, nodes * CLOSING * 1024, 1, CONSTANTS | evaluator.tuning)
            self.tree.make_room(MAX_STEPS)
            self.walker, self.unlimited = self.tree.walkers[0], Budget(float("inf"))

    def trail(self, bytes packed, steps, uint64_t seed, int rounds=ROUND_LIMIT):
        """Each decision from `steps` on, as (seat, its turn, step, state before), and the end."""
        cdef list decisions = []
        cdef int seat
        cdef Step step
        self.begin(packed, seed)
        for step in steps:
            seat, packed = self.rules.actor(&self.state), self.rules.dump(&self.state)
            self.follow(step)
            decisions.append((seat, self.turns[seat], step, packed))
        while self.reach_decision(rounds, NULL):
            seat, step = self.last, self.decide()
            decisions.append((seat, self.turns[seat], step, self.rules.dump(&self.state)))
            self.rules.play(&self.state, step)
        return decisions, self.rules.dump(&self.state)

    def score(self, bytes packed, steps, uint64_t seed):
        """Each seat's share of the win after `steps`, and the luck that the draws gave it."""
        cdef float result[MAX_SEATS]
        cdef double luck[MAX_SEATS]
        cdef int seat
        self.begin(packed, seed)
        for step in steps:
            self.follow(step)
        memset(luck, 0, sizeof(luck))
        with nogil:
            while self.reach_decision(ROUND_LIMIT, luck):
                self.rules.play(&self.state, self.decide())
        self.rules.result(&self.state, result)
        return (
            [result[seat] for seat in range(self.rules.seats)],
            [luck[seat] for seat in range(self.rules.seats)],
        )

    cdef int begin(self, bytes packed, uint64_t seed) except -1:
        self.rules.load(packed, &self.state)
        self.seed, self.last, self.draws = mix(seed + 1), -1, 0
        memset(self.offers, 0, sizeof(self.offers))
        memset(self.turns, 0, sizeof(self.turns))
        return 0

    cdef int follow(self, Step step) except -1:
        cdef int seat = self.rules.actor(&self.state)
        if seat < 0:
            raise ValueError("no seat is to move")
        self.count_decision(seat)
        return self.rules.follow(&self.state, (step,))

    cdef void count_decision(self, int seat) noexcept nogil:
        if seat != self.last:
            self.turns[seat] += 1
            self.last, self.decisions = seat, 0
        self.decisions += 1

    cdef bint reach_decision(self, int rounds, double* luck) noexcept nogil:
        """Plays chance. False at the end, or when a seat would begin a turn too many."""
        cdef int actor = self.rules.actor(&self.state)
        while actor == CHANCE:
            self.draw(luck)
            actor = self.rules.actor(&self.state)
        if actor == OVER or actor != self.last and self.turns[actor] >= rounds:
            return False
        self.count_decision(actor)
        return True

    cdef void draw(self, double* luck) noexcept nogil:
        """The outcomes race on exponential clocks, so each wins by its weight.

        A clock is set by the outcome and how often it has been on offer. None is used twice in a
        game, and the third draw from a deck is the same card in all games with this seed.
        """
        cdef Step steps[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef int count = self.rules.outcomes(&self.state, steps, weights), best = 0, i
        cdef uint64_t owner = 1 + self.rules.mover(&self.state), name
        cdef uint32_t* offers
        cdef double speed, fastest = -1
        for i in range(count):
            name = steps[i]
            if self.first_personal <= steps[i] < self.end_personal:
                name |= owner << 16
            # Two outcomes that share a counter are still drawn fairly.
            offers = &self.offers[(name + (name >> 12) * 331) % COUNTERS]
            offers[0] += 1
            speed = weights[i] / wait(self.seed ^ mix(name << 32 | offers[0]))
            if speed > fastest:
                best, fastest = i, speed
        self.draws += 1
        if luck != NULL and count > 1:
            self.add_value(steps[best], 1, luck)
            self.take_mean(steps, weights, count, luck)
        self.rules.play(&self.state, steps[best])

    cdef void take_mean(
        self, const Step* steps, const uint32_t* weights, int count, double* luck
    ) noexcept nogil:
        """Subtracts the outcomes' mean value, so that luck averages zero for any evaluator."""
        cdef Rng rng = mix(~self.seed + self.draws)
        cdef double whole = 0, share, reached = random_unit(&rng)
        cdef int i, passed
        for i in range(count):
            whole += weights[i]
        for i in range(count):
            share = weights[i] / whole
            if count > LUCK_SAMPLES:  # evenly spaced from a random start, which has no bias
                passed = <int>reached
                reached += share * LUCK_SAMPLES
                share = <double>(<int>reached - passed) / LUCK_SAMPLES
            if share:
                self.add_value(steps[i], -share, luck)

    cdef void add_value(self, Step outcome, double factor, double* luck) noexcept nogil:
        cdef State after = self.state
        cdef float shares[MAX_SEATS]
        cdef Rng rng = self.draws
        cdef int seat
        self.rules.play(&after, outcome)
        if self.rules.actor(&after) == OVER:
            self.rules.result(&after, shares)
        else:
            self.rules.view(&after, self.rules.mover(&after))
            self.evaluator.evaluate(&after, &rng, shares, NULL, 0, NULL)
        for seat in range(self.rules.seats):
            luck[seat] += factor * shares[seat]

    cdef Step decide(self) noexcept nogil:
        cdef State seen = self.state
        cdef Step steps[MAX_STEPS]
        cdef float priors[MAX_STEPS]
        cdef float shares[MAX_SEATS]
        cdef int seat = self.last, count, nodes = self.nodes
        cdef Rng rng = mix(self.seed + (seat | self.turns[seat] << 3 | self.decisions << 16))
        self.rules.view(&seen, seat)
        count = self.rules.candidates(&seen, steps)
        if count == 1:
            return steps[0]
        if nodes and self.rules.may_end(&seen, self.rules.seats + 1):
            nodes *= CLOSING
        elif not self.has_policy:  # so few nodes, with no policy to lead them, would do worse
            return self.rules.greedy(&seen, &rng)
        self.evaluator.evaluate(&seen, &rng, shares, steps, count, priors)
        if nodes == 0:
            return steps[sample_policy(steps, priors, count, rng)]
        self.tree.clear(seat, random_bits(&rng))
        self.tree.first_share = shares[seat]
        return steps[self.search(&seen, steps, priors, count, nodes)]

    cdef int search(
        self, const State* seen, const Step* steps, const float* priors, int count, int nodes
    ) noexcept nogil:
        """The step with the best win chance, less a margin that shrinks with its visits."""
        cdef State after
        cdef Branch* branch
        cdef double merit, most = -9
        cdef int seat = self.last, best = 0, i
        for i in range(count):
            after = seen[0]
            self.rules.play(&after, steps[i])
            self.tree.add_branch(&after, priors[i])
        self.tree.search(self.walker, self.unlimited, nodes)
        for i in range(count):
            branch = &self.tree.branches[self.tree.twins[i]]
            if branch.node.solved == seat + 1:
                return i
            if branch.node.solved:
                merit = -2
            elif branch.node.visits:
                merit = branch.shares[seat] / branch.node.visits
                merit -= CAUTION / sqrt(branch.node.visits)
            else:
                merit = branch.prior - 1.5
            if merit > most:
                best, most = i, merit
        return best


cdef inline double wait(uint64_t key) noexcept nogil:
    """An exponential variate that depends only on the key."""
    cdef Rng rng = key
    return -log(random_unit(&rng))


cdef int sample_policy(const Step* steps, const float* priors, int count, Rng key) noexcept nogil:
    """By the priors squared. Each step has its own clock, so like positions get like choices."""
    cdef double speed, fastest = -1
    cdef int best = 0, i
    for i in range(count):
        speed = priors[i] * priors[i]
        speed *= 1 / wait(key ^ mix(steps[i])) if priors[i] >= LEAST_PRIOR else 1e-9
        if speed > fastest:
            best, fastest = i, speed
    return best
