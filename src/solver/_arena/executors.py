"""Where work runs: processes on this machine, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from solver._arena.cluster import cluster
from solver._errors import InputError, check_whole
from solver.defaults import all_cores

MAX_JOBS = 61 if sys.platform == "win32" else 1024  # Windows waits on at most 63 handles
LEAVE_SECONDS = 1.0  # idle workers leave by themselves in this time; busy ones are then cut off


def executor(
    jobs: int | None = None, scheduler: str | None = None
) -> AbstractContextManager[Executor]:
    """Local processes, one a core by default, or the workers of the Dask scheduler at an address.

    Leaving the context abandons unfinished work. Tasks must pickle, and a file that one names
    must have the same absolute path on every worker.
    """
    if scheduler is not None:
        if jobs is not None:
            raise InputError("jobs", "a cluster uses all its workers; leave out --jobs")
        return cluster(scheduler)
    jobs = jobs_for(threads=1) if jobs is None else jobs
    check_whole("jobs", jobs, 1, MAX_JOBS)
    return _processes(jobs)


def jobs_for(threads: int) -> int:
    """As many as fill the cores, if each runs this many threads."""
    return min(max(1, all_cores() // threads), MAX_JOBS)


class _Workers(ProcessPoolExecutor):
    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A worker that this starts inherits the mask, so Ctrl-C cannot catch it half awake."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(task, *args, **kwargs)
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(task, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    # Forking is unsafe beside threads, and would hand every worker the held end of the lifeline.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = _Workers(jobs, context, initializer=_start_worker, initargs=(lifeline,))
    cut = threading.Timer(LEAVE_SECONDS, held.close)
    with lifeline, held:
        try:
            yield pool
        except BrokenProcessPool:
            raise BrokenProcessPool("a worker died or was lost") from None
        finally:
            cut.start()
            pool.shutdown(cancel_futures=True)
            cut.cancel()
            cut.join()


def _start_worker(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
