"""Waits that Ctrl-C can end. On Windows it interrupts no wait on a lock, so these are short."""

from concurrent.futures import Future
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TypeVar

POLL_SECONDS = 0.1

T = TypeVar("T")


def take(queue: SimpleQueue[T], seconds: float = float("inf")) -> T:
    """Raises Empty if nothing comes in time."""
    deadline = monotonic() + seconds
    while True:
        left = deadline - monotonic()
        try:
            return queue.get(timeout=min(max(left, 0), POLL_SECONDS))
        except Empty:
            if left <= POLL_SECONDS:
                raise


def result_of(future: Future[T]) -> T:
    done: SimpleQueue[Future[T]] = SimpleQueue()
    future.add_done_callback(done.put)
    return take(done).result()
