"""Monte Carlo tree search, for any game and seat count. docs/search.md gives the reasons."""

from libc.math cimport sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng, highest_bit, mix, random_below
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport (
    CHANCE, MAX_MOVE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
)
from solver._core.search.budget cimport Budget
from solver._core.search.tree cimport (
    CERTAIN, Arena, Edge, Node, add_child, children_of, claim, edge_words, edges_of, move_subtree,
    words_kept
)

cdef extern from "machine.h" nogil:
    void* allocate_large(size_t size)

cdef enum:
    MAX_DEPTH = 200
    HEADROOM = 4096  # words; more than one simulation can claim
    LEADERS = 3

CONSTANTS = {
    "explore": 0.45, "growth": 0.08, "settled": 0.5, "first_play": 0.03, "widening": 0.5,
    "discount": 0.6,
}


cdef class Tree:
    def __cinit__(self, Evaluator evaluator not None, size_t memory, constants=CONSTANTS):
        self.evaluator, self.rules, self.constants = evaluator, evaluator.rules, constants
        # An eighth is held back, for collect() to copy into.
        self.arena.size = min(max(memory // 8, 4 * HEADROOM), 0xFFFFFFFFULL) // 8 * 7
        self.arena.words = <uint64_t*>allocate_large(self.arena.size // 7 * 8 * 8)
        if self.arena.words == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.arena.words)
        free(self.branches)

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
        self.seat, self.salt, self.rng = seat, mix(seed), mix(~seed)
        self.count = self.moves = self.visits = self.least_kept = 0
        self.arena.used = 1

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

    cdef void search(self, Budget budget, uint64_t simulations) noexcept nogil:
        cdef uint64_t end = min(self.visits + simulations, 0xFFFFFFFFULL), run
        cdef int branch
        cdef float explore
        while self.visits < end:
            explore = self.constants.explore * (
                1 + self.constants.growth * highest_bit(1 + (self.visits >> 8))
            )
            branch = self.neglected_branch() if self.thorough else -1
            if branch < 0:
                branch = self.choose_branch(explore)
            # Staying with a branch for a few visits keeps its nodes in the cache.
            run = min(1 + (self.branches[branch].node.visits >> 6), 32, end - self.visits)
            for _ in range(run):
                if self.visits & 3 == 1 and budget.spent():
                    return
                if self.arena.used + HEADROOM > self.arena.size:
                    self.collect()
                self.simulate(branch, explore)

    cdef int choose_branch(self, float explore) noexcept nogil:
        cdef double whole = self.first_share
        cdef float score, best_score = -9, own
        cdef int i, best = 0
        cdef Node* node
        for i in range(self.count):
            whole += self.branches[i].shares[self.seat]
        own = whole / (self.visits + 1)
        explore *= sqrtf(self.visits + 1) * openness(&self.constants, own)
        for i in range(self.count):
            node = &self.branches[i].node
            score = node.mean if node.visits else own - self.constants.first_play
            if node.solved == 0:
                score += explore * self.branches[i].prior / (1 + node.visits)
            elif node.solved == self.seat + 1:
                return i
            if score > best_score:
                best, best_score = i, score
        return best

    cdef int neglected_branch(self) noexcept nogil:
        """A move under the floor of visits, or a leader with too few to be compared; else -1."""
        cdef int leaders[LEADERS]
        cdef uint64_t most = 0
        cdef int i, rank, found = 0
        cdef Node* node
        for i in range(self.count):
            node = &self.branches[i].node
            most = max(most, node.visits)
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

    cdef void simulate(self, int index, float explore) noexcept nogil:
        cdef Branch* branch = &self.branches[index]
        cdef State state = self.starts[index]
        cdef Node* path[MAX_DEPTH]
        cdef Node* node = &branch.node
        cdef Node* child
        cdef float shares[MAX_SEATS]
        cdef uint64_t salt = self.salt
        cdef int depth = 0, seat, chooser

        # 1. Descend to a node that is new, finished or solved.
        while True:
            path[depth] = node
            if node.solved:
                for seat in range(self.rules.seats):
                    shares[seat] = node.solved == seat + 1
                break
            if depth == MAX_DEPTH - 1 and self.rules.actor(&state) != OVER:
                node.actor = self.rules.actor(&state)
                self.evaluator.evaluate(&state, &self.rng, shares, NULL, 0, NULL)
                break
            if node.edges == 0 and self.expand(node, &state, shares):
                break
            if node.actor == CHANCE:
                child = self.select_outcome(node, salt)
                # Only chance changes the salt, so sibling moves meet the same draws.
                salt = mix(salt + 1 + (child - children_of(&self.arena, node)))
            else:
                child = self.select_step(node, explore)
            self.rules.play(&state, child.edge.step)
            node = child
            depth += 1

        # 2. Carry the shares, and any proof, back up.
        while depth >= 0:
            node = path[depth]
            chooser = path[depth - 1].actor if depth else self.seat
            node.visits += 1
            if node.actor >= 0:
                node.own += (shares[node.actor] - node.own) / node.visits
            elif node.visits == 1:
                node.own = shares[self.seat]
            if node.solved and depth:
                solve(&self.arena, path[depth - 1], node)
            if chooser >= 0 and node.solved:
                node.mean = shares[chooser]
            elif chooser >= 0:
                node.mean += (shares[chooser] - node.mean) / node.visits
            else:
                self.discount_luck(path[depth - 1], node, shares)
            depth -= 1
        self.visits += 1
        for seat in range(self.rules.seats):
            if node.solved:
                branch.shares[seat] = <double>shares[seat] * node.visits
            else:
                branch.shares[seat] += shares[seat]
        branch.squares += shares[self.seat] * shares[self.seat]

    cdef void discount_luck(self, const Node* before, Node* draw, float* shares) noexcept nogil:
        """A few draws stand for all, so what the evaluator saw as luck in one is taken off.

        It works on the searcher's odds, which keeps shares in range and leaves sure results alone.
        """
        cdef float share = shares[self.seat], middle = (share + before.own) / 2, tilt
        cdef int seat
        if draw.visits == 1:
            tilt = (share - before.own) / (middle * (1 - middle) + <float>0.01)
            draw.mean = min(max(self.constants.discount * tilt, <float>-1), <float>1)
        tilt = <float>draw.mean * (before.count - before.tried) / before.count
        for seat in range(self.rules.seats):
            shares[seat] -= tilt * shares[seat] * ((seat == self.seat) - share)

    cdef bint expand(self, Node* node, const State* state, float* shares) noexcept nogil:
        """True if that gave the shares; False if the simulation should go on through the node."""
        cdef Step steps[MAX_STEPS]
        cdef float priors[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef float whole = 0
        cdef int count, i
        cdef Edge* edges
        node.actor = self.rules.actor(state)
        if node.actor == OVER:
            self.rules.result(state, shares)
            node.solved = sole_winner(shares, self.rules.seats)
            return True
        if node.actor == CHANCE:
            if node.visits == 0:  # a value from before the draw carries none of its luck
                self.evaluator.evaluate(state, &self.rng, shares, NULL, 0, NULL)
                return True
            count = self.rules.outcomes(state, steps, weights)
            for i in range(count):
                whole += weights[i]
            for i in range(count):
                priors[i] = weights[i] / whole
        else:
            count = self.rules.candidates(state, steps)
            priors[0] = 1
            if count > 1:
                self.evaluator.evaluate(state, &self.rng, shares, steps, count, priors)
        node.count, node.edges = count, claim(&self.arena, edge_words(count))
        edges = edges_of(&self.arena, node)
        for i in range(count):
            edges[i].step, edges[i].prior = steps[i], <uint16_t>(1 + priors[i] * (CERTAIN - 2))
        if node.actor == CHANCE:
            return False
        promote_likeliest(edges, count)
        return count > 1

    cdef Node* select_step(self, Node* node, float explore) noexcept nogil:
        """PUCT. Of the untried steps only the likeliest can win, and it is kept first."""
        cdef Node* children = children_of(&self.arena, node)
        cdef Edge* untried = edges_of(&self.arena, node) + node.tried
        cdef float score, best_score = -9
        cdef int i, best = -1
        explore *= sqrtf(node.visits) * openness(&self.constants, node.own) / <float>CERTAIN
        if node.tried < node.count:
            best_score = max(node.own - self.constants.first_play, <float>0)
            best_score += explore * untried.prior
        for i in range(node.tried):
            score = explore * children[i].edge.prior / (1 + children[i].visits)
            score = -1 if children[i].solved else <float>children[i].mean + score
            best = i if score > best_score else best
            best_score = max(score, best_score)
        if best >= 0:
            return &children[best]
        promote_likeliest(untried + 1, node.count - node.tried - 1)
        return add_child(&self.arena, node)

    cdef Node* select_outcome(self, Node* node, uint64_t salt) noexcept nogil:
        """Widens by a weighted draw, or follows the outcome furthest behind its due."""
        cdef Node* children = children_of(&self.arena, node)
        cdef Edge* edges = edges_of(&self.arena, node)
        cdef float load, least = 1e30, width = self.constants.widening * sqrtf(node.visits)
        cdef bint complete = node.tried == node.count
        cdef uint32_t ticket = 0
        cdef Rng rng = salt + node.tried
        cdef Edge drawn
        cdef int i, best = 0
        if not complete and (node.tried == 0 or node.tried < width):
            for i in range(node.tried, node.count):
                ticket += edges[i].prior
            ticket, i = random_below(&rng, ticket), node.tried
            while ticket >= edges[i].prior:
                ticket -= edges[i].prior
                i += 1
            drawn, edges[i] = edges[i], edges[node.tried]
            edges[node.tried] = drawn
            return add_child(&self.arena, node)
        # Until all are seen, the weights have already had their say, in the drawing.
        for i in range(node.tried):
            load = children[i].visits + <float>0.5
            if complete:
                load /= children[i].edge.prior
            if load < least:
                best, least = i, load
        return &children[best]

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
        self.arena.used = spare.used

    def plant(self, bytes packed, moves, uint64_t seed, bint thorough):
        """Starts a search of these moves. A move's prior is the product of its steps' priors."""
        cdef State root, state
        cdef Step steps[MAX_MOVE][MAX_STEPS]
        cdef float priors[MAX_MOVE][MAX_STEPS]
        cdef int counts[MAX_MOVE]
        cdef float shares[MAX_SEATS]
        cdef float prior, whole = 0
        cdef int depth, known, i
        cdef Step step
        cdef tuple move, last = ()
        self.rules.load(packed, &root)
        moves = list(moves)
        if self.rules.actor(&root) < 0 or not moves:
            raise ValueError("there is no move to search")
        self.make_room(len(moves))
        self.clear(self.rules.actor(&root), seed)
        self.thorough = thorough
        self.evaluator.evaluate(&root, &self.rng, shares, NULL, 0, NULL)
        self.first_share = shares[self.seat]
        for move in moves:
            state, prior, known = root, 1, 0
            self.rules.follow(&state, move)
            # Moves that begin alike come together, so each state on the way is judged once.
            while known < len(last) and last[:known] == move[:known]:
                known += 1
            state, last = root, move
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
            whole += prior + 1e-9
        for i in range(self.count):
            self.branches[i].prior /= whole

    def grow(self, Budget budget not None, uint64_t simulations):
        """Searches on, without the GIL. Nothing else may use the tree meanwhile."""
        if self.count:
            with nogil:
                self.search(budget, simulations)
        return self.visits

    def tally(self):
        """For each move planted: visits, solved, shares, the mover's variance, line."""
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
                    variance = branch.squares / branch.node.visits - branch.node.mean ** 2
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


cdef inline float openness(const Constants* constants, float share) noexcept nogil:
    """Differences between steps shrink as the game is decided, and so must exploration."""
    return 1 - constants.settled * (2 * share - 1) * (2 * share - 1)


cdef inline void promote_likeliest(Edge* edges, int count) noexcept nogil:
    cdef uint32_t best = 0
    cdef int i
    if count > 1:
        for i in range(count):
            best = max(best, <uint32_t>edges[i].prior << 8 | <uint32_t>(255 - i))
        i = 255 - (best & 255)
        edges[0], edges[i] = edges[i], edges[0]


cdef inline int sole_winner(const float* shares, int seats) noexcept nogil:
    """As Node.solved holds it."""
    cdef int seat
    for seat in range(seats):
        if shares[seat] > 0:
            return seat + 1 if shares[seat] == 1 else 0
    return seats + 1


cdef inline void solve(const Arena* arena, Node* node, const Node* child) noexcept nogil:
    """A node is solved when its actor can win, or when all its steps have the same winner."""
    cdef int i
    if child.solved != node.actor + 1:
        if node.tried < node.count:
            return
        for i in range(node.tried):
            if children_of(arena, node)[i].solved != child.solved:
                return
    node.solved = child.solved


cdef tuple main_line(const Arena* arena, const Node* node):
    cdef const Node* children
    cdef const Node* best
    cdef list line = []
    cdef int i
    while node.tried and node.actor >= 0:
        best = children = children_of(arena, node)
        for i in range(node.tried):
            if node.solved and children[i].solved == node.actor + 1:
                best = &children[i]
                break
            if children[i].visits > best.visits:
                best = &children[i]
        line.append(best.edge.step)
        node = best
    return tuple(line)
