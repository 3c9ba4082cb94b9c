cdef extern from "machine.h" nogil:
    ctypedef struct Flag:
        pass
    bint flag_raised(Flag* flag)
    void flag_raise(Flag* flag)
    double clock_seconds()


# A search's deadline and stop flag. All its threads share one, and any thread may stop it.
cdef class Budget:
    cdef double deadline
    cdef Flag stopped

    cdef bint spent(self) noexcept nogil  # reads the clock, which takes some 25 ns
