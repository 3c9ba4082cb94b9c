"""Runs the many searches of a review side by side, or in turn if there are no threads.

Each search has one thread and a fixed seed, so no result depends on the number of threads.
"""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import NamedTuple, TypeVar

from solver import _defaults
from solver._engine.engine import InternalEngine
from solver._engine.report import Analysis
from solver._jobs import Job, pause, resumable, run_task, supervise
from solver._model.pending import PendingMove
from solver._model.position import Move, Position

MEMORY = 128  # megabytes for each search
SHORT_NODES = 5_000  # making so short a search cancellable costs more than the search does
POLL_SECONDS = 0.02
RERUN_SEED_STEP = 1000  # so that a rerun shares no draws with the review of a nearby seed
T = TypeVar("T")


class Limit(NamedTuple):
    """The length of a search."""

    time: float | None
    nodes: int | None

    def scaled(self, factor: float) -> "Limit":
        nodes = self.nodes and max(round(self.nodes * factor), 1)
        return Limit(self.time and self.time * factor, nodes)


class Cancelled(Exception):
    """The caller has set its `cancel` event."""


class SearchPool:
    """A pool of threads, each with its own engine. Tasks given to run() call the other methods."""

    def __init__(self, threads: int, seed: int, cancel: threading.Event | None) -> None:
        self.seed, self._cancel = seed, cancel or threading.Event()
        # Ends the searches. It is also set after an error or Ctrl-C, which `cancel` must not be.
        self.stop = threading.Event()
        self._executor = ThreadPoolExecutor(threads, "review")
        self._engines: dict[int, InternalEngine] = {}

    @property
    def engine(self) -> InternalEngine:
        """The calling thread's engine."""
        thread = threading.get_ident()
        if thread not in self._engines:
            self._engines[thread] = InternalEngine(seed=self.seed, memory=MEMORY)
        return self._engines[thread]

    async def analyse(
        self,
        position: Position,
        limit: Limit,
        only: Move | None = None,
        *,
        thorough: bool = True,
        rerun: int = 0,
    ) -> Analysis:
        """A search of `only` one move has another seed than the search that picked it out.

        So has each `rerun` of a search, which may then find a move that the earlier ones missed.
        """
        analysis = await resumable(self.engine.analyse)(
            position,
            *limit,
            moves=None if only is None else [only],
            seed=(self.seed + (only is not None) + RERUN_SEED_STEP * rerun) % 2**63,
            thorough=thorough,
            cancel=None if limit.nodes and limit.nodes <= SHORT_NODES else self.stop,
        )
        return self._unless_stopped(analysis)

    async def analyse_pending(self, pending: PendingMove, limit: Limit) -> Analysis:
        analysis = await resumable(self.engine.analyse_pending)(pending, *limit, cancel=self.stop)
        return self._unless_stopped(analysis)

    def _unless_stopped(self, analysis: Analysis) -> Analysis:
        if self.stop.is_set():
            raise Cancelled
        return analysis

    async def run(
        self,
        tasks: Iterable[Callable[[], Job[T]]],
        on_result: Callable[[T], object] = lambda _: None,
        while_waiting: Callable[[], object] = lambda: None,
    ) -> list[T]:
        """The tasks' results, in order. Raises Cancelled once the caller cancels.

        `on_result` is given each result in its turn, so a caller can keep those before a cancel.
        """

        async def watch() -> None:
            self._check_cancel()
            while_waiting()

        if _defaults.HAS_THREADS:
            futures = [self._executor.submit(run_task, task) for task in tasks]
            tasks = [partial(_result_of, future) for future in futures]
        results = []
        for task in tasks:
            self._check_cancel()
            results.append(await supervise(task(), watch))
            self._check_cancel()
            on_result(results[-1])
            await pause()
        return results

    def _check_cancel(self) -> None:
        if self._cancel.is_set():
            self.stop.set()
            raise Cancelled

    def close(self) -> None:
        """Stops the tasks, and waits until they have ended."""
        self.stop.set()
        self._executor.shutdown(cancel_futures=True)
        for engine in self._engines.values():
            engine.close()


async def _result_of(future: Future[T]) -> T:
    while wait([future], POLL_SECONDS).not_done:
        await pause()
    return future.result()
