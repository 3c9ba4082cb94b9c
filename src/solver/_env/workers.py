"""The threads of one environment."""

import os
import weakref
from threading import Thread

from solver._core.env.pool import Pool


class Workers:
    """They start when first needed, and end when closed or collected."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = Pool(0)
        self._process: int | None = None  # the one that they run in
        self._threads: list[Thread] = []

    def pool(self) -> Pool:
        if self._process != os.getpid():  # a forked process has none of its parent's threads
            self._process, self._pool = os.getpid(), Pool(self._count)
            weakref.finalize(self, _close, self._pool, self._process).atexit = False
            self._threads = []
            for worker in range(self._count):
                thread = Thread(target=self._pool.serve, args=[worker], name="env", daemon=True)
                thread.start()
                self._threads.append(thread)
        return self._pool

    def close(self) -> None:
        if self._process == os.getpid():
            self._pool.close()
            for thread in self._threads:
                thread.join()
        self._process = None


def _close(pool: Pool, process: int) -> None:
    if process == os.getpid():  # a fork may have caught the pool's lock held
        pool.close()
