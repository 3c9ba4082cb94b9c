"""MCTS with an evaluator that is a Python function of a batch of observations.

Calling such a function is slow, but costs little more for many rows than for one. So the search
runs in rounds:

1. It leases many leaves. A virtual loss along each path steers the next descent elsewhere.

2. It rehearses each leaf's simulation on a copy, only to learn which state must be evaluated.

3. It evaluates those states in one call, and then runs the simulations, which find them cached.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from solver._core.bits cimport Rng
from solver._core.env.encoder cimport Action, Encoder, seat_from
from solver._core.eval.evaluator cimport Evaluation, Evaluator, PolicyInput
from solver._core.rules cimport CHANCE, MAX_STEPS, OVER, Rules, State, Step, state_hash
from solver._core.search.budget cimport Budget
from solver._core.search.mcts cimport MAX_PATH_STEPS, Lease, Tree
from solver._core.search.tree cimport Node, children_of
from solver._core.search.walker cimport HEADROOM, Walker

from threading import Lock as ThreadLock
from time import sleep

import numpy as np

from solver._core.search.mcts import CONSTANTS

cdef enum:
    MIN_BATCH = 32
    MAX_LEASES = 64  # in a round; some need no evaluation, so this is above MIN_BATCH
    ROUND_WORDS = 2 * HEADROOM * MAX_LEASES  # more of the arena than a round can allocate
    CACHE_BYTES = 1 << 24
    CACHE_ENTRY_BYTES = 400  # for an entry's key and bookkeeping

cdef double AVOIDED = -4  # a mean so low that selection prefers any other node

MIN_TREE_BYTES = 2 * 8 * ROUND_WORDS


@cython.final
cdef class FunctionEvaluator(Evaluator):
    """`function(observations, masks)` gives a float32 row for each: values, and then priors.

    A searcher cannot raise. So once the function has raised, evaluations are the hand formula's
    until check() raises that error.
    """

    cdef Encoder encoder
    cdef object function, failure
    # The function's rows as bytes, by packed state. `older` is dropped when `recent` is full.
    cdef dict recent, older
    cdef bytes last_expanded  # the state whose priors were last asked for

    def __cinit__(self, Rules rules not None, Encoder encoder not None, function):
        if encoder.rules is not rules:
            raise ValueError("the encoder belongs to another game")
        self.encoder, self.function = encoder, function
        self.deterministic = False  # the function may learn, so searchers must not cache it
        self.forget()

    def forget(self):
        """Empties the cache."""
        self.recent, self.older, self.last_expanded = {}, {}, None

    def check(self):
        """Raises what the function has raised since the last check."""
        failure, self.failure = self.failure, None
        if failure is not None:
            raise failure

    def shares(self, bytes packed, uint64_t seed=0):
        shares = Evaluator.shares(self, packed, seed)
        self.check()
        return shares

    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil:
        cdef State settled = state[0]
        cdef int actor = settle(self.rules, &settled), seats = self.rules.seats, i
        if actor == OVER:
            self.rules.result(&settled, out.shares)
            return
        with gil:
            row = self.row_of(&settled)
            if row is None:
                self.rules.shares(&settled, out.shares)
                return
            for i in range(seats):
                out.shares[seat_from(actor, i, seats)] = (<const float*><const char*>row)[i]

    cdef void policy(
        self, const State* state, const PolicyInput* policy_input,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        cdef Action actions[MAX_STEPS]
        cdef float total = 0
        cdef int i
        self.encoder.number(state, steps, count, actions)
        with gil:
            row = self.row_of(state)
            self.last_expanded = self.rules.dump(state)
            for i in range(count):
                priors[i] = 1e-9  # so that steps whose priors are all 0 get equal ones
                if row is not None:
                    priors[i] += (<const float*><const char*>row)[self.rules.seats + actions[i]]
                total += priors[i]
        for i in range(count):
            priors[i] /= total

    cdef bytes cached(self, bytes packed):
        return self.recent.get(packed) or self.older.get(packed)

    cdef bytes row_of(self, const State* state):
        """None after a failure."""
        cdef bytes packed = self.rules.dump(state)
        if self.cached(packed) is None:
            self.evaluate_batch([packed])
        return self.cached(packed)

    cdef void evaluate_batch(self, list states) noexcept:
        """Caches the function's rows for states in which a seat is to act."""
        if self.failure is not None:
            return
        try:
            states = self.filled_batch(states)
            rows = self.call_function(states)
            if len(self.recent) * (rows[0].nbytes + CACHE_ENTRY_BYTES) > CACHE_BYTES:
                self.recent, self.older = {}, self.recent
            for packed, row in zip(states, rows, strict=True):
                self.recent[packed] = row.tobytes()
        except BaseException as error:
            self.failure = error

    cdef list filled_batch(self, list states):
        """Fills a short batch with states that are likely to be next: siblings, then children."""
        cdef dict batch = dict.fromkeys(states)
        cdef list parents = [self.last_expanded, *batch] if self.last_expanded else list(batch)
        cdef Step steps[MAX_STEPS]
        cdef State parent, child
        cdef int i
        for packed in parents:  # the list grows, so this is a breadth-first search
            if len(batch) >= MIN_BATCH or len(parents) > 16 * MIN_BATCH:
                break
            self.rules.load(packed, &parent)
            for i in range(self.rules.candidates(&parent, steps)):
                child = parent
                self.rules.play(&child, steps[i])
                if settle(self.rules, &child) != OVER:
                    successor = self.rules.dump(&child)
                    parents.append(successor)
                    if self.cached(successor) is None:
                        batch[successor] = None
        return list(batch)

    cdef object call_function(self, list states):
        cdef uint8_t[:, ::1] observations = np.empty((len(states), self.encoder.size), np.uint8)
        cdef uint8_t[:, ::1] masks = np.empty((len(states), self.encoder.actions), np.uint8)
        cdef Step[::1] steps = np.empty(self.encoder.actions, np.uint16)
        cdef State state
        cdef int i
        for i in range(len(states)):
            self.rules.load(states[i], &state)
            self.encoder.observe(&state, self.rules.actor(&state), &observations[i, 0])
            self.encoder.list_legal(&state, &masks[i, 0], &steps[0])
        rows = self.function(observations.base, masks.base.view(np.bool_))
        shape = len(states), self.rules.seats + self.encoder.actions
        if rows.shape != shape or rows.dtype != np.float32:
            raise ValueError("the rows have the wrong shape or type")
        return rows


@cython.final
cdef class Rehearsal(Evaluator):
    """Lists the states that the function has yet to evaluate, and gives them made-up values."""

    cdef FunctionEvaluator real
    cdef dict missing  # its keys are the packed states, in order

    cdef bint is_cached(self, const State* state) noexcept with gil:
        cdef bytes packed = self.rules.dump(state)
        if self.real.cached(packed) is None:
            self.missing[packed] = None
            return False
        return True

    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil:
        cdef State settled = state[0]
        cdef int seat
        if settle(self.rules, &settled) != OVER:
            self.is_cached(&settled)
        for seat in range(self.rules.seats):
            out.shares[seat] = <float>1 / self.rules.seats

    cdef void policy(
        self, const State* state, const PolicyInput* policy_input,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        if self.is_cached(state):
            self.real.policy(state, policy_input, steps, count, priors)
        else:
            Evaluator.policy(self, state, policy_input, steps, count, priors)


@cython.final
cdef class BatchedTree(Tree):
    """A tree for a FunctionEvaluator and one thread, with at least MIN_TREE_BYTES."""

    cdef Rehearsal rehearsal
    cdef Walker rehearser
    cdef object round_lock  # held during a round, in which the function may release the GIL
    cdef int waiting_readers  # a lock is not fair, so the search pauses for them
    cdef Lease pending[MAX_LEASES]
    cdef double true_means[MAX_LEASES][MAX_PATH_STEPS]  # along each lease's path

    def __cinit__(
        self, FunctionEvaluator evaluator not None, size_t memory, int threads=1, constants=None
    ):
        if threads != 1 or memory < MIN_TREE_BYTES:
            raise ValueError("a batched tree needs one thread, and more memory")
        self.rehearsal, self.round_lock = Rehearsal(self.rules), ThreadLock()
        self.rehearsal.real, self.rehearsal.deterministic = evaluator, False
        self.rehearser = Walker(self.rehearsal, CONSTANTS)
        self.rehearser.constants = (<Walker>self.walkers[0]).constants

    def run(
        self, Budget budget not None, uint64_t simulations, int thread=0, uint64_t pause_after=0
    ):
        """Runs more simulations. Unlike Tree.run(), it holds the GIL, and never pauses."""
        cdef FunctionEvaluator evaluator = self.evaluator
        cdef Walker walker = self.walkers[0]
        cdef int leases = 0, i
        while self.count and simulations:
            with self.round_lock:
                self.prepare_round(walker)
                leases = self.lease_leaves(walker, min(simulations, <uint64_t>MAX_LEASES))
                if self.rehearsal.missing:
                    evaluator.evaluate_batch(list(self.rehearsal.missing))
                for i in range(leases):
                    self.simulate(walker, &self.pending[i])
            evaluator.check()
            if budget.spent():
                break
            if self.waiting_readers:
                sleep(0.001)
            simulations -= leases
        return self.simulations

    def root_stats(self):
        self.waiting_readers += 1
        with self.round_lock:
            self.waiting_readers -= 1
            return Tree.root_stats(self)

    cdef void prepare_round(self, Walker walker) noexcept:
        self.prepare_walker(walker)
        if walker.arena.used + ROUND_WORDS > walker.arena.size:
            self.full = True
            self.prepare_walker(walker)
        self.split_visits = 0  # selection then passes through every expanded node, to a leaf
        self.rehearsal.missing = {}

    cdef int lease_leaves(self, Walker walker, int most) except -1:
        """Fills `pending`, and returns how many. The virtual visits and losses are gone again."""
        cdef Node* node
        cdef Lease* lease
        cdef int leases = 0, i, depth
        cdef list root_means = [self.branches[i].node.mean for i in range(self.count)]
        while leases < most and len(self.rehearsal.missing) < MIN_BATCH:
            lease = &self.pending[leases]
            if not self.acquire_lease(walker, lease, 1):
                if self.avoid_blocked_branches():
                    continue
                break
            self.add_virtual_loss(lease, self.true_means[leases])
            self.rehearse(walker, lease)
            leases += 1
        for i in range(leases - 1, -1, -1):
            lease = &self.pending[i]
            node = &self.branches[lease.branch].node
            for depth in range(lease.depth):
                node.mean, node.visits = self.true_means[i][depth], node.visits - 1
                node = children_of(&self.arena, node) + lease.path[depth]
        for i in range(self.count):
            self.branches[i].node.mean, self.branches[i].blocked = root_means[i], False
        return leases

    cdef bint avoid_blocked_branches(self) noexcept:
        """Makes selection pass over them rather than wait. False if it did so already."""
        cdef bint changed = False
        cdef int i
        for i in range(self.count):
            if self.branches[i].blocked and self.branches[i].node.mean != AVOIDED:
                self.branches[i].node.mean, changed = AVOIDED, True
        return changed

    cdef void add_virtual_loss(self, const Lease* lease, double* true_means) noexcept:
        """Counts the lease's virtual visit as a loss for each chooser on its path."""
        cdef Node* node = &self.branches[lease.branch].node
        cdef int depth
        for depth in range(lease.depth):
            true_means[depth] = node.mean
            node.mean -= node.mean / node.visits
            node = children_of(&self.arena, node) + lease.path[depth]
        node.mean = AVOIDED

    cdef void rehearse(self, Walker walker, const Lease* lease) noexcept:
        """It writes only to a copy of the leaf, and to memory that stays unallocated."""
        cdef Lease copy
        if lease.top.edges == 0:  # otherwise the path was too long to reach a leaf
            memcpy(&copy, lease, sizeof(Lease))
            self.rehearser.arena, self.rehearser.seat = walker.arena, walker.seat
            self.rehearser.cpuct = walker.cpuct
            self.rehearser.visit(&copy.top, copy.chooser, &copy.walk, 1, 0, &copy.done)

    cdef void simulate(self, Walker walker, Lease* lease) noexcept:
        cdef Node* node = &self.branches[lease.branch].node
        cdef int depth
        walker.visit(&lease.top, lease.chooser, &lease.walk, 1, 0, &lease.done)
        for depth in range(lease.depth):  # release_lease() takes these virtual visits away
            node.visits += 1
            node = children_of(&self.arena, node) + lease.path[depth]
        self.release_lease(walker, lease)


cdef int settle(Rules rules, State* state) noexcept nogil:
    """Makes any pending draws, as the environment does before it observes. Returns the actor.

    The state seeds the draws, so that a rehearsal and its simulation make the same ones.
    """
    cdef Rng rng = state_hash(state, rules.size)
    while rules.actor(state) == CHANCE:
        rules.play(state, rules.sample(state, &rng))
    return rules.actor(state)


def root_priors(Tree tree not None):
    """The prior of each root move. Moves that reach one state share its prior equally."""
    cdef list branches = [tree.branch_of[move] for move in range(tree.moves)]
    return [tree.branches[<int>branch].prior / branches.count(branch) for branch in branches]
