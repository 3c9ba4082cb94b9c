"""The simulations of Monte Carlo tree search. docs/search.md gives the reasons."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from solver._core.bits cimport Rng, mix, random_below
from solver._core.eval.evaluator cimport Evaluation, Evaluator, Summary
from solver._core.rules cimport CHANCE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
from solver._core.search.killers cimport note_killer, raise_killer
from solver._core.search.tree cimport (
    BLIND, CERTAIN, Arena, Edge, Node, add_child, children_of, claim, edge_words, edges_of
)

cdef extern from "machine.h" nogil:
    void prefetch(const void* memory, int size)

cdef enum:
    MAX_DEPTH = 200
    KILLER_EVERY = 8  # decisions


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
        """Forgets all that could make two equal searches differ."""
        self.arena, self.seat, self.rng, self.decisions = Arena(words, 0, 0), seat, rng, 0
        if self.constants.killer:
            memset(&self.killers, 0, sizeof(self.killers))

    cdef const Evaluation* judge(self, const State* state) noexcept nogil:
        """It lasts until the next call."""
        cdef uint64_t key = state_hash(state, self.rules.size) | 1  # 0 marks a free entry
        cdef size_t slot = (key >> 32) % CACHE_ENTRIES
        cdef Evaluation* found = &self.cache.evaluations[slot]
        if self.cache.keys[slot] != key:
            prefetch(found, sizeof(Evaluation))
            self.evaluator.value(state, &self.rng, found)
            self.cache.keys[slot] = key if self.evaluator.repeats else 0
        return found

    cdef void set_out(
        self, Walk* walk, const State* state, uint64_t salt, int branch
    ) noexcept nogil:
        walk.state, walk.salt, walk.line = state[0], salt, mix(1 + branch)
        walk.widening = self.constants.widening
        walk.blind = <int>self.constants.secrecy * (self.rules.seats - 1)

    cdef void visit(
        self, Node* node, int chooser, const Walk* start, uint32_t wanted, int depth, Tally* tally
    ) noexcept nogil:
        """Adds visits to the tally until it has those wanted, or memory runs short.

        A run of visits walks down only once, and its leaves are alike, so they share the cache.
        """
        cdef float shares[MAX_SEATS]
        cdef Walk walk
        cdef Tally run
        cdef Node* child
        cdef uint32_t left
        cdef int seat
        while True:
            left = wanted - tally.visits
            if left == 1 or depth == MAX_DEPTH or not is_open(node):
                self.simulate(node, chooser, start, shares)
                run.visits, run.squares = 1, 0
            else:
                walk = start[0]
                child = self.descend(node, &walk)
                memset(&run, 0, sizeof(run))
                left = min(left, run_length(child))
                self.visit(child, node.actor, &walk, left, depth + 1, &run)
                for seat in range(self.rules.seats):
                    shares[seat] = run.shares[seat] / run.visits
                run.squares -= run.visits * shares[self.seat] * shares[self.seat]
                self.backpropagate(node, child, shares)
                self.record(node, chooser, run.visits, shares)
            for seat in range(self.rules.seats):
                tally.shares[seat] += run.visits * shares[seat]
            tally.squares += run.squares + run.visits * shares[self.seat] * shares[self.seat]
            tally.visits += run.visits
            if tally.visits == wanted or not has_room(&self.arena):
                return

    cdef void simulate(
        self, Node* top, int chooser, const Walk* start, float* shares
    ) noexcept nogil:
        """One visit to `top`, where `start` has come to. Nothing outside its subtree is touched."""
        cdef Walk walk = start[0]
        cdef Node* path[MAX_DEPTH]
        cdef Node* node = top
        cdef int depth = 0
        while not node.solved:
            if depth == MAX_DEPTH and self.rules.actor(&walk.state) != OVER:
                node.actor = self.rules.actor(&walk.state)
                memcpy(shares, self.judge(&walk.state).shares, MAX_SEATS * sizeof(float))
                break
            if node.edges == 0 and self.expand(node, &walk, shares):
                break
            if node.count == BLIND:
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
            walk.widening = self.constants.widening * (1 - self.constants.narrowing)
            # Only chance changes the salt, so sibling moves meet the same draws.
            walk.salt = salt_after(walk.salt, child - children_of(&self.arena, node))
        elif node.count == BLIND:
            child = self.select_blindly(node)
            walk.blind -= 1
        else:
            child = self.decide(node, walk)
        prefetch(children_of(&self.arena, child), 65)
        prefetch(edges_of(&self.arena, child) + child.tried, 1)
        self.rules.play(&walk.state, child.edge.step)
        return child

    cdef Node* enter_view(self, Node* node, Walk* walk) noexcept nogil:
        """Goes from a blind node to its actor's own search, in which chance settles the secret."""
        self.rules.view(&walk.state, node.actor)
        walk.blind = 0
        return children_of(&self.arena, node)

    cdef void search_view(self, Node* node, const Walk* walk) noexcept nogil:
        """The actor of a blind node thinks once more. The result is not the searcher's."""
        cdef Walk seen = walk[0]
        cdef Node* view = self.enter_view(node, &seen)
        cdef float shares[MAX_SEATS]
        while not view.solved and (view.tried == 0 or view.visits <= node.visits):
            self.simulate(view, node.actor, &seen, shares)
            if view.tried:
                break
        node.solved = view.solved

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
        if parent.count == BLIND:  # only what holds for every secret is sure
            parent.solved = children_of(&self.arena, parent).solved
        elif node.solved:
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

    cdef bint expand(self, Node* node, const Walk* walk, float* shares) noexcept nogil:
        """True if that gave the shares; False if the simulation should go on through the node."""
        cdef const State* state = &walk.state
        cdef const Summary* summary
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
                self.first_sight(node, state, shares)
                return True
            count = self.rules.outcomes(state, steps, weights)
            for i in range(count):
                whole += weights[i]
            for i in range(count):
                priors[i] = weights[i] / whole
        else:
            count = self.rules.candidates(state, steps)
            priors[0] = 1
            if count > 1 and node.visits == 0:  # most leaves never need their steps
                self.first_sight(node, state, shares)
                return True
            if count > 1 and walk.blind and self.hides_secret(state, node.actor):
                node.count, node.edges = BLIND, claim(&self.arena, edge_words(BLIND))
                edges_of(&self.arena, node)[0] = Edge(0, 0)
                add_child(&self.arena, node)
                return False
            if count > 1:
                summary = <Summary*>(self.arena.words + node.children)
                if node.children == 0:
                    summary = &self.judge(state).summary
                self.evaluator.policy(state, summary, steps, count, priors)
                soften(priors, count, self.constants.softening)
        node.count, node.edges = count, claim(&self.arena, edge_words(count))
        edges = edges_of(&self.arena, node)
        for i in range(count):
            edges[i].step, edges[i].prior = steps[i], <uint16_t>(1 + priors[i] * (CERTAIN - 2))
        if node.actor != CHANCE:
            promote_likeliest(edges, count)
        return False

    cdef void first_sight(self, Node* node, const State* state, float* shares) noexcept nogil:
        prefetch(self.arena.words + self.arena.used, 192)  # what is claimed next
        cdef const Evaluation* found = self.judge(state)
        memcpy(shares, found.shares, sizeof(found.shares))
        if node.actor != CHANCE:
            node.children = claim(&self.arena, sizeof(Summary) // 8)
            memcpy(self.arena.words + node.children, &found.summary, sizeof(Summary))

    cdef bint hides_secret(self, const State* state, int actor) noexcept nogil:
        cdef State seen
        if actor == self.seat:
            return False
        seen = state[0]
        self.rules.view(&seen, actor)
        return memcmp(&seen, state, self.rules.size) != 0

    cdef Node* decide(self, Node* node, Walk* walk) noexcept nogil:
        cdef uint16_t prior = <uint16_t>(min(self.constants.killer, <float>1) * CERTAIN)
        cdef Node* child
        if node.count == 1:
            return children_of(&self.arena, node) if node.tried else add_child(&self.arena, node)
        self.decisions += 1
        if prior and (node.tried == 0 or self.decisions % KILLER_EVERY == 0):
            raise_killer(&self.killers, walk.line, &self.arena, node, prior)
            note_killer(&self.killers, walk.line, &self.arena, node, prior)
        child = self.select_step(node)
        walk.line = mix(walk.line + child.edge.step)
        return child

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

    cdef Node* select_blindly(self, Node* node) noexcept nogil:
        """The step that is furthest behind its visits in the actor's own search."""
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
        """Widens by a weighted draw, or follows the outcome furthest behind its due."""
        cdef Node* children = children_of(&self.arena, node)
        cdef Edge* edges = edges_of(&self.arena, node)
        cdef float load, least = 1e30, width = walk.widening * sqrtf(node.visits)
        cdef bint complete = node.tried == node.count
        cdef uint32_t ticket = 0
        cdef Rng rng = walk.salt + node.tried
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


cdef inline bint is_open(const Node* node) noexcept nogil:
    """Whether a visit simply goes on to a child."""
    return node.edges and not node.solved and node.count != BLIND


cdef inline void soften(float* priors, int count, float softening) noexcept nogil:
    """The policy learned from short searches, so it is too sure for a long one."""
    cdef float roots[MAX_STEPS]
    cdef float whole = 0
    cdef int i
    if softening:
        for i in range(count):
            roots[i] = sqrtf(priors[i])
        for i in range(count):
            whole += roots[i]
        whole, softening = 1 / whole, min(softening, <float>1)
        for i in range(count):
            priors[i] += softening * (roots[i] * whole - priors[i])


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
