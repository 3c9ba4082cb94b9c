"""Timings of the core. Run them with `pytest bench`."""

import pytest

from solver import GAMES
from solver._engine import bench as _bench
from solver._engine.perft import perft
from solver.defaults import SEARCHERS
from solver.env import VectorEnv

pytestmark = pytest.mark.benchmark(max_time=0.3, min_rounds=3)


@pytest.fixture(scope="module", params=list(GAMES))
def positions(request):
    return _bench.positions(request.param)


def test_move_generation(benchmark, positions):
    rules = positions[0]._game.rules
    assert all(benchmark(lambda: [rules.moves(position._state) for position in positions]))


def test_playouts(benchmark, positions):
    opening = positions[0]
    turns = benchmark(opening._game.rules.playouts, opening._state, 1_000, 1)
    benchmark.extra_info["turns"] = turns
    assert turns > 1_000


def test_environment(benchmark, positions):
    env = VectorEnv(positions[0].game, _bench.ENV_GAMES, seed=1)
    benchmark.extra_info["steps"] = len(env)
    step = benchmark.pedantic(
        env.step, setup=lambda: ([env.random_actions()], {}), rounds=_bench.ENV_STEPS
    )
    assert step.mask.any(axis=1).all()


def test_perft(benchmark, positions):
    sequences = benchmark(perft, positions[0], _bench.perft_depth(positions[0]))
    benchmark.extra_info["sequences"] = sequences
    assert sequences > len(positions[0].moves())


@pytest.mark.parametrize("evaluator", [None, "heuristic"], ids=["default", "heuristic"])
@pytest.mark.parametrize("searcher", SEARCHERS)
def test_search(benchmark, positions, searcher, evaluator):
    first = _bench.signature(_bench.searches(positions, searcher, evaluator))
    analyses = benchmark(_bench.searches, positions, searcher, evaluator)
    benchmark.extra_info.update(nodes=sum(a.nodes for a in analyses), signature=first)
    assert _bench.signature(analyses) == first


@pytest.mark.parametrize("form", [str, lambda move: move], ids=["text", "move"])
def test_play(benchmark, positions, form):
    plays = [(position, form(move)) for position in positions for move in position.moves()]
    benchmark.extra_info["moves"] = len(plays)
    assert len(benchmark(lambda: [position.play(move) for position, move in plays])) == len(plays)
