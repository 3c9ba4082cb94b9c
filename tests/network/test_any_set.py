"""The networks that play any component set."""

from math import prod
from pathlib import Path
from random import Random

import pytest

import solver
from solver._engine.networks import layout_hash, shipped_weights
from solver._games.registry import training_for
from solver._games.training import ANY_SET
from solver._train.plan import Plan, play_games
from solver._train.samples import ReplayBuffer

SAMPLES = Path(__file__).parents[1] / "samples"
TABLES = [(name, seats) for name in ("lydia", "glass") for seats in solver.game_info(name).players]


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_every_set_has_the_same_features_and_a_network(name, seats):
    games = [
        training_for(solver.new(name, seats)._game).with_random_set(Random(seed))
        for seed in range(6)
    ]
    assert len({layout_hash(game) for game in games}) > 1
    assert len({layout_hash(training_for(game).for_any_set()) for game in games}) == 1
    about = shipped_weights(games[0]).metadata
    assert about.components == ANY_SET
    assert seats in about.seats


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lydia", "glass"])
def test_features_of_random_sets_stay_inside_the_network(name):
    plan = Plan(game=name, players=tuple(solver.game_info(name).players), sets=24, nodes=2)
    variants = [variant.rules for variant in plan.variants()]
    batch = ReplayBuffer(variants).encode(play_games(plan, None, range(24)))
    for found, blocks in (
        (batch.features, variants[0].feature_blocks),
        (batch.step_features, variants[0].step_blocks),
    ):
        size = sum(prod(shape) for _, shape in blocks)
        assert size - prod(blocks[-1][1]) <= found.max() < size


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lydia", "glass"])
def test_the_network_beats_the_formula_on_a_custom_set(name):
    result = solver.match(
        "mcts:nodes=64",
        "mcts:nodes=64,eval=heuristic",
        game=name,
        components=SAMPLES / f"{name}-set-1.toml",
        games=100,
        seed=1,
        jobs=1,
    )
    assert result.score.low > 0.5


@pytest.mark.parametrize("name", ["lydia", "glass"])
@pytest.mark.parametrize("searcher", solver.defaults.SEARCHERS)
def test_a_custom_set_is_analysed_by_a_network_without_a_warning(name, searcher):
    position = solver.new(name, seed=1, components=SAMPLES / f"{name}-set-1.toml")
    plain, named, formula = (
        solver.analyse(position, nodes=200, seed=1, searcher=searcher, evaluator=evaluator)
        for evaluator in (None, "network", "heuristic")
    )
    assert plain.moves == named.moves != formula.moves
    assert not any("network" in note for note in plain.notes)


def test_random_sets_need_a_game_that_has_sets_and_no_file():
    with pytest.raises(solver.InputError, match="only one set"):
        Plan(game="splendor", sets=2).variants()
    with pytest.raises(solver.InputError, match="not both"):
        Plan(game="lydia", sets=2, components="box.toml")
