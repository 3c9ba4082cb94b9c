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
    ENDGAME_FACTOR = 8  # the factor on the nodes once the game could end within a round

cdef float MIN_PRIOR = 0.02  # a step with a lower prior is not sampled, which saves a logarithm
cdef float LCB_SCALE = 0.3  # a step's value is lowered by this over the square root of its visits


cdef class Playout:
    """One thread's games. A seed gives the same decks and dice, whatever moves are played.

    Each seat decides in its own view, by a search of `nodes`, or by the policy alone if that is 0.
    The outcomes in `personal` come from the mover's own dice or bag, and the rest from shared
    decks.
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
    cdef uint32_t offers[COUNTERS]  # how often each outcome has been possible
    cdef int turns[MAX_SEATS]  # the turns that each seat has begun
    # The seat that decided last, its decisions this turn, and draws so far.
    cdef int last, decisions, draws

    def __cinit__(self, Evaluator evaluator not None, int nodes, personal):
        if not 0 <= nodes <= 1 << 16:
            raise ValueError("a playout searches from 0 to 65,536 nodes")
        self.evaluator, self.rules, self.nodes = evaluator, evaluator.rules, nodes
        self.first_personal, self.end_personal = personal.start, personal.stop
        self.has_policy = isinstance(evaluator, Network)
        if nodes:
            constants = CONSTANTS | evaluator.search_constants
            self.tree = Tree(evaluator, nodes * ENDGAME_FACTOR * 1024, 1, constants)
            self.tree.allocate_root(MAX_STEPS)
            self.walker, self.unlimited = self.tree.walkers[0], Budget(float("inf"))

    def trail(self, bytes packed, steps, uint64_t seed, int rounds=ROUND_LIMIT):
        """Plays `steps`, then plays on. Returns the decisions and the final state.

        Each decision is (seat, the number of its turn, step, state before).
        """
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
        """Plays `steps`, then to the end. Returns each seat's share of the win, and its luck."""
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
        """Plays chance events. False at the end of the game, or after `rounds` turns for a seat."""
        cdef int actor = self.rules.actor(&self.state)
        while actor == CHANCE:
            self.draw(luck)
            actor = self.rules.actor(&self.state)
        if actor == OVER or actor != self.last and self.turns[actor] >= rounds:
            return False
        self.count_decision(actor)
        return True

    cdef void draw(self, double* luck) noexcept nogil:
        """Samples an outcome by an exponential race, so each wins in proportion to its weight.

        An outcome's variate depends only on the seed, the outcome and how often it has been
        possible. So games with one seed have common random numbers: the third draw from a deck is
        the same card in all of them.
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
            speed = weights[i] / exponential(self.seed ^ mix(name << 32 | offers[0]))
            if speed > fastest:
                best, fastest = i, speed
        self.draws += 1
        if luck != NULL and count > 1:
            self.add_value(steps[best], 1, luck)
            self.subtract_mean(steps, weights, count, luck)
        self.rules.play(&self.state, steps[best])

    cdef void subtract_mean(
        self, const Step* steps, const uint32_t* weights, int count, double* luck
    ) noexcept nogil:
        """Subtracts the outcomes' mean value, so that luck averages zero for any evaluator."""
        cdef Rng rng = mix(~self.seed + self.draws)
        cdef double total = 0, share, reached = random_unit(&rng)
        cdef int i, passed
        for i in range(count):
            total += weights[i]
        for i in range(count):
            share = weights[i] / total
            if count > LUCK_SAMPLES:  # systematic sampling from a random start, which is unbiased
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
            nodes *= ENDGAME_FACTOR
        elif not self.has_policy:  # without a policy, so small a search is worse than greedy play
            return self.rules.greedy(&seen, &rng)
        self.evaluator.evaluate(&seen, &rng, shares, steps, count, priors)
        if nodes == 0:
            return steps[sample_policy(steps, priors, count, rng)]
        self.tree.clear(seat, random_bits(&rng))
        self.tree.root_value = shares[seat]
        return steps[self.search(&seen, steps, priors, count, nodes)]

    cdef int search(
        self, const State* seen, const Step* steps, const float* priors, int count, int nodes
    ) noexcept nogil:
        """The step with the best win chance, less a margin that shrinks with its visits."""
        cdef State after
        cdef Branch* branch
        cdef double score, best_score = -9
        cdef int seat = self.last, best = 0, i
        for i in range(count):
            after = seen[0]
            self.rules.play(&after, steps[i])
            self.tree.add_branch(&after, priors[i])
        self.tree.search(self.walker, self.unlimited, nodes)
        for i in range(count):
            branch = &self.tree.branches[self.tree.branch_of[i]]
            if branch.node.solved == seat + 1:
                return i
            if branch.node.solved:
                score = -2
            elif branch.node.visits:
                score = branch.shares[seat] / branch.node.visits
                score -= LCB_SCALE / sqrt(branch.node.visits)
            else:
                score = branch.prior - 1.5
            if score > best_score:
                best, best_score = i, score
        return best


cdef inline double exponential(uint64_t key) noexcept nogil:
    """An exponential variate that depends only on the key."""
    cdef Rng rng = key
    return -log(random_unit(&rng))


cdef int sample_policy(const Step* steps, const float* priors, int count, Rng key) noexcept nogil:
    """Samples by the priors squared, in an exponential race, so similar states choose alike."""
    cdef double speed, fastest = -1
    cdef int best = 0, i
    for i in range(count):
        speed = priors[i] * priors[i]
        speed *= 1 / exponential(key ^ mix(steps[i])) if priors[i] >= MIN_PRIOR else 1e-9
        if speed > fastest:
            best, fastest = i, speed
    return best
