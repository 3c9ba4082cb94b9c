# The contract that every game meets. Searchers and evaluators know nothing else about a game.
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from solver._core.bits cimport Rng

cdef enum:
    MAX_SEATS = 6
    MAX_STEPS = 250  # legal steps, or chance outcomes, in one state
    MAX_MOVE = 12  # steps in one move
    MAX_FEATURES = 528  # 512 active at once, and room for keep() to write past them
    STEP_FEATURES = 3  # features of one step, always this many
    ROUND_LIMIT = 100  # a playout or a match then scores the game as it stands
    CHANCE = -1
    OVER = -2

# A step is one small decision or one chance outcome. A move, which users see, is one or more steps.
ctypedef uint16_t Step
ctypedef uint16_t Feature

# A game casts this to its own struct and uses the first `size` bytes. States are copied, never
# undone. They are compared and hashed as bytes, so padding and spent fields must be zero.
cdef struct State:
    uint64_t words[32]


# One variant of a game: seat count, options and components. Immutable, so threads can share it.
# Seats count from 0. A value is a vector of win shares, one a seat, and is never negated.
cdef class Rules:
    cdef readonly int seats
    cdef readonly int size  # bytes of State in use, a multiple of 8
    # Network inputs come in named blocks, each a grid of one-hot features: (name, shape).
    # Training shares weights along each axis of a block, so an axis should mean one thing.
    cdef readonly tuple feature_blocks, step_blocks

    # Every game supplies these.
    cdef void deal(self, State* state, Rng* rng) noexcept nogil  # a new game
    cdef int actor(self, const State* state) noexcept nogil  # a seat, CHANCE or OVER
    cdef int mover(self, const State* state) noexcept nogil  # who decides now, or after chance
    cdef int steps(self, const State* state, Step* out) noexcept nogil  # all legal; never none
    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil
    cdef void play(self, State* state, Step step) noexcept nogil
    # The shares if the game ended now. They sum to 1, or to 0 in a lost solo game.
    cdef void result(self, const State* state, float* shares) noexcept nogil
    # A hand formula: softmax over seats gives win shares; solo, the logistic function does.
    cdef void estimate(self, const State* state, float* logits) noexcept nogil
    # Network inputs, with seats counted from the mover's. Also asked while chance is to act.
    cdef int features(self, const State* state, Feature* out) noexcept nogil
    cdef void step_features(
        self, const State* state, const Step* steps, int count, Feature* out
    ) noexcept nogil

    # These have defaults.
    # The steps worth searching: some of steps(), never none. Proofs and users get them all.
    cdef int candidates(self, const State* state, Step* out) noexcept nogil
    cdef Step sample(self, const State* state, Rng* rng) noexcept nogil  # one outcome, by weight
    cdef bint midway(self, const State* state) noexcept nogil  # the move needs another step
    cdef void view(self, State* state, int seat) noexcept nogil  # forget what seat cannot know
    # Search lets chance settle a secret when it first matters; users are never asked to.
    # This makes the mover decide without it. It lasts for one step.
    cdef void defer_secrets(self, State* state) noexcept nogil
    # False only if the game cannot end within this many moves. It spares hopeless proofs.
    cdef bint may_end(self, const State* state, int moves) noexcept nogil
    cdef Step greedy(self, const State* state, Rng* rng) noexcept nogil
    # Plays random legal steps to the end or the round limit, and returns the moves made.
    cdef int playout(self, State* state, Rng* rng) noexcept nogil

    # For the boundary with Python.
    cdef int load(self, bytes packed, State* state) except -1
    cdef bytes dump(self, const State* state)
    cdef int follow(self, State* state, object steps) except -1  # checks each step
    cdef void shares(self, const State* state, float* out) noexcept nogil  # from estimate()


cdef inline uint64_t state_hash(const State* state, int size) noexcept nogil:
    cdef uint64_t key = 0
    cdef int i
    for i in range(size >> 3):
        key = (key ^ state.words[i]) * 0x9FB21C651E98DF25ULL
        key ^= key >> 29
    key *= 0xBF58476D1CE4E5B9ULL
    return key ^ (key >> 32)
