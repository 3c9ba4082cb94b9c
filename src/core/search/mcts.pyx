"""Monte Carlo tree search (PUCT), for any game and seat count. docs/search.md gives the reasons.

This module holds the root and everything that threads share; walker.pyx runs the simulations. Each
thread repeats three phases:

1. Under the lock, acquire_lease() selects down to a small subtree, marks it as leased and adds
virtual visits and a virtual loss, so that other threads select something else.

2. Without the lock, the thread's Walker runs a batch of simulations inside that subtree.

3. Under the lock, release_lease() writes the subtree back and backs its results up to the root.
"""

from libc.math cimport powf, sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng, highest_bit, mix, random_bits
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport (
    CHANCE, MAX_MOVE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
)
from solver._core.search.budget cimport Budget
from solver._core.search.tree cimport (
    HIDDEN_INFO, Arena, Node, children_of, arena_alloc, copy_subtree, subtree_words
)
from solver._core.search.walker cimport (
    HEADROOM, Walker, has_room, cpuct_scale, batch_size, next_draw_seed
)

cdef extern from "machine.h" nogil:
    void* allocate_large(size_t size)
    void lock_take(Lock* lock)
    void lock_drop(Lock* lock)
    void give_way()

cdef enum:
    LEADERS = 3  # the best moves, which an analysis gives enough visits to be compared
    LEASED = -3  # the actor of a leased node
    MAX_LEASE = 512  # simulations
    CLOCK_INTERVAL = 48  # simulations between reads of the clock
    ROLLOUT_CLOCK_INTERVAL = 4  # the same, with the much slower rollout evaluator
    FIRST_SPLIT = 32
    MIN_VARIANCE_VISITS = 32  # the visits needed to estimate a variance
    MAX_REUSE_DEPTH = 64  # how many steps below the previous root to look for reusable subtrees
    SPLITS_PER_THREAD = 16  # enough that two threads seldom want the same one

cdef uint32_t MAX_VISITS = 0xFFFF0000  # of a node; it leaves room in 32 bits for virtual visits
# The score that a thread gives up rather than wait for a leased subtree.
cdef float VIRTUAL_LOSS = 0.01

# The defaults, which a network file may override. walker.pxd says what each one means.
CONSTANTS = {
    "cpuct": 0.45,
    "root_cpuct_factor": 1,
    "rival_cpuct_factor": 1,
    "cpuct_growth": 0.08,
    "cpuct_taper": 0.5,
    "fpu_reduction": 0.03,
    "widening_factor": 0.5,
    "widening_reduction": 0,
    "luck_discount": 0.6,
    "root_policy_temperature": 1,
    "policy_softening": 0,
    "killer_prior": 0,
    "secrecy_rounds": 1,
}


cdef class Tree:
    def __cinit__(
        self, Evaluator evaluator not None, size_t memory, int threads=1, constants=None
    ):
        if threads < 1:
            raise ValueError("a tree needs a thread")
        self.evaluator, self.rules, self.threads = evaluator, evaluator.rules, threads
        # The luck discount helps with two seats, but not in every game with more.
        general = CONSTANTS if self.rules.seats == 2 else CONSTANTS | {"luck_discount": 0}
        constants = general | (constants or {})
        self.walkers = tuple([Walker(evaluator, constants) for _ in range(threads)])
        # An eighth of the memory is reserved for collect_garbage() to copy into.
        self.arena.size = min(max(memory // 8, 4 * HEADROOM), 0xFFFFFFFFULL) // 8 * 7
        self.arena.words = <uint64_t*>allocate_large(self.arena.size // 7 * 8 * 8)
        if self.arena.words == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.arena.words)
        free(self.branches)

    @property
    def simulations(self):
        cdef uint64_t done
        with nogil:
            lock_take(&self.lock)
            done = self.visits - self.inherited
            lock_drop(&self.lock)
        return done

    cdef int allocate_root(self, int branches) except -1:
        free(self.branches)
        self.count = self.moves = self.capacity = 0
        self.branches = <Branch*>malloc(branches * (sizeof(Branch) + sizeof(State) + sizeof(int)))
        if self.branches == NULL:
            raise MemoryError
        self.starts = <State*>(self.branches + branches)
        self.branch_of = <int*>(self.starts + branches)
        self.capacity = branches
        return 0

    cdef void clear(self, int seat, uint64_t seed) noexcept nogil:
        self.seat, self.draw_seed, self.rng, self.full = seat, mix(seed), mix(~seed), False
        self.pondering = False
        self.count = self.moves = self.visits = self.inherited = self.view_visits = 0
        self.gc_threshold = 0
        self.arena.used, self.generation = 1, self.generation + 1
        # A single thread leases whole branches.
        self.split_visits = FIRST_SPLIT if self.threads > 1 else MAX_VISITS
        self.next_split = FIRST_SPLIT * SPLITS_PER_THREAD * self.threads if self.threads > 1 else -1

    cdef int add_branch(self, const State* after, float prior) noexcept nogil:
        """Adds a root move, and returns its branch. Moves that reach one state share a branch."""
        cdef uint64_t key = state_hash(after, self.rules.size)
        cdef int i = 0
        while i < self.count and self.branches[i].key != key:
            i += 1
        if i == self.count:
            memset(&self.branches[i], 0, sizeof(Branch))
            self.starts[i], self.branches[i].key = after[0], key
            self.count += 1
        self.branches[i].prior += prior
        self.branch_of[self.moves] = i
        self.moves += 1
        return i

    cdef PreviousRoot detach_root(self, int branches) except *:
        """Allocates a new root and returns the previous one, whose branches the caller frees."""
        cdef PreviousRoot previous = PreviousRoot(
            self.branches, self.starts, self.count, self.seat, self.pondering, self.arena.used,
            self.visits, self.draw_seed
        )
        self.branches = NULL
        try:
            self.allocate_root(branches)
        except MemoryError:
            free(previous.branches)
            raise
        return previous

    cdef void reuse_tree(self, PreviousRoot* previous) noexcept nogil:
        """Gives each branch the subtree that the previous search grew for its state, if any.

        Stored values and luck are relative to the searching seat, so another seat's tree is
        useless.
        """
        cdef uint32_t min_visits = 4 + (previous.visits >> 12)
        cdef float shares[MAX_SEATS]
        cdef Branch* branch
        cdef int i, seat, chooser = CHANCE if previous.pondering else self.seat
        for i in range(previous.count if previous.seat == self.seat else 0):
            self.adopt_subtrees(
                &previous.branches[i].node, chooser, &previous.starts[i], previous.draw_seed,
                min_visits, MAX_REUSE_DEPTH
            )
        for i in range(self.count):
            branch = &self.branches[i]
            if branch.node.visits == 0:
                continue
            branch.inherited = branch.node.visits
            branch.inherited_sum = branch.node.mean * branch.inherited
            self.inherited += branch.inherited
            # A node stores only its chooser's share. The evaluator divides the rest among rivals.
            self.evaluator.evaluate(&self.starts[i], &self.rng, shares, NULL, 0, NULL)
            fill_shares(shares, self.rules.seats, self.seat, &branch.node)
            for seat in range(self.rules.seats):
                branch.shares[seat] = <double>shares[seat] * branch.inherited
        if self.inherited:
            self.visits, self.arena.used = self.inherited, previous.used
            self.generation -= 1  # undoes clear(): the walkers' slices are still valid

    cdef void adopt_subtrees(
        self, const Node* node, int chooser, const State* state, uint64_t draw_seed,
        uint32_t min_visits, int depth
    ) noexcept nogil:
        """Looks in the old tree for nodes whose states match a branch, and gives them to it.

        It never looks below a match, so no two branches share a node.
        """
        cdef const Node* children = children_of(&self.arena, node)
        cdef uint64_t key, below
        cdef State after
        cdef int i
        if node.visits < min_visits or node.edges == 0 or node.visits >= MAX_VISITS // 2:
            return
        # A branch's mean must be the searching seat's share. While pondering, it is never read.
        if chooser == self.seat or self.pondering:
            key = state_hash(state, self.rules.size)
            for i in range(self.count):
                if self.branches[i].key == key:
                    if node.visits > self.branches[i].node.visits:
                        # With the old seed, new branches sample the same draws as reused ones.
                        self.branches[i].node, self.draw_seed = node[0], draw_seed
                    return
        # Below a hidden-information node, rivals see the hidden card earlier than the next search
        # would allow, so those subtrees are not reused.
        for i in range(node.tried if depth and node.count != HIDDEN_INFO else 0):
            after = state[0]
            self.rules.play(&after, children[i].edge.step)
            below = next_draw_seed(draw_seed, i) if node.actor == CHANCE else draw_seed
            self.adopt_subtrees(&children[i], node.actor, &after, below, min_visits, depth - 1)

    cdef void search(
        self, Walker walker, Budget budget, uint64_t simulations, uint64_t pause_after=0
    ) noexcept nogil:
        """One thread's main loop. It holds the lock only between leases."""
        cdef Lease lease
        cdef uint64_t done = 0
        cdef uint32_t clock_interval = (
            CLOCK_INTERVAL if self.evaluator.deterministic else ROLLOUT_CLOCK_INTERVAL
        )
        cdef uint32_t wanted
        cdef bint spent = False
        lock_take(&self.lock)
        while done < simulations and not spent and not 0 < pause_after <= done:
            if not (
                self.prepare_walker(walker)
                and self.acquire_lease(walker, &lease, simulations - done)
            ):
                lock_drop(&self.lock)
                give_way()
                spent = budget.spent()
                lock_take(&self.lock)
                continue
            spent = self.branches[lease.branch].node.visits >= MAX_VISITS
            lock_drop(&self.lock)
            while True:
                wanted = min(lease.granted, lease.done.visits + clock_interval)
                walker.visit(&lease.top, lease.chooser, &lease.walk, wanted, 0, &lease.done)
                spent = spent or budget.spent()
                if spent or lease.done.visits == lease.granted or not has_room(&walker.arena):
                    break
            done += lease.done.visits
            lock_take(&self.lock)
            self.release_lease(walker, &lease)
        lock_drop(&self.lock)

    cdef bint prepare_walker(self, Walker walker) noexcept nogil:
        """Gives the walker a slice of the arena. False if it must wait for all leases to end."""
        cdef size_t words
        cdef bint has_slice = walker.generation == self.generation and has_room(&walker.arena)
        if not (has_slice or has_room(&self.arena)):
            self.full = True
        if self.readers or self.leases and (self.full or self.visits >= self.next_split):
            return False
        if self.full:
            self.collect_garbage()
        if self.visits >= self.next_split:
            self.next_split *= 2
            self.split_visits = min(2 * <uint64_t>self.split_visits, MAX_VISITS)
        if walker.generation != self.generation:
            walker.generation = self.generation
            walker.begin(self.arena.words, self.seat, random_bits(&self.rng))
        if not has_room(&walker.arena):
            # Running out of memory cuts a lease short. A single thread takes the whole arena, so
            # that its results do not depend on the size of a slice.
            words = self.arena.size - self.arena.used
            if self.threads > 1:
                words = min(words, max(self.arena.size // (8 * self.threads), 4 * HEADROOM))
            if walker.arena.size != self.arena.used:
                walker.arena.used = self.arena.used
            walker.arena.size = arena_alloc(&self.arena, words) + words
        return True

    cdef bint acquire_lease(self, Walker walker, Lease* lease, uint64_t most) noexcept nogil:
        """Selects down to a subtree and leases it. False if the thread must wait."""
        cdef Node* path[MAX_PATH_STEPS]
        cdef Node* node
        cdef int i
        walker.cpuct = walker.constants.cpuct * (
            1 + walker.constants.cpuct_growth * highest_bit(1 + (self.visits >> 8))
        )
        while True:
            lease.branch = self.underexplored_branch() if self.thorough else -1
            if lease.branch < 0:
                lease.branch = self.select_branch(walker)
            if lease.branch < 0:
                return False
            node = &self.branches[lease.branch].node
            walker.start_walk(&lease.walk, &self.starts[lease.branch], self.draw_seed, lease.branch)
            lease.depth, lease.chooser, lease.view = 0, self.seat, 0
            while lease.depth < MAX_PATH_STEPS and is_shared(node, self.split_visits):
                path[lease.depth], lease.chooser = node, node.actor
                if node.count == HIDDEN_INFO and view_needs_visits(&self.arena, node):
                    node, lease.view = walker.enter_view(node, &lease.walk), lease.depth + 1
                else:
                    node = walker.descend(node, &lease.walk)
                lease.path[lease.depth] = node - children_of(&self.arena, path[lease.depth])
                lease.depth += 1
            if node.actor != LEASED:
                break
            self.branches[lease.branch].blocked = True

        # Leases grow with the tree, so the lock is taken ever less often.
        lease.granted = min(batch_size(node), MAX_LEASE, most)
        lease.top = node[0]
        memset(&lease.done, 0, sizeof(lease.done))
        # Virtual visits and a virtual loss steer other threads away from this subtree.
        node.actor = LEASED
        node.visits += lease.granted
        for i in range(lease.depth):
            path[i].visits += lease.granted
        if lease.chooser == CHANCE:
            node.visits = MAX_VISITS  # any other outcome is as useful, so always prefer one
        elif lease.depth:
            node.mean -= VIRTUAL_LOSS
        self.leases += 1
        return True

    cdef void release_lease(self, Walker walker, Lease* lease) noexcept nogil:
        """Writes the subtree back, and backs its mean result up to the root."""
        cdef Branch* branch = &self.branches[lease.branch]
        cdef Node* path[MAX_PATH_STEPS + 1]
        cdef float* shares = lease.done.shares
        cdef float sum_squares = lease.done.sum_squares
        cdef uint32_t done = lease.done.visits
        cdef int i, seat
        path[0] = &branch.node
        for i in range(lease.depth):
            path[i].visits -= lease.granted
            path[i + 1] = children_of(&self.arena, path[i]) + lease.path[i]
        path[lease.depth][0] = lease.top
        for seat in range(self.rules.seats):
            shares[seat] /= done
        sum_squares -= done * shares[self.seat] * shares[self.seat]
        branch.blocked = False
        self.visits += done
        self.leases -= 1
        for i in range(lease.depth - 1, -1, -1):
            if i + 1 == lease.view and not path[i + 1].solved:
                self.view_visits += done
                return  # a result in a rival's view says nothing about the true state
            walker.backpropagate(path[i], path[i + 1], shares)
            walker.record(path[i], path[i - 1].actor if i else self.seat, done, shares)
        for seat in range(self.rules.seats):
            if branch.node.solved:
                branch.shares[seat] = <double>(branch.node.solved == seat + 1) * branch.node.visits
            else:
                branch.shares[seat] += <double>shares[seat] * done
        branch.sum_squares += sum_squares + done * shares[self.seat] * shares[self.seat]

    cdef int select_branch(self, Walker walker) noexcept nogil:
        """PUCT among the branches that are not blocked, or -1 if waiting for one is better."""
        cdef double total = self.root_value
        cdef float score, best_score = -9, blocked_score = -9, root_mean
        cdef float cpuct = walker.cpuct * walker.constants.root_cpuct_factor
        cdef int i, best = -1
        cdef Node* node
        for i in range(self.count):
            total += self.branches[i].shares[self.seat]
        root_mean = total / (self.visits - self.view_visits + 1)
        cpuct *= sqrtf(self.visits + 1) * cpuct_scale(&walker.constants, root_mean)
        for i in range(self.count):
            node = &self.branches[i].node
            score = node.mean if node.visits else root_mean - walker.constants.fpu_reduction
            if node.solved == 0:
                score += cpuct * self.branches[i].prior / (1 + node.visits)
            elif node.solved == self.seat + 1:
                return -1 if self.branches[i].blocked else i
            if self.branches[i].blocked:
                blocked_score = max(blocked_score, score)
            elif score > best_score:
                best, best_score = i, score
        return best if best_score >= blocked_score - VIRTUAL_LOSS else -1

    cdef int underexplored_branch(self) noexcept nogil:
        """For analysis, a branch that is owed visits whatever PUCT says, or -1.

        A sixth of all visits is spread evenly over the moves. The three best moves by value get at
        least 1/2, 1/3 and 1/4 of the visits of the most visited move.
        """
        cdef int leaders[LEADERS]
        cdef uint64_t most = 0
        cdef int i, rank, found = 0
        cdef Node* node
        for i in range(self.count):
            node = &self.branches[i].node
            most = max(most, node.visits)
            if self.branches[i].blocked:
                continue
            if node.solved == 0 and <uint64_t>node.visits * self.count * 6 <= self.visits:
                if self.visits >= <uint64_t>self.count:  # the smallest searches follow the priors
                    return i
            if node.visits and node.solved == 0:
                rank = found
                found = min(found + 1, LEADERS)
                while rank and self.branches[leaders[rank - 1]].node.mean < node.mean:
                    if rank < LEADERS:
                        leaders[rank] = leaders[rank - 1]
                    rank -= 1
                if rank < LEADERS:
                    leaders[rank] = i
        for rank in range(found):
            if <uint64_t>self.branches[leaders[rank]].node.visits * (2 + rank) < most:
                return leaders[rank]
        return -1

    cdef void collect_garbage(self) noexcept nogil:
        """Frees memory by dropping the least visited subtrees and compacting the rest."""
        cdef Arena spare = Arena(self.arena.words + self.arena.size, 1, self.arena.size // 7)
        cdef size_t needed = spare.size
        cdef uint64_t min_visits = max(self.gc_threshold, 32) // 2
        cdef int i
        while needed >= spare.size:
            min_visits *= 2
            self.gc_threshold, needed = min(min_visits, 0xFFFFFFFFULL), 0
            for i in range(self.count):
                needed += subtree_words(&self.arena, &self.branches[i].node, self.gc_threshold)
        for i in range(self.count):
            copy_subtree(&self.arena, &spare, &self.branches[i].node, self.gc_threshold)
        memcpy(self.arena.words, spare.words, 8 * spare.used)
        self.arena.used, self.full, self.generation = spare.used, False, self.generation + 1

    def set_root(self, bytes packed, moves, uint64_t seed, bint thorough, bint reuse=False):
        """Starts a search of these moves. With `reuse`, it keeps the previous search's subtrees."""
        cdef State root
        self.rules.load(packed, &root)
        moves = list(moves)
        if self.rules.actor(&root) < 0 or not moves:
            raise ValueError("there is no move to search")
        cdef PreviousRoot previous = self.detach_root(len(moves))
        try:
            self.clear(self.rules.actor(&root), seed)
            self.thorough = thorough
            self.add_moves(&root, moves)
            if reuse:
                self.reuse_tree(&previous)
        finally:
            free(previous.branches)

    def ponder(self, bytes packed, int seat, uint64_t seed, bint defer_secrets=False):
        """Starts a search for a seat that is not to move. The root is a single branch.

        Chance first names any unknown card of the mover's, as it does below any other move.
        With `defer_secrets` the mover decides without it. That leaves out buying the card at
        once, but the next search, which does not know the card either, can reuse the subtrees.
        """
        cdef State root
        self.rules.load(packed if defer_secrets else self.rules.with_secret_pending(packed), &root)
        if not 0 <= seat < self.rules.seats:
            raise ValueError("no such seat")
        cdef PreviousRoot previous = self.detach_root(1)
        self.clear(seat, seed)
        self.thorough, self.pondering, self.root_value = False, True, 0.5
        self.add_branch(&root, 1)
        self.reuse_tree(&previous)
        free(previous.branches)

    cdef int add_moves(self, const State* root, list moves) except -1:
        """A move's prior is the product of its steps' priors."""
        cdef State state
        cdef Step steps[MAX_MOVE][MAX_STEPS]
        cdef float priors[MAX_MOVE][MAX_STEPS]
        cdef int counts[MAX_MOVE]
        cdef float shares[MAX_SEATS]
        cdef float prior, total = 0
        cdef int depth, known, i
        cdef Step step
        cdef tuple move, last = ()
        cdef Walker walker = self.walkers[0]
        self.evaluator.evaluate(root, &self.rng, shares, NULL, 0, NULL)
        self.root_value = shares[self.seat]
        for move in moves:
            state, prior, known = root[0], 1, 0
            self.rules.follow(&state, move)
            # Moves with the same first steps are adjacent, so each prefix is evaluated once.
            while known < len(last) and last[:known] == move[:known]:
                known += 1
            state, last = root[0], move
            for depth, step in enumerate(move[:MAX_MOVE]):
                if depth >= known:
                    counts[depth] = self.rules.candidates(&state, steps[depth])
                    self.evaluator.evaluate(
                        &state, &self.rng, shares, steps[depth], counts[depth], priors[depth]
                    )
                for i in range(counts[depth]):
                    if steps[depth][i] == step:
                        prior *= priors[depth][i]
                        break
                else:
                    prior *= 0.01  # legal, but not among the rules' candidate steps
                self.rules.play(&state, step)
            self.add_branch(&state, prior + 1e-9)
        cdef float exponent = 1 / walker.constants.root_policy_temperature
        for i in range(self.count):
            self.branches[i].prior = powf(self.branches[i].prior, exponent)
            total += self.branches[i].prior
        for i in range(self.count):
            self.branches[i].prior /= total
        return 0

    def run(
        self, Budget budget not None, uint64_t simulations, int thread=0, uint64_t pause_after=0
    ):
        """Runs more simulations, without the GIL. Each concurrent caller needs its own `thread`.

        With `pause_after`, it returns after the lease that reaches so many. No lease is cut short,
        so a later call for the remaining simulations grows the same tree as one call would.
        """
        if not 0 <= thread < self.threads:
            raise ValueError("no such thread")
        cdef Walker walker = self.walkers[thread]
        if self.count:
            with nogil:
                self.search(walker, budget, simulations, pause_after)
        return self.simulations

    def branch_stats(self):
        """Visits, mean and solved for each distinct root move. No thread may be searching."""
        cdef Node* node
        cdef int i
        cdef list rows = []
        for i in range(self.count):
            node = &self.branches[i].node
            rows.append((node.visits, node.mean, node.solved != 0))
        return rows

    def root_stats(self):
        """For each root move: visits, solved, shares, variance, and principal variation.

        It may be called during a search, which pauses while the tree is read.
        """
        with nogil:
            lock_take(&self.lock)
            self.readers += 1
            while self.leases:
                lock_drop(&self.lock)
                give_way()
                lock_take(&self.lock)
            lock_drop(&self.lock)
        try:
            return self.rows()
        finally:
            with nogil:
                lock_take(&self.lock)
                self.readers -= 1
                lock_drop(&self.lock)

    cdef list rows(self):
        cdef Branch* branch
        cdef float shares[MAX_SEATS]
        # A private generator, so that reading does not change the search.
        cdef Rng rng = self.draw_seed
        cdef double variance
        cdef int move, seat
        cdef list rows = []
        for move in range(self.moves):
            branch = &self.branches[self.branch_of[move]]
            variance = 0
            if branch.node.visits:
                for seat in range(self.rules.seats):
                    shares[seat] = branch.shares[seat] / branch.node.visits
                if branch.node.solved == 0:
                    variance = variance_of(branch, self.seat)
            elif self.rules.actor(&self.starts[self.branch_of[move]]) == OVER:
                self.rules.result(&self.starts[self.branch_of[move]], shares)
            else:
                self.evaluator.evaluate(
                    &self.starts[self.branch_of[move]], &rng, shares, NULL, 0, NULL
                )
            rows.append((
                branch.node.visits, branch.node.solved != 0,
                [shares[seat] for seat in range(self.rules.seats)],
                max(variance, 0), principal_variation(&self.arena, &branch.node),
            ))
        return rows


cdef inline void fill_shares(float* shares, int seats, int seat, const Node* node) noexcept nogil:
    """Sets the seat's share to the node's mean, and scales its rivals' shares to the rest."""
    cdef float rivals = 0
    cdef int rival
    for rival in range(seats):
        shares[rival] = 0 if rival == seat else shares[rival] + <float>1e-6
        rivals += shares[rival]
    for rival in range(seats):
        if node.solved:
            shares[rival] = node.solved == rival + 1
        else:
            shares[rival] = node.mean if rival == seat else (1 - node.mean) * shares[rival] / rivals


cdef inline double variance_of(const Branch* branch, int seat) noexcept nogil:
    """The variance of the mover's share, from the visits that were not inherited.

    If there are too few of those, it is the largest variance possible for that mean.
    """
    cdef double mean = branch.node.mean, fresh = branch.node.visits - branch.inherited
    if branch.inherited:
        if fresh < MIN_VARIANCE_VISITS:
            return mean * (1 - mean)
        mean = (branch.shares[seat] - branch.inherited_sum) / fresh
    return branch.sum_squares / fresh - mean ** 2


cdef inline bint is_shared(const Node* node, uint32_t split_visits) noexcept nogil:
    """Whether selection passes through this node under the lock, instead of leasing it.

    While a descendant is leased, only solving the node can make this false. That is safe, because
    no simulation enters a solved node.
    """
    return node.visits >= split_visits and node.edges and node.actor != LEASED and not node.solved


cdef inline bint view_needs_visits(const Arena* arena, const Node* node) noexcept nogil:
    """Whether the search of a rival's view must advance before its parent can pick a step."""
    cdef const Node* view = children_of(arena, node)
    return view.actor == LEASED or view.tried == 0 or view.visits <= node.visits


cdef tuple principal_variation(const Arena* arena, const Node* node):
    cdef const Node* children
    cdef const Node* best
    cdef list line = []
    cdef int i, first
    while node.actor >= 0:
        first = node.count == HIDDEN_INFO
        if node.tried <= first:
            break
        children = children_of(arena, node)
        best = &children[first]
        for i in range(first, node.tried):
            if node.solved and children[i].solved == node.actor + 1:
                best = &children[i]
                break
            if children[i].visits > best.visits:
                best = &children[i]
        line.append(best.edge.step)
        node = best
    return tuple(line)
