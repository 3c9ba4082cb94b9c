"""Forced wins and losses, by an AND/OR search over every legal step and every draw.

A claim is either that the root seat wins alone, or that it gets no share. At an OR node, the actor
wants the claim to hold, and one step that keeps it true is enough. At an AND node, where another
seat or chance acts, it must hold after every step. Iterative deepening finds the shortest proofs.

A run can pause, and then goes on exactly as if it had not. To resume, it passes over the attempts
on root moves that had ended, and follows each ply's Frame back down to the node where it paused.

Games played out by the greedy policy estimate how near the end is, for the prover and the clock.
"""

from libc.stdint cimport INT64_MAX, int8_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc

from solver._core.bits cimport Rng, mix
from solver._core.rules cimport CHANCE, MAX_SEATS, MAX_STEPS, OVER, Rules, State, Step, state_hash
from solver._core.search.budget cimport Budget

cdef enum:
    MAX_DISTANCE = 16  # moves
    MAX_PLY = 64  # steps; it bounds the C stack at some 200 KB
    MIN_ENTRIES = 256
    MAX_ENTRIES = 32768
    NODES_PER_ENTRY = 256  # only nodes well above the leaves are stored
    CHECK_INTERVAL = 64  # nodes between reads of the clock
    REACH_GAMES = 4  # greedy games, of which one must end within MAX_DISTANCE for a deep search
    # moves_left() plays greedy games until it has this many games, or this many moves in all.
    LENGTH_GAMES = 8
    LENGTH_MOVES = 100
    MAX_GAME_MOVES = 400  # greedy players can stall for ever

cdef enum Claim:
    WIN
    LOSS

cdef struct Entry:
    uint64_t key
    int8_t holds_in  # the claim is proven within this many moves; 0 if it is not
    int8_t fails_in  # and it cannot be proven within this many

cdef struct Frame:
    Step steps[MAX_STEPS]  # in the order that they are searched
    int count, killer_count
    int next  # the index of the step that a pause interrupted
    double slips, total  # the sums of slack()

cdef struct Length:
    bint ended
    int moves
    int own_moves  # those of the seat that was to move

cdef struct RootMove:
    State after
    Claim claim
    int distance  # 0 until the claim is proven
    double slack  # for a loss, the share of the rival's replies that would spoil its win
    int length
    Step line[MAX_PLY]


cdef class Prover:
    """One attempt to prove each of the given moves won or lost."""

    cdef Rules rules
    cdef Budget budget
    cdef State root
    cdef int seat, count
    cdef RootMove* moves
    cdef Entry* table
    cdef uint64_t mask
    cdef Claim claim
    cdef readonly int64_t nodes
    cdef int64_t limit, next_check
    cdef bint stopped  # at a limit or a pause, so every claim fails and nothing is stored
    # Killer moves: the last two steps that caused a cutoff, by claim, moves left and node type.
    cdef Step killers[2][MAX_DISTANCE + 1][3][2]
    cdef Frame frames[MAX_PLY]
    cdef readonly bint paused
    cdef int64_t pause_at  # nodes
    cdef int attempt, paused_attempt
    cdef int paused_ply  # 0 again once a resumed run is back at that node

    def __cinit__(self, Rules rules not None, bytes packed, moves):
        self.rules = rules
        rules.load(packed, &self.root)
        self.seat = rules.actor(&self.root)
        if self.seat < 0:
            raise ValueError("no seat is to move")
        if not rules.may_end(&self.root, 2 * max(rules.seats, 2)):  # two turns each
            return
        moves = tuple(moves)
        self.moves = <RootMove*>malloc((len(moves) + 1) * sizeof(RootMove))
        if self.moves == NULL:
            raise MemoryError
        cdef RootMove* move
        for steps in moves:
            move = &self.moves[self.count]
            move.after, move.distance, move.slack, move.length = self.root, 0, 0, 0
            rules.follow(&move.after, steps)
            rules.view(&move.after, self.seat)
            self.count += 1

    def __dealloc__(self):
        free(self.moves)
        free(self.table)

    def run(self, Budget budget not None, int64_t nodes, int64_t pause_after=0):
        """Returns (index, won, distance, slack, line) for each move that was proven.

        After about `pause_after` more nodes, it returns early with `paused` set. Call it again.
        """
        if self.count == 0:
            return []
        if not self.paused:
            self.allocate_table(budget, nodes)
        self.budget, self.limit = budget, nodes
        self.pause_at = self.nodes + pause_after if pause_after else INT64_MAX
        self.paused, self.stopped, self.attempt = False, False, 0
        with nogil:
            self.deepen()
        return [self.proof(i) for i in range(self.count) if self.moves[i].distance]

    cdef int allocate_table(self, Budget budget, int64_t nodes) except -1:
        if self.table != NULL:
            raise RuntimeError("a prover runs only once")
        # No prover reaches 1e8 nodes a second, so the clock cannot change the table's size in a
        # search that ends at its node limit.
        cdef double work = min(<double>nodes, 1e8 * budget.seconds_left)
        cdef uint64_t entries = MIN_ENTRIES
        while entries < MAX_ENTRIES and entries * NODES_PER_ENTRY < work:
            entries *= 2
        self.table = <Entry*>calloc(entries, sizeof(Entry))
        if self.table == NULL:
            raise MemoryError
        self.mask = entries - 1
        return 0

    cdef tuple proof(self, int index):
        cdef RootMove* move = &self.moves[index]
        line = tuple([move.line[i] for i in range(move.length)])
        return index, move.claim == WIN, move.distance, move.slack, line

    cdef void deepen(self) noexcept nogil:
        cdef int distance, undecided = self.count
        cdef int always = max(self.rules.seats, 2) + 1  # this move, the replies and the next move
        for distance in range(1, MAX_DISTANCE + 1):
            if distance == always + 1 and not self.end_is_near():
                break
            if not self.rules.may_end(&self.root, distance):
                continue
            if self.prove_all(WIN, distance):
                break
            undecided -= self.prove_all(LOSS, distance)
            if undecided == 0 or self.stopped:
                break
            self.measure_slack(distance, 1)
        # Exact slack is expensive, and matters only when every move loses. It is first estimated
        # from one outcome of each draw, so that every move has a figure if the budget runs out.
        self.measure_slack(distance, 1)
        if undecided == 0:
            for distance in range(distance, 0, -1):
                self.measure_slack(distance, MAX_STEPS)

    cdef bint end_is_near(self) noexcept nogil:
        """may_end() allows for every draw, and for seats that help each other to end the game.

        So it is often true long before the end, where a deep search would spend its whole budget.
        """
        cdef Rng rng = 1
        for _ in range(REACH_GAMES):
            if greedy_game(self.rules, self.root, MAX_DISTANCE, &rng).ended:
                return True
        return False

    cdef int prove_all(self, Claim claim, int distance) noexcept nogil:
        cdef RootMove* move
        cdef int64_t pause_at
        cdef int proven = 0, i
        self.claim = claim
        for i in range(self.count):
            move = &self.moves[i]
            if self.next_attempt() and move.distance == 0:
                if self.holds(&move.after, distance - 1, 0):
                    move.claim, move.distance = claim, distance
                    pause_at, self.pause_at = self.pause_at, INT64_MAX  # a line cannot be resumed
                    self.write_line(move)
                    self.pause_at, self.next_check = pause_at, 0
            proven += move.distance == distance and move.claim == claim
        return proven

    cdef inline bint next_attempt(self) noexcept nogil:
        """False for an attempt on a root move that ended before the last pause, or must wait."""
        self.attempt += 1
        return self.attempt >= self.paused_attempt and not self.paused

    cdef inline bint is_resuming(self, int ply) noexcept nogil:
        """Whether this node was entered before the pause, so that its Frame is still valid."""
        return ply < self.paused_ply

    cdef inline Frame* enter(self, int ply) noexcept nogil:
        cdef Frame* frame = &self.frames[ply]
        if not self.is_resuming(ply):
            frame.next, frame.slips, frame.total = 0, 0, 0
        return frame

    cdef inline bint count_node(self, int ply) noexcept nogil:
        """Counts a node, unless the search must end or pause."""
        if self.nodes >= self.next_check:  # always so after a stop or a pause
            if self.is_resuming(ply):
                return True
            self.paused_ply = 0
            if self.nodes >= self.limit or self.budget.spent():
                self.stopped = True
                return False
            if self.nodes >= self.pause_at:
                self.stopped = self.paused = True
                self.paused_attempt, self.paused_ply = self.attempt, ply
                return False
            self.next_check = min(self.nodes + CHECK_INTERVAL, self.limit)
        self.nodes += 1
        return True

    cdef bint holds(self, const State* state, int left, int ply) noexcept nogil:
        """Whether the claim comes true by force within `left` more moves."""
        if not self.count_node(ply):
            return False
        cdef int actor = self.rules.actor(state)
        if actor == OVER:
            return self.holds_at_end(state)
        if (left == 0 and actor != CHANCE) or ply == MAX_PLY:
            return False
        if not self.rules.may_end(state, left):
            return False
        if left < 2:
            return self.search_children(state, actor, left, ply)

        cdef uint64_t key = state_hash(state, self.rules.size) ^ mix(self.claim)
        cdef Entry* entry = &self.table[key & self.mask]
        if entry.key == key and (0 < entry.holds_in <= left or entry.fails_in >= left):
            if not self.is_resuming(ply):
                return entry.fails_in < left
        cdef bint held = self.search_children(state, actor, left, ply)
        if self.stopped:
            return held
        if entry.key != key:
            entry[0] = Entry(key, 0, 0)
        if held:
            entry.holds_in = left
        else:
            entry.fails_in = left
        return held

    cdef bint holds_at_end(self, const State* state) noexcept nogil:
        cdef float shares[MAX_SEATS]
        self.rules.result(state, shares)
        return shares[self.seat] == (1 if self.claim == WIN else 0)

    cdef inline bint is_or_node(self, int actor) noexcept nogil:
        return actor != CHANCE and (actor == self.seat) == (self.claim == WIN)

    cdef inline int advance(self, State* state, int actor, Step step) noexcept nogil:
        """Plays the step, and returns the number of moves that it completed."""
        self.rules.play(state, step)
        if actor == CHANCE or self.rules.midway(state):
            return 0
        # Forget a rival's hidden card at once, so the root seat's choices cannot depend on it.
        self.rules.view(state, self.seat)
        return 1

    cdef inline bint holds_after(
        self, const State* state, int actor, Step step, int left, int ply
    ) noexcept nogil:
        cdef State after = state[0]
        left -= self.advance(&after, actor, step)
        return self.holds(&after, left, ply + 1)

    cdef bint search_children(
        self, const State* state, int actor, int left, int ply
    ) noexcept nogil:
        cdef uint32_t weights[MAX_STEPS]
        cdef Frame* frame = &self.frames[ply]
        cdef Step* steps = frame.steps
        cdef int kind = 2 if actor == CHANCE else self.rules.midway(state)
        cdef Step* killers = self.killers[<int>self.claim][left][kind]
        cdef bint wanted = self.is_or_node(actor), held
        cdef int first = 0, count, tried, i
        if self.is_resuming(ply):
            first, count, tried = frame.next, frame.count, frame.killer_count
        else:
            if actor == CHANCE:
                count = self.rules.outcomes(state, steps, weights)
            else:
                count = self.rules.steps(state, steps)
            tried = promote(steps, count, killers[0])
            tried += promote(steps + tried, count - tried, killers[1])
        for i in range(first, count):
            if i == tried and actor != CHANCE and left >= 2:
                self.order(state, actor, steps + i, count - i)
            held = self.holds_after(state, actor, steps[i], left, ply)
            if self.stopped:
                frame.next, frame.count, frame.killer_count = i, count, tried
                return False
            if held == wanted:
                if killers[0] != steps[i]:
                    killers[1], killers[0] = killers[0], steps[i]
                return wanted
        return not wanted

    cdef void order(self, const State* state, int actor, Step* steps, int count) noexcept nogil:
        """Sorts the steps by the hand formula, the actor's best first."""
        cdef float leads[MAX_STEPS]
        cdef float lead
        cdef State after
        cdef Step step
        cdef int i, at
        for i in range(count):
            after, step, at = state[0], steps[i], i
            self.rules.play(&after, step)
            lead = self.lead(&after) * (1 if actor == self.seat else -1)
            while at > 0 and leads[at - 1] < lead:
                leads[at], steps[at] = leads[at - 1], steps[at - 1]
                at -= 1
            leads[at], steps[at] = lead, step

    cdef float lead(self, const State* state) noexcept nogil:
        """How far the root seat stands above its best rival."""
        cdef float logits[MAX_SEATS]
        cdef float rival = 0 if self.rules.seats == 1 else -1e9
        cdef int seat
        if self.rules.actor(state) == OVER:
            self.rules.result(state, logits)
            return 1e9 * (logits[self.seat] - 0.5)
        self.rules.estimate(state, logits)
        for seat in range(self.rules.seats):
            if seat != self.seat:
                rival = max(rival, logits[seat])
        return logits[self.seat] - rival

    cdef void write_line(self, RootMove* move) noexcept nogil:
        """Writes the whole moves that follow a proven one, up to the first chance event."""
        cdef Step steps[MAX_STEPS]
        cdef State state = move.after
        cdef int left = move.distance - 1, actor = self.rules.actor(&state), ply = 0, count, i
        while actor >= 0 and left > 0 and ply < MAX_PLY:
            count, i = self.rules.steps(&state, steps), 0
            self.order(&state, actor, steps, count)
            while self.is_or_node(actor):
                if self.holds_after(&state, actor, steps[i], left, ply):
                    break
                i += 1
                if i == count:
                    return
            move.line[ply] = steps[i]
            ply += 1
            if self.advance(&state, actor, steps[i]):
                left, move.length = left - 1, ply
            actor = self.rules.actor(&state)

    cdef void measure_slack(self, int distance, int draws) noexcept nogil:
        cdef RootMove* move
        cdef double slack
        cdef int i
        self.claim = LOSS
        for i in range(self.count):
            move = &self.moves[i]
            if not self.next_attempt():
                continue
            if move.distance == distance and move.claim == LOSS and self.rules.seats > 1:
                slack = self.slack(&move.after, move.distance - 1, draws, 0)
                if not self.stopped:
                    move.slack = slack

    cdef double slack(self, const State* state, int left, int draws, int ply) noexcept nogil:
        """The share of the next rival's replies after which the loss is no longer forced."""
        cdef Step steps[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef State after
        cdef int actor = self.rules.actor(state), made, i
        cdef double below
        if actor == OVER or left == 0 or ply == MAX_PLY or not self.count_node(ply):
            return 0
        cdef Frame* frame = self.enter(ply)
        if actor == CHANCE:
            for i in range(frame.next, min(draws, self.rules.outcomes(state, steps, weights))):
                after, frame.next = state[0], i
                self.rules.play(&after, steps[i])
                below = self.slack(&after, left, draws, ply + 1)
                if self.stopped:
                    break
                frame.slips += weights[i] * below
                frame.total += weights[i]
        elif actor == self.seat:
            for i in range(frame.next, self.rules.steps(state, steps)):
                after, frame.next = state[0], i
                made = self.advance(&after, actor, steps[i])
                below = self.slack(&after, left - made, draws, ply + 1)
                if self.stopped:
                    break
                frame.slips = max(frame.slips, below)
        else:
            self.count_slips(state, actor, left, ply, frame)
        return frame.slips / max(frame.total, 1)

    cdef void count_slips(
        self, const State* state, int actor, int left, int ply, Frame* sums
    ) noexcept nogil:
        cdef Step steps[MAX_STEPS]
        cdef Frame* frame = self.enter(ply)
        cdef State after
        cdef bint held
        cdef int i
        for i in range(frame.next, self.rules.steps(state, steps)):
            after, frame.next = state[0], i
            if self.advance(&after, actor, steps[i]):
                held = self.holds(&after, left - 1, ply + 1)
                if not self.stopped:
                    sums.slips += not held
                    sums.total += 1
            elif ply + 1 < MAX_PLY:
                self.count_slips(&after, actor, left, ply + 1, sums)
            if self.stopped:
                return


def moves_left(Rules rules not None, bytes packed):
    """About how many more moves the mover will make, including this one."""
    cdef State root
    cdef Length length
    cdef Rng rng = 1
    cdef int games = 0, moves = 0, own_moves = 0
    rules.load(packed, &root)
    if rules.actor(&root) < 0:
        raise ValueError("no seat is to move")
    while games < LENGTH_GAMES and moves < LENGTH_MOVES:
        length = greedy_game(rules, root, MAX_GAME_MOVES, &rng)
        games, moves, own_moves = games + 1, moves + length.moves, own_moves + length.own_moves
    return <double>own_moves / games


cdef Length greedy_game(Rules rules, State state, int limit, Rng* rng) noexcept nogil:
    """Plays greedy moves until the game ends, or for `limit` moves."""
    cdef Length length = Length(False, 0, 0)
    cdef int seat = rules.actor(&state), actor = seat
    while actor != OVER and length.moves < limit:
        if actor == CHANCE:
            rules.play(&state, rules.sample(&state, rng))
        else:
            rules.play(&state, rules.greedy(&state, rng))
            if not rules.midway(&state):
                length.moves += 1
                length.own_moves += actor == seat
        actor = rules.actor(&state)
    length.ended = actor == OVER
    return length


cdef inline bint promote(Step* steps, int count, Step wanted) noexcept nogil:
    """Swaps the step to the front, if it is there."""
    cdef int i
    for i in range(count):
        if steps[i] == wanted:
            steps[i], steps[0] = steps[0], wanted
            return True
    return False
