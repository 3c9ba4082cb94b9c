import multiprocessing
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import solver
from solver import GAMES
from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.resources import SearchResources

BOARD = "L3=7g3r,3w5u3g3k,7w,3w7k L2=5r3k,5u3g,3w3g2k,5g L1=3k,1w2u1g1r,2u2g1k,3r nobles=4r4k"


def rooted(position, threads, memory=1 << 26, thorough=True):
    rules = position._game.rules
    tree = Tree(Evaluator(rules), memory, threads)
    tree.set_root(position._state, rules.moves(position._state), 1, thorough)
    return tree


def searched(position, nodes, threads, memory=1 << 26, thorough=True):
    tree = rooted(position, threads, memory, thorough)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda i: tree.run(Budget(1e9), nodes // threads, i), range(threads)))
    assert tree.simulations == nodes
    return dict(zip(map(str, position.moves()), tree.root_stats(), strict=True))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("memory", [1 << 26, 1 << 20])
def test_threads_grow_the_tree_that_one_would(game, memory):
    position = solver.new(game, players=3, seed=1)
    alone, shared = (searched(position, 60_000, threads, memory) for threads in (1, 4))
    assert sum(row[0] for row in shared.values()) == sum(row[0] for row in alone.values())
    assert all(sum(row[2]) == pytest.approx(1, abs=1e-4) for row in shared.values())
    best = max(alone, key=lambda move: alone[move][0])
    assert shared[best][2] == pytest.approx(alone[best][2], abs=0.02)


def test_threads_share_the_work_below_a_single_move():
    # A thread takes its next lease as it hands one back, so the first always holds one. If that
    # were the whole move, the second would get no turn, and would wait out its budget.
    position, first, second = solver.new(seed=1), Budget(60), Budget(20)
    tree = Tree(Evaluator(position._game.rules), 1 << 24, 2)
    tree.set_root(position._state, [position.moves()[0]._steps], 1, False)
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(tree.run, first, 2**62, 0)
        try:
            while tree.simulations < 1000 and not busy.done():
                time.sleep(0.001)
            tree.run(second, 3000, 1)
            assert second.seconds_left > 0
            assert not busy.done()
        finally:
            first.stop()
    assert tree.root_stats()[0][0] == tree.simulations >= 4000


def test_threads_wait_for_a_clearly_best_move_rather_than_search_poor_ones():
    position = solver.parse(f"{BOARD} p1=3w/4w/9/- p2=3r/4w/9/- turn=1")
    alone, shared = (searched(position, 40_000, threads, thorough=False) for threads in (1, 8))
    best = max(alone, key=lambda move: alone[move][0])
    assert alone[best][0] > 30_000
    assert shared[best][0] > 0.9 * alone[best][0]


def test_a_proof_found_by_one_thread_reaches_the_root():
    rows = searched(solver.parse(f"{BOARD} p1=-/-/0/- p2=-/7w/14/- turn=1"), 40_000, 4)
    assert rows["take wug"][1:3] == (True, [0.0, 1.0])
    assert not rows["reserve 7w"][1]


def test_a_tree_can_be_read_while_it_grows():
    tree, budget = rooted(solver.new(seed=1), 3, 1 << 21), Budget(60)
    with ThreadPoolExecutor(3) as pool:
        for thread in range(3):
            pool.submit(tree.run, budget, 2**62, thread)
        try:
            while tree.simulations < 50_000 and budget.seconds_left:
                assert all(sum(row[2]) == pytest.approx(1, abs=1e-4) for row in tree.root_stats())
        finally:
            budget.stop()
    assert sum(row[0] for row in tree.root_stats()) == tree.simulations >= 50_000


def nodes_on_two_threads(seed):
    return solver.analyse(solver.new(seed=seed), nodes=500, threads=2).nodes


def test_searches_may_run_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nodes_on_two_threads, range(8))) == [500] * 8


@pytest.mark.slow
def test_threads_are_used_again():
    position, before = solver.new(seed=1), threading.active_count()
    for _ in range(200):
        solver.analyse(position, nodes=100, threads=4)
    assert threading.active_count() <= before + 3


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    with solver.Engine(threads=2) as engine:

        def search():
            assert engine.analyse(solver.new(seed=1), nodes=500).nodes == 500

        search()
        child = multiprocessing.get_context("fork").Process(target=search, daemon=True)
        child.start()
        child.join(60)
        assert child.exitcode == 0


def test_no_task_waits_for_another_to_finish():
    with closing(SearchResources()) as resources:
        for count in 1, 5, 3, 8:
            barrier = threading.Barrier(count, timeout=60)
            runs = [resources.start(barrier.wait) for _ in range(count)]
            assert sorted(run.result() for run in runs) == list(range(count))
