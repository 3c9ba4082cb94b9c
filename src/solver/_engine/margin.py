"""How far a search 30 times as long may land from a win chance, nine times in ten.

`error` is the noise of a rerun. A longer search also sees what the evaluator misses, and that is
most where the game is open and sharp. `bench/honesty.py margins` fits and checks the constants.
"""

from collections.abc import Sequence
from math import hypot, sqrt

from solver._core.eval.evaluator import Evaluator
from solver._games.game import Steps
from solver._games.tuning import MarginFit

FLOOR = 0.03  # what stays of the doubt at a win chance of 0 or 1, as a variance
SAMPLED_MOVES = 16  # at most, for the sharpness


def sharpness_of(evaluator: Evaluator, state: bytes, legal: Sequence[Steps]) -> float:
    """How much the choice of move matters to the evaluator. No search is needed to tell."""
    rules, stride = evaluator.rules, -(-len(legal) // SAMPLED_MOVES)
    seat = rules.to_act(state)
    wins = [evaluator.shares(rules.after(state, steps))[seat] for steps in legal[::stride]]
    mean = sum(wins) / len(wins)
    return sqrt(sum((win - mean) ** 2 for win in wins) / len(wins)) / _openness(mean)


def margin_of(
    fit: MarginFit, win: float, error: float | None, nodes: int, sharpness: float
) -> float:
    nodes = max(nodes, 1)
    noise = fit.noise * (error or 0) * nodes**fit.noise_growth
    doubt = (fit.bias + fit.sharpness_bias * sharpness) * _openness(win) * nodes**-fit.bias_decay
    return min(hypot(noise, doubt), max(win, 1 - win))


def _openness(win: float) -> float:
    return sqrt(max(win * (1 - win), 0) + FLOOR)
