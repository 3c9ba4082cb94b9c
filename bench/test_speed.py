"""Timings of the core. Run them with `pytest bench`."""

import pytest

from solver._engine import bench as _bench
from solver._engine.perft import perft
from solver._engine.settings import SEARCHERS
from solver._games import GAMES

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


def test_perft(benchmark, positions):
    sequences = benchmark(perft, positions[0], _bench.perft_depth(positions[0]))
    benchmark.extra_info["sequences"] = sequences
    assert sequences > len(positions[0].moves())


@pytest.mark.parametrize("evaluator", [None, "heuristic"], ids=["default", "heuristic"])
@pytest.mark.parametrize("searcher", SEARCHERS)
def test_search(benchmark, positions, searcher, evaluator):
    settings = _bench.fixed_work(searcher, evaluator)
    first = _bench.signature(_bench.searches(positions, settings))
    analyses = benchmark(_bench.searches, positions, settings)
    benchmark.extra_info.update(nodes=sum(a.nodes for a in analyses), signature=first)
    assert _bench.signature(analyses) == first
