cimport cython
from libc.stdint cimport uint32_t, uint64_t

from solver._core.bits cimport Rng, mix
from solver._core.eval.evaluator cimport Evaluation, Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State
from solver._core.search.killers cimport Killers
from solver._core.search.tree cimport Arena, Node

cdef enum:
    HEADROOM = 4096  # words; more than one simulation can claim
    CACHE_ENTRIES = 2048

# On a scale of win shares, 0 to 1.
cdef struct Constants:
    float explore  # PUCT's constant
    float growth  # how much it rises with the root's visits
    float settled  # how far it shrinks as a node's value nears 0 or 1
    float first_play  # an untried step starts this far below its parent
    float widening  # a chance node with n visits has this many times sqrt(n) outcomes
    float discount  # how much of a draw's luck is taken off the results below it
    float trust  # the power of the root's priors; below 1, more moves get a hearing
    float secrecy  # for so many rounds, rivals decide without the searcher's secrets
    float narrowing  # the share of the widening that a draw loses by following another
    float softening  # how far the priors below the root are moved towards their square roots
    float killer  # the least prior of a step that was best under other draws

# How far a walk down the tree has come.
cdef struct Walk:
    State state
    uint64_t salt  # settles the draws
    uint64_t line  # a hash of the decisions so far, without the draws
    float widening
    int blind  # decisions that rivals are still to make without the searcher's secrets

# The results of some simulations.
cdef struct Tally:
    uint32_t visits
    float shares[MAX_SEATS]  # summed
    float squares  # of the searcher's share, summed

# Other orders of the same moves lead to the same states. The keys are apart, so that most looks
# touch only them.
cdef struct Cache:
    uint64_t keys[CACHE_ENTRIES]
    Evaluation evaluations[CACHE_ENTRIES]


# One thread's way through a tree. It takes no locks: the tree says which nodes it may touch.
@cython.final
cdef class Walker:
    cdef Evaluator evaluator
    cdef Rules rules
    cdef Constants constants
    cdef Arena arena  # the tree's words, with a stretch of them to claim from
    cdef uint64_t era  # the tree's, when that stretch was given
    cdef Rng rng
    cdef int seat  # the searcher's
    cdef float explore
    cdef Cache* cache
    cdef Killers killers
    cdef unsigned decisions
    cdef char apart[64]  # keeps the next walker off this one's cache lines

    cdef void begin(self, uint64_t* words, int seat, Rng rng) noexcept nogil
    cdef const Evaluation* judge(self, const State* state) noexcept nogil
    cdef void set_out(
        self, Walk* walk, const State* state, uint64_t salt, int branch
    ) noexcept nogil
    cdef void visit(
        self, Node* node, int chooser, const Walk* start, uint32_t wanted, int depth, Tally* tally
    ) noexcept nogil
    cdef void simulate(
        self, Node* top, int chooser, const Walk* start, float* shares
    ) noexcept nogil
    cdef Node* descend(self, Node* node, Walk* walk) noexcept nogil
    cdef Node* enter_view(self, Node* node, Walk* walk) noexcept nogil
    cdef void search_view(self, Node* node, const Walk* walk) noexcept nogil
    cdef void record(self, Node* node, int chooser, uint32_t visits, float* shares) noexcept nogil
    cdef void backpropagate(self, Node* parent, Node* node, float* shares) noexcept nogil
    cdef bint expand(self, Node* node, const Walk* walk, float* shares) noexcept nogil
    cdef void first_sight(self, Node* node, const State* state, float* shares) noexcept nogil
    cdef bint hides_secret(self, const State* state, int actor) noexcept nogil
    cdef Node* decide(self, Node* node, Walk* walk) noexcept nogil
    cdef Node* select_step(self, Node* node) noexcept nogil
    cdef Node* select_blindly(self, Node* node) noexcept nogil
    cdef Node* select_outcome(self, Node* node, const Walk* walk) noexcept nogil


cdef inline bint has_room(const Arena* arena) noexcept nogil:
    return arena.used + HEADROOM <= arena.size


cdef inline uint32_t run_length(const Node* node) noexcept nogil:
    """The visits that a node gets in a row. So few more would hardly change the choice of it."""
    return 1 + (node.visits >> 3)


cdef inline uint64_t salt_after(uint64_t salt, int outcome) noexcept nogil:
    return mix(salt + 1 + outcome)


cdef inline float openness(const Constants* constants, float share) noexcept nogil:
    """Differences between steps shrink as the game is decided, and so must exploration."""
    return 1 - constants.settled * (2 * share - 1) * (2 * share - 1)
