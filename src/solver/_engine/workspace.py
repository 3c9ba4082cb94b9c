"""What outlasts one search: its threads, the memory of its tree, and its evaluator."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from solver._core.eval.evaluator import Evaluator, Rollout
from solver._core.search.mcts import Tree
from solver._games.contract import Game

if TYPE_CHECKING:
    from solver._engine.networks.weights import Weights


class Allocation(NamedTuple):
    tree: Tree
    evaluator: Evaluator
    memory: int
    threads: int


class Workspace:
    """A search takes out what it uses and puts it back, so searches may also run side by side."""

    def __init__(self) -> None:
        self._process = os.getpid()
        self._idle: list[ThreadPoolExecutor] = []
        self._spare: list[Allocation] = []
        self._files: dict[str, Weights] = {}
        self._last: tuple[object, Evaluator] | None = None

    def start(self, task: Callable[[], object]) -> Future[None]:
        """Starts the task at once, on an idle thread or a new one."""
        if self._process != os.getpid():  # a forked process has none of its parent's threads
            self._process, self._idle = os.getpid(), []
        idle = self._idle
        try:
            thread = idle.pop()
        except IndexError:
            # One unbounded pool would do, but in Python 3.12 it loses count of its idle threads.
            thread = ThreadPoolExecutor(1, "search")

        def work() -> None:
            try:
                task()
            finally:
                idle.append(thread)

        return thread.submit(work)

    def take_tree(self, evaluator: Evaluator, memory: int, threads: int) -> Allocation:
        """The last one if it will do. A larger one changes no result, as both have room."""
        try:
            spare = self._spare.pop()
            if (spare.evaluator, spare.threads) == (evaluator, threads) and spare.memory >= memory:
                return spare
            del spare  # before its successor is allocated
        except IndexError:
            pass
        tree = Tree(evaluator, memory, threads, evaluator.tuning)
        return Allocation(tree, evaluator, memory, threads)

    def keep_tree(self, allocation: Allocation) -> None:
        self._spare[:] = [allocation]

    def evaluator(self, game: Game, name: str | None) -> Evaluator:
        key, last = (game.rules, name), self._last
        if last is None or last[0] != key:
            weights = self._weights(game, name)
            kind = Rollout if name == "rollout" else Evaluator
            last = self._last = key, weights.evaluator(game) if weights else kind(game.rules)
        return last[1]

    def warnings(self, game: Game, state: bytes, name: str | None) -> list[str]:
        """What a reader should know of how well the evaluator fits."""
        weights = self._weights(game, name)
        if weights is None:
            return []
        gap = game.untrained(state)
        if game.rules.seats not in weights.about.seats:
            gap = f"there are {game.rules.seats} players"
        note = f"The network was not trained for this: {gap}. Its win chances are rougher."
        return [note] if gap else []

    def _weights(self, game: Game, name: str | None) -> "Weights | None":
        if name in ("heuristic", "rollout"):
            return None
        from solver._engine.networks import store  # NumPy is slow to import

        if name is not None and name != "network":
            if name not in self._files:
                self._files[name] = store.load_weights(Path(name))
            return self._files[name]
        return store.shipped_weights(game)

    def close(self) -> None:
        idle, self._idle, self._spare = self._idle, [], []
        for thread in idle if self._process == os.getpid() else ():
            thread.shutdown()
