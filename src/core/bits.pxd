# Bit sets, byte-wise arithmetic and random numbers, shared by the games and the searchers.
from libc.stdint cimport uint32_t, uint64_t

cdef extern from "machine.h" nogil:
    int popcount(uint64_t bits)
    int lowest_bit(uint64_t bits)  # bits must not be empty
    int highest_bit(uint64_t bits)  # bits must not be empty


cdef inline uint64_t bit(int index) noexcept nogil:
    return (<uint64_t>1) << index


# Counts packs eight small counters into one word, one in each byte (SWAR). Each stays below 128, so
# the top bit of its byte is free to catch a borrow, and the eight sum to less than 256.
ctypedef uint64_t Counts


cdef inline Counts one(int index) noexcept nogil:
    return bit(8 * index)


cdef inline int count(Counts counts, int index) noexcept nogil:
    return (counts >> 8 * index) & 0xFF


cdef inline int total(Counts counts) noexcept nogil:
    return (counts * 0x0101010101010101ULL) >> 56


cdef inline Counts lacking(Counts needed, Counts held) noexcept nogil:
    """needed - held in each byte, stopping at zero."""
    cdef uint64_t difference = (needed | 0x8080808080808080ULL) - held
    cdef uint64_t kept = difference & 0x8080808080808080ULL
    return difference & (kept - (kept >> 7))


cdef inline bint covers(Counts held, Counts needed) noexcept nogil:
    """Whether held >= needed in every byte."""
    return ((held | 0x8080808080808080ULL) - needed) & 0x8080808080808080ULL == (
        0x8080808080808080ULL
    )


cdef inline Counts reaching(Counts counts, int least) noexcept nogil:
    """1 in each byte that holds `least` or more."""
    return ((counts + (128 - least) * 0x0101010101010101ULL) >> 7) & 0x0101010101010101ULL


cdef inline int at_least(Counts counts, int least) noexcept nogil:
    """One bit for each byte that holds `least` or more."""
    return (reaching(counts, least) * 0x0102040810204080ULL) >> 56


cdef inline int nth_bit(uint64_t bits, int n) noexcept nogil:
    """The index of the n-th set bit, counting from 0. Branch-free, since n is random."""
    cdef Counts below = bits - (bits >> 1 & 0x5555555555555555ULL)
    cdef int at
    # Running totals of set bits, by byte and then within the byte that passes n.
    below = (below & 0x3333333333333333ULL) + (below >> 2 & 0x3333333333333333ULL)
    below = (below + (below >> 4) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL
    at = lowest_bit(reaching(below, n + 1))
    n -= below << 8 >> at & 0xFF
    below = (bits >> at & 0xFF) * 0x0101010101010101ULL & 0x8040201008040201ULL
    below = (below + 0x7F7F7F7F7F7F7F7FULL) >> 7 & 0x0101010101010101ULL
    return at + (lowest_bit(reaching(below * 0x0101010101010101ULL, n + 1)) >> 3)


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    """The SplitMix64 finaliser: every input bit reaches every output bit."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


# The state of a SplitMix64 generator. Any value is a valid seed.
ctypedef uint64_t Rng


cdef inline uint64_t random_bits(Rng* rng) noexcept nogil:
    rng[0] += 0x9E3779B97F4A7C15ULL
    return mix(rng[0])


cdef inline uint32_t random_below(Rng* rng, uint32_t limit) noexcept nogil:
    return ((random_bits(rng) >> 32) * limit) >> 32


cdef inline double random_unit(Rng* rng) noexcept nogil:
    """Uniform, strictly between 0 and 1."""
    return ((random_bits(rng) >> 12) + 0.5) / 4503599627370496.0
