"""Runs a search on its threads, with progress reports and cancellation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from functools import partial
from threading import Event
from time import perf_counter

from solver._core.search.budget import Budget
from solver._engine.job import Job, seed_of, threads_of
from solver._engine.report import Analysis
from solver._engine.settings import MAX_NODES, Settings
from solver._engine.workspace import Workspace
from solver._model.position import Move, Position, move_of, unpacked

PROGRESS_SECONDS = 0.2
POLL_SECONDS = 0.02
# The calling thread cannot see Ctrl-C while it is in the core, so it joins only short searches.
BRIEF_SECONDS = 0.25
BRIEF_NODES = 20_000
# Reserved from a time limit for each root move, to build a full report or just to pick the best.
REPORT_SECONDS, CHOICE_SECONDS = 12e-6, 3e-6


def glance(position: Position, settings: Settings, workspace: Workspace) -> tuple[float, ...]:
    """Each seat's win share by the evaluator alone, in the view of whoever decides next."""
    game, state = unpacked(position)
    view = game.rules.seen_by(state, game.rules.to_decide(state))
    return tuple(workspace.evaluator(game, settings.evaluator).shares(view, seed_of(settings)))


def search(
    position: Position,
    settings: Settings,
    workspace: Workspace,
    *,
    only: Iterable[Move] | None = None,
    progress: Callable[[Analysis], object] | None = None,
    cancel: Event | None = None,
) -> Analysis:
    """`only` limits the choice of moves. Once `cancel` is set, the best so far is returned."""
    with closing(Job(position, settings, workspace, only, REPORT_SECONDS)) as job:
        if not job.moves:
            return job.without_moves()
        _run_job(job, progress, cancel)
        return job.report()


def choose(
    position: Position, settings: Settings, workspace: Workspace, cancel: Event | None = None
) -> tuple[Move, int]:
    """The move that search() would rank first, and the nodes, without the cost of a report."""
    with closing(Job(position, settings, workspace, None, CHOICE_SECONDS)) as job:
        _run_job(job, None, cancel)
        ranks = job.proven_ranks()
        if job.searcher:
            ranks[job.unproven[job.searcher.choice()]] = (0,)
        return move_of(job.game, job.state, max(ranks, key=ranks.__getitem__)), job.searched


def _run_job(job: Job, progress: Callable[[Analysis], object] | None, cancel: Event | None) -> None:
    searcher = job.start()
    if searcher is None:
        return
    quotas = [(job.nodes + thread) // job.threads for thread in range(job.threads)]
    brief = job.seconds <= BRIEF_SECONDS or job.nodes <= BRIEF_NODES
    joins_in = brief and progress is None and cancel is None
    tasks = [partial(searcher.run, n, job.budget, quota) for n, quota in enumerate(quotas)]
    with running(tasks[joins_in:], job.workspace, job.budget) as runs:
        if joins_in:
            tasks[0]()
        reported = perf_counter()
        while still_running(runs, cancel):
            due = perf_counter() - reported >= PROGRESS_SECONDS
            if progress and due and job.budget.seconds_left > PROGRESS_SECONDS / 2:
                reported = perf_counter()
                progress(job.report())


@contextmanager
def running(
    tasks: Sequence[Callable[[], object]], workspace: Workspace, budget: Budget
) -> Iterator[list[Future[object]]]:
    """Runs each task on a thread. However the block exits, they have all stopped by then."""
    runs: list[Future[object]] = []
    try:
        for task in tasks:
            runs.append(workspace.start(task, together=len(tasks)))
        yield runs
    finally:
        budget.stop()
        for run in runs:
            run.result()


def still_running(runs: list[Future[object]], cancel: Event | None) -> bool:
    """Waits up to POLL_SECONDS. False once all the tasks are done, or `cancel` is set."""
    return bool(runs and wait(runs, POLL_SECONDS).not_done) and not (cancel and cancel.is_set())


def ponder(
    position: Position,
    seat: int,
    settings: Settings,
    workspace: Workspace,
    budget: Budget,
    cancel: Event | None,
) -> int:
    """Searches while a rival decides, and returns the nodes.

    The search is for `seat`, counted from 0, in its own view. That seat's next search with a time
    limit continues from this tree.
    """
    game, state = unpacked(position)
    threads = threads_of(settings)
    evaluator = workspace.evaluator(game, settings.evaluator)
    allocation = workspace.take_tree(evaluator, int(settings.memory) << 20, threads)
    allocation.tree.ponder(game.rules.seen_by(state, seat), seat, seed_of(settings))
    tasks = [partial(allocation.tree.run, budget, MAX_NODES, n) for n in range(threads)]
    with running(tasks, workspace, budget) as runs:
        while still_running(runs, cancel):
            pass
    nodes = allocation.tree.simulations
    workspace.keep_tree(allocation)
    return nodes
