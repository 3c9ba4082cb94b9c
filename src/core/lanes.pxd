# Portable SIMD, implemented in lanes.h. A Lanes is a vector of 16 unsigned bytes. A mask is a Lanes
# with 255 for true and 0 for false in each lane.
from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef extern from "lanes.h" nogil:
    ctypedef struct Lanes:
        uint8_t at[16]

    Lanes splat(int value)  # the value in every lane
    Lanes lanes_of(uint64_t word)  # the word's bytes in lanes 0 to 7, and zeros above
    uint64_t word_of(Lanes a)  # lanes 0 to 7 as a word
    void spread(uint64_t word, Lanes* out)  # out[k] = splat(byte k of the word), for k in 0..7
    Lanes counting()  # lane i holds i
    Lanes lanes_where(int bits)  # a mask that is true in lane i if bit i is set
    Lanes lanes_at(const uint8_t* bytes)  # loads 16 bytes, which need not be aligned
    # Lane i = total(lacking(words[i], held)).
    Lanes shortfalls(const uint64_t* words, uint64_t held)
    # Transposes 16 words: lane i of out[k] = byte k of words[i].
    void turn_words(const uint64_t* words, Lanes* out)
    void turn_rows(const Lanes* rows, uint64_t* words)  # the inverse of turn_words()
    Lanes plus(Lanes a, Lanes b)
    Lanes beyond(Lanes a, Lanes b)  # saturating a - b
    Lanes times(Lanes a, Lanes b)
    Lanes halved(Lanes a)
    Lanes divided_by_3(Lanes x)  # every lane must be at most 23
    Lanes larger(Lanes a, Lanes b)
    Lanes smaller(Lanes a, Lanes b)
    Lanes equal(Lanes a, Lanes b)
    Lanes masked(Lanes mask, Lanes a)  # a where the mask is true, and 0 elsewhere
    Lanes unless(Lanes mask, Lanes a)  # a where the mask is false, and 0 elsewhere
    int true_lanes(Lanes mask)  # bit i is set if lane i is true (movemask)
    int lanes_sum(Lanes a)
    int lanes_top(Lanes a)  # the largest lane
    # The maximum, minimum and sum of each of eight rows. Lanes i and 8 + i hold row i's result.
    Lanes row_tops(const Lanes* rows)
    Lanes row_leasts(const Lanes* rows)
    Lanes row_sums(const Lanes* rows)  # saturates at 255

cdef extern from "dispatch.h" nogil:
    # A vector of sixteen 16-bit numbers.
    ctypedef struct Wide:
        pass

    Wide wide_splat(int value)
    Wide wide_at(const uint16_t* numbers)
    Wide wide_plus(Wide sum, Lanes a, int factor)  # sum + a * factor
    void wide_store(uint16_t* out, Wide a)
    # Compress-store: writes the lanes whose bits are set in `kept`, in order, and returns the end
    # of the output. To stay branch-free, it may overwrite up to 16 numbers past that end.
    uint16_t* keep(uint16_t* out, Wide a, int kept)
    uint16_t* keep_few(uint16_t* out, Wide a, int kept)  # the same, for lanes 0 to 7 only


cdef inline Lanes within(Lanes a, int most) noexcept nogil:
    """A mask of the lanes that are at most `most`."""
    return equal(beyond(a, splat(most)), splat(0))


cdef inline int nonzero(Lanes a) noexcept nogil:
    """Bit i is set if lane i is not zero."""
    return true_lanes(equal(a, splat(0))) ^ 0xFFFF


cdef inline Lanes capped(Lanes a, int most) noexcept nogil:
    return smaller(a, splat(most))


cdef inline Lanes thirds(Lanes x) noexcept nogil:
    """Each lane divided by 3, rounded up, and capped at 7."""
    return divided_by_3(plus(capped(x, 21), splat(2)))
