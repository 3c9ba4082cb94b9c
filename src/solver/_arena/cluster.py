"""A Dask cluster as an executor that fails with one error, and never hangs, if it is lost."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from solver._arena.bots import dismiss_bots
from solver._arena.waiting import POLL_SECONDS
from solver._errors import InputError

CONNECT_SECONDS = 10
# These log a traceback for each task that a lost scheduler leaves behind.
LOGGERS = "distributed", "distributed.client", "tornado.application", "concurrent.futures"


class _Tasks(Executor):
    """Dask's own executor never finishes a task whose result it was fetching at the loss."""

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
                self._client.run(dismiss_bots, on_error="ignore")


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        dask = import_module("distributed")
    except ImportError:
        raise InputError(
            "scheduler", 'Dask is not installed; run pip install ".[cluster]"'
        ) from None
    with _muted(), _connect(dask, address) as client:
        tasks = _Tasks(client)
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
        dask.comm.get_address_host_port(address)  # a client given a malformed one hangs on closing
        return dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError("scheduler", f"cannot use {address!r}: {error}") from None


@contextmanager
def _muted() -> Iterator[None]:
    levels = {logger: logger.level for logger in map(logging.getLogger, LOGGERS)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
