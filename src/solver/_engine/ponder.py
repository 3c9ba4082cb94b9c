"""Thinking on a rival's time. The next search by the clock goes on from this tree."""

from functools import partial
from threading import Event

from solver._core.search.budget import Budget
from solver._engine.job import seed_of, threads_of
from solver._engine.run import goes_on, running
from solver._engine.settings import MAX_NODES, Settings
from solver._engine.workspace import Workspace
from solver._model.position import Position, unpacked


def ponder(
    position: Position,
    seat: int,
    settings: Settings,
    workspace: Workspace,
    budget: Budget,
    cancel: Event | None,
) -> int:
    """Searches for the seat, counted from 0, in its own view, and returns the nodes."""
    game, state = unpacked(position)
    threads = threads_of(settings)
    evaluator = workspace.evaluator(game, settings.evaluator)
    held = workspace.take_tree(evaluator, int(settings.memory) << 20, threads)
    held.tree.ponder(game.rules.seen_by(state, seat), seat, seed_of(settings))
    tasks = [partial(held.tree.run, budget, MAX_NODES, n) for n in range(threads)]
    with running(tasks, workspace, budget) as runs:
        while goes_on(runs, cancel):
            pass
    nodes = held.tree.simulations
    workspace.keep_tree(held)
    return nodes
