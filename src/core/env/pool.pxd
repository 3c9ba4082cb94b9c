cimport cython
from cpython.pythread cimport PyThread_type_lock

cdef extern from "machine.h" nogil:
    ctypedef struct Flag:
        pass

cdef enum:
    CHUNK = 64  # the fewest items that a thread takes at once
    MAX_WORKERS = 255

ctypedef void (*Task)(void* context, int first, int end) noexcept nogil


# A parallel for-loop for jobs of well under a millisecond, where the GIL would cost too much.
# The calling thread takes chunks too, so it never has to wait for a worker to wake up.
@cython.final
cdef class Pool:
    cdef int workers
    cdef PyThread_type_lock bells[MAX_WORKERS]  # a worker sleeps by blocking on its lock here
    cdef Flag lock  # guards all the fields below
    cdef bint asleep[MAX_WORKERS]
    cdef bint closed
    cdef Task task
    cdef void* context
    cdef int items, front, back  # the chunks from front up to back are still to be taken
    cdef int unfinished  # the number of chunks not yet done, including those being worked on
    cdef Flag posted  # raised while a chunk is still to be taken; idle workers poll it
    cdef Flag running  # a lock taken by run(), and released by the thread that ends the last chunk

    cdef void wake(self) noexcept nogil  # call it early, since a thread takes a while to wake
    cdef void run(self, Task task, void* context, int items) noexcept nogil  # not reentrant
    cdef void work(self, bint from_back) noexcept nogil
    cdef bint sleep(self, int worker) noexcept nogil
