"""A deadline that can be cut short."""


cdef class Budget:
    def __cinit__(self, double seconds):
        self.deadline = clock_seconds() + seconds

    cdef bint spent(self) noexcept nogil:
        return flag_raised(&self.stopped) or clock_seconds() >= self.deadline

    def stop(self):
        flag_raise(&self.stopped)

    @property
    def seconds_left(self):
        return 0.0 if self.spent() else self.deadline - clock_seconds()
