"""A pool of threads that divide the rows of a batch among them."""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock
)

cdef extern from "machine.h" nogil:
    bint flag_raised(Flag* flag)
    void flag_raise(Flag* flag)
    void flag_lower(Flag* flag)
    void lock_take(Flag* lock)
    void lock_drop(Flag* lock)
    void give_way()
    double clock_seconds()

CHUNK_ROWS = CHUNK

# How many seconds an idle worker polls before it sleeps: a few times the cost of waking it.
cdef double PATIENCE = 200e-6


@cython.final
cdef class Pool:
    def __cinit__(self, int workers):
        if not 0 <= workers <= MAX_WORKERS:
            raise ValueError(f"a pool has up to {MAX_WORKERS} workers")
        while self.workers < workers:
            self.bells[self.workers] = PyThread_allocate_lock()
            if self.bells[self.workers] == NULL:
                raise MemoryError
            PyThread_acquire_lock(self.bells[self.workers], WAIT_LOCK)
            self.workers += 1

    def __dealloc__(self):
        cdef int worker
        for worker in range(self.workers):
            PyThread_release_lock(self.bells[worker])
            PyThread_free_lock(self.bells[worker])

    def serve(self, int worker):
        """The main loop of one worker's thread. It returns after close()."""
        cdef double deadline
        if not 0 <= worker < self.workers:
            raise ValueError("no such worker")
        with nogil:
            while self.sleep(worker):
                deadline = clock_seconds() + PATIENCE
                while clock_seconds() < deadline:
                    if flag_raised(&self.posted):
                        self.work(worker % 2 == 0)
                        deadline = clock_seconds() + PATIENCE
                    give_way()

    def close(self):
        with nogil:
            lock_take(&self.lock)
            self.closed = True
            lock_drop(&self.lock)
            self.wake()

    cdef bint sleep(self, int worker) noexcept nogil:
        """Blocks until there may be work. Returns False once the pool is closed."""
        cdef bint closed, idle
        lock_take(&self.lock)
        closed = self.closed
        idle = not closed and self.front == self.back
        self.asleep[worker] = idle
        lock_drop(&self.lock)
        if idle:
            PyThread_acquire_lock(self.bells[worker], WAIT_LOCK)
        return not closed

    cdef void wake(self) noexcept nogil:
        cdef int worker
        cdef bint asleep
        for worker in range(self.workers):
            lock_take(&self.lock)
            asleep, self.asleep[worker] = self.asleep[worker], False
            lock_drop(&self.lock)
            if asleep:
                PyThread_release_lock(self.bells[worker])

    cdef void run(self, Task task, void* context, int items) noexcept nogil:
        if self.workers == 0 or items == 0:
            task(context, 0, items)
            return
        lock_take(&self.running)
        lock_take(&self.lock)
        self.task, self.context, self.items = task, context, items
        self.front, self.back = 0, (items + CHUNK - 1) // CHUNK
        self.unfinished = self.back
        flag_raise(&self.posted)
        lock_drop(&self.lock)
        self.wake()
        self.work(False)
        lock_take(&self.running)
        lock_drop(&self.running)

    cdef void work(self, bint from_back) noexcept nogil:
        """Runs chunks until none is left to take.

        Threads start from opposite ends. With two, each then gets the same rows in every call, and
        finds them in its own core's cache.
        """
        cdef int first, chunks
        lock_take(&self.lock)
        while self.front < self.back:
            # Many chunks at first, so that the lock is seldom taken; then fewer, so that all the
            # threads finish together.
            chunks = max((self.back - self.front) // (2 * self.workers + 2), 1)
            self.back -= chunks * from_back
            first = CHUNK * (self.back if from_back else self.front)
            self.front += chunks * (not from_back)
            if self.front == self.back:
                flag_lower(&self.posted)
            lock_drop(&self.lock)
            self.task(self.context, first, min(first + CHUNK * chunks, self.items))
            lock_take(&self.lock)
            self.unfinished -= chunks
            if self.unfinished == 0:
                lock_drop(&self.running)
        lock_drop(&self.lock)
