"""Long jobs that can stop and resume, so that they need no thread to stay responsive.

A job is a plain coroutine, and no event loop is involved. It awaits `pause()` after each slice of
work. Whoever drives it may then do something else, go on with it, or close it.

- A slice is bounded by work and not by time, and pausing changes no result.
- A job holds no lock while it pauses, and awaits nothing in a `finally` block.
"""

from collections.abc import Awaitable, Callable, Coroutine, Generator
from contextlib import closing
from functools import wraps
from types import MethodType, coroutine
from typing import Any, ParamSpec, TypeAlias, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Job: TypeAlias = Coroutine[Any, Any, T]

_JOB_FUNCTIONS: dict[object, Callable[..., Job[Any]]] = {}  # by their blocking functions


@coroutine
def pause() -> Generator[None, None, None]:
    """Ends a slice of work."""
    yield


def finish(job: Job[T]) -> T:
    """Runs a job to its end."""
    try:
        while True:
            job.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        job.close()  # Ctrl-C may come between two slices


def run_task(task: Callable[[], Job[T]]) -> T:
    """For a thread pool, which may drop a task: Python warns of a job that never ran."""
    return finish(task())


async def supervise(job: Job[T], after_slice: Callable[[], Awaitable[object]]) -> T:
    """Runs a job, and `after_slice` at each of its pauses. If that raises, the job is closed."""
    with closing(job):
        while True:
            try:
                job.send(None)
            except StopIteration as end:
                result: T = end.value
                return result
            await after_slice()
            await pause()


def blocking(job_function: Callable[P, Job[T]]) -> Callable[P, T]:
    """Makes an `async def` an ordinary function or method. Other jobs call it by `resumable`."""

    @wraps(job_function)
    def function(*args: P.args, **kwargs: P.kwargs) -> T:
        return finish(job_function(*args, **kwargs))

    _JOB_FUNCTIONS[function] = job_function
    return function


def resumable(function: Callable[P, T]) -> Callable[P, Job[T]]:
    """The `async def` behind a blocking function: `await resumable(engine.analyse)(position)`.

    Any other function, such as a method that a user's subclass overrides, runs as one slice.
    """
    if isinstance(function, MethodType) and function.__func__ in _JOB_FUNCTIONS:
        return MethodType(_JOB_FUNCTIONS[function.__func__], function.__self__)
    if function in _JOB_FUNCTIONS:
        return _JOB_FUNCTIONS[function]

    async def one_slice(*args: P.args, **kwargs: P.kwargs) -> T:
        return function(*args, **kwargs)

    return one_slice
