cimport cython
from libc.stdint cimport uint32_t, uint64_t

from solver._core.bits cimport Rng, mix
from solver._core.eval.evaluator cimport Evaluation, Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State
from solver._core.search.killers cimport Killers
from solver._core.search.tree cimport Arena, Node

cdef enum:
    HEADROOM = 4096  # arena words; more than one simulation can allocate
    CACHE_ENTRIES = 2048

# The tunable constants of MCTS. Values are on the scale of win shares, 0 to 1.
cdef struct Constants:
    float cpuct  # PUCT's exploration constant
    float root_cpuct_factor  # on cpuct at the root, where an overlooked move costs most
    float rival_cpuct_factor  # on cpuct where a rival decides; below 1, rivals try fewer steps
    float cpuct_growth  # the fraction that cpuct gains each time the root's visits double
    float cpuct_taper  # the fraction that cpuct loses as a node's value nears 0 or 1
    float fpu_reduction  # first-play urgency: an unvisited step is valued this far below its parent
    # Progressive widening: a chance node with n visits has this many times sqrt(n) outcomes.
    float widening_factor
    float widening_reduction  # the fraction that the factor loses below another chance node
    float luck_discount  # how much of an outcome's luck is subtracted from the results below it
    double root_policy_temperature  # above 1, the root's priors are flatter
    float policy_softening  # how far priors below the root move towards their square roots
    float killer_prior  # the least prior of a killer step (killers.pxd); 0 turns killers off
    float secrecy_rounds  # rounds in which rivals decide without the searching seat's hidden cards

# The state of one descent through the tree.
cdef struct Walk:
    State state
    uint64_t draw_seed  # decides which outcomes the chance nodes sample
    uint64_t line  # a hash of the decisions so far, without the draws; the key for killer steps
    float widening  # the factor for the next chance node
    int hidden_left  # decisions that rivals must still make without seeing hidden cards

# The summed results of a batch of simulations.
cdef struct Totals:
    uint32_t visits
    float shares[MAX_SEATS]
    float sum_squares  # of the searching seat's share

# A direct-mapped evaluation cache, for transpositions. The keys have their own array, so that a
# miss touches little memory.
cdef struct Cache:
    uint64_t keys[CACHE_ENTRIES]
    Evaluation evaluations[CACHE_ENTRIES]


# One thread's simulations. It takes no locks: it touches only the subtree that it has leased.
@cython.final
cdef class Walker:
    cdef Evaluator evaluator
    cdef Rules rules
    cdef Constants constants
    cdef Arena arena  # the tree's memory, limited to the slice that this walker may allocate from
    cdef uint64_t generation  # the tree's generation when that slice was given
    cdef Rng rng
    cdef int seat  # the seat that is searching
    cdef float cpuct  # the constant, after its growth with the root's visits
    cdef Cache* cache
    cdef Killers killers
    cdef unsigned decisions
    cdef char padding[64]  # prevents false sharing with the next walker

    cdef void begin(self, uint64_t* words, int seat, Rng rng) noexcept nogil
    cdef const Evaluation* evaluate(self, const State* state) noexcept nogil
    cdef void start_walk(
        self, Walk* walk, const State* state, uint64_t draw_seed, int branch
    ) noexcept nogil
    cdef void visit(
        self, Node* node, int chooser, const Walk* start, uint32_t wanted, int depth, Totals* totals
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
    cdef void evaluate_leaf(self, Node* node, const State* state, float* shares) noexcept nogil
    cdef bint hides_secret(self, const State* state, int actor) noexcept nogil
    cdef Node* decide(self, Node* node, Walk* walk) noexcept nogil
    cdef Node* select_step(self, Node* node) noexcept nogil
    cdef Node* select_from_view(self, Node* node) noexcept nogil
    cdef Node* select_outcome(self, Node* node, const Walk* walk) noexcept nogil


cdef inline bint has_room(const Arena* arena) noexcept nogil:
    return arena.used + HEADROOM <= arena.size


cdef inline uint32_t batch_size(const Node* node) noexcept nogil:
    """Visits are batched: a child with n visits gets 1 + n/4 more in one descent.

    So few extra visits would rarely have changed which child is selected.
    """
    return 1 + (node.visits >> 2)


cdef inline uint64_t next_draw_seed(uint64_t draw_seed, int outcome) noexcept nogil:
    return mix(draw_seed + 1 + outcome)


cdef inline float cpuct_scale(const Constants* constants, float share) noexcept nogil:
    """The factor on cpuct. Steps differ less in a decided game, so exploration must shrink too."""
    return 1 - constants.cpuct_taper * (2 * share - 1) * (2 * share - 1)
