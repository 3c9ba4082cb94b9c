"""The simulations of MCTS: selection, expansion, evaluation and backup, on one thread.

mcts.pyx holds the root and the threading, and docs/search.md gives the reasons. Every simulation
returns a vector of win shares, one for each seat.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from solver._core.bits cimport Rng, mix, random_below
from solver._core.eval.evaluator cimport Evaluation, Evaluator, PolicyInput
from solver._core.rules cimport CHANCE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
from solver._core.search.killers cimport store_killer, boost_killer
from solver._core.search.tree cimport (
    HIDDEN_INFO, PRIOR_ONE, Arena, Edge, Node, add_child, arena_alloc, children_of, edge_words,
    edges_of
)

cdef extern from "machine.h" nogil:
    void prefetch(const void* memory, int size)

# dispatch.h compiles a whole simulation for each instruction set.
cdef extern from "dispatch.h" nogil:
    """
    VERSIONS(
        simulate, (void *walker, void *top, int chooser, const void *start, float *shares),
        (walker, top, chooser, start, shares)
    )
    """
    int simulate_fastest(void* walker, void* top, int chooser, const void* start, float* shares)
    int use_version(int wanted)
    enum:
        WITH_AVX512

use_version(WITH_AVX512)

cdef enum:
    MAX_DEPTH = 200
    KILLER_INTERVAL = 8  # decisions between updates of the killer table


@cython.final
cdef class Walker:
    def __cinit__(self, Evaluator evaluator not None, constants):
        self.evaluator, self.rules, self.constants = evaluator, evaluator.rules, constants
        self.cache = <Cache*>calloc(1, sizeof(Cache))
        if self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.cache)

    cdef void begin(self, uint64_t* words, int seat, Rng rng) noexcept nogil:
        """Resets all state that could make two identical searches differ."""
        self.arena, self.seat, self.rng, self.decisions = Arena(words, 0, 0), seat, rng, 0
        if self.constants.killer_prior:
            memset(&self.killers, 0, sizeof(self.killers))

    cdef const Evaluation* evaluate(self, const State* state) noexcept nogil:
        """The state's evaluation. The pointer is valid until the next call."""
        cdef uint64_t key = state_hash(state, self.rules.size) | 1  # 0 marks a free entry
        cdef size_t slot = (key >> 32) % CACHE_ENTRIES
        cdef Evaluation* found = &self.cache.evaluations[slot]
        if self.cache.keys[slot] != key:
            prefetch(found, sizeof(Evaluation))
            self.evaluator.value(state, &self.rng, found)
            self.cache.keys[slot] = key if self.evaluator.deterministic else 0
        return found

    cdef void start_walk(
        self, Walk* walk, const State* state, uint64_t draw_seed, int branch
    ) noexcept nogil:
        walk.state, walk.draw_seed, walk.line = state[0], draw_seed, mix(1 + branch)
        walk.widening = self.constants.widening_factor
        walk.hidden_left = <int>self.constants.secrecy_rounds * (self.rules.seats - 1)

    cdef void visit(
        self, Node* node, int chooser, const Walk* start, uint32_t wanted, int depth, Totals* totals
    ) noexcept nogil:
        """Adds visits to `totals` until it has `wanted`, or memory runs short.

        A batch of visits descends only once, and its similar leaves stay in the CPU's cache.
        """
        cdef float shares[MAX_SEATS]
        cdef Walk walk
        cdef Totals run
        cdef Node* child
        cdef uint32_t left
        cdef int seat
        while True:
            left = wanted - totals.visits
            if left == 1 or depth == MAX_DEPTH or not is_interior(node):
                simulate_fastest(<void*>self, node, chooser, start, shares)
                run.visits, run.sum_squares = 1, 0
            else:
                walk = start[0]
                child = self.descend(node, &walk)
                memset(&run, 0, sizeof(run))
                left = min(left, batch_size(child))
                self.visit(child, node.actor, &walk, left, depth + 1, &run)
                for seat in range(self.rules.seats):
                    shares[seat] = run.shares[seat] / run.visits
                run.sum_squares -= run.visits * shares[self.seat] * shares[self.seat]
                self.backpropagate(node, child, shares)
                self.record(node, chooser, run.visits, shares)
            for seat in range(self.rules.seats):
                totals.shares[seat] += run.visits * shares[seat]
            totals.sum_squares += (
                run.sum_squares + run.visits * shares[self.seat] * shares[self.seat]
            )
            totals.visits += run.visits
            if totals.visits == wanted or not has_room(&self.arena):
                return

    cdef void simulate(
        self, Node* top, int chooser, const Walk* start, float* shares
    ) noexcept nogil:
        """One simulation from `top`, whose state is in `start`. It stays within that subtree."""
        cdef Walk walk = start[0]
        cdef Node* path[MAX_DEPTH]
        cdef Node* node = top
        cdef int depth = 0
        while not node.solved:
            if depth == MAX_DEPTH and self.rules.actor(&walk.state) != OVER:
                node.actor = self.rules.actor(&walk.state)
                memcpy(shares, self.evaluate(&walk.state).shares, MAX_SEATS * sizeof(float))
                break
            if node.edges == 0 and self.expand(node, &walk, shares):
                break
            if node.count == HIDDEN_INFO:
                self.search_view(node, &walk)
                if node.solved:
                    break
            path[depth] = node
            node = self.descend(node, &walk)
            depth += 1
        while depth:
            depth -= 1
            self.record(node, path[depth].actor, 1, shares)
            self.backpropagate(path[depth], node, shares)
            node = path[depth]
        self.record(top, chooser, 1, shares)

    cdef Node* descend(self, Node* node, Walk* walk) noexcept nogil:
        """Chooses a child of an expanded node, and plays its step."""
        cdef Node* child
        if node.actor == CHANCE:
            child = self.select_outcome(node, walk)
            walk.widening = self.constants.widening_factor * (1 - self.constants.widening_reduction)
            # Only chance changes the seed, so sibling moves sample the same draws.
            walk.draw_seed = next_draw_seed(walk.draw_seed, child - children_of(&self.arena, node))
        elif node.count == HIDDEN_INFO:
            child = self.select_from_view(node)
            walk.hidden_left -= 1
        else:
            child = self.decide(node, walk)
        prefetch(children_of(&self.arena, child), 65)
        prefetch(edges_of(&self.arena, child) + child.tried, 1)
        self.rules.play(&walk.state, child.edge.step)
        return child

    cdef Node* enter_view(self, Node* node, Walk* walk) noexcept nogil:
        """Enters the search of the actor's own view, in which chance draws the hidden card."""
        self.rules.view(&walk.state, node.actor)
        walk.hidden_left = 0
        return children_of(&self.arena, node)

    cdef void search_view(self, Node* node, const Walk* walk) noexcept nogil:
        """Advances the search of the actor's view. Its results are not backed up past `node`."""
        cdef Walk seen = walk[0]
        cdef Node* view = self.enter_view(node, &seen)
        cdef float shares[MAX_SEATS]
        while not view.solved and (view.tried == 0 or view.visits <= node.visits):
            simulate_fastest(<void*>self, view, node.actor, &seen, shares)
            if view.tried:
                break
        node.solved = view.solved

    cdef void record(self, Node* node, int chooser, uint32_t visits, float* shares) noexcept nogil:
        """Adds visits whose mean result is `shares`. At a solved node, it makes `shares` exact."""
        cdef int seat
        node.visits += visits
        if node.solved:
            for seat in range(self.rules.seats):
                shares[seat] = node.solved == seat + 1
        if node.actor >= 0:
            node.actor_value += (shares[node.actor] - node.actor_value) * visits / node.visits
        elif node.visits == 1:
            node.actor_value = shares[self.seat]
        if chooser >= 0 and node.solved:
            node.mean = shares[chooser]
        elif chooser >= 0:
            node.mean += (shares[chooser] - node.mean) * visits / node.visits

    cdef void backpropagate(self, Node* parent, Node* node, float* shares) noexcept nogil:
        """Propagates a solved child. At a chance node, it subtracts the outcome's luck.

        Luck is how far the outcome moved the evaluation. The correction is applied to the searching
        seat's log-odds, which keeps shares within 0..1 and certain results certain. It fades to
        nothing as the last outcomes are sampled.
        """
        cdef float share = shares[self.seat], middle, correction
        cdef int seat
        if parent.count == HIDDEN_INFO:  # solved only if the result holds for every hidden card
            parent.solved = children_of(&self.arena, parent).solved
        elif node.solved:
            solve(&self.arena, parent, node)
        if parent.actor != CHANCE:
            return
        if node.visits == 1:
            middle = (share + parent.actor_value) / 2
            correction = (share - parent.actor_value) / (middle * (1 - middle) + <float>0.01)
            node.mean = min(max(self.constants.luck_discount * correction, <float>-1), <float>1)
        correction = <float>node.mean * (parent.count - parent.tried) / parent.count
        for seat in range(self.rules.seats):
            shares[seat] -= correction * shares[seat] * ((seat == self.seat) - share)

    cdef bint expand(self, Node* node, const Walk* walk, float* shares) noexcept nogil:
        """True if it evaluated a leaf into `shares`; False if the descent should continue."""
        cdef const State* state = &walk.state
        cdef const PolicyInput* policy_input
        cdef Step steps[MAX_STEPS]
        cdef float priors[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef float total = 0
        cdef int count, i
        cdef Edge* edges
        node.actor = self.rules.actor(state)
        if node.actor == OVER:
            self.rules.result(state, shares)
            node.solved = sole_winner(shares, self.rules.seats)
            return True
        if node.actor == CHANCE:
            if node.visits == 0:  # evaluating before the draw avoids the noise of one outcome
                self.evaluate_leaf(node, state, shares)
                return True
            count = self.rules.outcomes(state, steps, weights)
            for i in range(count):
                total += weights[i]
            for i in range(count):
                priors[i] = weights[i] / total
        else:
            count = self.rules.candidates(state, steps)
            priors[0] = 1
            # Most leaves are never revisited, so delay the policy.
            if count > 1 and node.visits == 0:
                self.evaluate_leaf(node, state, shares)
                return True
            if count > 1 and walk.hidden_left and self.hides_secret(state, node.actor):
                node.count = HIDDEN_INFO
                node.edges = arena_alloc(&self.arena, edge_words(HIDDEN_INFO))
                edges_of(&self.arena, node)[0] = Edge(0, 0)
                add_child(&self.arena, node)
                return False
            if count > 1:
                policy_input = <PolicyInput*>(self.arena.words + node.children)
                if node.children == 0:
                    policy_input = &self.evaluate(state).policy_input
                self.evaluator.policy(state, policy_input, steps, count, priors)
                soften(priors, count, self.constants.policy_softening)
        node.count, node.edges = count, arena_alloc(&self.arena, edge_words(count))
        edges = edges_of(&self.arena, node)
        for i in range(count):
            edges[i].step, edges[i].prior = steps[i], <uint16_t>(1 + priors[i] * (PRIOR_ONE - 2))
        if node.actor != CHANCE:
            move_best_prior_first(edges, count)
        return False

    cdef void evaluate_leaf(self, Node* node, const State* state, float* shares) noexcept nogil:
        prefetch(self.arena.words + self.arena.used, 192)  # the next allocation
        cdef const Evaluation* found = self.evaluate(state)
        memcpy(shares, found.shares, sizeof(found.shares))
        if node.actor != CHANCE:
            node.children = arena_alloc(&self.arena, sizeof(PolicyInput) // 8)
            memcpy(self.arena.words + node.children, &found.policy_input, sizeof(PolicyInput))

    cdef bint hides_secret(self, const State* state, int actor) noexcept nogil:
        cdef State seen
        if actor == self.seat:
            return False
        seen = state[0]
        self.rules.view(&seen, actor)
        return memcmp(&seen, state, self.rules.size) != 0

    cdef Node* decide(self, Node* node, Walk* walk) noexcept nogil:
        cdef uint16_t prior = <uint16_t>(min(self.constants.killer_prior, <float>1) * PRIOR_ONE)
        cdef Node* child
        if node.count == 1:
            return children_of(&self.arena, node) if node.tried else add_child(&self.arena, node)
        self.decisions += 1
        if prior and (node.tried == 0 or self.decisions % KILLER_INTERVAL == 0):
            boost_killer(&self.killers, walk.line, &self.arena, node, prior)
            store_killer(&self.killers, walk.line, &self.arena, node, prior)
        child = self.select_step(node)
        walk.line = mix(walk.line + child.edge.step)
        return child

    cdef Node* select_step(self, Node* node) noexcept nogil:
        """PUCT. Only the untried step with the highest prior can win, so it is kept first."""
        cdef Node* children = children_of(&self.arena, node)
        cdef Edge* untried = edges_of(&self.arena, node) + node.tried
        cdef float score, best_score = -9, cpuct = self.cpuct
        cdef int i, best = -1
        cpuct *= 1 if node.actor == self.seat else self.constants.rival_cpuct_factor
        cpuct *= (
            sqrtf(node.visits) * cpuct_scale(&self.constants, node.actor_value) / <float>PRIOR_ONE
        )
        if node.tried < node.count:
            best_score = max(node.actor_value - self.constants.fpu_reduction, <float>0)
            best_score += cpuct * untried.prior
        for i in range(node.tried):
            score = cpuct * children[i].edge.prior / (1 + children[i].visits)
            score = -1 if children[i].solved else <float>children[i].mean + score
            best = i if score > best_score else best
            best_score = max(score, best_score)
        if best >= 0:
            return &children[best]
        move_best_prior_first(untried + 1, node.count - node.tried - 1)
        return add_child(&self.arena, node)

    cdef Node* select_from_view(self, Node* node) noexcept nogil:
        """Imitates the search of the actor's view: picks the step furthest behind its visits."""
        cdef Node* view = children_of(&self.arena, node)
        cdef const Node* known = children_of(&self.arena, view)
        cdef double behind, furthest = -1
        cdef int i, best = 0
        if node.tried <= view.tried:
            edges_of(&self.arena, node)[node.tried] = known[node.tried - 1].edge
            return add_child(&self.arena, node)
        for i in range(view.tried):
            behind = known[i].visits / (view[1 + i].visits + 0.5)
            if behind > furthest:
                best, furthest = i, behind
        return &view[1 + best]

    cdef Node* select_outcome(self, Node* node, const Walk* walk) noexcept nogil:
        """Progressive widening: samples a new outcome, or revisits the most under-visited one."""
        cdef Node* children = children_of(&self.arena, node)
        cdef Edge* edges = edges_of(&self.arena, node)
        cdef float load, least = 1e30, width = walk.widening * sqrtf(node.visits)
        cdef bint complete = node.tried == node.count
        cdef uint32_t remaining = 0
        cdef Rng rng = walk.draw_seed + node.tried
        cdef Edge drawn
        cdef int i, best = 0
        if not complete and (node.tried == 0 or node.tried < width):
            for i in range(node.tried, node.count):
                remaining += edges[i].prior
            remaining, i = random_below(&rng, remaining), node.tried
            while remaining >= edges[i].prior:
                remaining -= edges[i].prior
                i += 1
            drawn, edges[i] = edges[i], edges[node.tried]
            edges[node.tried] = drawn
            return add_child(&self.arena, node)
        # Sampled outcomes were drawn by weight, so they count equally until all have been drawn.
        for i in range(node.tried):
            load = children[i].visits + <float>0.5
            if complete:
                load /= children[i].edge.prior
            if load < least:
                best, least = i, load
        return &children[best]


cdef int simulate "simulate"(
    void* walker, void* top, int chooser, const void* start, float* shares
) noexcept nogil:
    (<Walker>walker).simulate(<Node*>top, chooser, <const Walk*>start, shares)
    return 0


cdef inline bint is_interior(const Node* node) noexcept nogil:
    """Whether a visit just descends to a child, so that visits can be batched."""
    return node.edges and not node.solved and node.count != HIDDEN_INFO


cdef inline void soften(float* priors, int count, float softening) noexcept nogil:
    """Flattens the priors. The policy learned from short searches, and is too sharp for long ones.
    """
    cdef float roots[MAX_STEPS]
    cdef float total = 0
    cdef int i
    if softening:
        for i in range(count):
            roots[i] = sqrtf(priors[i])
        for i in range(count):
            total += roots[i]
        total, softening = 1 / total, min(softening, <float>1)
        for i in range(count):
            priors[i] += softening * (roots[i] * total - priors[i])


cdef inline void move_best_prior_first(Edge* edges, int count) noexcept nogil:
    cdef uint32_t best = 0
    cdef int i
    if count > 1:
        for i in range(count):
            best = max(best, <uint32_t>edges[i].prior << 8 | <uint32_t>(255 - i))
        i = 255 - (best & 255)
        edges[0], edges[i] = edges[i], edges[0]


cdef inline int sole_winner(const float* shares, int seats) noexcept nogil:
    """The value of Node.solved for a finished game. A shared win gives 0."""
    cdef int seat
    for seat in range(seats):
        if shares[seat] > 0:
            return seat + 1 if shares[seat] == 1 else 0
    return seats + 1


cdef inline void solve(const Arena* arena, Node* node, const Node* child) noexcept nogil:
    """MCTS-Solver: a node is solved if its actor can win, or all its steps have one winner."""
    cdef int i
    if child.solved != node.actor + 1:
        if node.tried < node.count:
            return
        for i in range(node.tried):
            if children_of(arena, node)[i].solved != child.solved:
                return
    node.solved = child.solved
