"""Threads that are kept between searches, since starting one costs a brief search dearly."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache


def in_background(task: Callable[[], None]) -> Future[None]:
    """Starts the task at once, on an idle thread or a new one."""
    # One unbounded pool would do, but in Python 3.12 it loses count of its idle threads.
    idle = _idle_threads(os.getpid())
    try:
        thread = idle.pop()
    except IndexError:
        thread = ThreadPoolExecutor(1, "search")

    def work() -> None:
        try:
            task()
        finally:
            idle.append(thread)

    return thread.submit(work)


@cache
def _idle_threads(process: int) -> list[ThreadPoolExecutor]:
    """A forked process has none of its parent's."""
    return []
