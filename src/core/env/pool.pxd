cimport cython
from cpython.pythread cimport PyThread_type_lock

cdef extern from "machine.h" nogil:
    ctypedef struct Flag:
        pass

cdef enum:
    CHUNK = 64  # the fewest items that a thread takes at once
    MAX_WORKERS = 255

ctypedef void (*Task)(void* context, int first, int end) noexcept nogil


# A parallel loop for tasks of well under a millisecond, too short for workers that need the GIL.
# The caller works too, and never waits for a worker to wake.
@cython.final
cdef class Pool:
    cdef int workers
    cdef PyThread_type_lock bells[MAX_WORKERS]  # a sleeping worker waits for its own
    cdef Flag lock  # guards all below
    cdef bint asleep[MAX_WORKERS]
    cdef bint closed
    cdef Task task
    cdef void* context
    cdef int items, front, back  # the chunks from front up to back are still to be taken
    cdef int unfinished  # chunks
    cdef Flag posted  # a chunk is still to be taken
    cdef Flag running  # a lock that the loop holds, and its last chunk drops

    cdef void wake(self) noexcept nogil  # ahead of run(), since waking takes a while
    cdef void run(self, Task task, void* context, int items) noexcept nogil  # one at a time
    cdef void work(self, bint from_back) noexcept nogil
    cdef bint sleep(self, int worker) noexcept nogil
