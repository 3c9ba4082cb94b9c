from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef extern from "lanes.h" nogil:
    ctypedef struct Lanes:
        uint8_t at[16]

    Lanes splat(int value)
    Lanes lanes_of(uint64_t word)  # its bytes, then zeros
    uint64_t word_of(Lanes a)  # the first eight
    void spread(uint64_t word, Lanes* out)  # a splat of each of its eight bytes
    Lanes counting()  # 0 to 15
    Lanes lanes_where(int bits)  # the reverse of true_lanes()
    Lanes lanes_at(const uint8_t* bytes)
    Lanes shortfalls(const uint64_t* words, uint64_t held)  # total(lacking()) of 16 words
    void turn_words(const uint64_t* words, Lanes* out)  # 16 words in, a Lanes for each byte out
    void turn_rows(const Lanes* rows, uint64_t* words)  # the reverse
    Lanes plus(Lanes a, Lanes b)
    Lanes beyond(Lanes a, Lanes b)  # a - b, stopping at zero
    Lanes times(Lanes a, Lanes b)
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
    # Of eight rows at once. Lanes i and 8 + i hold the answer for row i.
    Lanes row_tops(const Lanes* rows)
    Lanes row_leasts(const Lanes* rows)
    Lanes row_sums(const Lanes* rows)  # stopping at 255

    ctypedef struct Wide:
        pass

    Wide wide_splat(int value)
    Wide wide_at(const uint16_t* numbers)
    Wide wide_plus(Wide sum, Lanes a, int factor)  # sum + a * factor
    void wide_store(uint16_t* out, Wide a)
    # Writes the lanes that `kept` has bits for, in order, and returns the end. It has no branch,
    # but may spoil four numbers beyond that end.
    uint16_t* keep(uint16_t* out, Wide a, int kept)
    uint16_t* keep_few(uint16_t* out, Wide a, int kept)  # of the first eight


cdef inline Lanes within(Lanes a, int most) noexcept nogil:
    return equal(beyond(a, splat(most)), splat(0))


cdef inline int nonzero(Lanes a) noexcept nogil:
    return true_lanes(equal(a, splat(0))) ^ 0xFFFF


cdef inline Lanes capped(Lanes a, int most) noexcept nogil:
    return smaller(a, splat(most))


cdef inline Lanes thirds(Lanes x) noexcept nogil:
    """Rounded up, and at most 7."""
    return divided_by_3(plus(capped(x, 21), splat(2)))
