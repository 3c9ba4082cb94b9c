"""The simulations of Monte Carlo tree search. docs/search.md gives the reasons."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from solver._core.bits cimport Rng, random_below
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport CHANCE, MAX_STEPS, OVER, State, Step
from solver._core.search.tree cimport (
    CERTAIN, Arena, Edge, Node, add_child, children_of, claim, edge_words, edges_of
)

cdef enum:
    MAX_DEPTH = 200


@cython.final
cdef class Walker:
    def __cinit__(self, Evaluator evaluator not None, constants):
        self.evaluator, self.rules, self.constants = evaluator, evaluator.rules, constants
        if self.rules.seats != 2:  # the discount helps only with two seats
            self.constants.discount = 0

    cdef void simulate(
        self, Node* top, int chooser, const State* start, uint64_t salt, float* shares
    ) noexcept nogil:
        """One visit to `top`, whose state is `start`. Nothing outside its subtree is touched."""
        cdef State state = start[0]
        cdef Node* path[MAX_DEPTH]
        cdef Node* node = top
        cdef int depth = 0
        while not node.solved:
            if depth == MAX_DEPTH and self.rules.actor(&state) != OVER:
                node.actor = self.rules.actor(&state)
                self.evaluator.evaluate(&state, &self.rng, shares, NULL, 0, NULL)
                break
            if node.edges == 0 and self.expand(node, &state, shares):
                break
            path[depth] = node
            node = self.descend(node, &state, &salt)
            depth += 1
        while depth:
            depth -= 1
            self.record(node, path[depth].actor, 1, shares)
            self.backpropagate(path[depth], node, shares)
            node = path[depth]
        self.record(top, chooser, 1, shares)

    cdef Node* descend(self, Node* node, State* state, uint64_t* salt) noexcept nogil:
        """Chooses a child of an expanded node, and plays its step."""
        cdef Node* child
        if node.actor == CHANCE:
            child = self.select_outcome(node, salt[0])
            # Only chance changes the salt, so sibling moves meet the same draws.
            salt[0] = salt_after(salt[0], child - children_of(&self.arena, node))
        else:
            child = self.select_step(node)
        self.rules.play(state, child.edge.step)
        return child

    cdef void record(self, Node* node, int chooser, uint32_t visits, float* shares) noexcept nogil:
        """Counts visits whose mean result is `shares`. A solved node makes those exact."""
        cdef int seat
        node.visits += visits
        if node.solved:
            for seat in range(self.rules.seats):
                shares[seat] = node.solved == seat + 1
        if node.actor >= 0:
            node.own += (shares[node.actor] - node.own) * visits / node.visits
        elif node.visits == 1:
            node.own = shares[self.seat]
        if chooser >= 0 and node.solved:
            node.mean = shares[chooser]
        elif chooser >= 0:
            node.mean += (shares[chooser] - node.mean) * visits / node.visits

    cdef void backpropagate(self, Node* parent, Node* node, float* shares) noexcept nogil:
        """Passes on a proof. From a draw, it takes off what the evaluator saw as luck.

        That works on the searcher's odds, which keeps shares in range and sure results sure.
        It fades as the draws seen come to stand for all.
        """
        cdef float share = shares[self.seat], middle, tilt
        cdef int seat
        if node.solved:
            solve(&self.arena, parent, node)
        if parent.actor != CHANCE:
            return
        if node.visits == 1:
            middle = (share + parent.own) / 2
            tilt = (share - parent.own) / (middle * (1 - middle) + <float>0.01)
            node.mean = min(max(self.constants.discount * tilt, <float>-1), <float>1)
        tilt = <float>node.mean * (parent.count - parent.tried) / parent.count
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

    cdef Node* select_step(self, Node* node) noexcept nogil:
        """PUCT. Of the untried steps only the likeliest can win, and it is kept first."""
        cdef Node* children = children_of(&self.arena, node)
        cdef Edge* untried = edges_of(&self.arena, node) + node.tried
        cdef float score, best_score = -9, explore = self.explore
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
