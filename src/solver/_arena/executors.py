"""Where work runs: processes on this machine, or a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    ProcessPoolExecutor,
)
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from solver._arena.programs import POLL_SECONDS, get_interruptibly, stop_idle_programs
from solver._defaults import all_cores
from solver._errors import InputError, check_whole

MAX_JOBS = 61 if sys.platform == "win32" else 1024  # Windows waits on at most 63 handles
SHUTDOWN_SECONDS = 1.0  # for idle workers to exit; busy ones are then made to

CONNECT_SECONDS = 10
# These log a traceback for each task that a lost scheduler leaves behind.
LOGGERS = "distributed", "distributed.client", "tornado.application", "concurrent.futures"

T = TypeVar("T")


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
        return _cluster(scheduler)
    jobs = jobs_for(threads=1) if jobs is None else jobs
    check_whole("jobs", jobs, 1, MAX_JOBS)
    return _processes(jobs)


def jobs_for(threads: int) -> int:
    """As many jobs as fill the cores, if each runs this many threads."""
    return min(max(1, all_cores() // threads), MAX_JOBS)


def result_of(future: Future[T]) -> T:
    """As `future.result()`, but Ctrl-C ends the wait on Windows too."""
    done: SimpleQueue[Future[T]] = SimpleQueue()
    future.add_done_callback(done.put)
    return get_interruptibly(done).result()


class _ProcessPool(ProcessPoolExecutor):
    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Blocks SIGINT meanwhile, so that a new worker cannot get it before it ignores it."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(task, *args, **kwargs)
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(task, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    # A worker exits when our end of a pipe closes, which it also does if we are killed. Forking
    # would copy that end into every worker, and is unsafe beside threads.
    context = multiprocessing.get_context("spawn")
    workers_end, our_end = context.Pipe(duplex=False)
    pool = _ProcessPool(jobs, context, initializer=_start_worker, initargs=(workers_end,))
    deadline = threading.Timer(SHUTDOWN_SECONDS, our_end.close)
    with workers_end, our_end:
        try:
            yield pool
        except BrokenProcessPool:
            raise BrokenProcessPool("a worker died or was lost") from None
        finally:
            deadline.start()
            pool.shutdown(cancel_futures=True)
            deadline.cancel()
            deadline.join()


def _start_worker(workers_end: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            workers_end.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _ClusterExecutor(Executor):
    """Fails every open task if the scheduler is lost. Dask's own executor would hang on some."""

    def __init__(self, client: Any) -> None:
        self._client, self._pool = client, client.get_executor(pure=False)
        self._open: set[Future[Any]] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def connected(self) -> bool:
        return bool(self._client.status == "running")

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self._pool.submit(task, *args, **kwargs)
        self._open.add(future)
        future.add_done_callback(self._open.discard)
        return future

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            for future in () if self.connected else self._open.copy():
                with suppress(InvalidStateError):
                    future.set_exception(BrokenExecutor())

    def close(self) -> None:
        self._closed.set()
        if self.connected:
            with suppress(OSError):
                self._pool.shutdown(wait=False)
                self._client.run(stop_idle_programs, on_error="ignore")


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    """Raises BrokenExecutor if the scheduler or a worker is lost."""
    try:
        dask = import_module("distributed")
    except ImportError:
        raise InputError(
            "scheduler", 'Dask is not installed; run pip install ".[cluster]"'
        ) from None
    with _silenced_loggers(), _connect(dask, address) as client:
        tasks = _ClusterExecutor(client)
        try:
            yield tasks
        except Exception as error:
            if not tasks.connected or isinstance(error, dask.comm.CommClosedError | BrokenExecutor):
                raise BrokenExecutor(f"the scheduler at {address} was lost") from None
            if isinstance(error, dask.KilledWorker | CancelledError):
                raise BrokenExecutor("the cluster lost a worker, and its task with it") from None
            raise
        finally:
            tasks.close()


def _connect(dask: Any, address: str) -> Any:
    try:
        dask.comm.get_address_host_port(address)  # a client with a malformed address would hang
        return dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError("scheduler", f"cannot use {address!r}: {error}") from None


@contextmanager
def _silenced_loggers() -> Iterator[None]:
    levels = {logger: logger.level for logger in map(logging.getLogger, LOGGERS)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
