# The source of randomness for dealing an opening: the core's generator, or a Python callback.
# One set-up routine can thus serve both self-play and the seeded deals of `solver.new`.
from libc.stdint cimport uint64_t

from solver._core.bits cimport Rng, nth_bit, popcount, random_below

cdef struct Dealer:
    Rng* rng  # if NULL, `choose` is called instead
    void* choose  # a Python function: choose(pile number, pieces left) returns one of the pieces


cdef inline int pick(Dealer dealer, int pile, uint64_t left, int first) except -1 nogil:
    """Returns the index of one set bit of `left`. Bit i stands for the piece `first` + i."""
    if dealer.rng:
        return nth_bit(left, random_below(dealer.rng, popcount(left)))
    with gil:
        return ask(<object>dealer.choose, pile, left, first)


cdef inline int ask(choose, int pile, uint64_t left, int first) except -1:
    cdef int i
    pieces = tuple([first + i for i in range(64) if left >> i & 1])
    return nth_bit(left, pieces.index(choose(pile, pieces)))
