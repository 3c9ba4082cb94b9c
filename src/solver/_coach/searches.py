"""Searches side by side. Each has one thread, so no result depends on how many there are."""

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple, Self, TypeVar

from solver._engine.levels import level_move
from solver._engine.pending import search_pending
from solver._engine.report import Analysis
from solver._engine.run import POLL_SECONDS, search
from solver._engine.settings import Settings
from solver._engine.workspace import Workspace
from solver._model.pending import PendingMove
from solver._model.position import Move, Position

MEMORY = 128  # megabytes a search
BRIEF_NODES = 5_000  # to make so short a search stoppable costs more than the search
T = TypeVar("T")


class Limit(NamedTuple):
    time: float | None
    nodes: int | None

    def times(self, factor: float) -> "Limit":
        return Limit(
            self.time and self.time * factor, self.nodes and max(round(self.nodes * factor), 1)
        )


def check_limits(time: float | None, nodes: int | None, threads: int, seed: int | None) -> None:
    Settings(time=time, nodes=nodes, threads=threads, seed=seed)


class Cancelled(Exception):
    pass


class Searches:
    def __init__(self, threads: int, seed: int, cancel: threading.Event | None) -> None:
        self.seed, self._cancel = seed, cancel or threading.Event()
        self.stop = threading.Event()  # ours to set, as after Ctrl-C
        self._pool = ThreadPoolExecutor(threads, "review")
        self._workspaces: dict[int, Workspace] = {}

    @property
    def workspace(self) -> Workspace:
        """The calling thread's own."""
        return self._workspaces.setdefault(threading.get_ident(), Workspace())

    def analyse(
        self, position: Position, limit: Limit, only: Move | None = None, *, thorough: bool = True
    ) -> Analysis:
        """A search of one move has another seed than the one that picked it out."""
        seed = (self.seed + (only is not None)) % 2**63
        settings = Settings(**limit._asdict(), seed=seed, memory=MEMORY, thorough=thorough)
        moves = None if only is None else [position.parse_move(only)]
        stop = None if limit.nodes and limit.nodes <= BRIEF_NODES else self.stop
        analysis = search(position, settings, self.workspace, only=moves, cancel=stop)
        if self.stop.is_set():
            raise Cancelled
        return analysis

    def analyse_pending(self, pending: PendingMove, limit: Limit) -> Analysis:
        settings = Settings(**limit._asdict(), seed=self.seed, memory=MEMORY)
        analysis = search_pending(pending, settings, self.workspace, self.stop)
        if self.stop.is_set():
            raise Cancelled
        return analysis

    def choose(self, position: Position, level: int, rng: random.Random) -> Move:
        return level_move(position, level, rng, Settings(), self.workspace)

    def run(
        self, tasks: Iterable[Callable[[], T]], waiting: Callable[[], object] = lambda: None
    ) -> Iterator[T]:
        """The results in order. Once the caller cancels, it raises Cancelled."""
        for future in [self._pool.submit(task) for task in tasks]:
            while not self._cancel.is_set() and wait([future], POLL_SECONDS).not_done:
                waiting()
            if self._cancel.is_set():
                self.stop.set()
                raise Cancelled
            yield future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        self._pool.shutdown(cancel_futures=True)
        for workspace in self._workspaces.values():
            workspace.close()
