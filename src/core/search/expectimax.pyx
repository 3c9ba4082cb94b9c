"""The root of expectimax: iterative deepening over whole moves, with aspiration windows.

expectimax_tree.pyx searches below the root. Depths are in the fractional units of
expectimax_tree.pxd, and a move's "surprise" is -log(prior) in those units.
"""

cimport cython
from libc.math cimport fabsf, logf, sqrtf
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from solver._core.bits cimport mix
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State, Step
from solver._core.search.budget cimport Budget
from solver._core.search.expectimax_tree cimport MAX_PLY, UNIT, TreeSearch, Path
from solver._core.search.expectimax_window cimport Window, full_window

cdef enum:
    MAX_DEPTH = 60 * UNIT
    DEPTH_STEP = UNIT // 2

cdef float ROOT_REDUCTION = 0.65  # late move reduction, for each unit of a move's surprise
cdef double NODES_PER_SECOND = 1.5e6  # a rough figure, used only to size the transposition table
cdef double MAX_NODES_PER_SECOND = 3e7

cdef struct RootMove:
    State after
    int surprise
    int depth  # of the search that gave the shares; below 0 before the first
    bint upper_bound  # the mover's share is only an upper bound
    float shares[MAX_SEATS]
    float instability  # a moving average of how far the mover's share changes between iterations
    int64_t nodes
    int length
    Step line[MAX_PLY]


cdef class RootSearch:
    """One thread's search of the given moves."""

    cdef TreeSearch tree
    cdef Rules rules
    cdef State root
    cdef tuple steps
    cdef RootMove* moves
    cdef int* order  # the best move first
    cdef int count, seat, depth
    cdef uint64_t draw_seed
    cdef double memory
    cdef bint thorough, running
    cdef cython.pymutex lock  # guards `moves` and `order` against a reader on another thread

    def __cinit__(
        self, Evaluator evaluator not None, bytes packed, moves, uint64_t seed, double memory,
        bint thorough,
    ):
        self.rules, self.tree = evaluator.rules, TreeSearch(evaluator, seed, False, thorough)
        self.draw_seed, self.memory, self.thorough = mix(seed), memory, thorough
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

    @property
    def completed_depth(self):
        """The depth of the last whole iteration. A step with a prior of 1/e costs 1."""
        return max(self.depth - DEPTH_STEP, 0) / <double>UNIT

    def run(self, Budget budget not None, int64_t nodes):
        """Deepens until the budget or that many more nodes are spent."""
        if self.running:
            raise RuntimeError("each thread needs a search of its own")
        self.running = True
        try:
            if self.tree.memory == NULL:
                self.prepare(budget.seconds_left, nodes)
            self.tree.budget, self.tree.stopped = budget, False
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
        cdef bint ends_by_nodes = nodes <= seconds * MAX_NODES_PER_SECOND
        cdef double work = nodes if ends_by_nodes else seconds * NODES_PER_SECOND
        self.tree.allocate_table(max(work, 64), self.memory - self.count * sizeof(RootMove))
        for i in range(self.count):
            state = self.root
            for step in self.steps[i]:
                self.moves[i].surprise += self.tree.surprise(&state, step)
                self.rules.play(&state, step)
        self.sort(0)
        return 0

    cdef bint iterate(self) noexcept nogil:
        """One iteration over all the moves. False if a limit interrupted it."""
        cdef int i
        for i in range(self.count):
            if self.thorough or i == 0 or self.depth == 0:
                self.search_move(i)
            else:
                self.scout(i)
            if self.tree.stopped:
                return False
        self.sort(0 if self.depth == 0 else 1)
        return True

    cdef inline float share(self, int rank) noexcept nogil:
        return self.moves[self.order[rank]].shares[self.seat]

    cdef int depth_for(self, int rank) noexcept nogil:
        """The depth for a move, which is reduced by how far its value trails the best."""
        cdef float best = self.share(0), gap = best - self.share(rank)
        cdef float scale = 0.01 + 0.06 * sqrtf(max(best * (1 - best), 0))
        if rank < 2 or gap <= 0.5 * scale:
            return self.depth
        # The reduction is capped, so that one unlucky sample cannot bury a move with a high prior.
        cdef float most = UNIT + ROOT_REDUCTION * self.moves[self.order[rank]].surprise
        return max(self.depth - <int>min(2 * UNIT * logf(2 * gap / scale), most), 0)

    cdef void search_move(self, int rank) noexcept nogil:
        """Finds a move's value, and searches again while the new value earns it more depth."""
        cdef RootMove* move = &self.moves[self.order[rank]]
        cdef float shares[MAX_SEATS]
        cdef int depth = self.depth_for(rank)
        cdef int64_t start
        while depth > move.depth:
            start = self.tree.nodes
            self.aspiration_search(move, depth, shares)
            move.nodes += self.tree.nodes - start
            if self.tree.stopped:
                return
            self.record(move, depth, shares, False)
            depth = self.depth_for(rank)
        if self.share(rank) > self.share(0) and self.depth:
            self.promote(rank)

    cdef void aspiration_search(self, RootMove* move, int depth, float* shares) noexcept nogil:
        """Searches in a window around the previous value, widening it until the value is inside."""
        cdef Window window = full_window()
        cdef float width = 0.02
        if self.rules.seats == 2 and move.depth > 0:
            window = Window(move.shares[0] - width, move.shares[0] + width)
        while True:
            self.tree.search(&move.after, Path(depth, 0, self.draw_seed), window, shares)
            if self.tree.stopped or window.low < shares[0] < window.high or width > 9:
                return
            width *= 3
            window = Window(shares[0] - width, shares[0] + width)

    cdef void scout(self, int rank) noexcept nogil:
        """Tests only whether a move beats the best so far, and promotes it if so."""
        cdef RootMove* move = &self.moves[self.order[rank]]
        cdef float shares[MAX_SEATS]
        cdef int64_t start = self.tree.nodes
        cdef int reduction = <int>(ROOT_REDUCTION * move.surprise)
        if reduction >= self.depth:
            return
        cdef bint better = self.tree.beats_best(
            &move.after, self.seat, Path(self.depth, 0, self.draw_seed), reduction, full_window(),
            self.moves[self.order[0]].shares, shares,
        )
        move.nodes += self.tree.nodes - start
        if self.tree.stopped:
            return
        self.record(move, self.depth if better else self.depth - reduction, shares, not better)
        if better:
            move.surprise = 0
            self.promote(rank)

    cdef void record(
        self, RootMove* move, int depth, const float* shares, bint upper_bound
    ) noexcept nogil:
        with self.lock:
            if move.depth >= 0:
                move.instability += 0.3 * (
                    fabsf(shares[self.seat] - move.shares[self.seat]) - move.instability
                )
            move.depth, move.upper_bound = depth, upper_bound
            memcpy(move.shares, shares, self.rules.seats * sizeof(float))
            move.length = self.tree.line(&move.after, move.line)

    cdef void promote(self, int rank) noexcept nogil:
        cdef int index = self.order[rank], i
        with self.lock:
            for i in range(rank, 0, -1):
                self.order[i] = self.order[i - 1]
            self.order[0] = index

    cdef void sort(self, int first) noexcept nogil:
        """Sorts the moves from rank `first` on: by value if thorough, else by prior, then value."""
        cdef int index, i, at
        with self.lock:
            for i in range(first, self.count):
                index, at = self.order[i], i
                while at > first and self.precedes(index, self.order[at - 1]):
                    self.order[at] = self.order[at - 1]
                    at -= 1
                self.order[at] = index

    cdef inline bint precedes(self, int one, int other) noexcept nogil:
        cdef int surprise = self.moves[one].surprise - self.moves[other].surprise
        if surprise == 0 or (self.thorough and self.moves[one].depth >= 0):
            return self.moves[one].shares[self.seat] > self.moves[other].shares[self.seat]
        return surprise < 0

    def results(self):
        """The best move's index, and (shares, instability, nodes, line) for each move.

        The shares are None before a move's first search. The instability is None while the value is
        only a bound, or comes from the first iteration.
        """
        cdef RootMove* move
        cdef list found = []
        cdef int index, i
        with self.lock:
            for index in range(self.count):
                move = &self.moves[index]
                found.append((
                    None if move.depth < 0 else [move.shares[i] for i in range(self.rules.seats)],
                    None if move.upper_bound or self.depth == 0 else move.instability,
                    move.nodes,
                    tuple([move.line[i] for i in range(move.length)]),
                ))
            index = self.order[0]
        return index, found


def exact_value(Evaluator evaluator not None, bytes packed, int moves, int entries):
    """The shares after that many moves of full-width search, and the nodes that it took."""
    cdef TreeSearch tree = TreeSearch(evaluator, 0, True, True)
    cdef State state
    cdef float shares[MAX_SEATS]
    cdef int depth
    evaluator.rules.load(packed, &state)
    tree.allocate_table(entries, 1e9)
    tree.budget, tree.limit = Budget(1e9), 1LL << 62
    with nogil:
        for depth in range(min(max(moves, 0), MAX_PLY) + 1):
            tree.search(&state, Path(depth * UNIT, 0, 0), full_window(), shares)
    return [shares[seat] for seat in range(evaluator.rules.seats)], tree.nodes
