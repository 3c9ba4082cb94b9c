from libc.stdint cimport uint8_t, uint32_t, uint64_t

from solver._core.bits cimport Rng
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State
from solver._core.search.budget cimport Budget
from solver._core.search.tree cimport Arena, Node
from solver._core.search.walker cimport Tally, Walk, Walker

cdef extern from "machine.h" nogil:
    ctypedef struct Lock:
        pass

cdef enum:
    MAX_TRUNK = 64  # steps from a branch down to a lease

# A move at the root, which may be several steps.
cdef struct Branch:
    Node node
    uint64_t key  # of the state after it
    float prior
    bint blocked  # the way down leads to a lease that is out
    double shares[MAX_SEATS]  # summed over visits
    double squares  # of the mover's share, over the visits that were not inherited
    uint32_t inherited  # visits from the last tree
    double legacy  # the mover's share, summed over those

# A subtree that one thread has to itself for a few simulations.
cdef struct Lease:
    Node top  # a copy, and `trunk` holds numbers, because nodes move as their siblings are added
    Walk walk
    int branch, depth, chooser
    int view  # the depth at which the trunk enters a rival's view, or 0
    uint8_t trunk[MAX_TRUNK]
    uint32_t granted  # simulations
    Tally done

# The last search's root, whose nodes are still in the arena.
cdef struct Past:
    Branch* branches
    State* starts
    int count, seat
    bint pondering
    size_t used
    uint64_t visits, salt


# A Monte Carlo search tree. Any number of threads may grow it at once.
cdef class Tree:
    cdef Evaluator evaluator
    cdef Rules rules
    cdef tuple walkers
    cdef int threads
    cdef State* starts  # the state after each branch
    cdef int* twins  # for each move given, its branch; moves with the same effect share one
    cdef int room, count, moves, seat
    cdef bint thorough
    cdef readonly bint pondering
    cdef float first_share  # the root's, before any search
    cdef uint64_t salt

    # The lock guards all that follows, and every node outside a lease.
    cdef Lock lock
    cdef Branch* branches
    cdef Arena arena
    cdef uint64_t era  # counts the times that walkers' stretches of the arena were taken back
    cdef Rng rng
    cdef uint32_t least_kept  # visits that spared a subtree when memory last ran out
    cdef uint32_t grain  # a node with fewer visits is leased whole
    cdef uint64_t visits, inherited
    cdef uint64_t views  # of the visits, those that were spent in a rival's view
    cdef uint64_t regrain  # the visits at which the grain is next raised
    cdef int leases  # that are out
    cdef int readers  # that wait for those to end
    cdef bint full

    cdef int make_room(self, int branches) except -1
    cdef void clear(self, int seat, uint64_t seed) noexcept nogil
    cdef int add_branch(self, const State* after, float prior) noexcept nogil
    cdef int add_moves(self, const State* root, list moves) except -1
    cdef void inherit(self, Past* past) noexcept nogil
    cdef void graft(
        self, const Node* node, int chooser, const State* state, uint64_t salt, uint32_t least,
        int depth
    ) noexcept nogil
    cdef Past set_aside(self, int branches) except *
    cdef void search(self, Walker walker, Budget budget, uint64_t simulations) noexcept nogil
    cdef bint ready(self, Walker walker) noexcept nogil
    cdef bint grant(self, Walker walker, Lease* lease, uint64_t most) noexcept nogil
    cdef void settle(self, Walker walker, Lease* lease) noexcept nogil
    cdef int choose_branch(self, Walker walker) noexcept nogil
    cdef int neglected_branch(self) noexcept nogil
    cdef void collect(self) noexcept nogil
    cdef list rows(self)
