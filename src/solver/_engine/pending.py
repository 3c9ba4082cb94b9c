"""Ranks the ways to complete a pending move, with its draws known.

The tree makes every choice before it draws, so no root can hold this one. Instead the position
after each way is searched in the mover's view. All share a seed, so they meet the same later draws.
"""

from functools import partial
from math import inf
from threading import Event
from time import perf_counter

from solver import defaults
from solver._core.search.budget import Budget
from solver._engine.job import seed_of, threads_of
from solver._engine.margin import margin_of, sharpness_of
from solver._engine.report import Analysis, RankedMove
from solver._engine.run import running, still_running
from solver._engine.searchers import (
    BYTES_PER_SIMULATION,
    MIN_BYTES_PER_THREAD,
    RootStats,
    mcts_error,
)
from solver._engine.settings import MAX_NODES, Settings
from solver._engine.workspace import Workspace
from solver._games.registry import tuning_for
from solver._model.pending import PendingMove
from solver._model.position import Move, event_of, unpacked

SEARCHER = "mcts"  # the only one that can search for a seat that is not to move


def search_pending(
    pending: PendingMove, settings: Settings, workspace: Workspace, cancel: Event | None = None
) -> Analysis:
    """The moves share the settings' limits equally."""
    game, view = unpacked(pending.position)
    evaluator, seat = workspace.evaluator(game, settings.evaluator), pending.seat - 1
    began, seed, ways = perf_counter(), seed_of(settings), len(pending.moves)
    seconds = float(settings.time or (inf if settings.nodes else defaults.SECONDS)) / ways
    nodes = max(int(settings.nodes) // ways, 1) if settings.nodes else MAX_NODES
    threads = min(threads_of(settings), nodes)
    needed = max(nodes * BYTES_PER_SIMULATION, threads * MIN_BYTES_PER_THREAD)
    held = workspace.take_tree(evaluator, min(needed, int(settings.memory) << 20), threads)
    steps = [event_of(move).steps for move in pending.moves]
    sharpness = sharpness_of(evaluator, view, steps)

    def search(move: Move) -> RootStats:
        tree, budget = held.tree, Budget(seconds)
        tree.set_root(view, steps[:1], seed, False)  # or `ponder` would go on from the last tree
        tree.ponder(unpacked(pending.after(move))[1], seat, seed)
        tasks = [partial(tree.run, budget, (nodes + n) // threads, n) for n in range(threads)]
        with running(tasks, workspace, budget) as runs:
            while still_running(runs, cancel):
                pass
        return RootStats._make(tree.root_stats()[0])

    def ranked(move: Move, row: RootStats) -> RankedMove:
        win, error = row.shares[seat], mcts_error(row)
        if row.solved:
            return RankedMove(move, win, 0.0, "win" if win else "loss", (move,), row.visits, 0.0)
        error = error and error * tuning_for(game).margins[SEARCHER].error_scale
        margin = margin_of(tuning_for(game).margins[SEARCHER], win, error, row.visits, sharpness)
        return RankedMove(move, win, error, None, (move,), row.visits, margin)

    rows = [(move, search(move)) for move in pending.moves]
    workspace.keep_tree(held)
    rows.sort(key=lambda entry: -entry[1].shares[seat])
    return Analysis(
        pending.position,
        tuple(rows[0][1].shares),
        tuple(ranked(move, row) for move, row in rows),
        sum(row.visits for _, row in rows),
        perf_counter() - began,
        (*pending.position.notes, *workspace.warnings(game, settings.evaluator)),
    )
