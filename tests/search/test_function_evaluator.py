"""A user's function of observations and masks, as the search's evaluator."""

import random

import numpy as np
import pytest

import solver
from solver import InputError
from solver.env import Encoding

OPENING = solver.new(seed=1)


class Recorder:
    """Gives arbitrary values that depend only on the observation, and keeps what it is asked."""

    def __init__(self, seats=2):
        self.seats, self.batches = seats, []

    def __call__(self, observations, masks):
        self.batches.append((observations, masks))
        values = np.full((len(masks), self.seats), 0.5)
        values[:, 0] += observations @ np.arange(observations.shape[1]) % 101 / 500
        return values, masks


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("game", solver.GAMES)
def test_it_gets_batches_of_32_in_the_environments_encoding(game, players, searcher):
    position, function = solver.new(game, players, seed=1), Recorder(players)
    analysis = solver.analyse(position, nodes=500, seed=1, searcher=searcher, evaluator=function)
    assert analysis.nodes == 500
    assert min(len(masks) for _, masks in function.batches) >= 32
    observations, masks = map(np.concatenate, zip(*function.batches, strict=True))
    assert (observations.dtype, masks.dtype) == (np.uint8, np.bool_)
    assert masks.any(axis=1).all()
    if searcher == "mcts":
        encoding = Encoding(position)
        assert np.array_equal(observations[0], encoding.observation(position))
        assert np.array_equal(masks[0], encoding.mask(position))
        assert len(masks) < 2 * analysis.nodes


def test_values_count_from_the_observer():
    encoding = Encoding(solver.new(players=3))

    def seat_3_wins(observations, masks):
        observer = encoding.split(observations)["seat"].argmax(axis=1)
        return np.eye(3)[(2 - observer) % 3], masks

    analysis = solver.analyse(solver.new(players=3, seed=1), nodes=300, evaluator=seat_3_wins)
    assert analysis.win == pytest.approx((0, 0, 1))


def test_the_search_follows_the_priors():
    move = OPENING.parse_move("take rr")
    [action] = Encoding(OPENING).to_actions(move)

    def prefers_one_action(observations, masks):
        priors = np.full(masks.shape, 1e-4)
        priors[:, action] = 1
        return np.full((len(masks), 2), 0.5), priors

    engine = solver.Engine(evaluator=prefers_one_action, seed=1)
    assert engine.choose(OPENING, nodes=1000) == move


def test_a_seeded_search_repeats_and_sees_no_hidden_card():
    engine = solver.Engine(evaluator=Recorder(), seed=1, threads=2)
    positions = [OPENING.play("reserve L3", random.Random(seed)) for seed in (1, 5)]
    assert positions[0] != positions[1]
    first, second = (engine.analyse(position, nodes=500).moves for position in positions)
    assert first == second


@pytest.mark.slow
def test_it_searches_on_when_its_memory_is_full():
    function = Recorder()
    analysis = solver.analyse(OPENING, nodes=100_000, memory=1, seed=1, evaluator=function)
    assert analysis.nodes == 100_000
    assert sum(analysis.win) == pytest.approx(1, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("game", solver.GAMES)
def test_it_plays_a_whole_game(game):
    engine, rng = solver.Engine(evaluator=Recorder(), seed=1), random.Random(1)
    result = solver.match(
        lambda view: engine.choose(view, nodes=64, rng=rng), "greedy", game=game, games=2, seed=1
    )
    assert result.games == 2


def even(masks):
    return np.full((len(masks), 2), 0.5)


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda masks: (even(masks)[:, 0], masks), "the values have the shape"),
        (lambda masks: (even(masks), masks[1:]), "the priors have the shape"),
        (lambda masks: (even(masks) * np.nan, masks), "the values hold NaN"),
        (lambda masks: (even(masks), masks * np.nan), "the priors hold NaN"),
        (lambda masks: (even(masks) - 1, masks), "from 0 to 1"),
        (lambda masks: (even(masks), masks * -1.0), "not logits"),
        (lambda masks: ("text", masks), "not an array of numbers"),
        (lambda masks: None, "must return a pair"),
        (lambda masks: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_bad_answer_ends_the_search_with_its_cause(answer, cause, searcher):
    calls = []

    def fails_once(observations, masks):
        calls.append(masks)
        return answer(masks) if len(calls) == 3 else (even(masks), masks)

    engine = solver.Engine(evaluator=fails_once, searcher=searcher)
    with pytest.raises(InputError, match=f"evaluator: .*{cause}"):
        engine.analyse(OPENING, nodes=2000)
    assert len(calls) == 3
    assert engine.analyse(OPENING, nodes=100).nodes == 100
