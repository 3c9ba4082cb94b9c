"""The ways to ask for a search, and the threads that run it."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from functools import partial
from threading import Event
from time import perf_counter

from solver._engine.evaluators import choose_evaluator
from solver._engine.job import Job, seed_of
from solver._engine.report import Analysis
from solver._engine.settings import DEFAULT_MEMORY, Settings
from solver._engine.threads import in_background
from solver._errors import InputError
from solver._model.position import Move, Position, move_of

PROGRESS_SECONDS = 0.2
POLL_SECONDS = 0.02
# The calling thread is deaf to Ctrl-C while it searches, so it runs only a search this brief.
BRIEF_SECONDS = 0.25
BRIEF_NODES = 20_000
# Kept back from a time limit for each legal move, to rank them all or to pick one.
REPORT_SECONDS, CHOICE_SECONDS = 12e-6, 3e-6


def analyse(
    position: Position,
    time: float | None = None,
    nodes: int | None = None,
    *,
    searcher: str = "mcts",
    threads: int = 1,
    seed: int | None = None,
    memory: int = DEFAULT_MEMORY,
    evaluator: str | os.PathLike[str] | None = None,
) -> Analysis:
    """Ranks the moves, from what the mover can know.

    The search stops at `time` seconds or at `nodes`, and after one second if given neither.
    `memory` is in megabytes. `evaluator` is "network", "heuristic", "rollout" or a network file.
    """
    if not isinstance(position, Position):
        raise InputError("position", f"give a Position, as from parse(), not {position!r:.60}")
    if not isinstance(evaluator, str | os.PathLike | None):
        raise InputError("evaluator", f"give a name or a file's path, not {evaluator!r:.60}")
    settings = Settings(
        time=time,
        nodes=nodes,
        searcher=searcher,
        threads=threads,
        seed=seed,
        memory=memory,
        evaluator=None if evaluator is None else os.fspath(evaluator),
    )
    return search(position, settings)


def glance(position: Position, settings: Settings) -> tuple[float, ...]:
    """Each seat's win share by the evaluator alone, in the view of whoever decides next."""
    game = position._game
    state = game.rules.seen_by(position._state, game.rules.to_decide(position._state))
    evaluator, _ = choose_evaluator(game, state, settings.evaluator)
    return tuple(evaluator.shares(state, seed_of(settings)))


def search(
    position: Position,
    settings: Settings,
    *,
    only: Iterable[Move] | None = None,
    progress: Callable[[Analysis], None] | None = None,
    cancel: Event | None = None,
) -> Analysis:
    """`only` limits the choice of moves. Once `cancel` is set, the best so far is returned."""
    job = Job(position, settings, only, REPORT_SECONDS)
    if not job.moves:
        return job.without_moves()
    _work(job, progress, cancel)
    return job.report()


def choose(position: Position, settings: Settings, cancel: Event | None = None) -> tuple[Move, int]:
    """The move that search() would rank first, and the nodes, without the cost of a report."""
    job = Job(position, settings, None, CHOICE_SECONDS)
    _work(job, None, cancel)
    ranks = job.proven_ranks()
    if job.searcher:
        ranks[job.open[job.searcher.choice()]] = (0,)
    return move_of(job.game, job.state, max(ranks, key=ranks.__getitem__)), job.searched


def _work(job: Job, progress: Callable[[Analysis], None] | None, cancel: Event | None) -> None:
    searcher = job.start()
    if searcher is None:
        return
    quotas = [(job.nodes + thread) // job.threads for thread in range(job.threads)]
    brief = job.seconds <= BRIEF_SECONDS or job.nodes <= BRIEF_NODES
    joins_in = brief and progress is None and cancel is None
    runs: list[Future[None]] = []
    try:
        for thread in range(joins_in, job.threads):
            runs.append(in_background(partial(searcher.run, thread, job.budget, quotas[thread])))
        if joins_in:
            searcher.run(0, job.budget, quotas[0])
        reported = perf_counter()
        while runs and wait(runs, POLL_SECONDS).not_done and not (cancel and cancel.is_set()):
            due = perf_counter() - reported >= PROGRESS_SECONDS
            if progress and due and job.budget.seconds_left > PROGRESS_SECONDS / 2:
                reported = perf_counter()
                progress(job.report())
    finally:
        job.budget.stop()
        for run in runs:
            run.result()
