from libc.stdint cimport uint8_t, uint32_t, uint64_t

from solver._core.bits cimport Rng
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State
from solver._core.search.budget cimport Budget
from solver._core.search.tree cimport Arena, Node
from solver._core.search.walker cimport Totals, Walk, Walker

cdef extern from "machine.h" nogil:
    ctypedef struct Lock:
        pass

cdef enum:
    MAX_PATH_STEPS = 64  # steps from a branch down to a leased subtree

# A root move, which may be several steps, with its subtree and statistics.
cdef struct Branch:
    Node node
    uint64_t key  # the hash of the state after the move
    float prior
    bint blocked  # selection from this branch leads to a subtree that another thread has leased
    double shares[MAX_SEATS]  # summed over visits
    double sum_squares  # of the mover's share, over the visits that were not inherited
    uint32_t inherited  # visits reused from the previous search
    double inherited_sum  # the mover's share, summed over the inherited visits

# A subtree that one thread has to itself for a batch of simulations, which then need no lock.
cdef struct Lease:
    Node top  # a copy of the subtree's root, since nodes move when a sibling is added
    Walk walk
    int branch, depth, chooser
    int view  # the depth at which the path enters the search of a rival's view, or 0
    uint8_t path[MAX_PATH_STEPS]  # child indices from the branch down to `top`
    uint32_t granted  # simulations
    Totals done

# The previous search's root, whose nodes are still in the arena and may be reused.
cdef struct PreviousRoot:
    Branch* branches
    State* starts
    int count, seat
    bint pondering
    size_t used
    uint64_t visits, draw_seed


# A Monte Carlo search tree. Any number of threads may grow it at once.
cdef class Tree:
    cdef Evaluator evaluator
    cdef Rules rules
    cdef tuple walkers
    cdef int threads
    cdef State* starts  # the state after each branch
    cdef int* branch_of  # for each move given, its branch; moves with the same effect share one
    # Allocated branches, branches in use, moves given, and the searching seat.
    cdef int capacity, count, moves, seat
    cdef bint thorough  # analysis: every move gets enough visits to be ranked
    cdef readonly bint pondering
    cdef float root_value  # the evaluator's share for the searching seat at the root
    cdef uint64_t draw_seed  # decides which outcomes the chance nodes sample

    # The lock guards all the fields below, and every node outside a leased subtree.
    cdef Lock lock
    cdef Branch* branches
    cdef Arena arena
    cdef uint64_t generation  # goes up whenever the walkers' slices of the arena become invalid
    cdef Rng rng
    # The fewest visits that saved a subtree in the last garbage collection.
    cdef uint32_t gc_threshold
    cdef uint32_t split_visits  # a node with fewer visits is leased with its whole subtree
    cdef uint64_t visits, inherited
    cdef uint64_t view_visits  # the visits that were spent searching a rival's view
    cdef uint64_t next_split  # the visits at which split_visits next doubles
    cdef int leases  # currently held by threads
    cdef int readers  # threads that are waiting for all leases to end, to read the tree
    cdef bint full  # the arena needs garbage collection

    cdef int allocate_root(self, int branches) except -1
    cdef void clear(self, int seat, uint64_t seed) noexcept nogil
    cdef int add_branch(self, const State* after, float prior) noexcept nogil
    cdef int add_moves(self, const State* root, list moves) except -1
    cdef void reuse_tree(self, PreviousRoot* previous) noexcept nogil
    cdef void adopt_subtrees(
        self, const Node* node, int chooser, const State* state, uint64_t draw_seed,
        uint32_t min_visits, int depth
    ) noexcept nogil
    cdef PreviousRoot detach_root(self, int branches) except *
    cdef void search(
        self, Walker walker, Budget budget, uint64_t simulations, uint64_t pause_after=*
    ) noexcept nogil
    cdef bint prepare_walker(self, Walker walker) noexcept nogil
    cdef bint acquire_lease(self, Walker walker, Lease* lease, uint64_t most) noexcept nogil
    cdef void release_lease(self, Walker walker, Lease* lease) noexcept nogil
    cdef int select_branch(self, Walker walker) noexcept nogil
    cdef int underexplored_branch(self) noexcept nogil
    cdef void collect_garbage(self) noexcept nogil
    cdef list rows(self)
