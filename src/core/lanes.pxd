from libc.stdint cimport uint8_t, uint64_t

cdef extern from "lanes.h" nogil:
    ctypedef struct Lanes:
        uint8_t at[16]

    Lanes splat(int value)
    Lanes lanes_of(uint64_t word)  # its bytes, then zeros
    Lanes lanes_at(const uint8_t* bytes)
    Lanes shortfalls(const uint64_t* words, uint64_t held)  # total(lacking()) of 16 words
    void turn_words(const uint64_t* words, Lanes* out)  # 16 words in, a Lanes for each byte out
    Lanes plus(Lanes a, Lanes b)
    Lanes beyond(Lanes a, Lanes b)  # a - b, stopping at zero
    Lanes halved(Lanes a)
    Lanes divided_by_3(Lanes x)  # of at most 23
    Lanes larger(Lanes a, Lanes b)
    Lanes smaller(Lanes a, Lanes b)
    Lanes equal(Lanes a, Lanes b)
    Lanes masked(Lanes mask, Lanes a)
    Lanes unless(Lanes mask, Lanes a)
    int true_lanes(Lanes mask)  # one bit each
    int lanes_sum(Lanes a)
    int lanes_top(Lanes a)


cdef inline Lanes within(Lanes a, int most) noexcept nogil:
    return equal(beyond(a, splat(most)), splat(0))


cdef inline Lanes capped(Lanes a, int most) noexcept nogil:
    return smaller(a, splat(most))


cdef inline Lanes thirds(Lanes x) noexcept nogil:
    """Rounded up, and at most 7."""
    return divided_by_3(plus(capped(x, 21), splat(2)))
