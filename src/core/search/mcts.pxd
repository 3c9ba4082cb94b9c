from libc.stdint cimport uint32_t, uint64_t

from solver._core.bits cimport Rng
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport MAX_SEATS, Rules, State
from solver._core.search.budget cimport Budget
from solver._core.search.tree cimport Arena, Node

# On a scale of win shares, 0 to 1.
cdef struct Constants:
    float explore  # PUCT's constant
    float growth  # how much it rises with the root's visits
    float settled  # how far it shrinks as a node's value nears 0 or 1
    float first_play  # an untried step starts this far below its parent
    float widening  # a chance node with n visits has this many times sqrt(n) outcomes
    float discount  # how much of a draw's luck is taken off the results below it

# A move at the root, which may be several steps.
cdef struct Branch:
    Node node
    uint64_t key  # of the state after it
    float prior
    double shares[MAX_SEATS]  # summed over visits
    double squares  # of the mover's share


# One thread's Monte Carlo tree search.
cdef class Tree:
    cdef Evaluator evaluator
    cdef Rules rules
    cdef Constants constants
    cdef Arena arena
    cdef uint32_t least_kept  # visits that spared a subtree when memory last ran out
    cdef Branch* branches
    cdef State* starts  # the state after each branch
    cdef int* twins  # for each move given, its branch; moves with the same effect share one
    cdef int room, count, moves, seat
    cdef bint thorough
    cdef float first_share  # the root's, before any search
    cdef uint64_t visits, salt
    cdef Rng rng

    cdef int make_room(self, int branches) except -1
    cdef void clear(self, int seat, uint64_t seed) noexcept nogil
    cdef int add_branch(self, const State* after, float prior) noexcept nogil
    cdef void search(self, Budget budget, uint64_t simulations) noexcept nogil
    cdef int choose_branch(self, float explore) noexcept nogil
    cdef int neglected_branch(self) noexcept nogil
    cdef void simulate(self, int branch, float explore) noexcept nogil
    cdef void discount_luck(self, const Node* before, Node* draw, float* shares) noexcept nogil
    cdef bint expand(self, Node* node, const State* state, float* shares) noexcept nogil
    cdef Node* select_step(self, Node* node, float explore) noexcept nogil
    cdef Node* select_outcome(self, Node* node, uint64_t salt) noexcept nogil
    cdef void collect(self) noexcept nogil
