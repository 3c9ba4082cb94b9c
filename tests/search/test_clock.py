"""Time management, on a simulated clock that counts nodes. No test depends on real time."""

import random
from math import ceil

import pytest

import solver
from solver._core.search.budget import Budget
from solver._engine import search
from solver._engine.clock import Delays, even_share
from solver._engine.searchers import Mcts

NODES_PER_SECOND = 10_000
TABLE = "L3=7k,7w,7u,7g L2=6w,6u,6g,5r L1=3w,3u,3g,3r nobles=4r4k,4g4r,4u4g "
WON = solver.parse(TABLE + "p1=-/-/0/- p2=2r/3r/14/- turn=2")
DECIDED = solver.parse(TABLE + "p1=3w3u3g/3w3u3g3r3k/9/- p2=-/-/0/- turn=1")
OPENING = solver.new(seed=1)


class SimulatedTime:
    now = 0.0

    def of(self, work):
        began = self.now
        work()
        return self.now - began


@pytest.fixture
def time(monkeypatch):
    time, run = SimulatedTime(), Mcts.run

    class SimulatedBudget(Budget):
        def __new__(cls, seconds):
            budget = super().__new__(cls, 1e9)
            budget.end = time.now + seconds
            return budget

        @property
        def seconds_left(self):
            return max(self.end - time.now, 0)

    async def counted_run(self, thread, budget, nodes):
        nodes = max(ceil(min(nodes, budget.seconds_left * NODES_PER_SECOND)), 1)
        await run(self, thread, budget, nodes)
        time.now += nodes / NODES_PER_SECOND

    monkeypatch.setattr(search, "Budget", SimulatedBudget)
    monkeypatch.setattr(search, "perf_counter", lambda: time.now)
    monkeypatch.setattr(search, "MAX_PROOF_NODES", 2_000)
    monkeypatch.setattr(search, "SHORT_SECONDS", 1e9)
    monkeypatch.setattr(Mcts, "run", counted_run)
    return time


def choose(position, **limits):
    return lambda: solver.Engine(seed=1).choose(position, **limits)


def test_a_clock_goes_to_open_positions(time):
    won, decided, opening = (time.of(choose(p, clock=60)) for p in (WON, DECIDED, OPENING))
    assert won < 0.02
    assert 0.25 < opening / even_share(OPENING, 60, Delays()) < 1
    assert decided / even_share(DECIDED, 60, Delays()) < 0.25


def test_level_8_plays_a_plain_move_early_and_an_open_one_at_its_limit(time):
    assert time.of(choose(WON, time=2)) < 0.02
    assert time.of(choose(DECIDED, time=2)) < 1
    assert time.of(choose(OPENING, time=2)) == pytest.approx(2, rel=0.01)


def test_a_node_limit_and_an_analysis_are_searched_to_the_end(time):
    assert time.of(choose(DECIDED, nodes=3000)) == pytest.approx(0.3)
    analyse = solver.Engine(seed=1).analyse
    assert time.of(lambda: analyse(DECIDED, 0.3, thorough=False)) == pytest.approx(0.3, rel=0.01)


def test_a_time_limit_caps_a_move_on_a_clock(time):
    assert time.of(choose(OPENING, time=0.1, clock=600)) == pytest.approx(0.1, rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0.001, 0.008])
@pytest.mark.parametrize("game", solver.GAMES)
def test_a_clock_lasts_a_game_on_a_busy_machine(time, game, delay):
    """Seat 1 spends its clock and seat 2 takes even shares. Every answer arrives late."""
    delays = Delays()
    position, rng, clocks = solver.new(game, 2, seed=3), random.Random(3), [1.0, 1.0]
    record, engines = solver.Record(position), [solver.Engine(seed=1), solver.Engine(seed=1)]
    while seat := record.position.turn:
        view, left, began = record.position.view(seat), clocks[seat - 1], time.now
        limit = {"clock": left}
        if seat == 2:
            delays.observe(seat, left)
            limit = {"time": even_share(view, left, delays)}
            delays.expect(seat, left - limit["time"])
        record.play(engines[seat - 1].choose(view, rng=rng, **limit), rng)
        clocks[seat - 1] -= time.now - began + delay
    assert all(0.03 < left < 0.7 for left in clocks), clocks


@pytest.mark.parametrize("searcher", solver.defaults.SEARCHERS)
@pytest.mark.parametrize("threads", [1, 2])
def test_even_a_spent_clock_gives_a_legal_move(searcher, threads):
    with solver.Engine(searcher=searcher, threads=threads) as engine:
        assert all(engine.choose(OPENING, clock=s) in OPENING.moves() for s in (1e-9, 0.2))


@pytest.mark.parametrize("clock", [0, -1, float("nan"), float("inf"), "1", True])
def test_a_bad_clock_is_refused(clock):
    with pytest.raises(solver.InputError, match="clock: give a number of seconds"):
        solver.Engine().choose(OPENING, clock=clock)
