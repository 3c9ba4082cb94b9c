"""Runs one search on its threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from functools import partial
from threading import Event
from time import perf_counter

from solver._core.search.budget import Budget
from solver._engine.job import Job, seed_of
from solver._engine.report import Analysis
from solver._engine.settings import Settings
from solver._engine.workspace import Workspace
from solver._model.position import Move, Position, move_of, unpacked

PROGRESS_SECONDS = 0.2
POLL_SECONDS = 0.02
# The calling thread is deaf to Ctrl-C while it searches, so it runs only a search this brief.
BRIEF_SECONDS = 0.25
BRIEF_NODES = 20_000
# Kept back from a time limit for each legal move, to rank them all or to pick one.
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
        _work(job, progress, cancel)
        return job.report()


def choose(
    position: Position, settings: Settings, workspace: Workspace, cancel: Event | None = None
) -> tuple[Move, int]:
    """The move that search() would rank first, and the nodes, without the cost of a report."""
    with closing(Job(position, settings, workspace, None, CHOICE_SECONDS)) as job:
        _work(job, None, cancel)
        ranks = job.proven_ranks()
        if job.searcher:
            ranks[job.open[job.searcher.choice()]] = (0,)
        return move_of(job.game, job.state, max(ranks, key=ranks.__getitem__)), job.searched


def _work(job: Job, progress: Callable[[Analysis], object] | None, cancel: Event | None) -> None:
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
        while goes_on(runs, cancel):
            due = perf_counter() - reported >= PROGRESS_SECONDS
            if progress and due and job.budget.seconds_left > PROGRESS_SECONDS / 2:
                reported = perf_counter()
                progress(job.report())


@contextmanager
def running(
    tasks: Iterable[Callable[[], object]], workspace: Workspace, budget: Budget
) -> Iterator[list[Future[None]]]:
    """Gives each task a thread. However the block ends, they have all stopped by then."""
    runs: list[Future[None]] = []
    try:
        runs.extend(map(workspace.start, tasks))
        yield runs
    finally:
        budget.stop()
        for run in runs:
            run.result()


def goes_on(runs: list[Future[None]], cancel: Event | None) -> bool:
    """Waits a moment. False once all are done, or cancelled."""
    return bool(runs and wait(runs, POLL_SECONDS).not_done) and not (cancel and cancel.is_set())
