"""Expectimax at the root: iterative deepening over whole moves."""

cimport cython
from libc.math cimport fabsf, logf, sqrtf
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from solver._core.bits cimport mix
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State, Step
from solver._core.search.budget cimport Budget
from solver._core.search.expectimax_tree cimport MAX_PLY, UNIT, Lookahead, Path
from solver._core.search.expectimax_window cimport Window, open_window

cdef enum:
    MAX_DEPTH = 60 * UNIT
    DEPTH_STEP = UNIT // 2

cdef float ROOT_REDUCTION = 0.65  # for each unit of a move's surprise
cdef double NODES_A_SECOND = 1.5e6  # roughly; it only sizes the table
cdef double NEVER_FASTER = 3e7

cdef struct RootMove:
    State after
    int surprise
    int depth  # of the search that gave the shares; below 0 before the first
    bint bounded  # the mover's share is at most the one given
    float shares[MAX_SEATS]
    float unrest  # how far the mover's share has moved lately
    int64_t nodes
    int length
    Step line[MAX_PLY]


cdef class Deepening:
    """One thread's search of the given moves."""

    cdef Lookahead tree
    cdef Rules rules
    cdef State root
    cdef tuple steps
    cdef RootMove* moves
    cdef int* order  # the best move first
    cdef int count, seat, depth
    cdef uint64_t luck
    cdef double memory
    cdef bint thorough, running
    cdef cython.pymutex lock  # guards `moves` and `order` against a reader on another thread

    def __cinit__(
        self, Evaluator evaluator not None, bytes packed, moves, uint64_t seed, double memory,
        bint thorough,
    ):
        self.rules, self.tree = evaluator.rules, Lookahead(evaluator, seed, False)
        self.luck, self.memory, self.thorough = mix(seed), memory, thorough
        self.rules.load(packed, &self.root)
        self.seat, self.steps = self.rules.actor(&self.root), tuple(moves)
        if self.seat < 0 or not self.steps:
            raise ValueError("there is no move to search")
        self.moves = <RootMove*>calloc(len(self.steps), sizeof(RootMove))
        self.order = <int*>calloc(len(self.steps), sizeof(int))
        if self.moves == NULL or self.order == NULL:
            raise MemoryError
        self.count = len(self.steps)
        for i in range(self.count):
            self.order[i], self.moves[i].after, self.moves[i].depth = i, self.root, -1
            self.rules.follow(&self.moves[i].after, self.steps[i])

    def __dealloc__(self):
        free(self.moves)
        free(self.order)

    @property
    def nodes(self):
        return self.tree.nodes

    def run(self, Budget budget not None, int64_t nodes):
        """Deepens until the budget or that many more nodes are spent."""
        if self.running:
            raise RuntimeError("each thread needs a search of its own")
        self.running = True
        try:
            if self.tree.memory == NULL:
                self.prepare(budget.seconds_left, nodes)
            self.tree.budget, self.tree.halted = budget, False
            self.tree.limit = self.tree.nodes + min(nodes, 1LL << 62)
            with nogil:
                while self.depth <= MAX_DEPTH and self.iterate():
                    self.depth += DEPTH_STEP
        finally:
            self.running = False

    cdef int prepare(self, double seconds, int64_t nodes) except -1:
        cdef State state
        cdef Step step
        cdef int i
        # The clock must not size the table of a search that its node limit will end.
        cdef double work = nodes if nodes <= seconds * NEVER_FASTER else seconds * NODES_A_SECOND
        self.tree.reserve(max(work, 64), self.memory - self.count * sizeof(RootMove))
        for i in range(self.count):
            state = self.root
            for step in self.steps[i]:
                self.moves[i].surprise += self.tree.surprise(&state, step)
                self.rules.play(&state, step)
        self.sort(0)
        return 0

    cdef bint iterate(self) noexcept nogil:
        """Searches every move once more, and says whether that was finished."""
        cdef int i
        for i in range(self.count):
            if self.thorough or i == 0 or self.depth == 0:
                self.weigh(i)
            else:
                self.test(i)
            if self.tree.halted:
                return False
        self.sort(0 if self.depth == 0 else 1)
        return True

    cdef inline float share(self, int rank) noexcept nogil:
        return self.moves[self.order[rank]].shares[self.seat]

    cdef int allowance(self, int rank) noexcept nogil:
        """The depth that a move deserves, by how far it trails the best."""
        cdef float best = self.share(0), gap = best - self.share(rank)
        cdef float scale = 0.01 + 0.06 * sqrtf(max(best * (1 - best), 0))
        if rank < 2 or gap <= 0.5 * scale:
            return self.depth
        # One unlucky sample must not condemn a move that the evaluator likes.
        cdef float most = UNIT + ROOT_REDUCTION * self.moves[self.order[rank]].surprise
        return max(self.depth - <int>min(2 * UNIT * logf(2 * gap / scale), most), 0)

    cdef void weigh(self, int rank) noexcept nogil:
        """Finds a move's value, at more depth for as long as that value deserves more."""
        cdef RootMove* move = &self.moves[self.order[rank]]
        cdef float shares[MAX_SEATS]
        cdef int depth = self.allowance(rank)
        cdef int64_t start
        while depth > move.depth:
            start = self.tree.nodes
            self.aspire(move, depth, shares)
            move.nodes += self.tree.nodes - start
            if self.tree.halted:
                return
            self.record(move, depth, shares, False)
            depth = self.allowance(rank)
        if self.share(rank) > self.share(0) and self.depth:
            self.promote(rank)

    cdef void aspire(self, RootMove* move, int depth, float* shares) noexcept nogil:
        """Searches in a window round the last value, and widens it until the value is inside."""
        cdef Window window = open_window()
        cdef float width = 0.02
        if self.rules.seats == 2 and move.depth > 0:
            window = Window(move.shares[0] - width, move.shares[0] + width)
        while True:
            self.tree.search(&move.after, Path(depth, 0, self.luck), window, shares)
            if self.tree.halted or window.low < shares[0] < window.high or width > 9:
                return
            width *= 3
            window = Window(shares[0] - width, shares[0] + width)

    cdef void test(self, int rank) noexcept nogil:
        """Asks only whether a move beats the best."""
        cdef RootMove* move = &self.moves[self.order[rank]]
        cdef float shares[MAX_SEATS]
        cdef int64_t start = self.tree.nodes
        cdef int reduction = <int>(ROOT_REDUCTION * move.surprise)
        if reduction >= self.depth:
            return
        cdef bint better = self.tree.challenge(
            &move.after, self.seat, Path(self.depth, 0, self.luck), reduction, open_window(),
            self.moves[self.order[0]].shares, shares,
        )
        move.nodes += self.tree.nodes - start
        if self.tree.halted:
            return
        self.record(move, self.depth if better else self.depth - reduction, shares, not better)
        if better:
            move.surprise = 0
            self.promote(rank)

    cdef void record(
        self, RootMove* move, int depth, const float* shares, bint bounded
    ) noexcept nogil:
        with self.lock:
            if move.depth >= 0:
                move.unrest += 0.3 * (
                    fabsf(shares[self.seat] - move.shares[self.seat]) - move.unrest
                )
            move.depth, move.bounded = depth, bounded
            memcpy(move.shares, shares, self.rules.seats * sizeof(float))
            move.length = self.tree.line(&move.after, move.line)

    cdef void promote(self, int rank) noexcept nogil:
        cdef int place = self.order[rank], i
        with self.lock:
            for i in range(rank, 0, -1):
                self.order[i] = self.order[i - 1]
            self.order[0] = place

    cdef void sort(self, int first) noexcept nogil:
        """Orders the moves from a rank on: by value if thorough, else by prior and then value."""
        cdef int place, i, at
        with self.lock:
            for i in range(first, self.count):
                place, at = self.order[i], i
                while at > first and self.precedes(place, self.order[at - 1]):
                    self.order[at] = self.order[at - 1]
                    at -= 1
                self.order[at] = place

    cdef inline bint precedes(self, int one, int other) noexcept nogil:
        cdef int surprise = self.moves[one].surprise - self.moves[other].surprise
        if surprise == 0 or (self.thorough and self.moves[one].depth >= 0):
            return self.moves[one].shares[self.seat] > self.moves[other].shares[self.seat]
        return surprise < 0

    def results(self):
        """The best move's place, and (shares, unrest, nodes, line) for each move.

        The shares are None before a move's first search, and the unrest while they say too little.
        """
        cdef RootMove* move
        cdef list found = []
        cdef int place, i
        with self.lock:
            for place in range(self.count):
                move = &self.moves[place]
                found.append((
                    None if move.depth < 0 else [move.shares[i] for i in range(self.rules.seats)],
                    None if move.bounded or self.depth == 0 else move.unrest,
                    move.nodes,
                    tuple([move.line[i] for i in range(move.length)]),
                ))
            place = self.order[0]
        return place, found


def exact_value(Evaluator evaluator not None, bytes packed, int moves, int entries):
    """The shares after that many moves of full-width search, and the nodes that it took."""
    cdef Lookahead tree = Lookahead(evaluator, 0, True)
    cdef State state
    cdef float shares[MAX_SEATS]
    cdef int depth
    evaluator.rules.load(packed, &state)
    tree.reserve(entries, 1e9)
    tree.budget, tree.limit = Budget(1e9), 1LL << 62
    with nogil:
        for depth in range(min(max(moves, 0), MAX_PLY) + 1):
            tree.search(&state, Path(depth * UNIT, 0, 0), open_window(), shares)
    return [shares[seat] for seat in range(evaluator.rules.seats)], tree.nodes
