"""Games of a searcher against itself, and the training batches made from them."""

from libc.math cimport fabs, log, pow
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng, mix, random_below, random_bits, random_unit
from solver._core.eval.evaluator cimport Evaluation, Evaluator
from solver._core.rules cimport (
    CHANCE, MAX_FEATURES, MAX_SEATS, MAX_STEPS, OVER, ROUND_LIMIT, STEP_FEATURES, Feature, Rules,
    State, Step
)
from solver._core.search.budget cimport Budget
from solver._core.search.mcts cimport Branch, Tree
from solver._core.search.walker cimport Walker

import numpy as np

FULL_SHARE = 0.125  # playout cap randomisation: the share of decisions searched in full

cdef enum:
    LUCK_SAMPLES = 6  # other outcomes that are evaluated to measure a draw's luck
    MAX_GAME = 4000  # samples; a longer game is scored as it stands

# Lambda of TD(lambda), for each round of the table. A round can hold dozens of decisions, so a
# fixed lambda for each decision would not carry results back past it.
cdef float LAMBDA_PER_ROUND = 0.7
cdef float MAX_LAMBDA = 0.95  # for each decision
# A quick search that moves the value this far continues in full.
cdef float FULL_SEARCH_SHIFT = 0.09
# So does one of a late position: the game could end within LATE_ROUNDS, and the mover's chance is
# at least OPEN_MARGIN from both 0 and 1. The network is furthest from the truth there.
cdef int LATE_ROUNDS = 2
cdef float OPEN_MARGIN = 0.06
cdef float ROOT_NOISE = 0.2  # the weight of Dirichlet noise in the root's priors
# People reach positions that the engine never would, so some games open with careless play.
cdef float CARELESS_GAMES = 0.3  # the share of games
cdef float CARELESS_EXPONENT = 0.55  # careless steps are sampled by their priors to this power
cdef int CARELESS_ROUNDS = 16  # at most


cdef class SelfPlay:
    """Each game yields a sample for every chance event and every decision that has a choice.

    Most decisions may get only `quick` nodes. That is enough for a value target, which needs many
    games. A policy target needs a long search, so those samples have none.
    """

    cdef Tree tree
    cdef Walker walker
    cdef Rules rules
    cdef Evaluator evaluator
    cdef Budget unlimited
    cdef Rng rng
    cdef int nodes, quick, samples, steps
    cdef float full_share
    cdef bint is_chance[MAX_GAME]  # whether each sample is a chance event
    cdef uint8_t[:, ::1] states
    cdef float[:, ::1] values  # by seat
    # The value of the step that was played; for a chance event, its luck.
    cdef float[:, ::1] expected
    cdef uint8_t[::1] counts
    cdef uint16_t[::1] policies

    def __cinit__(self, Evaluator evaluator not None, int nodes, int quick=0):
        if min(nodes, quick or nodes) < 2:
            raise ValueError("self-play needs at least two nodes a move")
        self.evaluator, self.rules, self.nodes = evaluator, evaluator.rules, nodes
        self.quick, self.full_share = quick, FULL_SHARE
        self.tree = Tree(evaluator, min(<size_t>nodes * 1024, 1 << 28))
        self.tree.allocate_root(MAX_STEPS)
        self.walker = self.tree.walkers[0]
        self.unlimited = Budget(float("inf"))
        self.states = np.zeros((MAX_GAME, self.rules.size), np.uint8)
        self.values = np.zeros((MAX_GAME, MAX_SEATS), np.float32)
        self.expected = np.zeros((MAX_GAME, MAX_SEATS), np.float32)
        self.counts = np.zeros(MAX_GAME, np.uint8)
        self.policies = np.zeros(MAX_GAME * MAX_STEPS, np.uint16)

    def game(self, uint64_t seed):
        """Plays a game. Returns its states, value targets, step counts and policy targets.

        Values are ordered by seat, starting from the mover's.
        """
        self.rng, self.samples, self.steps = mix(seed), 0, 0
        with nogil:
            self.play()
        return (
            np.array(self.states[:self.samples]), np.array(self.values[:self.samples]),
            np.array(self.counts[:self.samples]), np.array(self.policies[:self.steps]),
        )

    cdef void play(self) noexcept nogil:
        cdef State state, before, seen
        cdef Step steps[MAX_STEPS]
        cdef float result[MAX_SEATS]
        cdef int actor, count, turns = 0, last = 0, decisions = 0
        cdef bint full
        self.play_opening(&state)
        while self.samples < MAX_GAME and turns < ROUND_LIMIT * self.rules.seats:
            actor = self.rules.actor(&state)
            if actor == OVER:
                break
            seen = state
            self.rules.view(&seen, self.rules.mover(&state))
            count = 0 if actor == CHANCE else self.rules.candidates(&seen, steps)
            if count == 1:
                self.rules.play(&state, steps[0])
                continue
            before = state
            self.is_chance[self.samples], self.counts[self.samples] = actor == CHANCE, 0
            if actor == CHANCE:
                self.draw(&state)
            else:
                turns += actor != last
                last, decisions = actor, decisions + 1
                full = self.quick == 0 or random_unit(&self.rng) < self.full_share
                self.search(&seen, steps, count, full)
                if not full and self.needs_full_search(&seen):
                    self.tree.search(self.walker, self.unlimited, self.nodes - self.quick)
                    full = True
                if full:
                    self.record_policy(count)
                self.rules.play(&state, steps[self.choose(count)])
            # Search also evaluates a rival's turn without knowing the rival's secrets. So a sample
            # that has no policy target shows what a random seat can see.
            if self.counts[self.samples] == 0:
                seen = before
                self.rules.view(&seen, random_below(&self.rng, self.rules.seats))
            memcpy(&self.states[self.samples, 0], &seen, self.rules.size)
            self.samples += 1
        self.rules.result(&state, result)
        self.set_targets(result, lambda_of(turns, self.rules.seats, decisions))

    cdef void play_opening(self, State* state) noexcept nogil:
        """Deals a game, and in some games plays the first turns carelessly, without samples."""
        cdef State seen, before
        cdef const Evaluation* found
        cdef Step steps[MAX_STEPS]
        cdef float priors[MAX_STEPS]
        cdef int actor, count, turns = 0
        memset(state, 0, sizeof(State))
        self.rules.deal(state, &self.rng)
        if random_unit(&self.rng) < CARELESS_GAMES:
            turns = random_below(&self.rng, CARELESS_ROUNDS * self.rules.seats)
        before = state[0]
        while turns and (actor := self.rules.actor(state)) != OVER:
            if actor == CHANCE:
                self.rules.play(state, self.rules.sample(state, &self.rng))
                continue
            seen = state[0]
            self.rules.view(&seen, actor)
            count = self.rules.candidates(&seen, steps)
            found = self.walker.evaluate(&seen)
            self.evaluator.policy(&seen, &found.policy_input, steps, count, priors)
            self.rules.play(state, steps[careless_choice(priors, count, &self.rng)])
            turns -= self.rules.mover(state) != actor or self.rules.seats == 1
        if self.rules.actor(state) == OVER:
            state[0] = before

    cdef void draw(self, State* state) noexcept nogil:
        """Plays a chance event and records its luck: its value minus that of other outcomes."""
        cdef State before = state[0]
        cdef float shares[MAX_SEATS]
        cdef float* luck = &self.expected[self.samples, 0]
        cdef int i, seat
        memset(luck, 0, MAX_SEATS * sizeof(float))
        for i in range(LUCK_SAMPLES + 1):
            state[0] = before
            self.rules.play(state, self.rules.sample(state, &self.rng))
            if self.rules.actor(state) == OVER:
                self.rules.result(state, shares)
            else:
                memcpy(shares, self.walker.evaluate(state).shares, sizeof(shares))
            for seat in range(self.rules.seats):
                luck[seat] += shares[seat] if i == LUCK_SAMPLES else -shares[seat] / LUCK_SAMPLES

    cdef void search(
        self, const State* state, const Step* steps, int count, bint full
    ) noexcept nogil:
        cdef float priors[MAX_STEPS]
        cdef float noise[MAX_STEPS]
        cdef const Evaluation* found = self.walker.evaluate(state)
        cdef float priors_sum = 0, noise_sum = 0, noisy = ROOT_NOISE * full
        cdef State after
        cdef int seat = self.rules.actor(state), i
        self.evaluator.policy(state, &found.policy_input, steps, count, priors)
        self.tree.clear(seat, random_bits(&self.rng))
        self.tree.root_value = found.shares[seat]
        for i in range(count):
            priors[i] = pow(priors[i], 0.8)  # flattened, or the policy would only ever sharpen
            noise[i] = pow(-log(random_unit(&self.rng)), 2)  # close to Dirichlet(0.3)
            priors_sum += priors[i]
            noise_sum += noise[i]
        for i in range(count):
            after = state[0]
            self.rules.play(&after, steps[i])
            self.tree.add_branch(
                &after, (1 - noisy) * priors[i] / priors_sum + noisy * noise[i] / noise_sum
            )
        self.tree.search(self.walker, self.unlimited, self.nodes if full else self.quick)

    cdef const Branch* most_visited(self) noexcept nogil:
        cdef const Branch* best = self.tree.branches
        cdef int i
        for i in range(self.tree.count):
            if self.tree.branches[i].node.visits > best.node.visits:
                best = &self.tree.branches[i]
        return best

    cdef bint needs_full_search(self, const State* state) noexcept nogil:
        """After a quick search."""
        cdef const Branch* best = self.most_visited()
        cdef double value = best.shares[self.tree.seat] / best.node.visits
        return fabs(value - self.tree.root_value) > FULL_SEARCH_SHIFT or (
            OPEN_MARGIN < value < 1 - OPEN_MARGIN
            and self.rules.may_end(state, LATE_ROUNDS * self.rules.seats)
        )

    cdef double pruned_visits(self, int step) noexcept nogil:
        """A step's visits, less about one, which may be due only to the root noise."""
        return max(<double>self.tree.branches[self.tree.branch_of[step]].node.visits - 0.9, 0)

    cdef void record_policy(self, int count) noexcept nogil:
        cdef int i
        for i in range(count):
            self.policies[self.steps + i] = <uint16_t>(65535 * self.pruned_visits(i) / self.nodes)
        self.counts[self.samples] = count
        self.steps += count

    cdef int choose(self, int count) noexcept nogil:
        """Records the sample's values, and samples a step in proportion to its visits squared."""
        cdef const Branch* best = self.most_visited()
        cdef const Branch* taken = self.tree.branches
        cdef double weight, total = 0
        cdef int i, choice = 0, seat
        for i in range(count):
            weight = self.pruned_visits(i) * self.pruned_visits(i)
            total += weight
            if random_unit(&self.rng) * total < weight:
                choice, taken = i, &self.tree.branches[self.tree.branch_of[i]]
        for seat in range(self.rules.seats):
            self.values[self.samples, seat] = best.shares[seat] / best.node.visits
            self.expected[self.samples, seat] = taken.shares[seat] / taken.node.visits
        return choice

    cdef void set_targets(self, float* later, float td_lambda) noexcept nogil:
        """Computes TD(lambda) targets backwards from the result, which arrives in `later`.

        The luck of draws and the cost of exploratory steps are both subtracted.
        """
        cdef State state
        cdef int seats = self.rules.seats, i, seat, mover
        for i in range(self.samples - 1, -1, -1):
            for seat in range(seats):
                later[seat] -= self.expected[i, seat]
                if not self.is_chance[i]:
                    later[seat] = self.values[i, seat] + td_lambda * later[seat]
            memcpy(&state, &self.states[i, 0], self.rules.size)
            mover = self.rules.mover(&state)
            for seat in range(seats):
                self.values[i, seat] = later[(mover + seat) % seats]
            if seats == 1:
                self.values[i, 1] = 1 - later[0]


cdef float lambda_of(int turns, int seats, int decisions) noexcept nogil:
    """Lambda for each decision of a game."""
    return min(pow(LAMBDA_PER_ROUND, <double>turns / seats / max(decisions, 1)), MAX_LAMBDA)


cdef int careless_choice(const float* priors, int count, Rng* rng) noexcept nogil:
    cdef double weight, total = 0
    cdef int i, choice = 0
    for i in range(count):
        weight = pow(priors[i], CARELESS_EXPONENT)
        total += weight
        if random_unit(rng) * total < weight:
            choice = i
    return choice


def encode(
    list variants, const uint8_t[::1] kinds, const uint8_t[:, ::1] states, const uint8_t[::1] counts
):
    """Encodes states from game() as sparse rows: features, row offsets, and step features."""
    cdef int rows = states.shape[0], row, count, i, used = 0, steps_used = 0
    cdef int32_t[::1] features = np.empty(rows * MAX_FEATURES, np.int32)
    cdef int32_t[::1] starts = np.empty(rows + 1, np.int32)
    cdef int32_t[::1] of_steps = np.empty(int(np.sum(counts)) * STEP_FEATURES, np.int32)
    cdef Feature found[MAX_STEPS * STEP_FEATURES + MAX_FEATURES]
    cdef Step candidates[MAX_STEPS]
    cdef State state
    cdef Rules rules
    for row in range(rows):
        rules = variants[kinds[row]]
        if rules.size > states.shape[1]:
            raise ValueError("the states belong to another game")
        memcpy(&state, &states[row, 0], rules.size)
        starts[row], count = used, rules.features(&state, found)
        for i in range(count):
            features[used + i] = found[i]
        used += count
        if counts[row]:
            count = rules.candidates(&state, candidates) if rules.actor(&state) >= 0 else 0
            if count != counts[row]:
                raise ValueError("the states were played under other rules")
            rules.step_features(&state, candidates, count, found)
            for i in range(count * STEP_FEATURES):
                of_steps[steps_used + i] = found[i]
            steps_used += count * STEP_FEATURES
    starts[rows] = used
    return np.asarray(features[:used]), np.asarray(starts), np.asarray(of_steps)


def transpose(const int32_t[::1] features, const int32_t[::1] starts, int size):
    """Transposes a sparse 0/1 matrix in CSR form: gives the rows in which each feature occurs."""
    cdef int32_t[::1] rows = np.empty(features.shape[0], np.int32)
    cdef int32_t[::1] ends = np.zeros(size + 2, np.int32)
    cdef int64_t i
    cdef int row
    for i in range(features.shape[0]):
        ends[features[i] + 2] += 1
    for i in range(size):
        ends[i + 2] += ends[i + 1]
    for row in range(starts.shape[0] - 1):
        for i in range(starts[row], starts[row + 1]):
            rows[ends[features[i] + 1]] = row
            ends[features[i] + 1] += 1
    return np.asarray(rows), np.asarray(ends[:size + 1])
