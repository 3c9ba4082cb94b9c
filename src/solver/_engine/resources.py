"""The resources that an engine keeps between searches: threads, tree memory and the evaluator."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from solver import _defaults
from solver._core.eval.evaluator import Evaluator, Rollout
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._core.search.proof import Prover
from solver._engine.clock import Delays
from solver._engine.settings import EvaluatorFunction
from solver._games.game import Game, Steps
from solver._games.registry import training_for
from solver._jobs import Job, pause, run_task, supervise

if TYPE_CHECKING:
    from solver._core.search.batched import FunctionEvaluator
    from solver._engine.networks import Weights

POLL_SECONDS = 0.02  # how often a waiting thread checks whether it is cancelled
# Without threads, MCTS and the prover pause after about so many nodes, which take 2 to 12 ms.
SLICE_NODES, SLICE_PROOF_NODES = 2048, 50_000

Task: TypeAlias = Callable[[], Job[object]]  # one thread's part of a search


class TreeAllocation(NamedTuple):
    """An MCTS tree, with the arguments that it was made from."""

    tree: Tree
    evaluator: Evaluator
    memory: int
    threads: int


async def grow_tree(tree: Tree, budget: Budget, nodes: int, thread: int = 0) -> None:
    """`Tree.run`, in slices if there are no threads. The tree grows the same either way."""
    if _defaults.HAS_THREADS:  # a pause would only make the thread wait for the GIL
        tree.run(budget, nodes, thread)
        return
    done = SLICE_NODES
    while done >= SLICE_NODES:  # a shorter slice ended at a limit
        before = tree.simulations
        done = tree.run(budget, nodes, thread, SLICE_NODES) - before
        nodes -= done
        await pause()


async def run_prover(
    prover: Prover, budget: Budget, nodes: int
) -> list[tuple[int, bool, int, float, Steps]]:
    """`Prover.run`, in slices if there are no threads. It finds the same proofs either way."""
    while True:
        proofs = prover.run(budget, nodes, 0 if _defaults.HAS_THREADS else SLICE_PROOF_NODES)
        await pause()
        if not prover.paused:
            return proofs


async def watch_search(
    budget: Budget, cancel: Event | None, while_waiting: Callable[[], object] = lambda: None
) -> None:
    """What is due between two slices of a search, or two polls of its threads."""
    if cancel and cancel.is_set():
        budget.stop()
    else:
        while_waiting()


class SearchResources:
    """Concurrent searches may share one. Each takes the spare tree out, and puts it back after."""

    def __init__(self) -> None:
        self._reset_pool()
        self.delays = Delays()
        self._spare: list[TreeAllocation] = []  # at most one; a list, as pop() is atomic
        self._weights_by_path: dict[str, Weights] = {}
        self._last_evaluator: tuple[object, Evaluator] | None = None
        self._function_evaluator: FunctionEvaluator | None = None  # the latest one

    def _reset_pool(self) -> None:
        self._process, self._pool_lock = os.getpid(), Lock()
        self._pool: ThreadPoolExecutor | None = None
        self._pool_size = 0
        self._futures: list[Future[object]] = []

    def _lock(self) -> Lock:
        if self._process != os.getpid():  # a forked process has none of its parent's threads
            self._reset_pool()
        return self._pool_lock

    def start(self, task: Callable[[], object], together: int = 1) -> Future[object]:
        """Starts the task at once. `together` is how many tasks the caller is starting in all.

        A task must never wait in the queue while its time runs, so a full pool is replaced by a
        larger one. An unbounded pool will not do: in Python 3.12 it loses count of its idle
        threads, and starts hundreds more.
        """
        with self._lock():
            self._futures = [future for future in self._futures if not future.done()]
            needed = max(len(self._futures) + 1, together)
            if self._pool is None or needed > self._pool_size:
                if self._pool is not None:
                    self._pool.shutdown(wait=False)  # its threads finish their tasks first
                self._pool, self._pool_size = ThreadPoolExecutor(needed, "search"), needed
            self._futures.append(self._pool.submit(task))
            return self._futures[-1]

    async def run(
        self,
        tasks: Sequence[Task],
        budget: Budget,
        cancel: Event | None = None,
        *,
        while_waiting: Callable[[], object] = lambda: None,
        use_this_thread: bool = False,
    ) -> None:
        """Runs each task on a thread, or in turn if there are none. `cancel` stops their budget.

        However this ends, every task has ended by then. `use_this_thread` runs the first task on
        the calling thread, which saves a handover but cannot be cancelled.
        """

        watch = partial(watch_search, budget, cancel, while_waiting)
        local = int(use_this_thread) if _defaults.HAS_THREADS else len(tasks)
        futures: list[Future[object]] = []
        try:
            for task in tasks[local:]:
                futures.append(self.start(partial(run_task, task), together=len(tasks) - local))
            for task in tasks[:local]:
                await (task() if use_this_thread else supervise(task(), watch))
            while futures and wait(futures, POLL_SECONDS).not_done:
                await watch()
                await pause()
        finally:
            budget.stop()
            for future in futures:
                future.result()
        self.check_evaluator()

    def check_evaluator(self) -> None:
        """Raises any error of a user's evaluator function, since the core cannot."""
        if self._function_evaluator:
            self._function_evaluator.check()

    def take_tree(self, evaluator: Evaluator, memory: int, threads: int) -> TreeAllocation:
        """Reuses the spare tree if it is large enough. Extra room does not change any result."""
        try:
            spare = self._spare.pop()
            if (spare.evaluator, spare.threads) == (evaluator, threads) and spare.memory >= memory:
                return spare
            del spare  # frees it before the new one is allocated
        except IndexError:
            pass
        tree: Tree
        if evaluator is self._function_evaluator:
            from solver._core.search.batched import MIN_TREE_BYTES, BatchedTree

            tree = BatchedTree(evaluator, max(memory, MIN_TREE_BYTES), threads)
        else:
            tree = Tree(evaluator, memory, threads, evaluator.search_constants)
        return TreeAllocation(tree, evaluator, memory, threads)

    def keep_tree(self, allocation: TreeAllocation) -> None:
        self._spare[:] = [allocation]

    def evaluator(self, game: Game, name: str | EvaluatorFunction | None) -> Evaluator:
        """`name` is as in `Settings.evaluator`. A game without a network gets its formula."""
        if callable(name):
            return self._evaluator_of_function(game, name)
        key, last = (game.rules, name), self._last_evaluator
        if last is None or last[0] != key:
            weights = self._weights(game, name)
            kind = Rollout if name == "rollout" else Evaluator
            evaluator = weights.evaluator(game) if weights else kind(game.rules)
            last = self._last_evaluator = key, evaluator
        return last[1]

    def _evaluator_of_function(self, game: Game, function: EvaluatorFunction) -> Evaluator:
        """Each search asks the function afresh, because it may have learned since the last."""
        from solver._engine.function_evaluator import function_evaluator  # it imports NumPy

        if self._function_evaluator is None or self._function_evaluator.rules is not game.rules:
            self._function_evaluator = function_evaluator(game, function)
        self._function_evaluator.forget()
        return self._function_evaluator

    def warnings(self, game: Game, name: str | EvaluatorFunction | None) -> list[str]:
        """A note for the user if the network was not trained for this position."""
        weights = self._weights(game, name)
        if weights is None:
            return []
        cause = training_for(game).untrained_reason()
        if game.rules.seats not in weights.metadata.seats:
            cause = f"there are {game.rules.seats} players"
        note = f"The network was not trained for this: {cause}. Its win chances are rougher."
        return [note] if cause else []

    def _weights(self, game: Game, name: str | EvaluatorFunction | None) -> "Weights | None":
        if callable(name) or name in ("heuristic", "rollout"):
            return None
        from solver._engine import networks  # only a search with a network needs it

        if name is not None and name != "network":
            if name not in self._weights_by_path:
                self._weights_by_path[name] = networks.load_weights(Path(name))
            return self._weights_by_path[name]
        return networks.shipped_weights(game)

    def close(self) -> None:
        with self._lock():
            pool, self._pool, self._spare = self._pool, None, []
        if pool is not None:
            pool.shutdown()
