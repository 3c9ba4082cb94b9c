import subprocess
import sys

import pytest
from arena.processes import INTERRUPTIBLE, interrupt

import solver
from solver._engine import search
from solver.defaults import SEARCHERS

SHARP = solver.parse(
    "L3=3w6u3g,5w3u3r3k,7u3g,3u6g3r L2=5u,2w2r3k,5g3r,5w L1=2w1u1g1k,1w1u1r1k,2g2k,4u "
    "nobles=3g3r3k,3w3u3g,4w4r p1=1w1u2g1y/1g3r4k/11/6g p2=3w3u1g1k1y/1w1g4r2k/11/6w turn=1"
)
LONG_SEARCH = """
import sys, threading, solver
position = solver.new(seed=1)
solver.analyse(position, nodes=10, searcher=sys.argv[1])
threading.Timer(0.2, print, ["searching"], {"flush": True}).start()
try:
    solver.analyse(position, time=600, searcher=sys.argv[1])
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.slow
@pytest.mark.parametrize("searcher", SEARCHERS)
def test_ctrl_c_interrupts_a_long_search_on_one_thread(searcher):
    with subprocess.Popen(
        [sys.executable, "-c", LONG_SEARCH, searcher],
        stdout=subprocess.PIPE,
        **INTERRUPTIBLE,
    ) as process:
        try:
            assert process.stdout.readline().strip() == b"searching"
            interrupt(process)
            assert process.communicate(timeout=20)[0].strip() == b"interrupted"
        finally:
            process.kill()


def test_each_thread_of_a_timed_search_may_count_as_far_as_one_alone(monkeypatch):
    monkeypatch.setattr(search, "MAX_NODES", 500)
    assert solver.analyse(solver.new(seed=1), time=600, threads=3).nodes == 1500


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_no_more_threads_run_than_the_memory_cap_holds(searcher, monkeypatch):
    started, run = [], search.SEARCHERS[searcher].run

    def noted(self, thread, *limits):
        started.append(thread)
        return run(self, thread, *limits)

    monkeypatch.setattr(search.SEARCHERS[searcher], "run", noted)
    solver.analyse(solver.new(seed=1), nodes=2000, searcher=searcher, threads=256, memory=1)
    assert sorted(started) == [0, 1]


def test_a_small_node_limit_bounds_the_proof_search(monkeypatch):
    given = []

    async def prove(rules, state, moves, budget, nodes):
        given.append(nodes)
        return [None] * len(moves)

    monkeypatch.setattr("solver._engine.search.prove", prove)
    for nodes in 50, 5000:
        solver.analyse(solver.new(seed=1), nodes=nodes)
    assert given[0] <= 5_000 < 44_000 <= given[1]


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_a_tiny_search_warns_and_has_a_wider_margin(searcher):
    tiny, long = (
        solver.analyse(solver.new(seed=1), nodes=n, seed=1, searcher=searcher) for n in (2, 90_000)
    )
    assert ["too short" in " ".join(found.notes) for found in (tiny, long)] == [True, False]
    assert tiny.moves[0].margin > 2 * long.moves[0].margin > 0


def test_a_short_search_has_a_wider_margin_where_the_game_is_sharp():
    early, late = (
        solver.analyse(p, nodes=10, seed=1).moves[0] for p in (solver.new(seed=1), SHARP)
    )
    assert late.margin > 2 * early.margin


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_a_move_that_was_not_searched_has_a_win_chance_of_its_own(searcher):
    moves = solver.analyse(SHARP, nodes=3, seed=1, searcher=searcher).moves
    wins = [move.win for move in moves if not move.nodes and not move.proven]
    assert max(wins) - min(wins) > 0.1
