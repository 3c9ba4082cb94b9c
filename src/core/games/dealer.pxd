# Who picks the pieces of an opening: the core's generator, or a Python function.
from libc.stdint cimport uint64_t

from solver._core.bits cimport Rng, nth_bit, popcount, random_below

cdef struct Dealer:
    Rng* rng  # NULL to ask `choose`
    void* choose  # takes a pile's number and the pieces left in it, and returns one of them


cdef inline int pick(Dealer dealer, int pile, uint64_t left, int first) except -1 nogil:
    """One of the bits in `left`. Bit i stands for the piece `first` + i."""
    if dealer.rng:
        return nth_bit(left, random_below(dealer.rng, popcount(left)))
    with gil:
        return ask(<object>dealer.choose, pile, left, first)


cdef inline int ask(choose, int pile, uint64_t left, int first) except -1:
    cdef int i
    pieces = tuple([first + i for i in range(64) if left >> i & 1])
    return nth_bit(left, pieces.index(choose(pile, pieces)))
