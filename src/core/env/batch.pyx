"""Many games of one variant, stepped together for the batched environment."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng, mix, random_below, random_bits
from solver._core.env.encoder cimport Encoder
from solver._core.env.opponent cimport Move, Style, choose_move, greedy_move
from solver._core.env.pool cimport Pool
from solver._core.rules cimport CHANCE, MAX_MOVE, OVER, ROUND_LIMIT, State, Step

import numpy as np

cdef extern from "machine.h" nogil:
    void prefetch(const void* memory, int bytes)

# One game of the batch. Between calls, a seat (and never chance) is to act in it. With an
# opponent, that is the learner's seat, except between deal() and observe().
cdef struct Row:
    Rng rng  # each row has its own, so that results do not depend on the number of threads
    # Usually the batch's encoder. A position given to put() brings its own, since its variant may
    # differ, for example in Splendor's nobles.
    void* encoder
    void* last_encoder  # the encoder of `last`; NULL unless the latest step ended a game
    int learner  # the seat that the opponent leaves to the caller
    int turns  # the number of turns finished
    int begun  # the number of steps played of a move that is not finished
    Step steps[MAX_MOVE]  # those steps
    State state
    State start  # the state before that move; valid while `begun` is above 0
    State last  # the final state of the game that the latest step ended

# Pointers into the caller's NumPy arrays, which observe() and step() fill.
cdef struct Outputs:
    uint8_t* observation
    uint8_t* mask
    int64_t* seat
    float* reward
    uint8_t* terminated
    uint8_t* truncated


@cython.final
cdef class Batch:
    """Not thread-safe: the caller must let only one thread use it at a time."""

    cdef Encoder encoder
    cdef int games, seats
    cdef Row* rows
    cdef Step* legal  # for each row and action, 1 + its step, or 0 if the action is illegal
    cdef const int64_t* actions  # the array passed to step()
    cdef Step* chosen  # for each row, its action's entry in `legal`
    cdef dict borrowed  # by row, references that keep the encoders given to put() alive
    cdef Outputs out
    cdef const uint8_t* skipped  # the array passed to step(), or NULL
    cdef bint forfeit  # an illegal action loses the game
    cdef bint has_opponent
    cdef Style style  # the opponent's
    cdef int learner  # the learner's seat in a new game, or -1 if each game draws it

    def __cinit__(
        self, Encoder encoder not None, int games, uint64_t seed, bint forfeit=False,
        dict style=None, int learner=-1,
    ):
        """With a `style`, an opponent plays every seat but the learner's."""
        if learner >= encoder.rules.seats:
            raise ValueError("no such seat")
        self.forfeit, self.learner, self.has_opponent = forfeit, learner, style is not None
        if self.has_opponent:
            self.style = style
        if games < 1 or encoder.actions == 0:
            raise ValueError("a batch needs a game")
        self.encoder, self.games, self.seats = encoder, games, encoder.rules.seats
        self.rows = <Row*>calloc(games, sizeof(Row))
        self.legal = <Step*>calloc(games, encoder.actions * sizeof(Step))
        self.chosen = <Step*>calloc(games, sizeof(Step))
        if not (self.rows and self.legal and self.chosen):
            raise MemoryError
        self.seed(seed)
        self.deal()

    def __dealloc__(self):
        free(self.rows)
        free(self.legal)
        free(self.chosen)

    def copy(self):
        cdef Batch twin = Batch(self.encoder, self.games, 0, self.forfeit, None, self.learner)
        twin.has_opponent, twin.style = self.has_opponent, self.style
        memcpy(twin.rows, self.rows, self.games * sizeof(Row))
        memcpy(twin.legal, self.legal, self.games * sizeof(Step) * self.encoder.actions)
        twin.borrowed = self.borrowed.copy()
        return twin

    def seed(self, uint64_t seed):
        cdef int index
        for index in range(self.games):
            self.rows[index].rng = mix(mix(seed) + index)

    def deal(self):
        """Starts a new game in every row."""
        cdef uint8_t[::1] mask = np.empty(self.encoder.actions, np.uint8)
        cdef int index
        with nogil:
            for index in range(self.games):
                self.rows[index].last_encoder = NULL
                self.begin(&self.rows[index])
                self.list_legal(index, &mask[0])
        self.borrowed = {}

    def observe(self, tuple arrays, Pool pool not None, search):
        """`search(encoder, view, seed)` gives the steps of a move that the opponent searches."""
        self.aim_at(arrays)
        with nogil:
            pool.run(observe_rows, <void*>self, self.games)
        self.play_searched_moves(search)

    def step(
        self, const int64_t[::1] actions not None, const uint8_t[::1] skipped, tuple arrays,
        Pool pool not None, search,
    ):
        """Plays an action in each row. If any is refused, plays none and returns the first row."""
        cdef int refused
        if actions.shape[0] != self.games or skipped is not None and len(skipped) != self.games:
            raise ValueError("each game needs one action")
        pool.wake()
        self.aim_at(arrays)
        self.actions, self.skipped = &actions[0], NULL
        if skipped is not None:
            self.skipped = &skipped[0]
        with nogil:
            pool.run(choose_rows, <void*>self, self.games)
            refused = self.first_refused()
            if refused < 0:
                pool.run(step_rows, <void*>self, self.games)
        if refused >= 0:
            return refused
        self.play_searched_moves(search)

    def random_actions(self, uint64_t seed):
        cdef int64_t[::1] actions = np.empty(self.games, np.int64)
        cdef Rng rng = mix(seed)
        cdef int index
        with nogil:
            for index in range(self.games):
                actions[index] = random_action(self.legal_in(index), self.encoder.actions, &rng)
        return actions.base

    def get(self, int index):
        """The row's encoder, its state before the move under way, and that move's steps so far."""
        cdef Row* row = self.row(index)
        cdef Encoder encoder = <Encoder>row.encoder
        packed = encoder.rules.dump(&row.start if row.begun else &row.state)
        return encoder, packed, tuple([row.steps[i] for i in range(row.begun)])

    def put(self, int index, Encoder encoder not None, bytes packed, tuple steps=()):
        """The reverse of get(). The learner takes the seat that is to act.

        Pending chance is resolved, and the round limit starts afresh.
        """
        cdef Row* row = self.row(index)
        cdef uint8_t[::1] mask = np.empty(self.encoder.actions, np.uint8)
        cdef State start, state
        self.check(encoder)
        encoder.rules.load(packed, &start)
        state = start
        encoder.rules.follow(&state, steps)
        if len(steps) >= MAX_MOVE or encoder.rules.midway(&state) != bool(steps):
            raise ValueError("the steps are not the start of a move")
        if encoder.rules.actor(&state) == OVER:
            raise ValueError("the game is over")
        row.encoder, row.start, row.state = <void*>encoder, start, state
        row.turns, row.begun = 0, len(steps)
        for i, step in enumerate(steps):
            row.steps[i] = step
        self.borrow(index)
        row.learner = settle(row)
        self.list_legal(index, &mask[0])

    def get_last(self, int index):
        """The encoder and the final state of the game that the latest step ended, or None."""
        cdef Row* row = self.row(index)
        if row.last_encoder == NULL:
            return None
        return <Encoder>row.last_encoder, (<Encoder>row.last_encoder).rules.dump(&row.last)

    def put_last(self, int index, Encoder encoder not None, bytes packed):
        cdef Row* row = self.row(index)
        self.check(encoder)
        encoder.rules.load(packed, &row.last)
        row.last_encoder = <void*>encoder
        self.borrow(index)

    def get_counters(self, int index):
        """The state of the row's generator, and the turns played."""
        cdef Row* row = self.row(index)
        return row.rng, row.turns

    def put_counters(self, int index, uint64_t rng, int turns):
        cdef Row* row = self.row(index)
        row.rng, row.turns = rng, turns

    cdef Row* row(self, int index) except NULL:
        if not 0 <= index < self.games:
            raise IndexError("no such game")
        return &self.rows[index]

    cdef int check(self, Encoder encoder) except -1:
        if encoder.blocks != self.encoder.blocks or encoder.actions != self.encoder.actions:
            raise ValueError("the encoder belongs to another game")
        return 0

    cdef int borrow(self, int index) except -1:
        cdef Row* row = &self.rows[index]
        self.borrowed[index] = <object>row.encoder, <object>(row.last_encoder or row.encoder)
        return 0

    cdef int aim_at(self, tuple arrays) except -1:
        """Points `self.out` at the arrays. It holds no reference, so the caller must keep one."""
        cdef uint8_t[:, ::1] observation, mask
        cdef int64_t[::1] seat
        cdef float[:, ::1] reward
        cdef uint8_t[::1] terminated, truncated
        games, encoder = self.games, self.encoder
        if [array.shape for array in arrays] != [
            (games, encoder.size), (games, encoder.actions), (games,), (games, self.seats),
            (games,), (games,),
        ]:
            raise ValueError("the arrays have the wrong shapes")
        observation, mask, seat, reward, terminated, truncated = arrays
        self.out = Outputs(
            &observation[0, 0], &mask[0, 0], &seat[0], &reward[0, 0], &terminated[0], &truncated[0]
        )
        return 0

    cdef inline Step* legal_in(self, size_t index) noexcept nogil:
        return self.legal + index * self.encoder.actions

    cdef inline void list_legal(self, int index, uint8_t* mask) noexcept nogil:
        cdef Row* row = &self.rows[index]
        (<Encoder>row.encoder).list_legal(&row.state, mask, self.legal_in(index))

    cdef inline void choose_row(self, size_t index) noexcept nogil:
        cdef uint64_t action = self.actions[index]
        cdef bint played = self.is_known(index) and not self.is_skipped(index)
        self.chosen[index] = self.legal_in(index)[action] if played else 0

    cdef inline bint is_known(self, size_t index) noexcept nogil:
        return <uint64_t>self.actions[index] < <uint64_t>self.encoder.actions

    cdef inline bint is_skipped(self, size_t index) noexcept nogil:
        return self.skipped != NULL and self.skipped[index]

    cdef int first_refused(self) noexcept nogil:
        cdef int index
        for index in range(self.games):
            if not (
                self.chosen[index]
                or self.is_skipped(index)
                or self.forfeit and self.is_known(index)
            ):
                return index
        return -1

    cdef inline void prefetch_row(self, size_t index) noexcept nogil:
        """Thousands of rows do not fit the L1 and L2 caches, so the next is fetched early."""
        cdef Row* row = &self.rows[index]
        prefetch(row, <char*>&row.state - <char*>row + self.encoder.rules.size)
        prefetch(&row.start, self.encoder.rules.size)
        prefetch(self.out.observation + index * self.encoder.size, self.encoder.size)

    cdef void begin(self, Row* row) noexcept nogil:
        row.encoder, row.turns, row.begun = <void*>self.encoder, 0, 0
        memset(&row.state, 0, sizeof(State))
        self.encoder.rules.deal(&row.state, &row.rng)
        settle(row)
        if self.has_opponent:
            row.learner = self.learner if self.learner >= 0 else random_below(&row.rng, self.seats)

    cdef void observe_row(self, size_t index) noexcept nogil:
        """Lets the opponent move first. A row in which it must search is left for later."""
        if self.has_opponent and not self.play_opponent(index):
            return
        cdef Row* row = &self.rows[index]
        cdef int seat = (<Encoder>row.encoder).rules.actor(&row.state)
        self.out.seat[index] = seat + 1
        (<Encoder>row.encoder).observe(
            &row.state, seat, self.out.observation + index * self.encoder.size
        )
        self.list_legal(index, self.out.mask + index * self.encoder.actions)

    cdef void clear_results(self, size_t first, size_t end) noexcept nogil:
        memset(self.out.reward + first * self.seats, 0, (end - first) * self.seats * sizeof(float))
        memset(self.out.terminated + first, 0, end - first)
        memset(self.out.truncated + first, 0, end - first)

    cdef inline void step_row(self, size_t index) noexcept nogil:
        self.rows[index].last_encoder = NULL
        if self.chosen[index]:
            self.play_step(index, self.chosen[index] - 1)
        elif not self.is_skipped(index):
            self.resign(index)

    cdef void resign(self, size_t index) noexcept nogil:
        """The mover loses, and the other seats share the win."""
        cdef Row* row = &self.rows[index]
        cdef int mover = (<Encoder>row.encoder).rules.actor(&row.state), seat
        for seat in range(self.seats):
            if seat != mover:
                self.out.reward[index * self.seats + seat] = 1.0 / (self.seats - 1)
        self.out.terminated[index] = True
        row.last, row.last_encoder = row.start if row.begun else row.state, row.encoder
        self.begin(row)

    cdef bint play_opponent(self, size_t index) noexcept nogil:
        """Plays until the learner is to act. Returns False if it stopped where it must search."""
        cdef Row* row = &self.rows[index]
        cdef State view
        cdef Move move
        while opponent_view(row, &view):
            if not choose_move(<Encoder>row.encoder, &self.style, &view, &row.rng, &move):
                return False
            self.play_move(index, &move)
        return True

    cdef int play_searched_moves(self, search) except -1:
        """Finishes the rows that play_opponent() left.

        Once a search raises, as on Ctrl-C, greedy moves take the place of the remaining searches,
        so that every row still waits for the learner.
        """
        cdef Row* row
        cdef Encoder encoder
        cdef State view
        cdef Move move
        cdef int index
        move.length, failure = 0, None
        for index in range(self.games if self.has_opponent else 0):
            row = &self.rows[index]
            while opponent_view(row, &view):
                encoder = <Encoder>row.encoder
                if failure is None:
                    try:
                        steps = search(encoder, encoder.rules.dump(&view), random_bits(&row.rng))
                        read_move(encoder, view, steps, &move)
                    except BaseException as error:
                        failure = error
                if failure is not None:
                    greedy_move(encoder.rules, &view, &row.rng, &move)
                self.play_move(index, &move)
                self.observe_row(index)
        if failure is not None:
            raise failure
        return 0

    cdef inline void play_move(self, size_t index, const Move* move) noexcept nogil:
        cdef int i
        for i in range(move.length):
            self.play_step(index, move.steps[i])

    cdef void play_step(self, size_t index, Step step) noexcept nogil:
        """If the step ends the game, writes the result and begins a new game."""
        cdef Row* row = &self.rows[index]
        cdef bint over = play(row, step) == OVER
        if over or row.turns >= ROUND_LIMIT * self.seats:
            over = over and not (<Encoder>row.encoder).stalled(&row.state)
            self.out.terminated[index], self.out.truncated[index] = over, not over
            (<Encoder>row.encoder).rules.result(&row.state, self.out.reward + index * self.seats)
            row.last, row.last_encoder = row.state, row.encoder
            self.begin(row)


cdef void observe_rows(void* batch, int first, int end) noexcept nogil:
    cdef int index
    (<Batch>batch).clear_results(first, end)
    for index in range(first, end):
        (<Batch>batch).observe_row(index)


cdef void choose_rows(void* batch, int first, int end) noexcept nogil:
    cdef int index
    for index in range(first, end):
        (<Batch>batch).choose_row(index)


cdef void step_rows(void* batch, int first, int end) noexcept nogil:
    cdef int index
    (<Batch>batch).clear_results(first, end)
    for index in range(first, end):
        if index + 1 < end:
            (<Batch>batch).prefetch_row(index + 1)
        (<Batch>batch).step_row(index)
        (<Batch>batch).observe_row(index)


cdef inline bint opponent_view(const Row* row, State* view) noexcept nogil:
    """If the opponent is to act, writes what that seat can know, and returns True."""
    cdef int seat = (<Encoder>row.encoder).rules.actor(&row.state)
    if seat == row.learner:
        return False
    view[0] = row.state
    (<Encoder>row.encoder).rules.view(view, seat)
    (<Encoder>row.encoder).rules.defer_secrets(view)
    return True


cdef int read_move(Encoder encoder, State view, tuple steps, Move* out) except -1:
    encoder.rules.follow(&view, steps)
    if not 0 < len(steps) <= MAX_MOVE or encoder.rules.midway(&view):
        raise ValueError("the steps are not a move")
    out.length = len(steps)
    for i, step in enumerate(steps):
        out.steps[i] = step
    return 0


cdef inline int play(Row* row, Step step) noexcept nogil:
    """Plays the step and any chance outcomes that follow, and returns the next actor."""
    cdef int seat = (<Encoder>row.encoder).rules.actor(&row.state), actor
    if row.begun == 0:
        memcpy(&row.start, &row.state, (<Encoder>row.encoder).rules.size)
    row.steps[row.begun] = step
    (<Encoder>row.encoder).rules.play(&row.state, step)
    if (<Encoder>row.encoder).rules.midway(&row.state):
        row.begun += 1
        return seat
    row.begun = 0
    (<Encoder>row.encoder).draw_secrets(&row.state, seat, row.steps[0], &row.rng)
    actor = settle(row)
    row.turns += actor != seat
    return actor


cdef inline int settle(Row* row) noexcept nogil:
    """Samples chance outcomes until a seat is to act or the game is over. Returns the actor."""
    cdef int actor = (<Encoder>row.encoder).rules.actor(&row.state)
    while actor == CHANCE:
        (<Encoder>row.encoder).rules.play(
            &row.state, (<Encoder>row.encoder).rules.sample(&row.state, &row.rng)
        )
        actor = (<Encoder>row.encoder).rules.actor(&row.state)
    return actor


cdef inline int random_action(const Step* legal, int actions, Rng* rng) noexcept nogil:
    cdef int action, left = 0
    for action in range(actions):
        left += legal[action] != 0
    left, action = random_below(rng, left), -1
    while left >= 0:
        action += 1
        left -= legal[action] != 0
    return action
