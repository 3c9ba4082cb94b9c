"""Monte Carlo tree search, for any game and seat count. docs/search.md gives the reasons."""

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
    BLIND, Arena, Node, children_of, claim, move_subtree, words_kept
)
from solver._core.search.walker cimport (
    HEADROOM, Walker, has_room, openness, run_length, salt_after
)

cdef extern from "machine.h" nogil:
    void* allocate_large(size_t size)
    void lock_take(Lock* lock)
    void lock_drop(Lock* lock)
    void give_way()

cdef enum:
    LEADERS = 3
    LEASED = -3  # as a node's actor
    LONGEST_LEASE = 512  # simulations
    UNCLOCKED = 48  # simulations between looks at the clock
    UNCLOCKED_ROLLOUTS = 4
    FIRST_GRAIN = 32
    FEWEST_SQUARES = 32  # to tell a variance from
    DEEPEST_GRAFT = 64  # steps below the last root
    GRAINS_A_THREAD = 16  # enough that threads seldom want the same one

cdef uint32_t MOST_VISITS = 0xFFFF0000  # of a node, with room for the leases that are out
cdef float DETOUR = 0.01  # the score that a thread gives up rather than wait for a lease

CONSTANTS = {
    "explore": 0.45, "growth": 0.08, "settled": 0.5, "first_play": 0.03, "widening": 0.5,
    "discount": 0.6, "trust": 1, "secrecy": 1, "narrowing": 0, "softening": 0, "killer": 0,
}


cdef class Tree:
    def __cinit__(
        self, Evaluator evaluator not None, size_t memory, int threads=1, constants=None
    ):
        if threads < 1:
            raise ValueError("a tree needs a thread")
        self.evaluator, self.rules, self.threads = evaluator, evaluator.rules, threads
        # The discount helps with two seats, and not in every game with more.
        general = CONSTANTS if self.rules.seats == 2 else CONSTANTS | {"discount": 0}
        constants = general | (constants or {})
        self.walkers = tuple([Walker(evaluator, constants) for _ in range(threads)])
        # An eighth is held back, for collect() to copy into.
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

    cdef int make_room(self, int branches) except -1:
        free(self.branches)
        self.count = self.moves = self.room = 0
        self.branches = <Branch*>malloc(branches * (sizeof(Branch) + sizeof(State) + sizeof(int)))
        if self.branches == NULL:
            raise MemoryError
        self.starts = <State*>(self.branches + branches)
        self.twins = <int*>(self.starts + branches)
        self.room = branches
        return 0

    cdef void clear(self, int seat, uint64_t seed) noexcept nogil:
        self.seat, self.salt, self.rng, self.full = seat, mix(seed), mix(~seed), False
        self.pondering = False
        self.count = self.moves = self.visits = self.inherited = self.views = self.least_kept = 0
        self.arena.used, self.era = 1, self.era + 1
        # A lone thread leases whole branches.
        self.grain = FIRST_GRAIN if self.threads > 1 else MOST_VISITS
        self.regrain = FIRST_GRAIN * GRAINS_A_THREAD * self.threads if self.threads > 1 else -1

    cdef int add_branch(self, const State* after, float prior) noexcept nogil:
        cdef uint64_t key = state_hash(after, self.rules.size)
        cdef int i = 0
        while i < self.count and self.branches[i].key != key:
            i += 1
        if i == self.count:
            memset(&self.branches[i], 0, sizeof(Branch))
            self.starts[i], self.branches[i].key = after[0], key
            self.count += 1
        self.branches[i].prior += prior
        self.twins[self.moves] = i
        self.moves += 1
        return i

    cdef Past set_aside(self, int branches) except *:
        """The caller frees its branches."""
        cdef Past past = Past(
            self.branches, self.starts, self.count, self.seat, self.pondering, self.arena.used,
            self.visits, self.salt
        )
        self.branches = NULL
        try:
            self.make_room(branches)
        except MemoryError:
            free(past.branches)
            raise
        return past

    cdef void inherit(self, Past* past) noexcept nogil:
        """Gives each branch the subtree that the last search grew for its state, if there is one.

        Values and luck are the searcher's, so another seat's tree is of no use.
        """
        cdef uint32_t least = 4 + (past.visits >> 12)
        cdef float shares[MAX_SEATS]
        cdef Branch* branch
        cdef int i, seat, chooser = CHANCE if past.pondering else self.seat
        for i in range(past.count if past.seat == self.seat else 0):
            self.graft(
                &past.branches[i].node, chooser, &past.starts[i], past.salt, least, DEEPEST_GRAFT
            )
        for i in range(self.count):
            branch = &self.branches[i]
            if branch.node.visits == 0:
                continue
            branch.inherited = branch.node.visits
            branch.legacy = branch.node.mean * branch.inherited
            self.inherited += branch.inherited
            # A node holds only its chooser's share. The evaluator parts the rest among the rivals.
            self.evaluator.evaluate(&self.starts[i], &self.rng, shares, NULL, 0, NULL)
            share_out(shares, self.rules.seats, self.seat, &branch.node)
            for seat in range(self.rules.seats):
                branch.shares[seat] = <double>shares[seat] * branch.inherited
        if self.inherited:
            self.visits, self.arena.used, self.era = self.inherited, past.used, self.era - 1

    cdef void graft(
        self, const Node* node, int chooser, const State* state, uint64_t salt, uint32_t least,
        int depth
    ) noexcept nogil:
        """It never looks below a match, so no two branches share a node."""
        cdef const Node* children = children_of(&self.arena, node)
        cdef uint64_t key, below
        cdef State after
        cdef int i
        if node.visits < least or node.edges == 0 or node.visits >= MOST_VISITS // 2:
            return
        # A branch's mean must be the searcher's share. Nobody reads that of a pondered root.
        if chooser == self.seat or self.pondering:
            key = state_hash(state, self.rules.size)
            for i in range(self.count):
                if self.branches[i].key == key:
                    if node.visits > self.branches[i].node.visits:
                        # With the old salt, new branches meet the same draws as the old ones.
                        self.branches[i].node, self.salt = node[0], salt
                    return
        # Below a blind node, rivals have come to know the secret too soon for the next search.
        for i in range(node.tried if depth and node.count != BLIND else 0):
            after = state[0]
            self.rules.play(&after, children[i].edge.step)
            below = salt_after(salt, i) if node.actor == CHANCE else salt
            self.graft(&children[i], node.actor, &after, below, least, depth - 1)

    cdef void search(self, Walker walker, Budget budget, uint64_t simulations) noexcept nogil:
        """The lock is held only between leases, so simulations run side by side."""
        cdef Lease lease
        cdef uint64_t done = 0
        cdef uint32_t unclocked = UNCLOCKED if self.evaluator.repeats else UNCLOCKED_ROLLOUTS
        cdef uint32_t wanted
        cdef bint spent = False
        lock_take(&self.lock)
        while done < simulations and not spent:
            if not (self.ready(walker) and self.grant(walker, &lease, simulations - done)):
                lock_drop(&self.lock)
                give_way()
                spent = budget.spent()
                lock_take(&self.lock)
                continue
            spent = self.branches[lease.branch].node.visits >= MOST_VISITS
            lock_drop(&self.lock)
            while True:
                wanted = min(lease.granted, lease.done.visits + unclocked)
                walker.visit(&lease.top, lease.chooser, &lease.walk, wanted, 0, &lease.done)
                spent = spent or budget.spent()
                if spent or lease.done.visits == lease.granted or not has_room(&walker.arena):
                    break
            done += lease.done.visits
            lock_take(&self.lock)
            self.settle(walker, &lease)
        lock_drop(&self.lock)

    cdef bint ready(self, Walker walker) noexcept nogil:
        """Gives the walker memory. False while something waits for all leases to end."""
        cdef size_t words
        if not (walker.era == self.era and has_room(&walker.arena) or has_room(&self.arena)):
            self.full = True
        if self.readers or self.leases and (self.full or self.visits >= self.regrain):
            return False
        if self.full:
            self.collect()
        if self.visits >= self.regrain:
            self.regrain *= 2
            self.grain = min(2 * <uint64_t>self.grain, MOST_VISITS)
        if walker.era != self.era:
            walker.era = self.era
            walker.begin(self.arena.words, self.seat, random_bits(&self.rng))
        if not has_room(&walker.arena):
            # Running out cuts a lease short. A lone thread takes all, so size changes no result.
            words = self.arena.size - self.arena.used
            if self.threads > 1:
                words = min(words, max(self.arena.size // (8 * self.threads), 4 * HEADROOM))
            if walker.arena.size != self.arena.used:
                walker.arena.used = self.arena.used
            walker.arena.size = claim(&self.arena, words) + words
        return True

    cdef bint grant(self, Walker walker, Lease* lease, uint64_t most) noexcept nogil:
        """Follows the search's own choices down to a subtree. False if it must wait."""
        cdef Node* trunk[MAX_TRUNK]
        cdef Node* node
        cdef int i
        walker.explore = walker.constants.explore * (
            1 + walker.constants.growth * highest_bit(1 + (self.visits >> 8))
        )
        while True:
            lease.branch = self.neglected_branch() if self.thorough else -1
            if lease.branch < 0:
                lease.branch = self.choose_branch(walker)
            if lease.branch < 0:
                return False
            node = &self.branches[lease.branch].node
            walker.set_out(&lease.walk, &self.starts[lease.branch], self.salt, lease.branch)
            lease.depth, lease.chooser, lease.view = 0, self.seat, 0
            while lease.depth < MAX_TRUNK and is_trunk(node, self.grain):
                trunk[lease.depth], lease.chooser = node, node.actor
                if node.count == BLIND and is_behind(children_of(&self.arena, node), node):
                    node, lease.view = walker.enter_view(node, &lease.walk), lease.depth + 1
                else:
                    node = walker.descend(node, &lease.walk)
                lease.trunk[lease.depth] = node - children_of(&self.arena, trunk[lease.depth])
                lease.depth += 1
            if node.actor != LEASED:
                break
            self.branches[lease.branch].blocked = True

        # Leases grow with the tree, so the lock is taken ever less often.
        lease.granted = min(run_length(node), LONGEST_LEASE, most)
        lease.top = node[0]
        memset(&lease.done, 0, sizeof(lease.done))
        # Counting the visits at once turns other threads elsewhere.
        node.actor = LEASED
        node.visits += lease.granted
        for i in range(lease.depth):
            trunk[i].visits += lease.granted
        if lease.chooser == CHANCE:
            node.visits = MOST_VISITS  # any other draw is as good
        elif lease.depth:
            node.mean -= DETOUR
        self.leases += 1
        return True

    cdef void settle(self, Walker walker, Lease* lease) noexcept nogil:
        """Puts the subtree back, and carries its mean result up to the root."""
        cdef Branch* branch = &self.branches[lease.branch]
        cdef Node* trunk[MAX_TRUNK + 1]
        cdef float* shares = lease.done.shares
        cdef float squares = lease.done.squares
        cdef uint32_t done = lease.done.visits
        cdef int i, seat
        trunk[0] = &branch.node
        for i in range(lease.depth):
            trunk[i].visits -= lease.granted
            trunk[i + 1] = children_of(&self.arena, trunk[i]) + lease.trunk[i]
        trunk[lease.depth][0] = lease.top
        for seat in range(self.rules.seats):
            shares[seat] /= done
        squares -= done * shares[self.seat] * shares[self.seat]
        branch.blocked = False
        self.visits += done
        self.leases -= 1
        for i in range(lease.depth - 1, -1, -1):
            if i + 1 == lease.view and not trunk[i + 1].solved:
                self.views += done
                return  # what a rival expects is no result of the searcher's
            walker.backpropagate(trunk[i], trunk[i + 1], shares)
            walker.record(trunk[i], trunk[i - 1].actor if i else self.seat, done, shares)
        for seat in range(self.rules.seats):
            if branch.node.solved:
                branch.shares[seat] = <double>(branch.node.solved == seat + 1) * branch.node.visits
            else:
                branch.shares[seat] += <double>shares[seat] * done
        branch.squares += squares + done * shares[self.seat] * shares[self.seat]

    cdef int choose_branch(self, Walker walker) noexcept nogil:
        """PUCT, among the branches that are not blocked; -1 if waiting is better."""
        cdef double whole = self.first_share
        cdef float score, best_score = -9, blocked_score = -9, own, explore = walker.explore
        cdef int i, best = -1
        cdef Node* node
        for i in range(self.count):
            whole += self.branches[i].shares[self.seat]
        own = whole / (self.visits - self.views + 1)
        explore *= sqrtf(self.visits + 1) * openness(&walker.constants, own)
        for i in range(self.count):
            node = &self.branches[i].node
            score = node.mean if node.visits else own - walker.constants.first_play
            if node.solved == 0:
                score += explore * self.branches[i].prior / (1 + node.visits)
            elif node.solved == self.seat + 1:
                return -1 if self.branches[i].blocked else i
            if self.branches[i].blocked:
                blocked_score = max(blocked_score, score)
            elif score > best_score:
                best, best_score = i, score
        return best if best_score >= blocked_score - DETOUR else -1

    cdef int neglected_branch(self) noexcept nogil:
        """A move under the floor of visits, or a leader with too few to be compared; else -1."""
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

    cdef void collect(self) noexcept nogil:
        """Frees memory by dropping the least visited subtrees."""
        cdef Arena spare = Arena(self.arena.words + self.arena.size, 1, self.arena.size // 7)
        cdef size_t needed = spare.size
        cdef uint64_t least = max(self.least_kept, 32) // 2
        cdef int i
        while needed >= spare.size:
            least *= 2
            self.least_kept, needed = min(least, 0xFFFFFFFFULL), 0
            for i in range(self.count):
                needed += words_kept(&self.arena, &self.branches[i].node, self.least_kept)
        for i in range(self.count):
            move_subtree(&self.arena, &spare, &self.branches[i].node, self.least_kept)
        memcpy(self.arena.words, spare.words, 8 * spare.used)
        self.arena.used, self.full, self.era = spare.used, False, self.era + 1

    def set_root(self, bytes packed, moves, uint64_t seed, bint thorough, bint reuse=False):
        """Starts a search of these moves. With `reuse`, it goes on from the last one's nodes."""
        cdef State root
        self.rules.load(packed, &root)
        moves = list(moves)
        if self.rules.actor(&root) < 0 or not moves:
            raise ValueError("there is no move to search")
        cdef Past past = self.set_aside(len(moves))
        try:
            self.clear(self.rules.actor(&root), seed)
            self.thorough = thorough
            self.add_moves(&root, moves)
            if reuse:
                self.inherit(&past)
        finally:
            free(past.branches)

    def ponder(self, bytes packed, int seat, uint64_t seed):
        """Starts a search for a seat that is not to move, in its view. The root is one branch."""
        cdef State root
        self.rules.load(packed, &root)
        if not 0 <= seat < self.rules.seats:
            raise ValueError("no such seat")
        cdef Past past = self.set_aside(1)
        self.clear(seat, seed)
        self.thorough, self.pondering, self.first_share = False, True, 0.5
        self.add_branch(&root, 1)
        self.inherit(&past)
        free(past.branches)

    cdef int add_moves(self, const State* root, list moves) except -1:
        """A move's prior is the product of its steps' priors."""
        cdef State state
        cdef Step steps[MAX_MOVE][MAX_STEPS]
        cdef float priors[MAX_MOVE][MAX_STEPS]
        cdef int counts[MAX_MOVE]
        cdef float shares[MAX_SEATS]
        cdef float prior, whole = 0
        cdef int depth, known, i
        cdef Step step
        cdef tuple move, last = ()
        cdef Walker walker = self.walkers[0]
        self.evaluator.evaluate(root, &self.rng, shares, NULL, 0, NULL)
        self.first_share = shares[self.seat]
        for move in moves:
            state, prior, known = root[0], 1, 0
            self.rules.follow(&state, move)
            # Moves that begin alike come together, so each state on the way is judged once.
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
                    prior *= 0.01  # a step that the tree itself would skip
                self.rules.play(&state, step)
            self.add_branch(&state, prior + 1e-9)
        for i in range(self.count):
            self.branches[i].prior = powf(self.branches[i].prior, walker.constants.trust)
            whole += self.branches[i].prior
        for i in range(self.count):
            self.branches[i].prior /= whole
        return 0

    def run(self, Budget budget not None, uint64_t simulations, int thread=0):
        """Searches on, without the GIL. Threads that do so at once must give different numbers."""
        if not 0 <= thread < self.threads:
            raise ValueError("no such thread")
        cdef Walker walker = self.walkers[thread]
        if self.count:
            with nogil:
                self.search(walker, budget, simulations)
        return self.simulations

    def tally(self):
        """For each move at the root: visits, solved, shares, the mover's variance, line."""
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
        cdef Rng rng = self.salt  # looking must not change the search
        cdef double variance
        cdef int move, seat
        cdef list rows = []
        for move in range(self.moves):
            branch = &self.branches[self.twins[move]]
            variance = 0
            if branch.node.visits:
                for seat in range(self.rules.seats):
                    shares[seat] = branch.shares[seat] / branch.node.visits
                if branch.node.solved == 0:
                    variance = variance_of(branch, self.seat)
            elif self.rules.actor(&self.starts[self.twins[move]]) == OVER:
                self.rules.result(&self.starts[self.twins[move]], shares)
            else:
                self.evaluator.evaluate(&self.starts[self.twins[move]], &rng, shares, NULL, 0, NULL)
            rows.append((
                branch.node.visits, branch.node.solved != 0,
                [shares[seat] for seat in range(self.rules.seats)],
                max(variance, 0), main_line(&self.arena, &branch.node),
            ))
        return rows


cdef inline void share_out(float* shares, int seats, int seat, const Node* node) noexcept nogil:
    """Gives the seat the node's mean, and its rivals the rest in the proportions that they have."""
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
    """Inherited visits left no squares. With few others, it is the most that it could be."""
    cdef double mean = branch.node.mean, fresh = branch.node.visits - branch.inherited
    if branch.inherited:
        if fresh < FEWEST_SQUARES:
            return mean * (1 - mean)
        mean = (branch.shares[seat] - branch.legacy) / fresh
    return branch.squares / fresh - mean ** 2


cdef inline bint is_trunk(const Node* node, uint32_t grain) noexcept nogil:
    """Only solving ends this while a lease is out below, and no simulation enters a solved node."""
    return node.visits >= grain and node.edges and node.actor != LEASED and not node.solved


cdef inline bint is_behind(const Node* view, const Node* node) noexcept nogil:
    """Whether a blind node must wait for its actor's own search."""
    return view.actor == LEASED or view.tried == 0 or view.visits <= node.visits


cdef tuple main_line(const Arena* arena, const Node* node):
    cdef const Node* children
    cdef const Node* best
    cdef list line = []
    cdef int i, first
    while node.actor >= 0:
        first = node.count == BLIND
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
